#include <string>
#include <tuple>

#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

TEST_P(StoreTest, ALeaseRunsOutAndTheFirstFinisherWins) {
  Submit(Chunk(0, 3, kClose));
  const LeasedChunk slow = Claim();
  Advance(kLease - absl::Milliseconds(1));
  EXPECT_FALSE(queue_->Claim(kLease).value());
  Advance(absl::Milliseconds(1));
  const LeasedChunk second = Claim();
  EXPECT_EQ(second.times_leased, 2);
  EXPECT_TRUE(Judge(slow).ok() && Judge(second).ok());
  EXPECT_FALSE(queue_->Fail(second, {}).value());
  EXPECT_EQ(Counts(), "COMPLETED 2 ACCEPTED 1 WRONG_ANSWER");
}

TEST_P(StoreTest, ARestartFreesLeasesIfNoOtherServerCanHoldThem) {
  Submit(Chunk(0, 3, kClose));
  Claim();
  ASSERT_TRUE(Reopen().ok());
  EXPECT_EQ(queue_->Claim(kLease).value().has_value(), database_->exclusive());
}

TEST_P(StoreTest, ASmallBatchDoesNotWaitForAHugeOne) {
  for (int i = 0; i < 50; ++i) Submit(Chunk(i, i + 1, kKeepOpen));
  for (int i = 0; i < 5; ++i) ASSERT_TRUE(Judge(Claim()).ok());
  Submit(Chunk(0, 1, kClose, "small"));
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(Judge(Claim()).ok());
  EXPECT_EQ(Counts("small"), "COMPLETED 1 ACCEPTED");
}

TEST_P(StoreTest, AStreamOfSmallBatchesDoesNotStarveAHugeOne) {
  for (int i = 0; i < 5; ++i) Submit(Chunk(i, i + 1, i < 4));
  for (int i = 0; i < 20; ++i) {
    Submit(Chunk(0, 1, kClose, std::to_string(i)));
    ASSERT_TRUE(Judge(Claim()).ok());
  }
  EXPECT_EQ(Counts(), "COMPLETED 4 ACCEPTED 1 WRONG_ANSWER");
}

TEST_P(StoreTest, OwnersTakeTurnsHoweverManyBatchesEachHas) {
  for (int i = 0; i < 30; ++i) Submit(Chunk(0, 1, kClose, std::to_string(i)));
  ASSERT_TRUE(Judge(Claim()).ok());
  for (int i = 0; i < 3; ++i) {
    ASSERT_TRUE(store_->Submit({"zed", "b"}, Chunk(i, i + 1, kKeepOpen)).ok());
  }
  ASSERT_TRUE(store_->Submit({"ann", "b"}, Chunk(0, 1, kClose)).ok());
  std::string order;
  for (int i = 0; i < 9; ++i) order += Claim().name.owner[0];
  EXPECT_EQ(order, "zaozozooo");
}

TEST_P(StoreTest, AChangeWakesOnlyThoseWhomItConcerns) {
  ChangeSignal::Subscription own = store_->WatchBatch(kBatch);
  ChangeSignal::Subscription other_id = store_->WatchBatch({kBatch.owner, "other"});
  ChangeSignal::Subscription other_owner = store_->WatchBatch({"other", kBatch.id});
  ChangeSignal::Subscription queue = queue_->Watch();
  const auto woken = [&] {
    return std::tuple(own.Wait({}), queue.Wait({}), other_id.Wait({}) || other_owner.Wait({}));
  };
  Submit(Chunk(0, 1, kKeepOpen));
  EXPECT_EQ(woken(), std::tuple(true, true, false));
  Submit(Chunk(0, 1, kKeepOpen));
  EXPECT_EQ(woken(), std::tuple(false, false, false));
  JudgeAll();
  EXPECT_EQ(woken(), std::tuple(true, false, false));
  for (const char* outcome : {"CANCELLED 1 ACCEPTED", "NOT_FOUND"}) {
    Advance(absl::Hours(2));
    ASSERT_TRUE(store_->Expire(absl::Hours(1)).value());
    EXPECT_EQ(Counts(), outcome);
    EXPECT_EQ(woken(), std::tuple(true, false, false));
  }
}

TEST_P(StoreTest, MeasuresWhatWaitsAndForHowLong) {
  const auto measure = [this] {
    const QueueSize size = queue_->Measure().value();
    return std::tuple(size.chunks, size.cases, absl::ToInt64Seconds(size.age));
  };
  Submit(Chunk(0, 3, kKeepOpen));
  Advance(absl::Seconds(5));
  Submit(Chunk(3, 7, kClose));
  Advance(absl::Seconds(2));
  const LeasedChunk first = Claim();
  EXPECT_EQ(first.name.owner + '/' + first.name.id, "owner/b");
  EXPECT_EQ(measure(), std::tuple(2, 7, 7));
  ASSERT_TRUE(Judge(first).ok());
  EXPECT_EQ(measure(), std::tuple(1, 4, 2));
  JudgeAll();
  EXPECT_EQ(measure(), std::tuple(0, 0, 0));
}

TEST_P(StoreTest, CapsEachOwnersWaitingCases) {
  options_.max_waiting = 5;
  ASSERT_TRUE(Reopen().ok());
  Submit(Chunk(0, 3, kKeepOpen));
  EXPECT_EQ(Submit(Chunk(0, 3, kClose, "second")), "RESOURCE_EXHAUSTED");
  EXPECT_EQ(Counts("second"), "NOT_FOUND");
  EXPECT_EQ(Submit(Chunk(0, 2, kClose, "second")), "RUNNING 2 PENDING");
  EXPECT_EQ(Submit(Chunk(3, 4, kClose)), "RESOURCE_EXHAUSTED");
  EXPECT_EQ(Submit(Chunk(0, 3, kKeepOpen)), "OPEN 3 PENDING") << "a repeat adds nothing";
  ASSERT_TRUE(store_->Delete({kBatch.owner, "second"}).ok());
  EXPECT_EQ(Submit(Chunk(3, 5, kKeepOpen)), "OPEN 5 PENDING");
  EXPECT_TRUE(store_->Submit({"somebody", "b"}, Chunk(0, 9, kClose)).ok());
  ASSERT_TRUE(Judge(Claim()).ok());
  EXPECT_EQ(Submit(Chunk(5, 8, kClose)), "RUNNING 2 ACCEPTED 1 WRONG_ANSWER 5 PENDING");
}

TEST_P(StoreTest, CancelKeepsFinishedResultsAndIgnoresLateOnes) {
  for (const int first : {0, 2, 4}) Submit(Chunk(first, first + 2, kKeepOpen));
  const LeasedChunk late = Claim();
  ASSERT_TRUE(Judge(Claim()).ok());
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(test::Counts(store_->Cancel(kBatch).value()),
              "CANCELLED 1 ACCEPTED 1 WRONG_ANSWER 4 CANCELLED");
    EXPECT_TRUE(Judge(late).ok());
  }
  EXPECT_EQ(List(), "0C 1C 2W 3A 4C 5C");
  Advance(kLease);
  EXPECT_FALSE(queue_->Claim(kLease).value());
}

TEST_P(StoreTest, CancelLeavesAnEndedBatchAlone) {
  Submit(Chunk(0, 1, kClose));
  JudgeAll();
  EXPECT_EQ(test::Counts(store_->Cancel(kBatch).value()), "COMPLETED 1 ACCEPTED");
}

TEST_P(StoreTest, WorkOnADeletedBatchNeverLandsInItsSuccessor) {
  Submit(Chunk(0, 2, kClose));
  const LeasedChunk stale = Claim();
  EXPECT_TRUE(store_->Delete(kBatch).value());
  EXPECT_FALSE(store_->Delete(kBatch).value());
  EXPECT_TRUE(store_->Purge().value());
  Submit(Chunk(0, 2, kClose));
  EXPECT_TRUE(absl::IsNotFound(Judge(stale)));
  EXPECT_FALSE(queue_->Fail(stale, {}).value());
  EXPECT_EQ(Counts(), "RUNNING 2 PENDING");
  EXPECT_EQ(List({.key = stale.batch}), "NOT_FOUND");
}

TEST_P(StoreTest, PurgeRemovesEveryRowOfDeletedBatchesAndNoOther) {
  for (int i = 0; i < 24; ++i) Submit(Chunk(2 * i, 2 * i + 2, kKeepOpen, "doomed"));
  Submit(Chunk(0, 3, kClose));
  ASSERT_TRUE(store_->Delete({kBatch.owner, "doomed"}).ok() && store_->Purge().value());
  ASSERT_TRUE(Reopen().ok());
  for (int steps = 0; store_->Purge().value(); ++steps) ASSERT_LT(steps, 24);
  for (const auto& [table, rows] :
       {std::pair{"batches", 1}, {"chunks", 1}, {"queue", 1}, {"cases", 3}}) {
    EXPECT_EQ(Number(std::string("SELECT COUNT(*) FROM ") + table), rows) << table;
  }
}

TEST_P(StoreTest, RetentionDeletesOnlyWhatEndedLongAgo) {
  const absl::Duration age = absl::Hours(24);
  Submit(Chunk(0, 1, kClose, "ended"));
  Submit(Chunk(0, 1, kKeepOpen, "abandoned"));
  JudgeAll();
  Submit(Chunk(0, 1, kClose, "running"));
  Submit(Chunk(0, 1, kKeepOpen, "waiting"));
  Advance(age);
  EXPECT_FALSE(store_->Expire(age).value());
  Advance(absl::Seconds(1));
  EXPECT_TRUE(store_->Expire(age).value());
  EXPECT_FALSE(store_->Expire(age).value());
  EXPECT_EQ(Counts("ended"), "NOT_FOUND");
  EXPECT_EQ(Counts("abandoned"), "CANCELLED 1 ACCEPTED");
  EXPECT_EQ(Counts("running"), "RUNNING 1 PENDING");
  EXPECT_EQ(Counts("waiting"), "OPEN 1 PENDING");
}

}  // namespace
}  // namespace blizzard::store
