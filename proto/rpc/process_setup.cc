#include "proto/rpc/process_setup.h"

#include <fcntl.h>
#include <malloc.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>

#include "proto/limits.h"

// Each library had a log of its own, and later moved to Abseil's. CMakeLists.txt tells which have.
#ifdef BLIZZARD_PROTOBUF_USES_ABSL_LOG
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif
#ifndef BLIZZARD_GRPC_USES_ABSL_LOG
#include <grpc/support/log.h>
#endif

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

std::atomic<void (*)(const char*)> log_taker;

bool WantsGrpcLog() { return std::getenv("GRPC_VERBOSITY") != nullptr; }

#ifdef BLIZZARD_PROTOBUF_USES_ABSL_LOG

class TakerSink final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    if (entry.log_severity() >= absl::LogSeverity::kError)
      log_taker.load()(std::string(entry.text_message()).c_str());
  }
};

void InstallHandler() {
  if (WantsGrpcLog()) return;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new TakerSink);  // Never freed, since gRPC's threads may log during exit.
}

#else

void InstallHandler() {
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel /*level*/, const char* /*file*/, int /*line*/,
         const std::string& message) { log_taker.load()(message.c_str()); });
}

#endif

}  // namespace

void SetUpProcess() {
  FillClosedStreams();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  TuneAllocator();
  KeepOpenSslThroughExit();
}

void DivertLibraryLogs(void (*take)(const char* message)) {
  if (log_taker.exchange(take) != nullptr) return;
  InstallHandler();
#ifndef BLIZZARD_GRPC_USES_ABSL_LOG
  if (WantsGrpcLog()) return;
  gpr_set_log_function([](gpr_log_func_args* entry) { log_taker.load()(entry->message); });
#endif
}

}  // namespace blizzard
