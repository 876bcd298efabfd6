// A hunt's way through the queue. The test is the worker, and makes up what it has found.

#include <absl/strings/str_cat.h>

#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

constexpr const char* kWithHunts = "marking {find_failing_board: true}";
constexpr const char* kOwnBoard = "3 1\\n0 0 0\\n1 0 0\\n0 0 0\\n2 1\\n";
constexpr const char* kSecondTest = "3 2\\n0 0 0\\n0 0 0\\n0 0 0\\n1 1\\n1 1\\n";

class HuntTest : public CourseTest {
 protected:
  // It has no lease if there is none.
  v1::Job ClaimHunt() {
    return Call<v1::ClaimSubmissionResponse>(
               Parsed<v1::ClaimSubmissionRequest>(
                   "worker: 'hunter' languages: 'python' hunts: true"))
        ->job();
  }

  absl::StatusOr<v1::ReportAttemptsResponse> Tell(const v1::Job& job, const std::string& fields) {
    auto report = Parsed<v1::ReportAttemptsRequest>(fields);
    report.set_lease(job.lease());
    return Call<v1::ReportAttemptsResponse>(report);
  }

  void Finish(const v1::Job& job, const std::vector<std::string>& boards = {kOwnBoard}) {
    std::string failures;
    for (const std::string& board : boards)
      absl::StrAppend(&failures, "failures {input: '", board,
                      "' result {score: 0 claimed: 7 verdict: VERDICT_WRONG_ANSWER}}");
    ASSERT_EQ(Tell(job, "outcome: OUTCOME_FINISHED diagnosis {" + failures + '}').status(),
              absl::OkStatus());
  }

  v1::Feedback FeedbackOf(int submission) {
    return Call<v1::GetFeedbackResponse>(Parsed<v1::GetFeedbackRequest>(absl::StrCat(
                                             "wait {} submission_id: '", submission, "'")))
        ->feedback();
  }
};

INSTANTIATE_TEST_SUITE_P(On, HuntTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

TEST_P(HuntTest, TheMarkIsOutFirstAndOnlyAFailingProgramIsHunted) {
  Put(2, kWithHunts);
  HandIn("kim", "passes 1");
  HandIn("lee", "passes 2");
  HandIn("max", "broken");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/2 #1, lee 2/2 #2, max 0/2 #3");
  EXPECT_TRUE(Book().summary().complete());
  EXPECT_EQ(jobs_->CountJobs()->waiting, 0);
  EXPECT_TRUE(FeedbackOf(1).hunting());

  const v1::Job job = ClaimHunt();
  EXPECT_EQ(job.submission_id(), "1");
  EXPECT_EQ(job.hunt().hidden_size(), 2);
  EXPECT_EQ(ClaimHunt().lease(), "");
  Finish(job);
  const v1::Feedback feedback = FeedbackOf(1);
  EXPECT_FALSE(feedback.hunting());
  EXPECT_EQ(feedback.failing_board().result().claimed(), 7);
  EXPECT_EQ(ClaimHunt().lease(), "");
}

TEST_P(HuntTest, ACaseThatIsAHiddenTestIsDropped) {
  Put(1, kWithHunts);
  HandIn("kim", "passes 0");
  WorkAll();
  Finish(ClaimHunt(), {kSecondTest, kOwnBoard});
  EXPECT_EQ(FeedbackOf(1).diagnosis().failures_size(), 2);
  Put(2, kWithHunts);
  WorkAll();
  ASSERT_EQ(FeedbackOf(1).diagnosis().failures_size(), 1);
  EXPECT_THAT(FeedbackOf(1).failing_board().input(), testing::StartsWith("3 1\n"));
  EXPECT_EQ(ClaimHunt().lease(), "");
}

TEST_P(HuntTest, ItGivesWayToAHandInButNotToAnotherHunt) {
  Put(1, kWithHunts);
  HandIn("kim", "passes 0");
  HandIn("lee", "passes 0 too");
  WorkAll();
  const v1::Job job = ClaimHunt();
  EXPECT_FALSE(Tell(job, "ends_turn: true")->gave_way());
  auto passed_on = jobs_->WatchWorkersJobs();
  HandIn("kim", "passes 1");
  while (!Tell(job, "ends_turn: true")->gave_way()) passed_on.Wait(std::chrono::milliseconds(5));
  const v1::Job next = ClaimHunt();
  EXPECT_EQ(next.submission_id(), "3");
  EXPECT_FALSE(next.has_hunt());
}

TEST_P(HuntTest, OneThatFailsChangesNoMarkAndIsNotTriedAgain) {
  Put(2, kWithHunts);
  HandIn("kim", "passes 1");
  WorkAll();
  ASSERT_TRUE(Tell(ClaimHunt(), "outcome: OUTCOME_GIVEN_UP fault: 'no room'").ok());
  EXPECT_EQ(Rows(), "kim 1/2 #1");
  EXPECT_FALSE(FeedbackOf(1).hunting());
  EXPECT_EQ(ClaimHunt().lease(), "");
}

TEST_P(HuntTest, AskingForOneLaterMakesNoRevisionAndNoResult) {
  const std::string from_folder = "unless_unchanged: true time_unknown: true";
  Put(1);
  HandIn("kim", "passes 0", from_folder);
  WorkAll();
  EXPECT_FALSE(FeedbackOf(1).hunting());
  HandIn("kim", "passes 0", from_folder + " find_failing_board: true");
  WorkAll();
  Finish(ClaimHunt());
  EXPECT_TRUE(FeedbackOf(1).has_failing_board());
  EXPECT_EQ(Row("kim").batch_id(), "w/kim");
}

TEST_P(HuntTest, ReadingTheFeedbackQueuesOneThatAnEarlierReleaseNeverMade) {
  Put(1, kWithHunts);
  HandIn("kim", "passes 0");
  WorkAll();
  ASSERT_TRUE(store_
                  ->Write([](store::Transaction& transaction) {
                    transaction.Run("DELETE FROM jobs", {});
                    return absl::OkStatus();
                  })
                  .ok());
  EXPECT_TRUE(FeedbackOf(1).hunting());
  Finish(ClaimHunt());
  EXPECT_TRUE(FeedbackOf(1).has_failing_board());
}

}  // namespace
}  // namespace blizzard::service
