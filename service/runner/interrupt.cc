#include "service/runner/interrupt.h"

#include <absl/base/thread_annotations.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace blizzard::service {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<int> caught_event = -1;
std::atomic<bool> exits_normally = false;

void Catch(int signal) {
  const int error = errno;
  caught_signal = signal;
  eventfd_write(caught_event, 1);
  errno = error;
}

struct Interrupts {
  // Never destroyed, since its thread runs until the process ends.
  static Interrupts& Get() {
    static auto* const kInterrupts = new Interrupts;
    return *kInterrupts;
  }

  Interrupts() {
    caught_event = eventfd(0, EFD_CLOEXEC);
    // Without the event, a signal ends this process at once, and each supervisor kills its program.
    if (caught_event < 0) return;
    std::thread([this] { EndAfterSignal(); }).detach();
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
      struct sigaction action = {};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler == SIG_IGN) continue;  // Leave it ignored, as under nohup.
      action.sa_handler = Catch;
      action.sa_flags = SA_RESTART | SA_RESETHAND;  // A second signal ends the process at once.
      sigaction(signal, &action, nullptr);
    }
  }

  void EndAfterSignal() {
    pollfd event = {.fd = caught_event, .events = POLLIN};
    while (caught_signal == 0) poll(&event, 1, -1);
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return delays == 0; });
    for (const std::function<void()>* clean_up : clean_ups) (*clean_up)();
    if (exits_normally) _exit(0);
    std::raise(caught_signal);
    // Needed as PID 1 of a container, which its own signal does not kill.
    _exit(128 + caught_signal);
  }

  void Release() {
    const std::lock_guard lock(mutex);
    --delays;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  int delays ABSL_GUARDED_BY(mutex) = 0;
  std::vector<const std::function<void()>*> clean_ups ABSL_GUARDED_BY(mutex);
};

}  // namespace

InterruptDelay::InterruptDelay() {
  Interrupts& interrupts = Interrupts::Get();
  std::unique_lock lock(interrupts.mutex);
  interrupts.changed.wait(lock, [] { return caught_signal == 0; });
  ++interrupts.delays;
}

InterruptDelay::~InterruptDelay() { Interrupts::Get().Release(); }

int InterruptDelay::descriptor() const { return caught_event; }

void InterruptDelay::ReleaseAndAwaitExit() {
  Interrupts::Get().Release();
  while (true) pause();
}

OnInterrupt::OnInterrupt(std::function<void()> clean_up) : clean_up_(std::move(clean_up)) {
  Interrupts& interrupts = Interrupts::Get();
  const std::lock_guard lock(interrupts.mutex);
  interrupts.clean_ups.push_back(&clean_up_);
}

OnInterrupt::~OnInterrupt() {
  Interrupts& interrupts = Interrupts::Get();
  const std::lock_guard lock(interrupts.mutex);
  std::erase(interrupts.clean_ups, &clean_up_);
}

void ExitNormallyOnInterrupt() {
  exits_normally = true;
  Interrupts::Get();
}

}  // namespace blizzard::service
