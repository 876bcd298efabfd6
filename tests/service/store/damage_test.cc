// What is stored is served as it was, or not at all.

#include <array>
#include <functional>
#include <string>

#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

void Overwrite(Database& database, const std::string& sql, const std::string& blob) {
  const std::array<Value, 1> parameters = {Blob{blob}};
  const std::unique_ptr<Connection> connection = database.Connect(Access::kWrite).value();
  if (!database.exclusive()) {
    ASSERT_TRUE(connection->Run("SET application_name = 'not a server'", {}).ok());
  }
  ASSERT_EQ(connection->Run(sql, parameters).status(), absl::OkStatus());
}

v1::GetCaseResultRequest CaseNamed(const std::string& name) {
  v1::GetCaseResultRequest request;
  request.set_name(name);
  request.set_include_input(true);
  return request;
}

TEST_P(StoreTest, NoticesAChangedBitAnywhereInACaseAResultOrABatch) {
  Submit(Chunk(0, 1, kClose));
  JudgeAll();
  for (const auto& [table, column] :
       {std::pair{"chunks", "cases"}, {"cases", "result"}, {"batches", "record"}}) {
    const std::string update = std::string("UPDATE ") + table + " SET " + column + " = ?1";
    const std::string sound =
        Sql(std::string("SELECT ") + column + " FROM " + table)[0].String(column);
    for (size_t i = 0; i < sound.size(); ++i) {
      std::string changed = sound;
      changed[i] = static_cast<char>(changed[i] ^ 1 << i % 8);
      Overwrite(*database_, update, changed);
      EXPECT_TRUE(absl::IsDataLoss(store_->GetResult(kBatch, CaseNamed("c0")).status()))
          << table << ' ' << i;
    }
    Overwrite(*database_, update, sound);
    EXPECT_EQ(store_->GetResult(kBatch, CaseNamed("c0"))->input().name(), "c0");
  }
}

TEST_P(StoreTest, AMisreadColumnFailsItsTransaction) {
  const auto code_after = [this](const auto& read) {
    return Transact(
               *database_, Access::kWrite,
               [&](Transaction& transaction) {
                 read(transaction
                          .Run("UPDATE schema_version SET version = version + 1 "
                               "RETURNING 0 AS zero, '' AS blank, CAST(NULL AS BIGINT) AS absent")
                          .at(0));
                 return absl::OkStatus();
               })
        .code();
  };
  using absl::StatusCode;
  EXPECT_EQ(code_after([](const Row& row) { row.Int64("absent"); }), StatusCode::kDataLoss);
  EXPECT_EQ(code_after([](const Row& row) { row.String("absent"); }), StatusCode::kDataLoss);
  EXPECT_EQ(code_after([](const Row& row) { row.Int64("blank"); }), StatusCode::kDataLoss);
  EXPECT_EQ(code_after([](const Row& row) { row.Optional<int64_t>("typo"); }),
            StatusCode::kInternal);
  EXPECT_EQ(store_->Probe(), absl::OkStatus()) << "each was rolled back";
  const auto read_properly = [](const Row& row) {
    EXPECT_EQ(row.Optional<int64_t>("absent"), std::nullopt);
    EXPECT_EQ(row.Optional<int64_t>("zero"), 0);
    EXPECT_EQ(row.Optional<std::string>("blank"), "");
  };
  EXPECT_EQ(code_after(read_properly), StatusCode::kOk);
}

TEST_P(StoreTest, NoticesAResultThatIsMissingMovedOrMislabelled) {
  const char* const copy_another =
      "UPDATE cases SET result = (SELECT result FROM cases WHERE case_index = 0) "
      "WHERE case_index = 2";
  for (const char* damage : {"DELETE FROM cases WHERE case_index = 1",
                             "UPDATE cases SET case_index = 9 WHERE case_index = 2",
                             "UPDATE cases SET verdict = 11 WHERE case_index = 2", copy_another,
                             "UPDATE cases SET name = 'c9' WHERE case_index = 3"}) {
    Wipe();
    ASSERT_TRUE(Reopen().ok());
    Submit(Chunk(0, 3, kKeepOpen));
    JudgeAll();
    Submit(Chunk(3, 4, kClose));
    Sql(damage);
    EXPECT_EQ(List({.include_pending = true}), "DATA_LOSS") << damage;
  }
  Overwrite(*database_, "UPDATE cases SET name = ?1 WHERE case_index = 0", "c1");
  EXPECT_TRUE(absl::IsDataLoss(store_->GetResult(kBatch, CaseNamed("c1")).status()));
}

TEST_P(StoreTest, ADamagedBatchIsNamedAndCanBeDeletedOrExpire) {
  for (const char* id : {"b", "old"}) Submit(Chunk(0, 1, kClose, id));
  const LeasedChunk lease = Claim();
  JudgeAll();
  Sql("UPDATE batches SET checksum = 5");
  EXPECT_FALSE(queue_->Fail(lease, {}).value());
  EXPECT_EQ(queue_->Measure()->chunks, 0);
  EXPECT_EQ(store_->ListBatches(kBatch.owner, {}, {}, 9).status(),
            Damaged("batch \"old\" has changed since it was stored"));
  EXPECT_TRUE(store_->Delete(kBatch).value());
  Advance(absl::Hours(2));
  EXPECT_TRUE(store_->Expire(absl::Hours(1)).value());
  EXPECT_TRUE(store_->ListBatches(kBatch.owner, {}, {}, 9)->batches.empty());
}

TEST_P(StoreTest, RowsFromBeforeChecksumsAreServedAndThenGetTheirs) {
  Submit(Chunk(0, 1000, kKeepOpen));
  JudgeAll();
  Submit(Chunk(1000, 1002, kClose));
  const auto checksums = [this] {
    return Number("SELECT (SELECT SUM(checksum) FROM cases) + checksum FROM batches");
  };
  const int64_t before = checksums();
  for (const char* sql : {"UPDATE cases SET checksum = NULL", "UPDATE batches SET checksum = NULL",
                          "INSERT INTO without_checksums SELECT key, 0 FROM batches"}) {
    Sql(sql);
  }
  EXPECT_EQ(List({.first_index = 998, .include_pending = true}), "998W 999A 1000P 1001P");
  for (const bool more : {true, true, false}) EXPECT_EQ(store_->AddChecksums().value(), more);
  EXPECT_EQ(checksums(), before);
}

}  // namespace
}  // namespace blizzard::store
