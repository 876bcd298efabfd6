#ifndef BLIZZARD_SERVICE_BATCH_WAITING_H_
#define BLIZZARD_SERVICE_BATCH_WAITING_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <algorithm>
#include <chrono>

#include "proto/support/status_macros.h"
#include "service/rpc/call.h"
#include "service/store/sql/change_signal.h"

// For calls that wait until the store has changed.
namespace blizzard::service {

// Waits for a change in the store, for up to `limit`, unless the call should end instead.
inline absl::Status AwaitChange(store::ChangeSignal::Subscription& changes, const Call& call,
                                absl::Duration limit = absl::InfiniteDuration()) {
  // A token that was withdrawn just before the subscription was made will not wake it.
  RETURN_IF_ERROR(call.CheckStillAllowed());
  // gRPC does not tell a waiting thread that its call is over, so it must be asked.
  constexpr absl::Duration kPoll = absl::Milliseconds(250);
  for (; limit > absl::ZeroDuration(); limit -= kPoll) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    if (call.draining()) return absl::UnavailableError("the server is stopping");
    if (changes.Wait(absl::ToChronoNanoseconds(std::min(limit, kPoll)))) break;
  }
  return call.CheckStillAllowed();
}

// Calls `read` until it fails, `is_final` accepts its result, or `wait` is up. It reads again after
// each change, and also every `interval`.
template <typename Read, typename IsFinal>
auto ReadUntil(store::ChangeSignal::Subscription changes, Call& call, absl::Duration wait,
               Read read, IsFinal is_final, absl::Duration interval = absl::InfiniteDuration())
    -> decltype(read()) {
  if (wait > absl::ZeroDuration()) RETURN_IF_ERROR(call.StartWaiting());
  for (const auto start = std::chrono::steady_clock::now();;) {
    auto result = read();
    const absl::Duration left = wait - absl::FromChrono(std::chrono::steady_clock::now() - start);
    if (!result.ok() || is_final(*result) || left <= absl::ZeroDuration()) return result;
    RETURN_IF_ERROR(AwaitChange(changes, call, std::min(left, interval)));
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
  }
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_WAITING_H_
