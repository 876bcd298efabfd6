#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "proto/times.h"
#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

bool Wanted(const v1::Batch& batch, const v1::ListBatchesRequest& filter) {
  const int64_t created = MicrosOf(batch.create_time());
  bool wanted = batch.id().starts_with(filter.id_prefix()) && created >= MicrosOf(filter.since()) &&
                (!filter.has_until() || created < MicrosOf(filter.until())) &&
                (filter.state() == v1::Batch::STATE_UNSPECIFIED || filter.state() == batch.state());
  for (const auto& [key, value] : filter.labels())
    wanted = wanted && batch.labels().at(key) == value;
  return wanted;
}

std::vector<std::string> IdsOnAllPages(Store& store, const v1::ListBatchesRequest& filter) {
  std::vector<std::string> ids;
  BatchPage page;
  do {
    page = store.ListBatches("owner", filter, page.next, 40).value();
    for (const v1::Batch& batch : page.batches) ids.push_back(batch.id());
  } while (page.next);
  return ids;
}

TEST_P(StoreTest, ASearchFindsItsWordsInAnyLabelButTheServersOwn) {
  for (const auto& [id, key, value] : {std::tuple("a", "week", "3"),
                                       {"b", "Team", "Red Sharks"},
                                       {"c", "blizzard.tests", "3red"}}) {
    v1::SubmitCasesRequest request = test::Chunk(0, 1, /*keep_open=*/false, id);
    (*request.mutable_labels())[key] = value;
    ASSERT_TRUE(store_->Submit({kBatch.owner, id}, request).ok());
  }
  for (const auto& [search, ids] : std::map<std::string, std::vector<std::string>>{
           {"3", {"a"}}, {" week = ", {"a"}}, {"sharks, team", {"b"}}, {"week red", {}}}) {
    v1::ListBatchesRequest filter;
    filter.set_label_search(search);
    EXPECT_EQ(IdsOnAllPages(*store_, filter), ids) << search;
  }
}

TEST_P(StoreTest, AnyFiltersListWhatAPlainSearchFinds) {
  std::mt19937 random(1);
  const auto pick = [&random](const std::vector<std::string>& words) {
    return words[random() % words.size()];
  };
  const std::string long_start(60, 'x');
  const int64_t start = now_;
  std::vector<v1::Batch> all;
  for (int i = 0; i < 300; ++i) {
    const std::string id =
        pick({"week-1/", "week-10/", "주/", long_start + "a/", long_start + "b/"}) +
        std::to_string(i);
    v1::SubmitCasesRequest request = test::Chunk(0, 1, /*keep_open=*/random() % 4 == 0, id);
    (*request.mutable_labels())["course"] = pick({"a", "a", "a", "b"});
    (*request.mutable_labels())["cours"] = pick({"ea", "x", ""});
    Advance(absl::Milliseconds(random() % 2));
    const bool foreign = i % 10 == 0;
    const v1::Batch batch = store_->Submit({foreign ? "other" : kBatch.owner, id}, request).value();
    if (i % 10 == 1) {
      ASSERT_TRUE(store_->Delete({kBatch.owner, id}).value());
    } else if (!foreign) {
      all.insert(all.begin(), batch);
    }
  }
  size_t found_in_all = 0;
  for (int round = 0; round < 60; ++round) {
    v1::ListBatchesRequest filter;
    filter.set_id_prefix(pick({"", "", "week-1", "week-1/", "주", long_start + "a", "none"}));
    if (random() % 2 == 0) (*filter.mutable_labels())["course"] = pick({"a", "b"});
    if (random() % 3 == 0) (*filter.mutable_labels())["cours"] = pick({"ea", ""});
    if (random() % 3 == 0) filter.set_state(v1::Batch::STATE_OPEN);
    if (random() % 3 == 0) *filter.mutable_since() = ToTimestamp(absl::FromUnixMillis(start + 40));
    if (random() % 3 == 0) *filter.mutable_until() = ToTimestamp(absl::FromUnixMillis(start + 110));
    std::vector<std::string> expected;
    for (const v1::Batch& batch : all) {
      if (Wanted(batch, filter)) expected.push_back(batch.id());
    }
    const std::vector<std::string> found = IdsOnAllPages(*store_, filter);
    ASSERT_EQ(found, expected) << filter.DebugString();
    found_in_all += found.size();
  }
  EXPECT_GT(found_in_all, 1000U);
}

TEST_P(StoreTest, PurgingABatchRemovesItsLabelsFromTheIndex) {
  v1::SubmitCasesRequest request = test::Chunk(0, 1, test::kClose);
  (*request.mutable_labels())["student"] = "kim";
  Submit(request);
  EXPECT_EQ(Number("SELECT COUNT(*) FROM batch_terms"), 3);
  ASSERT_TRUE(store_->Delete(kBatch).value());
  while (store_->Purge().value()) {
  }
  EXPECT_EQ(Number("SELECT COUNT(*) FROM batch_terms"), 0);
}

TEST_P(StoreTest, AttemptsMayBeOmittedOnlyForCasesThatAreStored) {
  v1::SubmitCasesRequest request = test::Chunk(0, 1, test::kKeepOpen);
  request.mutable_cases(0)->mutable_attempt()->set_output("19");
  Submit(request);
  request = test::Chunk(0, 2, test::kClose);
  EXPECT_EQ(Submit(request), "ALREADY_EXISTS");
  request.set_omitted_attempts(2);
  EXPECT_EQ(Submit(request), "FAILED_PRECONDITION");
  request.set_omitted_attempts(1);
  Submit(request);
  JudgeAll();
  EXPECT_EQ(List(), "0W 1A");
}

}  // namespace
}  // namespace blizzard::store
