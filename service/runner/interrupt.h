#ifndef BLIZZARD_SERVICE_RUNNER_INTERRUPT_H_
#define BLIZZARD_SERVICE_RUNNER_INTERRUPT_H_

#include <functional>

// Clean-up on SIGINT, SIGTERM, SIGQUIT and SIGHUP. The signal still ends the process, but only
// after every running program has been killed and the scratch folders are removed.
namespace blizzard::service {

// While one exists, a signal does not end the process. After a signal the constructor blocks for
// ever, so a thread must not hold two at once.
class InterruptDelay {
 public:
  InterruptDelay();
  InterruptDelay(const InterruptDelay&) = delete;
  InterruptDelay& operator=(const InterruptDelay&) = delete;
  ~InterruptDelay();

  // Becomes readable when a signal comes. The holder should then finish quickly.
  int descriptor() const;

  // Call after a signal: releases the delay, and blocks until the process ends.
  [[noreturn]] void ReleaseAndAwaitExit();
};

// While one exists, a signal leads to a call of `clean_up`, on another thread and once no
// InterruptDelay is left.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> clean_up);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

 private:
  const std::function<void()> clean_up_;
};

// For a program that is meant to be stopped by a signal: after the clean-up, it exits with 0.
void ExitNormallyOnInterrupt();

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_INTERRUPT_H_
