#ifndef BLIZZARD_SERVICE_BATCH_TROUBLE_H_
#define BLIZZARD_SERVICE_BATCH_TROUBLE_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <chrono>
#include <functional>
#include <stop_token>
#include <utility>

#include "service/base/log.h"
#include "service/base/sleep.h"
#include "service/store/sql/change_signal.h"

// How the server's background threads work through a queue, and retry when the database fails.
namespace blizzard::service {

// How often to poll for what nothing signals, such as the end of an outage, or a lease that has run
// out.
inline constexpr std::chrono::milliseconds kPause(250);
inline constexpr std::chrono::seconds kLeasePoll(1);

inline void Pause(const std::stop_token& stop) { SleepUnlessStopped(kPause, stop); }

// Logs trouble when it starts and when it ends, not at every try.
class TroubleLog {
 public:
  explicit TroubleLog(const char* activity) : activity_(activity) {}

  // Says whether `status` is OK.
  bool Check(const absl::Status& status) {
    if (status.code() == std::exchange(last_, status.code())) return status.ok();
    if (status.ok()) {
      Log(Level::kInfo, "trouble over", {{"activity", activity_}});
    } else {
      Log(Level::kWarning, "trouble", {{"activity", activity_}, {"error", status.message()}});
    }
    return status.ok();
  }

 private:
  const char* activity_;
  absl::StatusCode last_ = absl::StatusCode::kOk;
};

// Until `stop`, gives `work` each item that `claim` leases, and waits while there is none.
template <typename Claim, typename Work>
void WorkThroughQueue(const char* activity, store::ChangeSignal::Subscription new_work, Claim claim,
                      Work work, const std::stop_token& stop) {
  TroubleLog log(activity);
  while (!stop.stop_requested()) {
    const auto item = claim();
    const bool claimed = item.ok() && item->has_value();
    if (!log.Check(claimed ? work(**item) : item.status())) {
      Pause(stop);
    } else if (!claimed) {
      new_work.Wait(kLeasePoll, stop);
    }
  }
}

// Retries through an outage or a full disk. Dropping the finished results would use up the work's
// leases, and in the end fail it.
inline absl::StatusOr<bool> RetryWrite(const std::function<absl::StatusOr<bool>()>& write,
                                       const std::stop_token& stop) {
  TroubleLog log("recording results");
  while (true) {
    absl::StatusOr<bool> recorded = write();
    const absl::Status& status = recorded.status();
    const bool retryable = absl::IsUnavailable(status) || absl::IsResourceExhausted(status);
    if ((!retryable && !status.ok()) || log.Check(status)) return recorded;
    if (stop.stop_requested()) return false;
    Pause(stop);
  }
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_TROUBLE_H_
