// Which submission counts, and what the staff's decisions do to the mark.

#include <absl/strings/str_cat.h>

#include <string>
#include <tuple>
#include <vector>

#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kOnTime = "hand_in_time {seconds: 100}";
constexpr const char* kFromFolder = "unless_unchanged: true time_unknown: true";

// Whatever is handed in now is late.
std::string PastDue(int penalty, const std::string& more = "") {
  return absl::StrCat("marking {due {seconds: 100} late_penalty: ", penalty, " ", more, "}");
}

TEST_P(CourseTest, ALateBrokenOrEmptyHandInNeverLowersTheMark) {
  Put(4, PastDue(100));
  HandIn("kim", "passes 3", kOnTime);
  for (const auto& [program, fields, why] :
       {std::tuple("passes 3", "", "2 is late"),
        {"broken", kOnTime, "3 does not compile"},
        {"report", kOnTime, "4 has no mark: there is no source file"}}) {
    HandIn("kim", program, fields);
    WorkAll();
    EXPECT_EQ(Rows(), "kim 3/4 #1");
    EXPECT_THAT(Row("kim").note(), HasSubstr(why));
  }
  HandIn("kim", "passes 1", kOnTime);
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/4 #5") << "an ordinary one does";
}

TEST_P(CourseTest, AStudentIsToldOfABetterVersionThatNoLongerCounts) {
  const auto listed = [this] {
    WorkAll();
    return Call<v1::ListSubmissionsResponse>(v1::ListSubmissionsRequest(), "kim").value();
  };
  Put(4);
  for (const char* program : {"passes 3", "passes 2", "passes 3 again"}) HandIn("kim", program);
  EXPECT_EQ(listed().better_id(), "");
  HandIn("kim", "passes 1");
  EXPECT_EQ(listed().better_id(), "3") << "the latest of the best";
  ASSERT_TRUE(Decide("kim", "submission_id: '2'").ok());
  EXPECT_EQ(listed().better_id(), "") << "handing in would not undo the staff's choice";
  ASSERT_TRUE(Decide("kim", "reset: true").ok());
  EXPECT_EQ(listed().better_id(), "3");

  Put(5);
  const v1::ListSubmissionsResponse regraded = listed();
  EXPECT_EQ(regraded.better_id(), "") << "its points are of other tests";
  EXPECT_FALSE(regraded.submissions(0).outdated());
  EXPECT_TRUE(regraded.submissions(1).outdated());
}

TEST_P(CourseTest, ALateHandInCountsIfItIsBetterAfterItsPenalty) {
  Put(4, PastDue(50));
  HandIn("kim", "passes 1", kOnTime);
  HandIn("kim", "passes 4");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 2/4 #2");
  EXPECT_EQ(Book().summary().full_marks_count(), 0);
}

TEST_P(CourseTest, TheMarkStaysWhileANewHandInWaitsOrCannotBeGraded) {
  Put(2);
  HandIn("kim", "passes 2");
  WorkAll();
  HandIn("kim", "passes 1");
  EXPECT_EQ(Rows(), "kim 2/2 #1");
  EXPECT_TRUE(IsWaiting(Row("kim")));
  WorkAll({.only_reports = v1::ReportAttemptsRequest::OUTCOME_GIVEN_UP});
  EXPECT_EQ(Rows(), "kim 2/2 #1");
  EXPECT_TRUE(Row("kim").regrade_failed() && !Book().summary().complete());
  WorkAll({.name = "new"});
  EXPECT_EQ(Rows(), "kim 1/2 #2");
  EXPECT_TRUE(Book().summary().complete());
}

TEST_P(CourseTest, ARegradeReachesEverySubmissionThatCouldCountAndNoOther) {
  Put(1);
  for (const char* program : {"passes 1", "passes 9", "passes 2", "broken"}) HandIn("kim", program);
  WorkAll();
  Put(3);
  EXPECT_EQ(WorkAll(), 3 + 2);
  EXPECT_EQ(Rows(), "kim 2/3 #3");
  Put(3, "marking {counts: COUNTS_BEST}");
  EXPECT_EQ(WorkAll(), 2 + 2);
  EXPECT_EQ(Rows(), "kim 3/3 #2");
  EXPECT_TRUE(Row("kim").moved());
}

TEST_P(CourseTest, AFolderHandsInOnlyWhatIsNewInIt) {
  Put(3, PastDue(50));
  std::vector<std::string> rows;
  for (const char* program : {"passes 1", "passes 2", "passes 1", "passes 1"}) {
    HandIn("kim", program, kFromFolder);
    WorkAll();
    rows.push_back(Rows());
  }
  EXPECT_THAT(rows, ElementsAre("kim 1/3 #1", "kim 2/3 #2", "kim 1/3 #3", "kim 1/3 #3"));
  ASSERT_TRUE(TryHandIn("kim", "passes 3", "", /*by_link=*/true).ok());
  for (const char* program : {"passes 1", "passes 3"}) {
    EXPECT_TRUE(TryHandIn("kim", program, kFromFolder)->unchanged());
    WorkAll();
    EXPECT_EQ(Rows(), "kim 1.5/3 #4") << "neither undoes the hand-in, nor its penalty";
  }
  HandIn("kim", "passes 0", kFromFolder);
  HandIn("kim", "passes 3", kFromFolder);
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1.5/3 #6");
}

TEST_P(CourseTest, ATimeThatIsLearntLaterHoldsAndIsNotForgotten) {
  Put(2, PastDue(50));
  const std::string site = "site: 'moodle' unless_unchanged: true ";
  for (const char* time : {"time_unknown: true", "handed_in_late: true", "time_unknown: true"})
    HandIn("kim", "passes 2", site + time);
  for (const char* time : {"handed_in_late: false", "handed_in_late: true"})
    HandIn("lee", "passes 2", site + time);
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/2 #2, lee 2/2 #3");
}

TEST_P(CourseTest, ATimeThatIsReadAnewReplacesNoNewerHandIn) {
  Put(2, "marking {max_attempts: 3}");
  HandIn("kim", "passes 0", kFromFolder);
  HandIn("kim", "passes 2");
  for (const char* reading :
       {"site: 'moodle' time_unknown: true", "hand_in_time {seconds: 50} site_time: 'noon'",
        "hand_in_time {seconds: 90} site_time: 'noon'", "handed_in_late: false"}) {
    HandIn("kim", "passes 0", absl::StrCat("unless_unchanged: true ", reading));
    WorkAll();
    EXPECT_EQ(Rows() + Row("kim").latest_id(), "kim 2/2 #2") << reading;
  }
  EXPECT_EQ(Call<v1::GetLinkResponse>(v1::GetLinkRequest(), "kim")->attempts_left(), 1);
}

TEST_P(CourseTest, AnotherTimeZoneCanMakeAnUploadLateButASecondUploadCannot) {
  Put(2, PastDue(50));
  for (const auto& [student, second] : {std::pair("kim", "noon"), {"lee", "night"}}) {
    const std::string start = "unless_unchanged: true hand_in_time {seconds: ";
    HandIn(student, "passes 2", start + "50} site_time: 'noon'");
    HandIn(student, "passes 2", start + "150} site_time: '" + second + "'");
  }
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/2 #2, lee 2/2 #3");
}

TEST_P(CourseTest, SettingsNeverEndAnExtension) {
  const auto late = [](const char* value) {
    return PastDue(50, absl::StrCat("students {key: 'kim' value {late: ", value, "}}"));
  };
  for (const char* value : {"true", "false"}) Put(2, late(value));
  HandIn("kim", "passes 2");
  WorkAll();
  for (const char* decision : {"settings {late: false}", "reset: true due {seconds: 4000000000}"}) {
    ASSERT_TRUE(Decide("kim", decision).ok());
    EXPECT_THAT(Put(2, late("true")).changes(),
                ElementsAre(HasSubstr("kim: keeps their extension")));
    EXPECT_EQ(Rows(), "kim 2/2 #1");
  }
}

TEST_P(CourseTest, OlderSettingsEraseNoDecisionAndADecisionRegradesNobodyElse) {
  const std::string excused = "students {key: 'kim' value {late: false}}";
  Put(2, PastDue(50));
  for (const char* student : {"kim", "lee", "park"}) HandIn(student, "passes 2");
  WorkAll();
  const v1::PutAssignmentResponse put =
      Put(2, PastDue(50, excused + " students {key: 'kym' value {late: false}}"));
  EXPECT_THAT(put.changes(), ElementsAre("student kim: late: false", "student kym: late: false"));
  EXPECT_THAT(put.unknown_students(), ElementsAre("kym"));
  ASSERT_TRUE(Decide("lee", absl::StrCat("due {seconds: ", now(), "}")).ok());
  EXPECT_EQ(Assignment().revision() + Assignment().waiting_count(), 1);
  EXPECT_EQ(Rows(), "kim 2/2 #1, lee 2/2 #2, park 1/2 #3");

  EXPECT_THAT(Put(2, PastDue(100)).changes(), ElementsAre("late_penalty: 50 -> 100"));
  EXPECT_EQ(WorkAll(), 0);
  EXPECT_EQ(Rows(), "kim 2/2 #1, lee 2/2 #2, park 0/2 #3");
  ASSERT_TRUE(Decide("kim", "due {seconds: 200}").ok());
  EXPECT_THAT(Put(2, PastDue(100, excused)).changes(), testing::IsEmpty());
  EXPECT_EQ(Row("kim").points(), 0) << "the later decision stands";
}

TEST_P(CourseTest, TheStaffOverrideChooseWithdrawAndUndo) {
  Put(1);
  HandIn("kim", "passes 2");
  HandIn("kim", "passes 0");
  WorkAll();
  Put(2);
  WorkAll();
  const int64_t before = now();
  std::vector<std::string> rows;
  for (const char* decision :
       {"points: 1.5", "submission_id: '1'", "withdraw: true", "reset: true"}) {
    ASSERT_TRUE(Decide("kim", decision)->has_event());
    EXPECT_FALSE(Decide("kim", decision)->has_event()) << "a repeat";
    WorkAll();
    rows.push_back(Rows());
  }
  EXPECT_THAT(rows, ElementsAre("kim 1.5/2 #2", "kim 2/2 #1", "", "kim 0/2 #2"));
  EXPECT_EQ(Rows(before) + ", " + Rows(before + 1), "kim 0/2 #2, kim 1.5/2 #2");

  EXPECT_THAT(Decide("lee", "points: 3")->warnings(),
              ElementsAre(HasSubstr("check the spelling"), HasSubstr("more than the full marks")));
  EXPECT_EQ(Rows(), "kim 0/2 #2, lee 3/2 #");
  for (const auto& [student, decision] :
       {std::pair("lee", "submission_id: '1'"), {"kim", "points: nan"}, {"kim", ""}}) {
    EXPECT_TRUE(absl::IsInvalidArgument(Decide(student, decision).status())) << decision;
  }
}

TEST_P(CourseTest, ALinkClosesUnlessItsStudentHasAnExtension) {
  Put(1, PastDue(0, "close {seconds: 200}"));
  ASSERT_TRUE(Decide("lee", absl::StrCat("due {seconds: ", now() + 60, "}")).ok());
  const auto by_link = [this](const char* student) {
    return std::string(TryHandIn(student, "passes 1", "", /*by_link=*/true).status().message());
  };
  EXPECT_EQ(by_link("kim"), "the assignment closed at 1970-01-01T00:03:20Z");
  EXPECT_EQ(by_link("lee"), "");
  EXPECT_THAT(TryHandIn("kim", "passes 1")->note(), HasSubstr("closed")) << "the staff may";
  WorkAll();
  EXPECT_TRUE(Row("kim").late() && !Row("lee").late());
  Advance(absl::Minutes(1));
  EXPECT_THAT(by_link("lee"), HasSubstr("closed"));
  const auto told =
      Call<v1::GetFeedbackResponse>(Parsed<v1::GetFeedbackRequest>("submission_id: '1'"), "lee");
  EXPECT_EQ(told.value().feedback().points(), 1);
}

TEST_P(CourseTest, OnlyAProgramThatRanUsesAnAttempt) {
  Put(1, "marking {max_attempts: 2}");
  std::vector<int> left;
  for (const std::string program : {"broken", "passes 1 unlucky", "passes 0", "passes 1"}) {
    ASSERT_TRUE(TryHandIn("kim", program, "", /*by_link=*/true).ok());
    ScriptedWorker worker;
    if (program.ends_with("unlucky"))
      worker.only_reports = v1::ReportAttemptsRequest::OUTCOME_GIVEN_UP;
    WorkAll(worker);
    left.push_back(Call<v1::GetLinkResponse>(v1::GetLinkRequest(), "kim")->attempts_left());
  }
  EXPECT_THAT(left, ElementsAre(2, 2, 1, 0));
  EXPECT_EQ(TryHandIn("kim", "passes 2", "", true).status(),
            absl::FailedPreconditionError("the limit of 2 attempts has been reached"));
  EXPECT_TRUE(TryHandIn("kim", "passes 1", "unless_unchanged: true", true)->unchanged());
}

TEST_P(CourseTest, MovedMeansAnotherShareOrASettledReview) {
  Put(3, PastDue(20));
  HandIn("kim", "passes 9");
  HandIn("lee", "report");
  HandIn("park", "passes 3", kOnTime);
  WorkAll();
  Put(4, PastDue(20, "students {key: 'lee' value {file: 'report.txt' language: 'python'}}"));
  WorkAll();
  EXPECT_EQ(Rows(), "kim 3.2/4 #1, lee 0/4 #2, park 3/4 #3");
  ASSERT_TRUE(Decide("park", "due {seconds: 200}").ok()) << "which must not hide the move";
  std::vector<std::string> moves;
  const v1::GetGradebookResponse book = Book();
  for (const v1::Submission& row : book.rows())
    moves.push_back(
        absl::StrCat(row.moved(), " ", row.has_previous_points() ? row.previous_points() : -1));
  EXPECT_THAT(moves, ElementsAre("0 2.4", "1 -1", "1 3"));
}

TEST_P(CourseTest, TheSummaryIsOnOneScaleThoughRevisionsDiffer) {
  const auto worth = [](int points) {
    return absl::StrCat("marking {groups {name: 'g' tests: '*' points: ", points, "}}");
  };
  Put(2, worth(100));
  HandIn("kim", "passes 1");
  WorkAll();
  Put(4, worth(20));
  WorkAll({.only_reports = v1::ReportAttemptsRequest::OUTCOME_GIVEN_UP});
  HandIn("lee", "passes 4");
  WorkAll();
  const v1::ClassSummary summary = Book().summary();
  ASSERT_EQ(Rows(), "kim 50/100 #1, lee 20/20 #2");
  EXPECT_EQ(absl::StrCat(summary.mean_points(), " of ", summary.max_points()), "15 of 20");
}

}  // namespace
}  // namespace blizzard::service
