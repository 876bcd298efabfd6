#include "service/judge/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <limits>
#include <thread>
#include <vector>

namespace blizzard::service {
namespace {

bool Never() { return false; }

TEST(ThreadPool, RunsEachItemOnceForManyCallersAtOnce) {
  ThreadPool pool(4);
  std::vector<std::jthread> callers(8);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&pool] {
      for (int count = 0; count < 200; ++count) {
        std::vector<int> runs(count);
        ASSERT_TRUE(pool.ForEach(count, [&runs](int i) { ++runs[i]; }, Never));
        ASSERT_EQ(runs, std::vector<int>(count, 1));
      }
    });
  }
}

// Each item waits for all the others, so this ends only if they run side by side.
TEST(ThreadPool, SpreadsOneJobOverAllThreads) {
  ThreadPool pool(4);
  std::latch together(4);
  EXPECT_TRUE(pool.ForEach(4, [&together](int) { together.arrive_and_wait(); }, Never));
}

TEST(ThreadPool, LetsASmallJobPassAHugeOneWhichStopsWhenCancelled) {
  constexpr int kHuge = std::numeric_limits<int>::max() / 2;
  ThreadPool pool(1);
  std::latch started(1);
  std::atomic<bool> cancelled = false;
  int done = 0;
  std::jthread huge([&] {
    const auto work = [&](int) {
      if (done++ == 0) started.count_down();
    };
    EXPECT_FALSE(pool.ForEach(kHuge, work, [&] { return cancelled.load(); }));
  });
  started.wait();
  EXPECT_TRUE(pool.ForEach(3, [](int) {}, Never));
  cancelled = true;
  huge.join();
  EXPECT_LT(done, kHuge);
}

TEST(ThreadPool, DropsACancelledJobThatNeverGotAThread) {
  ThreadPool pool(1);
  std::latch started(1);
  std::latch release(1);
  const auto block = [&](int) {
    started.count_down();
    release.wait();
  };
  const std::jthread blocker([&] { pool.ForEach(1, block, Never); });
  started.wait();
  int asked = 0;
  EXPECT_FALSE(pool.ForEach(5, [](int) { FAIL(); }, [&asked] { return ++asked > 1; }));
  release.count_down();
}

}  // namespace
}  // namespace blizzard::service
