#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

TEST_P(StoreTest, AListingStopsAtTheFirstWaitingCase) {
  for (const int first : {0, 3, 6}) Submit(Chunk(first, first + 3, first < 6));
  const LeasedChunk first = Claim();
  const LeasedChunk late = Claim();
  JudgeAll();
  EXPECT_EQ(List(), " >0");
  ASSERT_TRUE(Judge(first).ok());
  EXPECT_EQ(List(), "0A 1A 2W >3");
  EXPECT_EQ(List({.verdicts = {v1::VERDICT_WRONG_ANSWER}}), "2W >3");
  EXPECT_EQ(List({.include_pending = true}), "0A 1A 2W 3P 4P 5P 6A 7A 8W");
  EXPECT_EQ(List({.verdicts = {v1::VERDICT_PENDING}, .include_pending = true}), "3P 4P 5P");
  ASSERT_TRUE(Judge(late).ok());
  EXPECT_EQ(List({.first_index = 3, .verdicts = {v1::VERDICT_WRONG_ANSWER}}), "5W 8W");
}

TEST_P(StoreTest, PagesFollowEachOtherUnderAnyFilter) {
  Submit(Chunk(0, 6, kKeepOpen));
  JudgeAll();
  EXPECT_EQ(List({.first_index = 4}), "4A 5W >6");
  Submit(Chunk(6, 8, kClose));
  ASSERT_TRUE(store_->Cancel(kBatch).ok());
  EXPECT_EQ(List({.first_index = 1, .limit = 2}), "1A 2W >3");
  EXPECT_EQ(List({.first_index = 6, .limit = 2}), "6C 7C");
  EXPECT_EQ(List({.first_index = 99}), "");
  const std::set<v1::Verdict> both = {v1::VERDICT_WRONG_ANSWER, v1::VERDICT_CANCELLED};
  EXPECT_EQ(List({.limit = 3, .verdicts = both}), "2W 5W 6C >7");
  EXPECT_EQ(List({.first_index = 7, .limit = 3, .verdicts = both}), "7C");
  EXPECT_EQ(List({.verdicts = {v1::VERDICT_PENDING}, .include_pending = true}), "");
}

TEST_P(StoreTest, FindsCasesByAnyPartOfTheirNames) {
  Submit(Chunk(0, 24, kKeepOpen));
  EXPECT_EQ(List({.include_pending = true, .name_contains = "3"}), "3P 13P 23P");
  JudgeAll();
  EXPECT_EQ(List({.name_contains = "c2"}), "2W 20W 21A 22A 23W >24");
  for (const char* other : {"C2", "%", "c_", "예제"})
    EXPECT_EQ(List({.name_contains = other}), " >24");
  EXPECT_EQ(List({.limit = 2, .name_contains = "3"}), "3A 13A >14");
  EXPECT_EQ(List({.first_index = 3, .verdicts = {v1::VERDICT_WRONG_ANSWER}, .name_contains = "2"}),
            "20W 23W >24");
  EXPECT_EQ(List({.verdicts = {v1::VERDICT_CANCELLED}, .name_contains = "c"}), " >24");
}

TEST_P(StoreTest, FindsOneCaseByIndexOrAnyName) {
  const std::string awkward("'; DROP TABLE cases; --\0예제", 30);
  Submit(Chunk(0, 2, kKeepOpen));
  v1::SubmitCasesRequest chunk = Chunk(2, 6, kClose);
  chunk.mutable_cases(1)->set_name(awkward);
  chunk.mutable_cases(2)->set_name(awkward);
  chunk.mutable_cases(3)->set_name(std::string(100'000, 'n'));
  Submit(chunk);

  v1::GetCaseResultRequest request;
  request.set_name(awkward);
  v1::GetCaseResultResponse reply = store_->GetResult(kBatch, request).value();
  EXPECT_EQ(reply.result().index(), 3);
  EXPECT_EQ(reply.result().verdict(), v1::VERDICT_PENDING);
  EXPECT_FALSE(reply.has_input());

  JudgeAll();
  request.set_include_input(true);
  reply = store_->GetResult(kBatch, request).value();
  EXPECT_EQ(reply.result().score(), 20);
  EXPECT_EQ(reply.input().DebugString(), chunk.cases(1).DebugString());
  request.set_index(5);
  EXPECT_EQ(store_->GetResult(kBatch, request)->result().error().code(), "bad_field");
  request.set_index(6);
  EXPECT_TRUE(absl::IsNotFound(store_->GetResult(kBatch, request).status()));
  request.set_name(awkward.substr(0, 23));
  EXPECT_TRUE(absl::IsNotFound(store_->GetResult(kBatch, request).status()));
}

TEST_P(StoreTest, LookUpsUseTheirIndexesEvenInABatchThatTheStatisticsHaveMissed) {
  const bool sqlite = GetParam().name == "sqlite";
  Submit(Chunk(0, 3, kClose, "earlier"));
  if (!sqlite) Sql("ANALYZE cases");
  Submit(Chunk(0, 900, kClose));
  JudgeAll();
  std::string plan;
  interceptor_ = [&](std::string_view sql, const auto& run) {
    if (sql.find("FROM cases") != std::string_view::npos) {
      const Rows steps =
          run((sqlite ? "EXPLAIN QUERY PLAN " : "EXPLAIN ") + std::string(sql)).value();
      for (const Row& step : steps) plan += step.String(sqlite ? "detail" : "QUERY PLAN") + '\n';
    }
    return run(sql);
  };
  const auto expect_plan = [&](const char* on_sqlite, const char* on_postgres) {
    EXPECT_THAT(plan, testing::HasSubstr(sqlite ? on_sqlite : on_postgres));
    EXPECT_THAT(plan, testing::Not(testing::ContainsRegex("SCAN|TEMP B-TREE|Sort|Filter|Loop")));
    plan.clear();
  };
  v1::GetCaseResultRequest request;
  request.set_name("c1");
  ASSERT_TRUE(store_->GetResult(kBatch, request).ok());
  expect_plan("cases_by_name (batch=? AND name>? AND name<?)", "cases_by_name");
  request.set_index(1);
  ASSERT_TRUE(store_->GetResult(kBatch, request).ok());
  expect_plan("PRIMARY KEY (batch=? AND case_index>? AND case_index<?)", "cases_pkey");
  ASSERT_EQ(List({.first_index = 3, .limit = 1, .verdicts = {v1::VERDICT_WRONG_ANSWER}}), "5W >6");
  expect_plan("cases_by_verdict (batch=? AND (verdict,case_index)>(?,?) AND verdict<?)",
              "cases_by_verdict");
  interceptor_ = nullptr;
}

TEST_P(StoreTest, ListsBatchesNewestFirst) {
  for (const char* id : {"1", "2", "3", "4"}) Submit(Chunk(0, 1, *id == '2', id));
  ASSERT_TRUE(store_->Delete({kBatch.owner, "3"}).ok());
  const auto ids = [](const BatchPage& page) {
    std::string text;
    for (const v1::Batch& batch : page.batches) text += batch.id();
    return page.next ? text + '>' : text;
  };
  const BatchPage first = store_->ListBatches(kBatch.owner, {}, {}, 2).value();
  EXPECT_EQ(ids(first), "42>");
  EXPECT_EQ(ids(store_->ListBatches(kBatch.owner, {}, first.next, 1).value()), "1");
  v1::ListBatchesRequest open;
  open.set_state(v1::Batch::STATE_OPEN);
  EXPECT_EQ(ids(store_->ListBatches(kBatch.owner, open, {}, 9).value()), "2");
}

}  // namespace
}  // namespace blizzard::store
