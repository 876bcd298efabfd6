#ifndef BLIZZARD_PROTO_RPC_RETRY_H_
#define BLIZZARD_PROTO_RPC_RETRY_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace blizzard {

// Retries calls through a server's restart or overload, with back-off, for up to `timeout`.
class Retry {
 public:
  // Waits for up to this long, or less if it sees that the server is back.
  using Sleep = std::function<void(absl::Duration)>;

  // Tells the user of trouble. May be unset.
  using Say = std::function<void(std::string_view)>;

  struct Server {
    std::string name;
    int replicas = 1;
    bool gets_token = false;
  };

  Retry(Server server, absl::Duration timeout, Sleep sleep, Say say)
      : server_(std::move(server)),
        timeout_(timeout),
        sleep_(std::move(sleep)),
        say_(std::move(say)) {}

  void set_say(Say say) { say_ = std::move(say); }

  // Pauses and returns OK if the call that ended in `failure` should be made
  // again. Otherwise returns the error to show.
  absl::Status Wait(const absl::Status& failure);

  // Call when the server has answered, so that the next failure gets the whole timeout again.
  void Reset() {
    failing_since_.reset();
    failures_ = 0;
    internal_errors_ = 0;
  }

 private:
  Server server_;
  absl::Duration timeout_;
  Sleep sleep_;
  Say say_;
  int failures_ = 0;
  int internal_errors_ = 0;
  std::optional<std::chrono::steady_clock::time_point> failing_since_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_RETRY_H_
