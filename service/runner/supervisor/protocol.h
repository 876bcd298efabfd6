#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROTOCOL_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROTOCOL_H_

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <string_view>

// The messages between the runner and the supervisor. Both come from one build, so plain structs
// will do.
//
// The runner starts `supervisor run PROGRAM ARGUMENT...`. For each run it sends a Request, with two
// descriptors attached: the program's standard input, and an empty file that the supervisor copies
// its standard output to. The supervisor answers kReady, and at the end a Reply followed by the
// program's standard error. If the runner disconnects, the supervisor kills the program and exits.
namespace blizzard::supervisor {

inline constexpr int kControlDescriptor = 3;

// The supervisor's own program file, which is on no disk. Bubblewrap copies it into a sandbox,
// since Ubuntu's AppArmor profile lets it execute only a file that has a path.
inline constexpr int kImageDescriptor = 4;
inline constexpr const char* kImagePath = "/proc/self/fd/4";
inline constexpr const char* kPathInSandbox = "/.blizzard-run";

inline constexpr std::string_view kRunMode = "run";

// `supervisor wrap CGROUP BWRAP ARGUMENT...` joins the cgroup in that folder unless the word is
// empty, gives up root if it has that, and becomes bubblewrap.
inline constexpr std::string_view kWrapMode = "wrap";
inline constexpr int kNobody = 65534;

inline constexpr char kReady = 'R';
inline constexpr int kMaxProcesses = 128;
inline constexpr size_t kKeptErrorBytes = 32 << 10;

// What operators and the kernel send in order to end or stop a process.
inline constexpr std::array kOutsideSignals = {SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGSTOP};
inline bool IsOutsideSignal(int signal) { return std::ranges::count(kOutsideSignals, signal) > 0; }

struct Limits {
  double cpu_seconds = 0;
  double wall_seconds = 0;  // Time spent waiting for a core does not count.
  int64_t memory_kib = 0;
  int64_t output_bytes = 0;
  int64_t file_bytes = 0;  // The largest file that may be written; 0 for no limit of its own.

  // A run that is still going by then has had too little of the machine to be judged.
  double starved_seconds() const { return 10 * wall_seconds + 5; }
};

struct Request {
  Limits limits;
  int64_t sandbox_file_bytes = 0;  // The largest file that may be written; 0 outside a sandbox.
  bool as_nobody = false;          // The program runs as kNobody, and the supervisor stays root.

  // Follow all of its processes with ptrace, to learn of their signals. A compiler's exit code does
  // not tell an error in the source from a linker that was killed.
  bool traced = false;

  // End it with SIGSYS if it sends one of kOutsideSignals. If it still gets one, that is not its
  // own.
  bool forbids_signals = false;
};

enum class Exceeded : uint8_t {
  kNothing,
  kCpuTime,
  kWallTime,
  kMemory,
  kOutput,
  kProcesses,
  kStarved,  // The machine's fault: see Limits::starved_seconds.
};

struct Figures {
  double cpu_seconds = 0;
  double wall_seconds = 0;
  double waited_seconds = 0;  // For a core.
  int64_t peak_memory_kib = 0;
  int wait_status = 0;
  int exec_error = 0;  // The errno, if the program never started.
  Exceeded exceeded = Exceeded::kNothing;

  // One of kOutsideSignals ended its first process within the limits, or kept that stopped until
  // the wall limit. In a traced run, any of its processes got one.
  bool signalled = false;

  bool file_too_large = false;  // In a traced run, any of its processes got SIGXFSZ.
};

struct Reply {
  Figures figures;
  int setup_error = 0;    // The errno, if the machine had no room for a run.
  bool reusable = false;  // The run has left its sandbox as it was, so another may follow.
  size_t error_bytes = 0;
};

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROTOCOL_H_
