// Which runs a result is made from, and what becomes of the machine's faults.

#include <chrono>
#include <string>
#include <tuple>

#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

using testing::HasSubstr;

TEST_P(CourseTest, OnlyTheRunsThatAreNotStoredAreMade) {
  Put(2);
  HandIn("kim", "passes 1");
  EXPECT_EQ(WorkAll(), 2);
  HandIn("lee", "passes 1");
  EXPECT_EQ(WorkAll(), 0) << "the same program";
  for (const auto& [tests, fields, runs] :
       {std::tuple(1, "", 0),
        {3, "", 1},
        {3, "marking {late_penalty: 5}", 0},
        {3, "settings {memory_mib: 64}", 3},
        {3, "settings {languages {name: 'python' run: 'pypy3 {main}'}}", 3},
        {3, "settings {languages {name: 'c' build: 'clang {sources}'}}", 0}}) {
    EXPECT_TRUE(Put(tests, fields).changed());
    EXPECT_EQ(WorkAll(), runs) << fields;
  }
  EXPECT_EQ(Rows(), "kim 1/3 #1, lee 1/3 #2");
}

TEST_P(CourseTest, AResultIsFromOneToolchainAndTheSummarySaysWhenTheyDiffer) {
  Put(3);
  HandIn("kim", "passes 9");
  WorkAll();
  HandIn("lee", "passes 8");
  const ScriptedWorker other = {.name = "two", .toolchain = "other"};
  WorkAll(other);
  EXPECT_EQ(Row("kim").toolchain() + ' ' + Row("lee").toolchain(), "usual other");
  EXPECT_EQ(Book().summary().differing_toolchains_size(), 2);
  Put(4);
  EXPECT_EQ(WorkAll(other), 4 + 1);
  EXPECT_EQ(Book().summary().differing_toolchains_size(), 0);
}

TEST_P(CourseTest, AStricterCompilerTakesNoMarkUntilTheStaffRejudge) {
  const ScriptedWorker strict = {.name = "two", .toolchain = "strict", .compiles_nothing = true};
  Put(3);
  HandIn("kim", "passes 9");
  WorkAll();
  Advance(absl::Minutes(1));  // So that the first worker counts as gone.
  for (const char* fields : {"", "settings {cpu_seconds: 9}"}) {
    Put(4, fields);
    WorkAll(strict);
    EXPECT_EQ(Rows(), "kim 3/3 #1");
    EXPECT_THAT(Row("kim").note(),
                HasSubstr("has compiled before, but does not with the toolchain"));
  }
  Advance(absl::Seconds(1));
  WorkAll({.name = "three"});
  EXPECT_EQ(Rows(), "kim 4/4 #1");
  Rejudge();
  WorkAll(strict);
  EXPECT_EQ(Rows(), "kim 0/4 #1");
  EXPECT_TRUE(Row("kim").moved());
}

TEST_P(CourseTest, NoTestOrSubmissionInheritsACompileError) {
  const ScriptedWorker lacking = {.compiles_nothing = true};
  Put(1);
  HandIn("kim", "passes 8");
  HandIn("lee", "passes 9");
  WorkAll(lacking);
  Put(1, "marking {late_penalty: 5}");
  EXPECT_EQ(WorkAll(), 0);
  EXPECT_EQ(Rows(), "kim 0/1 #1, lee 0/1 #2");
  HandIn("lee", "passes 9");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 0/1 #1, lee 1/1 #3");
  Put(2);
  WorkAll();
  EXPECT_EQ(Rows(), "kim 2/2 #1, lee 2/2 #3");
}

TEST_P(CourseTest, ARejudgingRunsAfreshOnlyWhomItNamesAndCannotLoseAMark) {
  Put(2);
  for (const char* student : {"kim", "lee"}) HandIn(student, "passes 2");
  WorkAll();
  Rejudge("kim");
  EXPECT_EQ(WorkAll(), 2);
  EXPECT_EQ(Row("kim").batch_id() + ' ' + Row("lee").batch_id(), "w/kim~2 w/lee");
  Rejudge();
  WorkAll({.only_reports = v1::ReportAttemptsRequest::OUTCOME_FAULT});
  EXPECT_EQ(Rows(), "kim 2/2 #1, lee 2/2 #2");
  EXPECT_EQ(WorkAll({.name = "two"}), 2);
  EXPECT_EQ(Assignment().revision(), 1);
}

TEST_P(CourseTest, ASubmissionThatFailedForWantOfAWorkerIsGradedWhenOneComes) {
  StartGrader({.worker_timeout = absl::Milliseconds(1)});
  Put(1);
  HandIn("kim", "passes 1");
  for (auto changes = grading_->WatchAssignment({"owner", "w"}); IsWaiting(Row("kim"));) {
    Advance(absl::Seconds(1));
    changes.Wait(std::chrono::milliseconds(50));
  }
  StartGrader();
  const int64_t while_failed = now();
  EXPECT_EQ(Rows(while_failed), "kim failed #1");
  HandIn("kim", "passes 0");
  WorkAll();
  EXPECT_EQ(Rows(while_failed) + ", " + Rows(), "kim 1/1 #1, kim 0/1 #2");
}

TEST_P(CourseTest, ATimeLimitSkipsOnlyTheRestOfItsAllOrNothingGroup) {
  Put(5, R"(marking {groups {name: 'all' tests: 't[1-3]' points: 30 scoring: SCORING_ALL}
                     groups {name: 'each' tests: 't[45]' points: 70}})");
  HandIn("kim", "loops from 2");
  HandIn("lee", "passes 4");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 0/100 #1, lee 65/100 #2");
  EXPECT_THAT(
      Row("kim").verdicts(),
      testing::ElementsAre(v1::VERDICT_ACCEPTED, v1::VERDICT_TIME_LIMIT, v1::VERDICT_SKIPPED,
                           v1::VERDICT_TIME_LIMIT, v1::VERDICT_TIME_LIMIT));
}

}  // namespace
}  // namespace blizzard::service
