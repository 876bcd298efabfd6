#ifndef BLIZZARD_CLIENT_RUN_INTERRUPT_H_
#define BLIZZARD_CLIENT_RUN_INTERRUPT_H_

#include <functional>

// Ctrl-C and its like still end the client as they would any program, but only once
// every run has ended and the files are removed.
namespace blizzard::client {

// Puts off that end while it lives. Once a signal has come, the constructor never returns,
// so a thread must not hold two.
class InterruptDelay {
 public:
  InterruptDelay();
  InterruptDelay(const InterruptDelay&) = delete;
  InterruptDelay& operator=(const InterruptDelay&) = delete;
  ~InterruptDelay();

  // Becomes readable when a signal comes. The holder should then finish quickly.
  int descriptor() const;

  // Lets go, and waits for the end.
  [[noreturn]] void GiveWay();
};

// While it lives, `clean_up` is called after a signal, once no delay is left.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> clean_up);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

 private:
  const std::function<void()> clean_up_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_INTERRUPT_H_
