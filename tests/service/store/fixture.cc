#include "tests/service/store/fixture.h"

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "service/judge/judge_case.h"
#include "service/store/sql/postgres.h"
#include "service/store/sql/sqlite.h"

namespace blizzard::store {
namespace {

constexpr const char* kPostgresVariable = "BLIZZARD_TEST_POSTGRES";

// A schema is made far sooner than a database.
std::string SchemaFor(const test::TempFolder& folder) {
  return '"' + std::filesystem::path(folder.path()).filename().string() + '"';
}

class InterceptedConnection final : public Connection {
 public:
  InterceptedConnection(std::unique_ptr<Connection> real, const Interceptor& interceptor)
      : real_(std::move(real)), interceptor_(interceptor) {}

  absl::StatusOr<Rows> Run(std::string_view sql, std::span<const Value> parameters) override {
    const auto run = [&](std::string_view text) { return real_->Run(text, parameters); };
    return interceptor_ ? interceptor_(sql, run) : run(sql);
  }
  absl::StatusOr<std::optional<int64_t>> Room() override { return real_->Room(); }

 private:
  const std::unique_ptr<Connection> real_;
  const Interceptor& interceptor_;
};

class InterceptedDatabase final : public Database {
 public:
  InterceptedDatabase(std::unique_ptr<Database> real, const Interceptor& interceptor)
      : real_(std::move(real)), interceptor_(interceptor) {}

  absl::StatusOr<std::unique_ptr<Connection>> Connect(Access access) override {
    absl::StatusOr<std::unique_ptr<Connection>> real = real_->Connect(access);
    if (!real.ok()) return real;
    return std::make_unique<InterceptedConnection>(*std::move(real), interceptor_);
  }
  absl::StatusOr<std::vector<std::string>> Listen(std::chrono::milliseconds limit,
                                                  const std::stop_token& stop) override {
    return real_->Listen(limit, stop);
  }
  absl::StatusOr<bool> Shrink(bool purged) override { return real_->Shrink(purged); }
  const Dialect& dialect() const override { return real_->dialect(); }
  bool exclusive() const override { return real_->exclusive(); }

 private:
  const std::unique_ptr<Database> real_;
  const Interceptor& interceptor_;
};

std::string CountsOrCode(const absl::StatusOr<v1::Batch>& batch) {
  return batch.ok() ? test::Counts(*batch) : absl::StatusCodeToString(batch.status().code());
}

std::unique_ptr<Database> SqliteIn(const test::TempFolder& folder) {
  return OpenSqlite(folder / "test.db").value();
}

std::unique_ptr<Database> PostgresFor(const test::TempFolder& folder) {
  std::unique_ptr<Database> database = OpenPostgres(PostgresUrlFor(folder), 6).value();
  const std::string create = "CREATE SCHEMA IF NOT EXISTS " + SchemaFor(folder);
  EXPECT_TRUE(database->Connect(Access::kWrite).value()->Run(create, {}).ok());
  return database;
}

}  // namespace

std::vector<Backend> AllBackends() { return {{"sqlite", SqliteIn}, {"postgres", PostgresFor}}; }

INSTANTIATE_TEST_SUITE_P(On, StoreTest, testing::ValuesIn(AllBackends()),
                         testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(On, SqliteTest, testing::Values(AllBackends().front()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(On, PostgresTest, testing::Values(Backend{"postgres", PostgresFor}),
                         testing::PrintToStringParamName());

std::string PostgresUrlFor(const test::TempFolder& folder) {
  return std::getenv(kPostgresVariable) + ("?options=-csearch_path%3D" + SchemaFor(folder));
}

void StoreTest::SetUp() {
  if (GetParam().name == "postgres" && std::getenv(kPostgresVariable) == nullptr) {
    GTEST_SKIP() << "needs a cluster from tests/e2e/postgres.py";
  }
  ASSERT_EQ(Reopen(), absl::OkStatus());
}

absl::Status StoreTest::Reopen() {
  store_.reset();
  auto database = std::make_unique<InterceptedDatabase>(GetParam().open(*folder_), interceptor_);
  database_ = database.get();
  auto store = Store::Open(std::move(database), options_);
  if (!store.ok()) return store.status();
  store_ = *std::move(store);
  queue_.emplace(*store_);
  return absl::OkStatus();
}

void StoreTest::Wipe() {
  store_.reset();
  folder_ = std::make_unique<test::TempFolder>();
}

std::string StoreTest::Submit(const v1::SubmitCasesRequest& request) {
  return CountsOrCode(store_->Submit({kBatch.owner, request.batch_id()}, request));
}

std::string StoreTest::Counts(const std::string& id) {
  return CountsOrCode(store_->GetBatch({kBatch.owner, id}));
}

std::string StoreTest::List(ResultQuery query) {
  if (query.limit == 0) query.limit = 1000;
  const absl::StatusOr<ResultPage> page = store_->ListResults(kBatch, query);
  if (!page.ok()) return absl::StatusCodeToString(page.status().code());
  return test::Letters(page->results) + (page->last ? "" : " >" + std::to_string(page->next_index));
}

absl::Status StoreTest::Judge(const LeasedChunk& lease) {
  const absl::StatusOr<Cases> cases = queue_->LoadCases(lease);
  if (!cases.ok()) return cases.status();
  Results results;
  for (int i = 0; i < cases->size(); ++i) {
    *results.Add() = service::JudgeCase((*cases)[i], lease.first_index + i);
  }
  return queue_->Complete(lease, results).status();
}

void StoreTest::JudgeAll() {
  while (const std::optional<LeasedChunk> lease = queue_->Claim(kLease).value()) {
    ASSERT_EQ(Judge(*lease), absl::OkStatus());
  }
}

int64_t StoreTest::Number(const std::string& select_one_number) {
  const Row row = Sql(select_one_number).at(0);
  const int64_t number = row.Int64(row.columns().names.at(0));
  EXPECT_EQ(*row.columns().status, absl::OkStatus());
  return number;
}

Rows StoreTest::Sql(const std::string& sql) {
  return database_->Connect(Access::kWrite).value()->Run(sql, {}).value();
}

}  // namespace blizzard::store
