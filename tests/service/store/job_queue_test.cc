#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/service/store/class.h"
#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

using Next = JobQueue::Next;

TEST_P(StoreTest, OwnersTakeTurnsWithWorkersAndSoDoTheirStudents) {
  Class large(*store_, {"a", "w"});
  Class small(*store_, {"b", "w"});
  ASSERT_TRUE(large.Put(1).ok() && small.Put(1).ok());
  for (const char* student : {"kim", "kim", "kim", "lee", "park"})
    ASSERT_TRUE(large.HandIn(student).ok());
  for (const char* student : {"choi", "han"}) ASSERT_TRUE(small.HandIn(student).ok());
  ASSERT_TRUE(large.PassAllToWorkers().ok());
  std::vector<std::string> order;
  while (const std::optional<Job> job = large.Claim()) {
    order.push_back(job->hand_in.student());
    Advance(absl::Seconds(1));
    ASSERT_TRUE(large.Judge(*job).ok());
  }
  EXPECT_EQ(absl::StrJoin(order, " "), "kim choi lee han park kim kim");
}

TEST_P(StoreTest, AWorkerGetsOnlyItsOwnersJobsInItsLanguages) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim", "20", {}, "cpp").ok() &&
              week.PassAllToWorkers().ok());
  EXPECT_FALSE(week.Claim("one", {"c", "python"}));
  EXPECT_FALSE(week.jobs.ClaimToRun({"other", "two"}, {{"cpp"}}).value());
  EXPECT_THAT(week.Get(1).note(), testing::StartsWith("no worker that runs cpp is connected"));
  const Job job = week.jobs.ClaimToRun({"owner", "three"}, {{"cpp"}}).value().value();
  EXPECT_EQ(week.Get(1).state(), v1::Submission::STATE_RUNNING);
  EXPECT_TRUE(absl::IsAborted(week.jobs.Renew(job.lease, "other")));
  EXPECT_TRUE(absl::IsAborted(week.jobs.LeasedJob(job.lease, "other").status()));
}

TEST_P(StoreTest, AWorkerThatWakesAfterLosingItsLeaseChangesNothing) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.PassAllToWorkers().ok());
  const Job frozen = week.Claim().value();
  Advance(Class::kWorkersLease * 2);
  EXPECT_EQ(week.jobs.Renew(frozen.lease, ""), absl::OkStatus()) << "nobody has taken it over";
  EXPECT_FALSE(week.Claim("two"));
  Advance(Class::kWorkersLease);
  const Job taken = week.Claim("two").value();
  EXPECT_EQ(taken.failures, 1);
  for (const absl::Status& status :
       {week.jobs.Renew(frozen.lease, ""), week.jobs.AddRuns(frozen.lease, "p", "set", {{"i", {}}}),
        week.jobs.Release(frozen, Next::kJudge), week.jobs.Fail(frozen, "no", RetryWith::kNothing),
        week.jobs.Dismiss(frozen), week.Judge(frozen)}) {
    EXPECT_TRUE(absl::IsAborted(status)) << status;
  }
  EXPECT_TRUE(week.jobs.LoadRuns(taken.lease.assignment, "p", "set")->empty());
  ASSERT_TRUE(week.Judge(taken).ok());
  EXPECT_EQ(week.Gradebook(), "kim 1/1 w/kim");
}

TEST_P(StoreTest, AfterAFaultAnotherWorkerGetsTheNextTryIfThereIsOne) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.PassAllToWorkers().ok());
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(week.jobs.Release(week.Claim("broken").value(), Next::kRunAfterFault, "full").ok());
    Advance(absl::Seconds(1));
  }
  EXPECT_FALSE(
      week.jobs.ClaimToRun({"", "sound"}, {.languages = {"c"}, .assignment_id = "other"}).value());
  EXPECT_FALSE(week.Claim("broken"));
  EXPECT_EQ(week.Claim("sound").value().failures, 2);
}

TEST_P(StoreTest, AFailedJobGoesToAWorkerThatMayDoBetter) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok());
  EXPECT_FALSE(week.Claim("old"));
  Advance(absl::Seconds(1));
  for (const auto& [student, retry] : {std::pair("any", RetryWith::kAnyWorker),
                                       {"new", RetryWith::kNewWorker},
                                       {"none", RetryWith::kNothing}}) {
    ASSERT_TRUE(week.HandIn(student).ok());
    Job job = *week.jobs.ClaimToJudge().value();
    job.required_language = "c";
    ASSERT_TRUE(week.jobs.Fail(job, "why", retry).ok());
  }
  Advance(absl::Seconds(1));
  week.Claim("unfit", {"java"});
  ASSERT_TRUE(week.jobs.ClaimToRun({"other owner", "theirs"}, {{"c"}}).ok());
  EXPECT_EQ(week.Gradebook(), "any failed, new failed, none failed");
  week.Claim("old");
  EXPECT_EQ(week.Gradebook(), "any queued, new failed, none failed");
  week.Claim("young");
  EXPECT_EQ(week.Gradebook(), "any queued, new queued, none failed");
}

TEST_P(StoreTest, AJobThatNoWorkerCanRunFailsAndIsQueuedAgainByAPut) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() &&
              week.HandIn("lee", "20", {}, "java").ok() && week.PassAllToWorkers().ok());
  EXPECT_FALSE(week.jobs.ClaimUnserved(absl::Hours(1)).value());
  Advance(absl::Hours(2));
  ASSERT_TRUE(week.jobs.Release(week.Claim().value(), Next::kRun).ok());
  ASSERT_TRUE(week.jobs
                  .Fail(week.jobs.ClaimUnserved(absl::Hours(1)).value().value(), "why",
                        RetryWith::kAnyWorker)
                  .ok());
  EXPECT_FALSE(week.jobs.ClaimUnserved(absl::Hours(1)).value()) << "C has a worker";
  EXPECT_EQ(week.Gradebook(), "kim queued, lee failed");
  ASSERT_TRUE(week.Put(1).ok());
  EXPECT_EQ(week.Gradebook(), "kim queued, lee queued");
  ASSERT_TRUE(week.JudgeAll().ok());
  EXPECT_EQ(week.Gradebook(), "kim queued, lee 1/1 w/lee");
}

TEST_P(StoreTest, AJobIsLeftToItsOwnWorkerOnlyWhileThatIsThere) {
  Class week(*store_);
  v1::CreateSubmissionRequest reserved;
  reserved.set_worker("mine");
  reserved.set_unless_unchanged(true);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim", "20", reserved).ok() &&
              week.PassAllToWorkers().ok());
  ASSERT_TRUE(week.jobs.ForgetLostWorkers(absl::Hours(1)).ok());
  EXPECT_FALSE(week.Claim());
  Advance(absl::Minutes(1));
  ASSERT_TRUE(week.jobs.ForgetLostWorkers(absl::Hours(1)).ok());
  ASSERT_TRUE(week.jobs.Release(week.Claim().value(), Next::kRun).ok());
  EXPECT_FALSE(week.jobs.ClaimToRun({"owner", "mine"}, {{"c"}, true}).value());
  ASSERT_TRUE(week.HandIn("kim", "20", reserved).ok());
  EXPECT_TRUE(week.jobs.ClaimToRun({"owner", "mine"}, {{"c"}, true}).value());
}

// Threads stand in for replicas and workers, while the assignment keeps changing.
TEST_P(StoreTest, ConcurrentGradingRecordsEachResultOnce) {
  constexpr int kStudents = 20;
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok());
  {
    std::vector<std::jthread> judges(3);
    for (std::jthread& judge : judges) {
      judge = std::jthread([&week](const std::stop_token& stop) {
        while (!stop.stop_requested()) week.JudgeAll().IgnoreError();
      });
    }
    for (int i = 0; i < kStudents; ++i) {
      ASSERT_TRUE(week.HandIn(std::to_string(i)).ok() && week.Put(1 + i / 5).ok());
    }
  }
  Advance(absl::Minutes(1));
  ASSERT_TRUE(week.JudgeAll().ok());
  std::set<std::pair<std::string, int>> results;
  const SubmissionPage page = week.store.ResultsAfter(week.name, 0).value();
  for (const v1::Submission& result : page.submissions)
    EXPECT_TRUE(results.emplace(result.id(), result.revision()).second);
  EXPECT_EQ(std::ranges::count(results, 4, &std::pair<std::string, int>::second), kStudents);
  EXPECT_EQ(absl::StrCat(page.assignment.marks_revision(), " ", page.assignment.waiting_count()),
            "4 0");
}

}  // namespace
}  // namespace blizzard::store
