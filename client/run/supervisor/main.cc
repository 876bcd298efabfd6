// Runs one program under limits, and reports to the client. See protocol.h.
//
// It is a program of its own for two reasons. A child's peak memory starts from its parent's,
// so the parent must be small. And it outlives a client that is killed, to end the program.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string_view>

#include "client/run/supervisor/as_nobody.h"
#include "client/run/supervisor/protocol.h"
#include "client/run/supervisor/watch.h"

namespace blizzard::supervisor {
namespace {

bool Send(const void* bytes, size_t size) {
  for (size_t sent = 0; sent < size;) {
    const ssize_t count =
        send(kControlDescriptor, static_cast<const char*>(bytes) + sent, size - sent, MSG_NOSIGNAL);
    if (count <= 0) return false;
    sent += count;
  }
  return true;
}

bool Supervise(char** command) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  closefrom(kImageDescriptor);
  fcntl(kControlDescriptor, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "blizzard-run");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_DUMPABLE, 0);  // The program can then neither trace this one nor use its files.

  Request request;
  if (recv(kControlDescriptor, &request, sizeof(request), MSG_WAITALL) != sizeof(request) ||
      !Send(&kReady, 1)) {
    return false;
  }
  std::optional<Watched> run = Watch(command, request);
  if (!run) return false;
  run->reply.output_bytes = run->output.size();
  run->reply.error_bytes = run->errors.size();
  return Send(&run->reply, sizeof(run->reply)) && Send(run->output.data(), run->output.size()) &&
         Send(run->errors.data(), run->errors.size());
}

}  // namespace
}  // namespace blizzard::supervisor

// It ends by _exit, since LeakSanitizer cannot examine a process that refuses tracing.
int main(int argc, char** argv) {
  namespace supervisor = blizzard::supervisor;
  const std::string_view mode = argc > 2 ? argv[1] : "";
  if (mode == supervisor::kRunMode) _exit(supervisor::Supervise(argv + 2) ? 0 : 1);
  if (mode == supervisor::kAsNobodyMode) {
    std::perror(supervisor::BecomeBubblewrapAsNobody(argv + 2));
  }
  _exit(2);
}
