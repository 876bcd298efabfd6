#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/store/sql/migrations.h"
#include "service/store/sql/schema.h"
#include "service/store/uploads.h"
#include "tests/service/store/fixture.h"
#include "tests/service/store/uploading.h"

namespace blizzard::store {
namespace {

using test::Chunk;
using test::kClose;
using test::kKeepOpen;

using Steps = std::vector<std::function<absl::Status()>>;

// The step during which `struck` turns true must report the fault, and is repeated.
void Play(const Steps& steps, const bool& struck) {
  for (const auto& step : steps) {
    const bool struck_before = struck;
    const absl::Status status = step();
    // Opening tolerates one failure: that of freeing old leases.
    if (struck == struck_before || (&step == steps.data() && status.ok())) {
      ASSERT_EQ(status, absl::OkStatus());
    } else {
      ASSERT_EQ(status, absl::UnavailableError("injected"));
      ASSERT_EQ(step(), absl::OkStatus());
    }
  }
}

// Fails the statement, or with `lose_reply` the commit, that comes after `target` others.
Interceptor Striking(int target, bool lose_reply, bool& struck) {
  struck = false;
  return [=, &struck, seen = 0](std::string_view sql,
                                const auto& run) mutable -> absl::StatusOr<Rows> {
    if ((lose_reply && sql != "COMMIT") || seen++ != target) return run(sql);
    struck = true;
    if (lose_reply) run(sql).IgnoreError();
    return absl::UnavailableError("injected");
  };
}

TEST_P(StoreTest, MakesItsTablesDespiteAFailureOfEveryStatementOrItsReply) {
  for (const bool lose_reply : {false, true}) {
    int target = 0;
    for (bool struck = true; struck; ++target) {
      SCOPED_TRACE((lose_reply ? "commit " : "statement ") + std::to_string(target));
      Wipe();
      interceptor_ = Striking(target, lose_reply, struck);
      ASSERT_NO_FATAL_FAILURE(Play({[this] { return Reopen(); }}, struck));
      interceptor_ = nullptr;
      ASSERT_EQ(Submit(Chunk(0, 1, kClose)), "RUNNING 1 PENDING");
    }
    EXPECT_GT(target, lose_reply ? 2 : 50) << "the faults did not reach the store";
  }
}

// Plays the rest of a store's life once for each statement in it, with that one failing.
// Each must end as if there had been no failure.
TEST_P(StoreTest, SurvivesAFailureOfEveryStatementAndTheLossOfEveryCommitsReply) {
  const BatchName cancelled = {kBatch.owner, "cancelled"};
  const BatchName deleted = {kBatch.owner, "deleted"};
  const auto judge_all = [this] {
    Advance(kLease);  // In case a claim was made and its reply lost.
    while (true) {
      const auto lease = queue_->Claim(kLease);
      if (!lease.ok() || !lease->has_value()) return lease.status();
      if (absl::Status judged = Judge(**lease); !judged.ok()) return judged;
    }
  };
  v1::GetCaseResultRequest one;
  one.set_name("c2");
  one.set_include_input(true);
  const Steps steps = {
      [&] { return Reopen(); },
      [&] { return store_->Submit(kBatch, Chunk(0, 2, kKeepOpen)).status(); },
      [&] { return store_->Submit(kBatch, Chunk(1, 4, kClose)).status(); },
      [&] { return store_->Submit(cancelled, Chunk(0, 1, kKeepOpen)).status(); },
      judge_all,
      [&] { return store_->Submit(cancelled, Chunk(1, 2, kKeepOpen)).status(); },
      [&] { return store_->Cancel(cancelled).status(); },
      [&] { return store_->Submit(deleted, Chunk(0, 2, kClose)).status(); },
      [&] { return store_->Delete(deleted).status(); },
      [&] { return store_->Purge().status(); },
      [&] { return store_->Probe(); },
      [&] { return queue_->Measure().status(); },
      [&] { return store_->Expire(absl::Hours(1)).status(); },
      [&] { return store_->GetResult(kBatch, one).status(); },
      [&] { return store_->ListResults(kBatch, {.limit = 9}).status(); },
      [&] { return store_->ListBatches(kBatch.owner, {}, {}, 9).status(); },
  };

  for (const bool lose_reply : {false, true}) {
    int target = 0;
    for (bool struck = true; struck; ++target) {
      SCOPED_TRACE((lose_reply ? "commit " : "statement ") + std::to_string(target));
      for (const std::string table : {"batches", "batch_terms", "chunks", "cases"})
        Sql("DELETE FROM " + table);
      interceptor_ = Striking(target, lose_reply, struck);
      ASSERT_NO_FATAL_FAILURE(Play(steps, struck));
      interceptor_ = nullptr;
      ASSERT_EQ(Counts(), "COMPLETED 3 ACCEPTED 1 WRONG_ANSWER");
      ASSERT_EQ(List(), "0A 1A 2W 3A");
      ASSERT_EQ(Counts("cancelled"), "CANCELLED 1 ACCEPTED 1 CANCELLED");
      ASSERT_EQ(Counts("deleted"), "NOT_FOUND");
      ASSERT_EQ(Number("SELECT COUNT(*) FROM cases"), 6);
      ASSERT_EQ(Number("SELECT COUNT(*) FROM queue"), 0);
    }
    EXPECT_GT(target, lose_reply ? 20 : 120) << "the faults did not reach the store";
  }
}

TEST_P(StoreTest, UploadsDespiteAFailureOfEveryStatementOrItsReply) {
  const auto send = [this](const v1::UploadFileRequest& request) {
    return [this, request] { return Uploads(*store_).Write("owner", request).status(); };
  };
  std::string read;
  const Steps steps = {
      [&] { return Reopen(); },
      send(Piece("content", 0, 3)),
      send(Piece("content", 0, 0)),
      send(Piece("content", 3)),
      [&] {
        read.clear();
        return Uploads(*store_).Read("owner", Piece("content").digest(), "b", "",
                                     [&read](std::string_view piece) {
                                       read += piece;
                                       return absl::OkStatus();
                                     });
      },
      [&] {
        Advance(Uploads::kLifetime);
        return store_->Purge().status();
      },
  };
  for (const bool lose_reply : {false, true}) {
    int target = 0;
    for (bool struck = true; struck; ++target) {
      SCOPED_TRACE((lose_reply ? "commit " : "statement ") + std::to_string(target));
      interceptor_ = Striking(target, lose_reply, struck);
      ASSERT_NO_FATAL_FAILURE(Play(steps, struck));
      interceptor_ = nullptr;
      ASSERT_EQ(read, "content");
      ASSERT_TRUE(Sql("SELECT 1 FROM uploads UNION ALL SELECT 1 FROM upload_pieces UNION ALL "
                      "SELECT 1 FROM disk_use WHERE bytes <> 0")
                      .empty());
    }
    EXPECT_GT(target, lose_reply ? 8 : 40) << "the faults did not reach the store";
  }
}

TEST_P(StoreTest, MigratesAllOrNothingAndThenRefusesTheOlderServer) {
  Submit(Chunk(0, 3, kClose));
  JudgeAll();
  std::vector<Migration> migrations = Migrations(database_->dialect());
  migrations.push_back(
      {.statements = {"CREATE TABLE added (n INTEGER)", "INSERT INTO missing VALUES (1)"}});
  EXPECT_FALSE(Migrate(*database_, migrations).ok());
  ASSERT_TRUE(Reopen().ok());

  migrations.back().statements.back() = "INSERT INTO added SELECT COUNT(*) FROM cases";
  for (int i = 0; i < 2; ++i) ASSERT_EQ(Migrate(*database_, migrations), absl::OkStatus());
  EXPECT_EQ(Number("SELECT SUM(n) FROM added"), 3);
  EXPECT_EQ(List(), "0A 1A 2W");
  EXPECT_EQ(Reopen().code(), absl::StatusCode::kFailedPrecondition);
}

TEST_P(StoreTest, LeavesADatabaseAloneWhileItsSchemaIsAnothers) {
  Sql("UPDATE schema_version SET version = version + 1");
  EXPECT_TRUE(absl::IsFailedPrecondition(store_->Probe()));
  EXPECT_EQ(Submit(Chunk(0, 1, kClose)), "UNAVAILABLE");
  Sql("UPDATE schema_version SET version = version - 1");
  EXPECT_EQ(store_->Probe(), absl::OkStatus());
  EXPECT_EQ(Counts(), "NOT_FOUND");
}

}  // namespace
}  // namespace blizzard::store
