// What happens between servers. On SQLite, which has one, threads stand in for them.

#include <libpq-fe.h>

#include <latch>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

void RunTogether(int count, const std::function<void(int)>& work) {
  std::latch ready(count);
  std::vector<std::jthread> threads(count);
  for (int i = 0; i < count; ++i) {
    threads[i] = std::jthread([&, i] {
      ready.arrive_and_wait();
      work(i);
    });
  }
}

TEST_P(StoreTest, RacingRepeatsOfOneUploadAllSucceed) {
  for (int round = 0; round < 10; ++round) {
    const std::string id = std::to_string(round);
    RunTogether(3, [&](int /*caller*/) {
      for (const int first : {0, 2}) {
        EXPECT_EQ(store_->Submit({kBatch.owner, id}, Chunk(first, first + 2, first == 0)).status(),
                  absl::OkStatus());
      }
    });
    EXPECT_EQ(Counts(id), "RUNNING 4 PENDING");
  }
}

TEST_P(StoreTest, RacingClaimsGetAChunkEach) {
  for (int i = 0; i < 60; ++i) Submit(Chunk(i, i + 1, kKeepOpen));
  RunTogether(3, [&](int /*worker*/) {
    for (int i = 0; i < 20; ++i) EXPECT_EQ(Claim().times_leased, 1);
  });
  EXPECT_EQ(Number("SELECT COUNT(*) FROM queue WHERE lease <> 0 AND failures = 0"), 60);
}

TEST_P(StoreTest, ServersThatStartTogetherMigrateOnce) {
  if (database_->exclusive()) GTEST_SKIP() << "only one server can open it";
  for (int round = 0; round < 3; ++round) {
    Wipe();
    std::vector<std::unique_ptr<Database>> databases(4);
    for (auto& database : databases) database = GetParam().open(*folder_);
    RunTogether(4, [&](int i) {
      EXPECT_EQ(Store::Open(std::move(databases[i])).status(), absl::OkStatus());
    });
    ASSERT_EQ(Reopen(), absl::OkStatus());
    EXPECT_EQ(Number("SELECT COUNT(*) FROM schema_version"), 1);
  }
}

TEST_P(StoreTest, AnotherServersChangeWakesOnlyThoseWhomItConcerns) {
  if (database_->exclusive()) GTEST_SKIP() << "only one server can open it";
  const std::unique_ptr<Store> other = Store::Open(GetParam().open(*folder_)).value();
  ChangeSignal::Subscription own = other->WatchBatch(kBatch);
  ChangeSignal::Subscription unrelated = other->WatchBatch({"other", kBatch.id});
  const auto relay_until_woken = [&] {
    for (int tries = 0; !own.Wait({}); ++tries) {
      ASSERT_LT(tries, 60);
      other->RelayChanges(std::chrono::seconds(1)).IgnoreError();
    }
  };
  relay_until_woken();
  EXPECT_TRUE(unrelated.Wait({})) << "changes from before it listened are unknown";
  Submit(Chunk(0, 1, kClose));
  relay_until_woken();
  EXPECT_FALSE(unrelated.Wait({}));
  Sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query = 'LISTEN blizzard'");
  relay_until_woken();
  EXPECT_TRUE(unrelated.Wait({}));
}

TEST_P(StoreTest, AServerThatFreezesWithALockLosesItAndItsChanges) {
  if (database_->exclusive()) GTEST_SKIP() << "only one server can open it";
  Submit(Chunk(0, 1, kKeepOpen, "idle"));
  Submit(Chunk(0, 1, kKeepOpen, "reading"));

  const std::unique_ptr<Database> other = GetParam().open(*folder_);
  Transaction idle(*other, Access::kWrite);
  idle.Run("UPDATE batches SET id = NULL WHERE id = 'idle'");

  const std::string url = PostgresUrlFor(*folder_) + "&application_name=blizzard-server";
  const std::unique_ptr<PGconn, void (*)(PGconn*)> reading(PQconnectdb(url.c_str()), PQfinish);
  PQclear(PQexec(reading.get(), "BEGIN; UPDATE batches SET id = NULL WHERE id = 'reading'"));
  ASSERT_EQ(PQsendQuery(reading.get(), "SELECT repeat('x', 50000000)"), 1);

  RunTogether(2, [&](int i) {
    const v1::SubmitCasesRequest request = Chunk(1, 2, kClose, i == 0 ? "idle" : "reading");
    std::string outcome = Submit(request);
    EXPECT_EQ(outcome == "UNAVAILABLE", i == 1) << "a wait for a lock outlasts only the first";
    for (int tries = 0; outcome == "UNAVAILABLE" && tries < 2; ++tries) outcome = Submit(request);
    EXPECT_EQ(outcome, "RUNNING 2 PENDING");
  });
  idle.Commit();
  EXPECT_TRUE(absl::IsUnavailable(idle.status())) << idle.status();
  EXPECT_TRUE(Transaction(*other, Access::kWrite).status().ok()) << "it connects again";
}

}  // namespace
}  // namespace blizzard::store
