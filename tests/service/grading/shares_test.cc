// What each student may use and see, through the real handlers.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <stop_token>
#include <string>

#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SharesTest : public CourseTest {
 protected:
  SharesTest() { options_.quotas = {.owner_bytes = 500'000, .student_bytes = 100'000}; }

  static std::string Padded(const std::string& program, size_t bytes) {
    return program + ' ' + std::string(bytes, 'x');
  }

  int64_t OwnersBytes() { return grading_->DiskUseOf("owner").value().bytes(); }

  v1::FreeSpaceResponse FreeSpace(const std::string& student) {
    v1::FreeSpaceRequest request;
    request.set_student(student);
    return Call<v1::FreeSpaceResponse>(request).value();
  }

  // The names of the tests in the feedback on the first submission.
  std::string Shown() {
    const auto reply =
        Call<v1::GetFeedbackResponse>(Parsed<v1::GetFeedbackRequest>("submission_id: '1'"), "kim");
    std::string names;
    for (const auto& test : reply.value().feedback().visible_tests()) names += test.result().name();
    return names;
  }

  v1::Job ClaimAsWorker() {
    const auto request =
        Parsed<v1::ClaimSubmissionRequest>("worker: 'one' languages: 'python' wait {seconds: 5}");
    return Call<v1::ClaimSubmissionResponse>(request).value().job();
  }

  bool GivesWay(const v1::Job& job) {
    auto report = Parsed<v1::ReportAttemptsRequest>("ends_turn: true");
    report.set_lease(job.lease());
    return Call<v1::ReportAttemptsResponse>(report).value().gave_way();
  }
};

INSTANTIATE_TEST_SUITE_P(On, SharesTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

std::string Visible(const std::string& shown, const std::string& hidden) {
  return absl::StrCat("marking {groups {name: 'a' tests: '", shown, "' visible: true} ",
                      "groups {name: 'b' tests: '", hidden, "' points: 1}}");
}

TEST_P(SharesTest, TodaysSettingsDecideWhatEarlierFeedbackShows) {
  Put(4, Visible("t[123]", "t4"));
  HandIn("kim", "passes 9");
  HandIn("kim", "passes 8");
  WorkAll();
  EXPECT_EQ(Shown(), "t1t2t3");
  Put(4, Visible("t[13]", "t[24]"));
  EXPECT_EQ(Shown(), "t1t3");
  EXPECT_EQ(WorkAll(), 0);
  Put(2, Visible("t1", "t2"));
  EXPECT_EQ(Shown(), "t1");
  Put(3, Visible("t[12]", "t3"));
  EXPECT_EQ(Shown(), "t1t2");
}

TEST_P(SharesTest, ATestThatBecomesVisibleIsRunAgainApartFromTheHidden) {
  Put(3, Visible("t1", "t[23]"));
  HandIn("kim", "passes 9");
  EXPECT_EQ(WorkAll(), 3);
  Put(3, Visible("t[12]", "t3"));
  EXPECT_EQ(WorkAll(), 1);
  EXPECT_EQ(Shown(), "t1t2");
}

TEST_P(SharesTest, LatenessAndClosingGoByWhenTheRequestArrived) {
  const int64_t due = now() + 10;
  Put(1, absl::StrCat("marking {due {seconds: ", due, "} close {seconds: ", due,
                      "} late_penalty: 50}"));
  Advance(absl::Seconds(30));
  delay_ = absl::Seconds(25);
  ASSERT_EQ(TryHandIn("kim", "passes 1", "", /*by_link=*/true).status(), absl::OkStatus());
  delay_ = absl::Seconds(20);
  EXPECT_THAT(TryHandIn("lee", "passes 1", "", /*by_link=*/true).status().message(),
              HasSubstr("closed"));
  HandIn("lee", "passes 1");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/1 #1, lee 0.5/1 #2");
  EXPECT_EQ(Rows(due), "kim 1/1 #1");
}

TEST_P(SharesTest, AStudentAtTheirQuotaIsRefusedAloneUntilTheirSpaceIsFreed) {
  Put(2);
  const int64_t before = OwnersBytes();
  for (const char* program : {"passes 1", "passes 2", "broken"})
    ASSERT_TRUE(TryHandIn("kim", Padded(program, 30'000), "", /*by_link=*/true).ok());
  HandIn("lee", Padded("passes 1", 30'000));
  WorkAll();
  const std::string fourth = Padded("passes 2 again", 30'000);
  const absl::Status refusal = TryHandIn("kim", fourth, "", /*by_link=*/true).status();
  EXPECT_TRUE(absl::IsFailedPrecondition(refusal));
  EXPECT_THAT(refusal.message(), HasSubstr("quota of 98 KiB"));
  EXPECT_TRUE(TryHandIn("park", "passes 1", "", /*by_link=*/true).ok());
  WorkAll();

  const int64_t full = OwnersBytes();
  const v1::FreeSpaceResponse freed = FreeSpace("kim");
  EXPECT_THAT(freed.deleted_ids(), ElementsAre("1", "3"));
  EXPECT_EQ(OwnersBytes(), full - freed.freed_bytes());
  EXPECT_TRUE(FreeSpace("kim").deleted_ids().empty());
  EXPECT_EQ(Rows(), "kim 2/2 #2, lee 1/2 #4, park 1/2 #5");
  // Lee has the program of kim's first, and so its runs stay.
  Put(2, "labels {key: 'a' value: 'b'}");
  EXPECT_EQ(WorkAll(), 0);
  EXPECT_TRUE(TryHandIn("kim", fourth, "", /*by_link=*/true).ok());
  EXPECT_GT(OwnersBytes(), before + 90'000);
  ASSERT_TRUE(Call<v1::DeleteAssignmentResponse>(v1::DeleteAssignmentRequest()).ok());
  EXPECT_EQ(OwnersBytes(), 0);
}

TEST_P(SharesTest, FreeingSpaceKeepsWhatCountsOrYetMay) {
  Put(3, "marking {counts: COUNTS_BEST}");
  HandIn("kim", "passes 0", "unless_unchanged: true time_unknown: true");
  HandIn("kim", "passes 2");
  HandIn("kim", "passes 1");
  WorkAll();
  HandIn("kim", "passes 3");
  ASSERT_TRUE(Decide("kim", "withdraw: true").ok());
  EXPECT_THAT(FreeSpace("kim").deleted_ids(), ElementsAre("3"));
  ASSERT_TRUE(Decide("kim", "reset: true").ok());
  WorkAll();
  EXPECT_EQ(Rows(), "kim 3/3 #4");
  const auto events = Call<v1::ListEventsResponse>(v1::ListEventsRequest()).value().events();
  EXPECT_THAT(events[2].changes(), ElementsAre("submissions deleted: 3"));
}

TEST_P(SharesTest, FreeingSpaceDoesNotBringBackAnEarlierHandIn) {
  Put(4, "marking {due {seconds: 5} late_penalty: 25}");
  HandIn("kim", "passes 4", "unless_unchanged: true hand_in_time {seconds: 1}");
  HandIn("kim", "passes 3", "hand_in_time {seconds: 2}");
  HandIn("kim", "passes 1", "hand_in_time {seconds: 3}");
  HandIn("kim", "passes 2", "hand_in_time {seconds: 9}");
  WorkAll();
  ASSERT_EQ(Rows(), "kim 1.5/4 #4");
  EXPECT_THAT(FreeSpace("kim").deleted_ids(), ElementsAre("2"));
  EXPECT_EQ(Rows(), "kim 1.5/4 #4");
}

TEST_P(SharesTest, FreeingSpaceLeavesACorrectionInItsPlace) {
  Put(4);
  HandIn("kim", "passes 1", "unless_unchanged: true hand_in_time {seconds: 9}");
  HandIn("kim", "passes 2");
  HandIn("kim", "passes 4");
  ASSERT_EQ(
      HandIn("kim", "passes 1", "unless_unchanged: true hand_in_time {seconds: 5}").corrects_id(),
      "1");
  WorkAll();
  EXPECT_THAT(FreeSpace("kim").deleted_ids(), ElementsAre("2"));
  EXPECT_EQ(Rows(), "kim 4/4 #3");
}

TEST_P(SharesTest, AChosenSubmissionCountsWithItsCorrectedTime) {
  Put(4, "marking {due {seconds: 7} late_penalty: 50}");
  HandIn("kim", "passes 2", "unless_unchanged: true hand_in_time {seconds: 9}");
  HandIn("kim", "passes 4", "hand_in_time {seconds: 6}");
  ASSERT_TRUE(Decide("kim", "submission_id: '1'").ok());
  WorkAll();
  ASSERT_EQ(Rows(), "kim 1/4 #1");
  HandIn("kim", "passes 2", "unless_unchanged: true hand_in_time {seconds: 5}");
  WorkAll();
  EXPECT_EQ(Rows(), "kim 2/4 #3");
}

TEST_P(SharesTest, WhatRegradesStoredIsRefundedWithItsSubmission) {
  Put(50);
  HandIn("kim", "passes 99");
  WorkAll();
  const int64_t before = OwnersBytes();
  for (int i = 0; i < 5; ++i) {
    Rejudge("kim");
    WorkAll();
  }
  ASSERT_GT(OwnersBytes(), before + 25'000);
  HandIn("kim", "passes 98");
  WorkAll();
  FreeSpace("kim");
  EXPECT_NEAR(OwnersBytes(), before, 100);
  Rejudge("kim");
  WorkAll();
  ASSERT_TRUE(Call<v1::DeleteAssignmentResponse>(v1::DeleteAssignmentRequest()).ok());
  EXPECT_EQ(OwnersBytes(), 0);
}

TEST_P(SharesTest, AnOwnerPastTheirQuotaCanStillHideATest) {
  Put(100, Visible("t[12]", "t[3-9]*' tests: 't[12]?*"));
  HandIn("kim", Padded("passes 999", 250'000));
  for (int i = 0; i < 20; ++i) {
    Rejudge("kim");
    WorkAll();
  }
  ASSERT_GT(OwnersBytes(), 500'000);
  Put(100, Visible("t1", "t[2-9]*' tests: 't1?*"));
  EXPECT_EQ(Shown(), "t1");
}

TEST_P(SharesTest, AnOwnersQuotaHoldsForHandInsAndBatchesButNeverLosesAResult) {
  Put(1);
  for (int i = 0; i < 4; ++i) HandIn("kim", Padded(absl::StrCat("passes 1 ", i), 120'000));
  EXPECT_THAT(TryHandIn("lee", Padded("passes 1", 120'000)).status().message(),
              HasSubstr("--owner-quota"));
  v1::SubmitCasesRequest cases;
  for (int i = 0; i < 200; ++i) cases.add_cases()->set_text("1");
  EXPECT_TRUE(absl::IsFailedPrecondition(store_->Submit({"owner", "b"}, cases).status()));
  ASSERT_TRUE(store_->Submit({"other", "b"}, cases).ok());
  EXPECT_GT(grading_->DiskUseOf("other").value().bytes(), 40'000);
  ASSERT_TRUE(store_->Delete({"other", "b"}).ok());
  EXPECT_EQ(grading_->DiskUseOf("other").value().bytes(), 0);
  WorkAll();
  EXPECT_EQ(Rows(), "kim 1/1 #4");
}

TEST_P(SharesTest, ASlowJobGivesWayToAFreshOneAndEverMoreRarelyToAnotherSlowOne) {
  Put(2);
  HandIn("kim", "passes 9 kim");
  v1::Job held = ClaimAsWorker();
  EXPECT_FALSE(GivesWay(held));
  HandIn("lee", "passes 9 lee");
  // Once it has been claimed, it is known to be in the workers' queue.
  auto back = Parsed<v1::ReportAttemptsRequest>("outcome: OUTCOME_RELEASED");
  back.set_lease(ClaimAsWorker().lease());
  ASSERT_TRUE(Call<v1::ReportAttemptsResponse>(back).ok());
  std::string turns;
  for (int i = 0; i < 14; ++i) {
    turns += held.submission_id();
    if (GivesWay(held)) held = ClaimAsWorker();
  }
  EXPECT_EQ(turns, "12222211111111");
}

TEST_P(SharesTest, AWorkersLeasesAreListedAndACancelledClaimTakesNone) {
  const auto leases_of = [this](const std::string& worker) {
    v1::ListLeasesRequest request;
    request.set_worker(worker);
    return Call<v1::ListLeasesResponse>(request).value().leases();
  };
  Put(1);
  HandIn("kim", "passes 1");
  auto release = Parsed<v1::ReportAttemptsRequest>("outcome: OUTCOME_RELEASED");
  release.set_lease(ClaimAsWorker().lease());
  EXPECT_THAT(leases_of("one"), ElementsAre(release.lease()));
  EXPECT_THAT(leases_of("two"), testing::IsEmpty());
  EXPECT_TRUE(Call<v1::ReportAttemptsResponse>(release).ok());

  const std::stop_source stop;
  stop.request_stop();
  const auto claim = Parsed<v1::ClaimSubmissionRequest>("worker: 'one' languages: 'python'");
  v1::ClaimSubmissionResponse reply;
  EXPECT_TRUE(absl::IsCancelled(Send(claim, reply, "", stop.get_token())));
  EXPECT_THAT(leases_of("one"), testing::IsEmpty());
  EXPECT_TRUE(WorkOnce({}));
}

TEST_P(SharesTest, ALeaseEndsWithNewLimitsButNotWithNewPoints) {
  Put(1);
  HandIn("kim", "passes 1");
  v1::RenewLeaseRequest renewal;
  renewal.set_lease(ClaimAsWorker().lease());
  Put(1, "marking {late_penalty: 5}");
  EXPECT_TRUE(Call<v1::RenewLeaseResponse>(renewal).ok());
  Put(1, "settings {cpu_seconds: 2}");
  EXPECT_TRUE(absl::IsAborted(Call<v1::RenewLeaseResponse>(renewal).status()));
}

}  // namespace
}  // namespace blizzard::service
