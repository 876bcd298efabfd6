#include "service/batch/background.h"

#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using service::Background;
using service::ThreadPool;
using test::Chunk;
using test::kClose;
using test::kKeepOpen;

// Returns at once for a batch that does not exist.
void AwaitEnd(Store& store, const BatchName& name) {
  for (ChangeSignal::Subscription changes = store.WatchBatch(name);;) {
    const absl::StatusOr<v1::Batch> batch = store.GetBatch(name);
    if (!batch.ok() || batch->has_end_time()) return;
    ASSERT_TRUE(changes.Wait(std::chrono::minutes(1)));
  }
}

// With leases that are over at once, all four workers race for every chunk.
TEST_P(StoreTest, RacingWorkersRecordEachCaseOnce) {
  ThreadPool pool(2);
  const Background workers(*store_, pool, {.count = 4, .lease = {}, .max_leases = 1000});
  for (int first = 0; first < 300; first += 10) Submit(Chunk(first, first + 10, first < 290));
  AwaitEnd(*store_, kBatch);
  EXPECT_EQ(Counts(), "COMPLETED 200 ACCEPTED 100 WRONG_ANSWER");
}

// Submits a batch, ends it one way or the other while it is being judged, and
// checks that its counts are those of its results.
void RaceOnce(Store& store, const BatchName& name, int chunks, bool cancel) {
  for (int i = 0; i < chunks; ++i) {
    ASSERT_TRUE(store.Submit(name, Chunk(5 * i, 5 * i + 5, kKeepOpen)).ok());
  }
  if (cancel) {
    const v1::Batch cancelled = store.Cancel(name).value();
    const ResultPage page = store.ListResults(name, {.limit = 1000}).value();
    ASSERT_EQ(test::Counts(page.batch), test::Counts(cancelled));
    ASSERT_EQ(page.results.size(), 5 * chunks);
    for (const auto& each : cancelled.verdict_counts()) {
      const auto has_it = [&](const auto& result) { return result.verdict() == each.verdict(); };
      ASSERT_EQ(std::count_if(page.results.begin(), page.results.end(), has_it), each.count());
    }
  }
  ASSERT_TRUE(store.Delete(name).value());
}

TEST_P(StoreTest, CancelAndDeleteRaceWithWorkers) {
  {
    ThreadPool pool(2);
    const Background workers(*store_, pool, {.count = 3});
    std::vector<std::jthread> callers;
    for (const char* id : {"x", "y", "z"}) {
      callers.emplace_back([this, id] {
        for (int i = 0; i < 20; ++i) RaceOnce(*store_, {kBatch.owner, id}, i % 5 + 1, i % 2 == 0);
      });
    }
    for (int i = 0; i < 30; ++i) Submit(Chunk(i, i + 1, i < 29));
    AwaitEnd(*store_, kBatch);
  }
  EXPECT_EQ(Counts(), "COMPLETED 20 ACCEPTED 10 WRONG_ANSWER");
  for (int steps = 0; store_->Purge().value(); ++steps) ASSERT_LT(steps, 100);
  EXPECT_EQ(Number("SELECT COUNT(*) FROM cases"), 30);
}

TEST_P(StoreTest, AChunkThatNeverFinishesOrIsDamagedFailsAlone) {
  Submit(Chunk(0, 2, kKeepOpen));
  for (int crashes = 0; crashes < 3; ++crashes) {
    Claim();
    Advance(kLease);
  }
  Submit(Chunk(2, 4, kKeepOpen));
  Submit(Chunk(4, 5, kClose));
  Sql("UPDATE chunks SET cases = 'damaged' WHERE first_index = 4");
  ThreadPool pool(1);
  const Background workers(*store_, pool, {.max_leases = 3});
  AwaitEnd(*store_, kBatch);
  EXPECT_EQ(Counts(), "FAILED 1 ACCEPTED 1 WRONG_ANSWER 3 JUDGE_ERROR");
  EXPECT_EQ(List(), "0J 1J 2W 3A 4J");
}

TEST_P(StoreTest, AFullDiskDoesNotUseUpAChunksLeases) {
  Submit(Chunk(0, 2, kClose));
  std::atomic<int> refusals = 3;
  interceptor_ = [&](std::string_view sql, const auto& run) -> absl::StatusOr<Rows> {
    if (!sql.starts_with("INSERT INTO cases") || refusals-- <= 0) return run(sql);
    Advance(kLease);
    return absl::ResourceExhaustedError("full");
  };
  ThreadPool pool(1);
  const Background workers(*store_, pool, {.count = 1, .max_leases = 1});
  AwaitEnd(*store_, kBatch);
  EXPECT_EQ(Counts(), "COMPLETED 2 ACCEPTED");
}

}  // namespace
}  // namespace blizzard::store
