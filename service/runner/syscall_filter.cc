#include "service/runner/syscall_filter.h"

#include <absl/strings/str_split.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cerrno>
#include <memory>
#include <vector>

#include "proto/support/descriptor.h"

namespace blizzard::service {
namespace {

// What compilers, interpreters and ordinary programs use. A name that this processor lacks is
// skipped. Left out are the calls with which kernel exploits usually start: those of namespaces,
// mounts, tracing, BPF, io_uring, keys, performance counters, userfaultfd and splicing. So are
// memfd_create and System V segments, whose memory belongs to no process.
constexpr const char* kAllowedCalls =
    // Files.
    "access chdir chmod chown close close_range copy_file_range creat dup dup2 dup3 faccessat "
    "faccessat2 fadvise64 fallocate fchdir fchmod fchmodat fchmodat2 fchown fchownat fcntl "
    "fdatasync fgetxattr flistxattr flock fstat fstatfs fsync ftruncate getcwd getdents getdents64 "
    "getxattr ioctl lchown lgetxattr link linkat listxattr llistxattr lseek lstat "
    "mkdir mkdirat mknod mknodat newfstatat open openat pipe pipe2 pread64 preadv preadv2 pwrite64 "
    "pwritev pwritev2 read readahead readlink readlinkat readv rename renameat renameat2 rmdir "
    "sendfile stat statfs statx symlink symlinkat truncate umask unlink unlinkat utime utimensat "
    "utimes write writev "
    // Memory.
    "brk get_mempolicy madvise membarrier mincore mlock mmap mprotect mremap msync munlock munmap "
    // Processes and threads.
    "arch_prctl capget execve execveat exit exit_group fork futex get_robust_list getcpu getegid "
    "geteuid getgid getgroups getpgid getpgrp getpid getppid getpriority getresgid getresuid "
    "getrlimit getrusage getsid gettid getuid personality pidfd_open pidfd_send_signal prctl "
    "prlimit64 rseq sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getattr "
    "sched_getparam sched_getscheduler sched_setaffinity sched_setscheduler sched_yield seccomp "
    "set_robust_list set_tid_address setgid setpgid setpriority setresgid setresuid setrlimit "
    "setsid setuid vfork wait4 waitid "
    // Signals, time and waiting.
    "alarm clock_getres clock_gettime clock_nanosleep epoll_create epoll_create1 epoll_ctl "
    "epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2 getitimer gettimeofday kill nanosleep "
    "pause poll ppoll pselect6 restart_syscall rt_sigaction rt_sigpending rt_sigprocmask "
    "rt_sigqueueinfo rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_tgsigqueueinfo select setitimer "
    "sigaltstack signalfd signalfd4 tgkill time timer_create timer_delete timer_getoverrun "
    "timer_gettime timer_settime timerfd_create timerfd_gettime timerfd_settime times tkill "
    // Sockets that exist already, and facts about the machine.
    "accept accept4 bind connect getpeername getrandom getsockname getsockopt listen recvfrom "
    "recvmsg sendmsg sendto setsockopt shutdown sysinfo uname";

// Returns 0, or a negative errno.
int AddRules(scmp_filter_ctx filter, bool for_tracing) {
  int error = seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, 2);  // A binary search.
  const auto allow = [&](const std::string& name, const std::vector<scmp_arg_cmp>& conditions) {
    const int number = seccomp_syscall_resolve_name(name.c_str());
    if (error != 0 || number < 0) return;
    error = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, number, conditions.size(),
                                   conditions.data());
  };
  for (const absl::string_view name : absl::StrSplit(kAllowedCalls, ' ')) {
    allow(std::string(name), {});
  }
  if (for_tracing) allow("ptrace", {});
  // A filter cannot see clone3's flags. Without that call, the C library uses this one.
  constexpr scmp_datum_t kNamespaces = CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS |
                                       CLONE_NEWPID | CLONE_NEWUSER | CLONE_NEWUTS;
  allow("clone", {{0, SCMP_CMP_MASKED_EQ, kNamespaces, 0}});
  for (const char* name : {"socket", "socketpair"}) allow(name, {{0, SCMP_CMP_EQ, AF_UNIX, 0}});
  return error;
}

absl::StatusOr<std::string> CompileFilter(bool for_tracing) {
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(
      seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release);
  const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
  struct stat written = {};
  if (filter != nullptr && file.ok() && AddRules(filter.get(), for_tracing) == 0 &&
      seccomp_export_bpf(filter.get(), file.get()) == 0 && fstat(file.get(), &written) == 0) {
    std::string program(written.st_size, '\0');
    if (pread(file.get(), program.data(), program.size(), 0) == written.st_size) return program;
  }
  return absl::UnavailableError("libseccomp cannot make the filter of system calls");
}

}  // namespace

const absl::StatusOr<std::string>& SyscallFilter(bool for_tracing) {
  if (for_tracing) {
    static const absl::StatusOr<std::string> kForTracing = CompileFilter(true);
    return kForTracing;
  }
  static const absl::StatusOr<std::string> kFilter = CompileFilter(false);
  return kFilter;
}

}  // namespace blizzard::service
