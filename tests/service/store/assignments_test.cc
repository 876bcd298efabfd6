#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/times.h"
#include "service/store/sql/schema.h"
#include "tests/service/store/class.h"
#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

TEST_P(StoreTest, TheLatestSubmissionCountsAndEachHasABatchInOrder) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(2).ok());
  for (const char* prints : {"20", "19", "20"}) ASSERT_TRUE(week.HandIn("kim", prints).ok());
  EXPECT_EQ(week.Gradebook(), "kim queued");
  std::vector<Job> jobs;
  while (const auto job = week.jobs.ClaimToJudge().value()) jobs.insert(jobs.begin(), *job);
  for (const Job& last_first : jobs) ASSERT_TRUE(week.Judge(last_first).ok());
  EXPECT_EQ(week.Gradebook(), "kim 2/2 w/kim~3");
  EXPECT_EQ(Counts("w/kim~2"), "COMPLETED 2 WRONG_ANSWER");
  const auto superseded_by = [this](const char* id) {
    return store_->SupersededBy("owner", store_->GetBatch({"owner", id}).value()).value();
  };
  EXPECT_EQ(superseded_by("w/kim"), "w/kim~3");
  EXPECT_EQ(superseded_by("w/kim~3"), std::nullopt);
  EXPECT_EQ(store_->ReadCases({"owner", "w/kim"}, 1).value()[0].text(), test::kSample);
  EXPECT_EQ(Number("SELECT COUNT(*) FROM tests"), 1);
}

TEST_P(StoreTest, WhatRelease1GradedIsSupersededByTheAssignmentOfItsId) {
  for (const std::string student : {"kim", "lee"}) {
    v1::SubmitCasesRequest request = test::Chunk(0, 1, test::kClose, "w/" + student);
    (*request.mutable_labels())["student"] = student;
    if (student == "kim") (*request.mutable_labels())["blizzard.tests"] = "digest";
    Submit(request);
  }
  std::vector<Migration> migrations = Migrations(database_->dialect());
  migrations.push_back({.then = migrations.at(5).then});
  ASSERT_EQ(Migrate(*database_, migrations), absl::OkStatus());
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.HandIn("lee").ok() &&
              week.JudgeAll().ok());
  const v1::Batch graded = store_->GetBatch({"owner", "w/kim"}).value();
  EXPECT_EQ(graded.assignment_id(), "");
  EXPECT_EQ(store_->SupersededBy("owner", graded).value(), "w/kim~2");
  EXPECT_EQ(store_->SupersededBy("owner", store_->GetBatch({"owner", "w/lee"}).value()).value(),
            std::nullopt);
}

TEST_P(StoreTest, StudentsWhoseBatchIdsWouldCollideGetOneEach) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok());
  Submit(test::Chunk(0, 1, test::kClose, "w/a"));
  const std::string start(118, 'x');
  for (const std::string& student :
       {std::string("a~2"), std::string("a"), start + "1", start + "2"}) {
    ASSERT_TRUE(week.HandIn(student).ok());
  }
  ASSERT_TRUE(week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), absl::StrCat("a 1/1 w/a~3, a~2 1/1 w/a~2, ", start, "1 1/1 w/", start,
                                           ", ", start, "2 1/1 w/", start, "~2"));
}

TEST_P(StoreTest, TheGradebookKeepsItsMarksUntilTheWholeRegradeIsDone) {
  Class week(*store_);
  const auto now = [this] {
    Advance(absl::Seconds(1));
    const absl::Time time = absl::FromUnixMillis(now_);
    Advance(absl::Seconds(1));
    return time;
  };
  const absl::Time before_all = now();
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.HandIn("lee").ok());
  const absl::Time while_waiting = now();
  ASSERT_TRUE(week.JudgeAll().ok() && week.Put(3).ok() && week.JudgeAll(1).ok());
  EXPECT_EQ(week.Gradebook(), "kim 1/1 w/kim, lee 1/1* w/lee");
  const absl::Time halfway = now();
  ASSERT_TRUE(week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), "kim 3/3 w/kim~2, lee 3/3 w/lee~2");
  EXPECT_EQ(week.Get(1).previous_points(), 1);
  const absl::Time afterwards = now();
  ASSERT_TRUE(week.HandIn("kim", "0").ok() && week.JudgeAll().ok());

  EXPECT_EQ(week.Gradebook(before_all), "");
  EXPECT_EQ(week.Gradebook(while_waiting), "kim 1/1 w/kim, lee 1/1 w/lee");
  EXPECT_EQ(week.Gradebook(halfway), "kim 1/1 w/kim, lee 1/1 w/lee");
  EXPECT_EQ(week.Gradebook(afterwards), "kim 3/3 w/kim~2, lee 3/3 w/lee~2");
  EXPECT_EQ(week.Gradebook(), "kim 0/3 w/kim~3, lee 3/3 w/lee~2");
}

TEST_P(StoreTest, ARegradeThatFailsLeavesTheEarlierMarks) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.JudgeAll().ok() &&
              week.Put(2).ok());
  ASSERT_TRUE(
      week.jobs.Fail(*week.jobs.ClaimToJudge().value(), "no worker", RetryWith::kAnyWorker).ok());
  EXPECT_EQ(week.Gradebook(), "kim 1/1 w/kim");
  ASSERT_TRUE(week.Put(2).ok());
  EXPECT_EQ(week.Gradebook(), "kim 1/1* w/kim");
  ASSERT_TRUE(week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), "kim 2/2 w/kim~2");
  EXPECT_EQ(week.Get(1).previous_points(), 1);
}

TEST_P(StoreTest, ANewSubmissionEndsTheRegradeOfTheOldOne) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.JudgeAll().ok());
  ASSERT_TRUE(week.Put(2).ok() && week.HandIn("kim", "0").ok() && week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), "kim 0/2 w/kim~2");
  EXPECT_EQ(week.store.GetAssignment(week.name)->waiting_count(), 0);
}

TEST_P(StoreTest, AResultUnderAnOutdatedRevisionIsNotRecorded) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok());
  const Job early = *week.jobs.ClaimToJudge().value();
  ASSERT_TRUE(week.Put(2).ok());
  EXPECT_TRUE(absl::IsAborted(week.Judge(early)));
  ASSERT_TRUE(week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), "kim 2/2 w/kim");
}

TEST_P(StoreTest, RetentionTakesAnIdleAssignmentWholeWithItsSource) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(2).ok() && week.HandIn("kim").ok() && week.JudgeAll().ok() &&
              week.HandIn("lee").ok());
  Advance(absl::Hours(2));
  EXPECT_FALSE(store_->Expire(absl::Hours(1)).value()) << "a submission is waiting";
  const Job job = *week.jobs.ClaimToJudge().value();
  ASSERT_TRUE(week.jobs.AddRuns(job.lease, "program", "set", {{"input", {}}}).ok() &&
              week.Judge(job).ok());
  ASSERT_TRUE(week.store.AddLinks(week.name, {{"digest", {}}}).ok());
  EXPECT_FALSE(store_->Expire(absl::Hours(1)).value());
  EXPECT_EQ(Counts("w/kim"), "COMPLETED 2 ACCEPTED");
  Advance(absl::Hours(2));
  EXPECT_TRUE(store_->Expire(absl::Hours(1)).value());
  EXPECT_EQ(week.Gradebook() + ' ' + Counts("w/kim"), "NOT_FOUND NOT_FOUND");
  while (store_->Purge().value()) {
  }
  for (const std::string table :
       {"assignments", "revisions", "tests", "students", "submissions", "requests", "sources",
        "results", "runs", "run_sets", "events", "failed_jobs", "jobs", "links", "batches",
        "batch_terms", "chunks", "cases"}) {
    EXPECT_EQ(Number("SELECT COUNT(*) FROM " + table), 0) << table;
  }
}

TEST_P(StoreTest, RetentionCountsFromTheLastDueOrClosingTime) {
  const auto in_days = [start = absl::FromUnixMillis(now_)](int days) {
    return ToTimestamp(start + absl::Hours(24 * days));
  };
  for (const std::string id : {"due", "close", "extended"}) {
    v1::PutAssignmentRequest revision;
    *revision.add_tests() = test::SampleCase("c");
    *revision.mutable_marking()->mutable_due() = in_days(10);
    if (id == "close") *revision.mutable_marking()->mutable_close() = in_days(20);
    ASSERT_TRUE(Class(*store_).store.Put({"owner", id}, revision, 0).ok());
  }
  Class week(*store_, {"owner", "extended"});
  v1::UpdateStudentRequest extend;
  extend.set_student("kim");
  *extend.mutable_decision()->mutable_due() = in_days(30);
  ASSERT_TRUE(week.store.UpdateStudent(week.name, extend).ok());
  std::vector<size_t> left;
  for (int step = 0; step < 4; ++step) {
    Advance(absl::Hours(24 * 10));
    while (store_->Expire(absl::Hours(1)).value()) {
    }
    left.push_back(week.store.ListAssignments("owner", {}, 9)->assignments.size());
  }
  EXPECT_THAT(left, testing::ElementsAre(3, 2, 1, 0));
}

TEST_P(StoreTest, AChangedRecordOfGradingIsNeverBelievedAndCanBeDeleted) {
  for (const std::string table :
       {"assignments", "revisions", "sources", "submissions", "results", "events", "tests"}) {
    SCOPED_TRACE(table);
    Class week(*store_, {"owner", table});
    ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.JudgeAll().ok());
    const AssignmentKey key = week.store.FindGradebook(week.name, {})->key;
    const std::string column = table == "tests" ? "packed" : "record";
    Sql(absl::StrCat("UPDATE ", table, " SET ", column, " = substr(", column, ", 2)"));
    absl::Status status = week.store.LoadRevision(key, 1).status();
    status.Update(week.store.GetAuthorOf(week.name, 1).status());
    status.Update(week.store.LoadFiles(key, 1).status());
    EXPECT_TRUE(absl::IsDataLoss(status)) << status;
    EXPECT_TRUE(week.store.Delete(week.name, /*only_if_empty=*/false).value().has_value());
  }
}

// Plays an assignment's life once for each transaction in it. That one is first rolled back, and in
// the next round committed with its reply lost. Then the step is repeated.
TEST_P(StoreTest, GradingSurvivesTheLossOfEveryCommitOrItsReply) {
  int target = 0;
  for (bool struck = true; struck; ++target) {
    SCOPED_TRACE(target);
    Class week(*store_, {"owner", "w" + std::to_string(target)});
    v1::CreateSubmissionRequest once;
    once.set_request_id("1");
    v1::RejudgeRequest rejudge;
    rejudge.set_request_id("1");
    v1::UpdateStudentRequest extend;
    extend.set_student("kim");
    extend.mutable_decision()->mutable_due()->set_seconds(1);
    const auto judge = [&] {
      Advance(absl::Minutes(1));  // In case a claim was made and its reply lost.
      return week.JudgeAll();
    };
    struck = false;
    int seen = 0;
    interceptor_ = [&](std::string_view sql, const auto& run) -> absl::StatusOr<Rows> {
      if (sql != "COMMIT" || seen++ != target / 2) return run(sql);
      struck = true;
      if (target % 2 == 1) run(sql).IgnoreError();
      return absl::UnavailableError("injected");
    };
    for (const std::function<absl::Status()>& step : std::vector<std::function<absl::Status()>>{
             [&] { return week.Put(1); }, [&] { return week.HandIn("kim", "20", once).status(); },
             judge, [&] { return week.Put(2); }, judge,
             [&] { return week.store.Rejudge(week.name, rejudge).status(); }, judge,
             [&] { return week.store.UpdateStudent(week.name, extend).status(); }}) {
      if (!step().ok()) {
        ASSERT_EQ(step(), absl::OkStatus());
      }
    }
    interceptor_ = nullptr;
    ASSERT_EQ(week.Gradebook(), "kim 2/2 " + week.name.id + "/kim~3");
    ASSERT_EQ(week.store.ResultsAfter(week.name, 0)->submissions.size(), 3U);
    const v1::Assignment assignment = week.store.GetAssignment(week.name).value();
    ASSERT_EQ(absl::StrCat(assignment.revision(), assignment.submission_count(),
                           assignment.waiting_count(), assignment.event_count()),
              "2104");
  }
  EXPECT_GT(target, 20) << "the faults did not reach the store";
}

}  // namespace
}  // namespace blizzard::store
