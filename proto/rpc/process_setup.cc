#include "proto/rpc/process_setup.h"

#include <fcntl.h>
#include <malloc.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "proto/limits.h"

namespace blizzard {
namespace {

// By default glibc gives each message's memory back to the kernel, and spreads gRPC's short-lived
// threads over eight heaps a core. Either way, the next message pays to have fresh pages cleared.
void TuneAllocator() {
#if defined(__GLIBC__)
  mallopt(M_MMAP_THRESHOLD, kMaxMessageBytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kMaxMessageBytes);
  mallopt(M_TOP_PAD, kMaxMessageBytes / 2);
  mallopt(M_ARENA_MAX, std::max(2, static_cast<int>(std::thread::hardware_concurrency())));
#endif
}

// If a standard stream is closed, the next file opened would get its number and receive what is
// printed. So /dev/null takes the number, opened in the wrong direction so that using it still
// fails.
void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// By default OpenSSL frees its tables at exit. gRPC's threads cannot be joined, so one may then
// still be closing a connection, or end too late to free its own state.
void KeepOpenSslThroughExit() { OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr); }

}  // namespace

void SetUpProcess() {
  FillClosedStreams();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  TuneAllocator();
  KeepOpenSslThroughExit();
}

}  // namespace blizzard
