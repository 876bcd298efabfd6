#include "service/worker/run_slots.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <semaphore>
#include <thread>

namespace blizzard::service {
namespace {

bool NeverCancelled() { return false; }

TEST(RunSlots, AQuickClientWaitsForOneRunOfASlowOneAndKeepsItsSlotBetweenSteps) {
  RunSlots slots(2);
  RunSlots::Client slow(slots);
  std::counting_semaphore<> may_end(0);
  std::latch both_running(2);
  std::atomic<int> begun = 0;
  const std::jthread sleeper([&] {
    slow.ForEach(
        10,
        [&](int /*item*/) {
          if (++begun <= 2) both_running.count_down();
          may_end.acquire();
        },
        NeverCancelled);
  });
  both_running.wait();
  {
    RunSlots::Client quick(slots);
    may_end.release();
    int done = 0;
    for (int step = 0; step < 3; ++step)
      quick.ForEach(30, [&done](int /*item*/) { ++done; }, NeverCancelled);
    EXPECT_EQ(done, 90);
    EXPECT_EQ(begun, 2);
  }
  may_end.release(9);
}

TEST(RunSlots, ACancelledCallStartsNoMoreItemsAndWaitsForThoseThatRun) {
  RunSlots slots(1);
  RunSlots::Client client(slots);
  std::atomic<int> begun = 0;
  std::atomic<int> ended = 0;
  const auto work = [&](int /*item*/) {
    ++begun;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    ++ended;
  };
  EXPECT_FALSE(client.ForEach(1'000'000, work, [&begun] { return begun > 0; }));
  EXPECT_EQ(ended, begun);
  EXPECT_LT(ended, 1'000'000);
}

}  // namespace
}  // namespace blizzard::service
