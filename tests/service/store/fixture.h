#ifndef BLIZZARD_TESTS_SERVICE_STORE_FIXTURE_H_
#define BLIZZARD_TESTS_SERVICE_STORE_FIXTURE_H_

#include <gtest/gtest.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "service/store/batches/chunk_queue.h"
#include "tests/support/batches.h"
#include "tests/support/temp_folder.h"

namespace blizzard::store {

// A kind of database to run the store suite on. fixture.cc lists them.
struct Backend {
  std::string name;

  // Opens the database that belongs to `folder`, which is blank the first time.
  std::function<std::unique_ptr<Database>(const test::TempFolder& folder)> open;
};

inline void PrintTo(const Backend& backend, std::ostream* out) { *out << backend.name; }

std::vector<Backend> AllBackends();

// That of the "postgres" backend.
std::string PostgresUrlFor(const test::TempFolder& folder);

// Decides the fate of each statement. `run` runs it, or another with the same parameters.
using Interceptor = std::function<absl::StatusOr<Rows>(
    std::string_view sql, const std::function<absl::StatusOr<Rows>(std::string_view)>& run)>;

// A store on a real database, with a clock that moves only when told.
class StoreTest : public testing::TestWithParam<Backend> {
 protected:
  static constexpr absl::Duration kLease = absl::Seconds(10);
  // NOLINTNEXTLINE(bugprone-throwing-static-initialization): too short to allocate.
  inline static const BatchName kBatch = {"owner", "b"};

  void SetUp() override;

  // As after a restart.
  absl::Status Reopen();

  // Closes the store, and makes its database blank.
  void Wipe();

  void Advance(absl::Duration time) { now_ += absl::ToInt64Milliseconds(time); }

  // These give test::Counts or test::Letters, or else the error's code.
  std::string Submit(const v1::SubmitCasesRequest& request);
  std::string Counts(const std::string& id = "b");
  std::string List(ResultQuery query = {});

  LeasedChunk Claim() { return queue_->Claim(kLease).value().value(); }
  absl::Status Judge(const LeasedChunk& lease);
  void JudgeAll();

  // Goes round the store, to look at or damage its tables.
  Rows Sql(const std::string& sql);
  int64_t Number(const std::string& select_one_number);

  std::unique_ptr<test::TempFolder> folder_ = std::make_unique<test::TempFolder>();
  std::atomic<int64_t> now_ = 1'700'000'000'000;
  StoreOptions options_ = {.clock = [this] { return absl::FromUnixMillis(now_); }};
  Interceptor interceptor_;  // Not to be changed while other threads use the store.
  Database* database_ = nullptr;
  std::unique_ptr<Store> store_;
  std::optional<ChunkQueue> queue_;
};

// For what concerns one database alone.
class PostgresTest : public StoreTest {};
class SqliteTest : public StoreTest {};

}  // namespace blizzard::store

#endif  // BLIZZARD_TESTS_SERVICE_STORE_FIXTURE_H_
