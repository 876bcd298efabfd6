#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "service/judge/judge_case.h"
#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

TEST_P(StoreTest, ABatchGoesFromOpenToCompletedAndOutlivesARestart) {
  EXPECT_EQ(Counts(), "NOT_FOUND");
  EXPECT_EQ(Submit(Chunk(0, 2, kKeepOpen)), "OPEN 2 PENDING");
  JudgeAll();
  EXPECT_EQ(Counts(), "OPEN 2 ACCEPTED");
  EXPECT_EQ(Submit(Chunk(2, 4, kClose)), "RUNNING 2 ACCEPTED 2 PENDING");
  ASSERT_TRUE(Reopen().ok());
  Advance(absl::Seconds(7));
  JudgeAll();
  ASSERT_TRUE(Reopen().ok());
  EXPECT_EQ(Counts(), "COMPLETED 3 ACCEPTED 1 WRONG_ANSWER");
  EXPECT_EQ(List(), "0A 1A 2W 3A");
  const v1::Batch batch = store_->GetBatch(kBatch).value();
  EXPECT_EQ(batch.end_time().seconds() - batch.create_time().seconds(), 7);
}

TEST_P(StoreTest, AnEmptyChunkOpensOrClosesButNoBatchEndsEmpty) {
  EXPECT_EQ(Submit(Chunk(0, 0, kClose)), "INVALID_ARGUMENT");
  EXPECT_EQ(Counts(), "NOT_FOUND");
  EXPECT_EQ(Submit(Chunk(0, 0, kKeepOpen)), "OPEN");
  EXPECT_EQ(Submit(Chunk(0, 1, kKeepOpen)), "OPEN 1 PENDING");
  JudgeAll();
  EXPECT_EQ(Submit(Chunk(1, 1, kClose)), "COMPLETED 1 ACCEPTED");
}

TEST_P(StoreTest, AnEqualRepeatSucceedsWhereverItsChunksAreCut) {
  Submit(Chunk(0, 2, kKeepOpen));
  Submit(Chunk(2, 4, kKeepOpen));
  EXPECT_EQ(Submit(Chunk(0, 1, kKeepOpen)), "OPEN 4 PENDING");
  EXPECT_EQ(Submit(Chunk(1, 6, kClose)), "RUNNING 6 PENDING");
  JudgeAll();
  const std::string before = store_->GetBatch(kBatch)->DebugString();
  Advance(absl::Hours(1));

  v1::SubmitCasesRequest again = Chunk(0, 6, kClose);
  again.mutable_cases(0)->set_rules(v1::RULES_BOJ);
  again.mutable_cases(1)->mutable_source()->set_file("elsewhere.in");
  EXPECT_EQ(Submit(again), "COMPLETED 4 ACCEPTED 2 WRONG_ANSWER");
  EXPECT_EQ(store_->GetBatch(kBatch)->DebugString(), before);
  EXPECT_EQ(List(), "0A 1A 2W 3A 4A 5W");
}

TEST_P(StoreTest, OtherContentIsRefusedWithTheReasonAndStoresNothing) {
  v1::SubmitCasesRequest first = Chunk(0, 3, kKeepOpen);
  *first.mutable_cases(2) = test::CaseOf(test::FromLine(3, {1}, {{Direction::kUp, 1}}));
  (*first.mutable_labels())["course"] = "cs101";
  Submit(first);

  using Request = v1::SubmitCasesRequest;
  const std::vector<std::pair<std::string, std::function<void(Request&)>>> changes = {
      {"the name \"c1\"", [](Request& r) { r.mutable_cases(1)->set_name("x"); }},
      {"another input", [](Request& r) { r.mutable_cases(1)->mutable_text()->back() = ' '; }},
      {"another input", [](Request& r) { r.mutable_cases(2)->mutable_puzzle()->add_spells(); }},
      {"another answer", [](Request& r) { r.mutable_cases(1)->set_expected_score(21); }},
      {"another answer", [](Request& r) { r.mutable_cases(2)->set_expected_score(0); }},
      {"other rules", [](Request& r) { r.mutable_cases(1)->set_rules(v1::RULES_CODETREE); }},
      {"another strictness", [](Request& r) { r.mutable_cases(1)->set_strict(true); }},
      {"another group", [](Request& r) { r.mutable_cases(1)->mutable_source()->set_group("x"); }},
      {"no attempt", [](Request& r) { r.mutable_cases(1)->mutable_attempt(); }},
      {"other labels", [](Request& r) { (*r.mutable_labels())["course"] = "cs102"; }}};
  for (const auto& [reason, change] : changes) {
    Request other = first;
    *other.add_cases() = test::SampleCase();
    change(other);
    const absl::Status refused = store_->Submit(kBatch, other).status();
    EXPECT_EQ(refused.code(), absl::StatusCode::kAlreadyExists) << reason;
    EXPECT_THAT(refused.ToString(), testing::HasSubstr(reason));
  }
  EXPECT_EQ(Submit(Chunk(0, 2, kClose)), "ALREADY_EXISTS");
  EXPECT_EQ(Submit(first), "OPEN 3 PENDING");
}

TEST_P(StoreTest, AGapOrNewCasesForAnEndedUploadAreRefused) {
  EXPECT_EQ(Submit(Chunk(1, 2, kKeepOpen)), "FAILED_PRECONDITION");
  Submit(Chunk(0, 2, kKeepOpen));
  EXPECT_EQ(Submit(Chunk(3, 4, kKeepOpen)), "FAILED_PRECONDITION");
  Submit(Chunk(2, 2, kClose));
  EXPECT_EQ(Submit(Chunk(0, 3, kClose)), "FAILED_PRECONDITION");

  Submit(Chunk(0, 2, kKeepOpen, "c"));
  ASSERT_TRUE(store_->Cancel({kBatch.owner, "c"}).ok());
  EXPECT_EQ(Submit(Chunk(2, 3, kClose, "c")), "FAILED_PRECONDITION");
  EXPECT_EQ(Submit(Chunk(0, 2, kClose, "c")), "CANCELLED 2 CANCELLED");
}

TEST_P(StoreTest, OwnersDoNotSeeEachOthersBatches) {
  Submit(Chunk(0, 2, kClose));
  const BatchName other = {"other", "b"};
  EXPECT_TRUE(absl::IsNotFound(store_->GetBatch(other).status()));
  EXPECT_TRUE(absl::IsNotFound(store_->Cancel(other).status()));
  EXPECT_FALSE(store_->Delete(other).value());
  EXPECT_TRUE(store_->ListBatches(other.owner, {}, {}, 10)->batches.empty());
  EXPECT_EQ(store_->Submit(other, Chunk(0, 5, kClose))->case_count(), 5);
  EXPECT_EQ(Counts(), "RUNNING 2 PENDING");
}

TEST_P(StoreTest, CasesThatComeWithResultsAreNotQueuedAndAreCountedOnce) {
  const auto submit_judged = [this](int first, int end, bool keep_open) {
    const v1::SubmitCasesRequest chunk = Chunk(first, end, keep_open);
    Results results;
    for (const v1::Case& test : chunk.cases()) *results.Add() = service::JudgeCase(test, first++);
    EXPECT_TRUE(store_->Submit(kBatch, chunk, &results).ok());
    return results.size();
  };
  Submit(Chunk(0, 2, kKeepOpen));
  EXPECT_EQ(submit_judged(1, 6, kKeepOpen), 4);
  EXPECT_EQ(submit_judged(1, 4, kKeepOpen), 0);
  EXPECT_EQ(submit_judged(5, 7, kClose), 1);
  EXPECT_EQ(List(), " >0");
  EXPECT_EQ(List({.include_pending = true}), "0P 1P 2W 3A 4A 5W 6A");
  EXPECT_EQ(queue_->Measure().value().cases, 2);
  JudgeAll();
  EXPECT_EQ(Counts(), "COMPLETED 5 ACCEPTED 2 WRONG_ANSWER");
}

}  // namespace
}  // namespace blizzard::store
