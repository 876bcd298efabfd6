// Running a program without handing it in, through the real handlers.

#include <gmock/gmock.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "proto/print/words.h"
#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

constexpr const char* kTwoVisible =
    "marking {max_attempts: 1 groups {name: 'open' tests: 't[12]' points: 1 visible: true} "
    "groups {name: 'closed' tests: 't3' points: 1}}";

class TrialsTest : public CourseTest {
 protected:
  absl::Status Try(const std::string& program, const std::string& fields = "") {
    Advance(absl::Seconds(1));
    auto request = Parsed<v1::CreateTrialRequest>(fields);
    *request.add_files() = MakeFile("a.py", program);
    return Call<v1::CreateTrialResponse>(request, "kim").status();
  }

  v1::GetTrialResponse Trial(const std::string& fields = "") {
    return Call<v1::GetTrialResponse>(Parsed<v1::GetTrialRequest>(fields), "kim").value();
  }

  v1::Job NextJob() {
    const auto request =
        Parsed<v1::ClaimSubmissionRequest>("worker: 'one' languages: 'python' wait {seconds: 5}");
    return Call<v1::ClaimSubmissionResponse>(request).value().job();
  }

  // "t1 accepted; ".
  std::string Verdicts() {
    for (int i = 0; i < 10'000 &&
                    Trial("wait {nanos: 5000000}").state() == v1::GetTrialResponse::STATE_WAITING;
         ++i)
      WorkOnce({});
    const v1::GetTrialResponse trial = Trial();
    std::string text;
    for (const auto& run : trial.runs())
      absl::StrAppend(&text, run.result().name(), " ", VerdictName(run.result().verdict()), "; ");
    return text;
  }
};

INSTANTIATE_TEST_SUITE_P(On, TrialsTest, testing::ValuesIn(store::AllBackends()),
                         testing::PrintToStringParamName());

TEST_P(TrialsTest, RunsOnlyTheVisibleTestsAndHandsNothingIn) {
  Put(3, kTwoVisible);
  ASSERT_EQ(Try("passes 1"), absl::OkStatus());
  EXPECT_EQ(Assignment().waiting_count(), 0);
  EXPECT_EQ(Verdicts(), "t1 accepted; t2 wrong_answer; ");
  ASSERT_EQ(Try("passes 2"), absl::OkStatus());
  EXPECT_EQ(Verdicts(), "t1 accepted; t2 accepted; ");
  EXPECT_EQ(runs_, 4);
  EXPECT_EQ(Rows(), "");
  EXPECT_EQ(Assignment().waiting_count(), 0);
  EXPECT_EQ(Call<v1::GetLinkResponse>(v1::GetLinkRequest(), "kim").value().attempts_left(), 1);
  const auto count_runs = [](store::Transaction& transaction) -> absl::StatusOr<size_t> {
    return transaction.Run("SELECT 1 FROM runs UNION ALL SELECT 1 FROM run_sets").size();
  };
  EXPECT_EQ(store_->Read(count_runs).value(), 0);
  EXPECT_TRUE(absl::IsNotFound(Call<v1::GetTrialResponse>(v1::GetTrialRequest(), "lee").status()));
}

TEST_P(TrialsTest, AnInputOfOnesOwnGetsItsAnswerAndReplay) {
  Put(1);
  EXPECT_THAT(std::string(Try("passes 0").message()), testing::HasSubstr("no test is visible"));
  EXPECT_THAT(std::string(Try("passes 0", "input: '3 1\\n0 0\\n'").message()),
              testing::HasSubstr("row 1 has 2 cells"));
  ASSERT_EQ(Try("passes 0", "input: '3 1\\n0 2 2\\n1 0 1\\n2 2 2\\n4 1\\n'"), absl::OkStatus());
  EXPECT_EQ(Verdicts(), "input wrong_answer; ");
  EXPECT_EQ(Trial().replay().result().score(), 10);
}

TEST_P(TrialsTest, ATestThatIsHiddenLaterLeavesTheResult) {
  Put(3, kTwoVisible);
  ASSERT_EQ(Try("passes 1"), absl::OkStatus());
  ASSERT_NE(Verdicts(), "");
  Put(3);
  EXPECT_EQ(Trial().state(), v1::GetTrialResponse::STATE_FAILED);
  EXPECT_EQ(Verdicts(), "");
}

TEST_P(TrialsTest, WaitsBehindHandInsAndCannotBeReplacedWhileItRuns) {
  Put(3, kTwoVisible);
  ASSERT_EQ(Try("passes 1"), absl::OkStatus());
  HandIn("lee", "passes 3");
  HandIn("kim", "passes 3");
  for (int i = 0;
       i < 1000 && (!Trial("wait {nanos: 5000000}").lacks_worker() || !Row("kim").lacks_worker());
       ++i) {
  }
  // Kim's own hand-in has given up its first place for the trial.
  EXPECT_EQ(NextJob().submission_id(), "1");
  EXPECT_EQ(NextJob().submission_id(), "trial");
  EXPECT_TRUE(absl::IsResourceExhausted(Try("passes 2")));
  EXPECT_EQ(NextJob().submission_id(), "2");
}

}  // namespace
}  // namespace blizzard::service
