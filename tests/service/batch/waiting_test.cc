#include "service/batch/waiting.h"

#include <gtest/gtest.h>

namespace blizzard::service {
namespace {

using google::protobuf::Message;

// Its token was withdrawn before it subscribed, so nothing will wake it. Its caller gives up as
// soon as it starts to wait.
class WithdrawnCall final : public Call {
 public:
  absl::Status CheckStillAllowed() const override { return absl::UnauthenticatedError("gone"); }
  bool cancelled() const override { return true; }

  absl::StatusOr<bool> Read(Message& /*request*/) override { return false; }
  absl::Status Write(const Message& /*reply*/) override { return absl::OkStatus(); }
  void WriteLast(const Message& /*reply*/) override {}
  absl::Status StartWaiting() override { return absl::OkStatus(); }
  const Caller& caller() const override { return caller_; }
  absl::Time arrived() const override { return absl::UnixEpoch(); }
  bool draining() const override { return false; }

 private:
  Caller caller_;
};

TEST(AwaitChange, DoesNotWaitWithATokenThatWasWithdrawnBeforeTheSubscription) {
  store::ChangeSignal signal;
  store::ChangeSignal::Subscription changes(signal, "topic");
  EXPECT_EQ(AwaitChange(changes, WithdrawnCall()).code(), absl::StatusCode::kUnauthenticated);
}

}  // namespace
}  // namespace blizzard::service
