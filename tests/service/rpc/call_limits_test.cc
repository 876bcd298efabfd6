#include "service/rpc/call_limits.h"

#include <gtest/gtest.h>

#include <string>

namespace blizzard::service {
namespace {

TEST(CallLimit, OneOwnersShareLeavesRoomForTheRest) {
  CallLimit limit("calls", 3, 2);
  EXPECT_TRUE(limit.Enter("a").ok() && limit.Enter("a").ok());
  EXPECT_EQ(limit.Enter("a").message(), "you are at your limit of 2 calls; try again later");
  EXPECT_TRUE(limit.Enter("b").ok());
  EXPECT_EQ(limit.Enter("b").message(), "the server is at its limit of 3 calls; try again later");
  limit.Leave("a");
  EXPECT_TRUE(limit.Enter("b").ok());
}

TEST(CallLimit, ASmallRequestDoesNotOvertakeItsOwnersLargeOneButAnothersDoes) {
  CallLimit limit("KiB", 100, 10);
  const auto at_once = [] { return true; };
  ASSERT_TRUE(limit.Await("a", 8, at_once).ok());
  const auto meanwhile = [&] {
    EXPECT_FALSE(limit.Await("a", 1, at_once).ok());
    EXPECT_TRUE(limit.Await("b", 1, at_once).ok());
    limit.Leave("a", 8);
    return true;
  };
  EXPECT_TRUE(limit.Await("a", 9, meanwhile).ok());
  EXPECT_TRUE(limit.Enter("a").ok());
  EXPECT_FALSE(limit.Enter("a").ok());
}

TEST(RateLimit, OnlyAStudentWhoHasUsedUpTheBurstWaitsAndNotForLong) {
  using std::chrono::seconds;
  RateLimit rate;
  const RateLimit::Clock::time_point start(seconds(1));
  for (int i = 0; i < 400; ++i) ASSERT_EQ(rate.Charge("busy", 100, start), start);
  EXPECT_EQ(rate.Charge("busy", 100, start), start + std::chrono::milliseconds(25));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(rate.Charge("other", 4 << 20, start), start);
  EXPECT_GT(rate.Charge("other", 4 << 20, start), start + seconds(2));
  for (int i = 0; i < 1000; ++i) rate.Charge("busy", 4 << 20, start);
  EXPECT_EQ(rate.Charge("busy", 100, start), start + seconds(20));
  EXPECT_EQ(rate.Charge("busy", 100, start + seconds(21)), start + seconds(21));
}

TEST(IdleCalls, TheOwnerWithTheMostLosesItsOldest) {
  IdleCalls idle(3);
  std::string cancelled;
  const auto enter = [&](const std::string& owner, char name) {
    return idle.Enter(owner, [&cancelled, name] { cancelled += name; });
  };
  enter("quiet", 'q');
  const IdleCalls::Ticket first = enter("busy", '1');
  const IdleCalls::Ticket second = enter("busy", '2');
  enter("busy", '3');
  EXPECT_EQ(cancelled, "1");
  idle.Leave("busy", first);
  idle.Leave("busy", second);
  enter("busy", '4');
  EXPECT_EQ(cancelled, "1");
  enter("new", 'n');
  EXPECT_EQ(cancelled, "13");
}

TEST(IdleCalls, OnlyThoseWhoseDeadlineHasPassedAreCancelledAndOnlyOnce) {
  IdleCalls idle(3);
  std::string cancelled;
  const IdleCalls::Clock::time_point start;
  idle.Enter("a", [&cancelled] { cancelled += "never"; });
  for (const int second : {1, 5}) {
    idle.Enter(
        "b", [&cancelled, second] { cancelled += std::to_string(second); },
        start + std::chrono::seconds(second));
  }
  for (int repeat = 0; repeat < 2; ++repeat) idle.CancelOverdue(start + std::chrono::seconds(3));
  idle.Enter("c", [] {});
  EXPECT_EQ(cancelled, "1");
}

}  // namespace
}  // namespace blizzard::service
