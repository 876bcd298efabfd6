// The real worker and runner, with shell scripts for programs, against the real handlers.

#include "service/worker/worker.h"

#include <absl/strings/str_cat.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <latch>
#include <memory>
#include <string>

#include "service/base/sleep.h"
#include "tests/service/grading/course.h"

namespace blizzard::service {
namespace {

class WorkerTest : public CourseTest {
 protected:
  // Its files are named as Python's.
  static std::string Shell(const std::string& build = "sh -n {main}") {
    return absl::StrCat("settings {languages {name: 'python' build: \"", build,
                        "\" run: 'sh {folder}/{main}' test_program: 'echo 1'} wall_seconds: 600}");
  }

  std::unique_ptr<Worker> StartWorker(bool gives_up = false) {
    const ServerCalls server([this](const auto& request, auto& reply, const std::stop_token& stop) {
      return Send(request, reply, "", stop);
    });
    return std::make_unique<Worker>(server, toolchains_,
                                    WorkerSetUp{.languages = {"python"}, .gives_up = gives_up});
  }

  // `condition` is tried at each change, and now and then.
  void Await(const std::function<bool()>& condition) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    for (auto changes = grading_->WatchAssignment({"owner", "w"}); !condition();) {
      ASSERT_LT(std::chrono::steady_clock::now(), end) << Rows();
      changes.Wait(std::chrono::milliseconds(20));
    }
  }

  void AwaitAll() {
    Await([this] { return Assignment().waiting_count() == 0; });
  }

  Toolchains toolchains_{std::nullopt, /*jobs=*/3, /*trusted=*/true};
};

INSTANTIATE_TEST_SUITE_P(On, WorkerTest, testing::Values(store::AllBackends().front()),
                         testing::PrintToStringParamName());

TEST_P(WorkerTest, TwoWorkersGradeAClassWhileItsTestsChange) {
  const auto first = StartWorker();
  const auto second = StartWorker();
  Put(2, Shell());
  for (int i = 0; i < 4; ++i) {
    HandIn(absl::StrCat("s", i), absl::StrCat("read n m; echo $((m > ", i, "))"));
    if (i == 2) Put(3, Shell());
  }
  HandIn("t", "if");
  AwaitAll();
  EXPECT_EQ(Rows(), "s0 0/3 #1, s1 1/3 #2, s2 2/3 #3, s3 3/3 #4, t 0/3 #5");
  EXPECT_EQ(Row("t").first_failure().verdict(), v1::VERDICT_COMPILE_ERROR);
}

TEST_P(WorkerTest, ACompilerThatKeepsBeingKilledGivesNoVerdictAndHoldsUpNobody) {
  const std::string flag = *folder_ / "short-of-memory";
  folder_->Write("short-of-memory", "");
  // As with GCC, a child is killed, and the driver fails as for any error in the source.
  Put(1, Shell(absl::StrCat("sh -c 'grep -q large main.py && test -e ", flag,
                            " || exit 0; sh -c \\\"kill -9 \\\\$$\\\"; exit 1'")));
  HandIn("kim", "echo 0 # large");
  HandIn("lee", "echo 0");
  auto worker = StartWorker(/*gives_up=*/true);
  AwaitAll();
  EXPECT_EQ(Rows(), "kim failed #1, lee 1/1 #2");
  EXPECT_THAT(Row("kim").note(), testing::HasSubstr("keeps killing the compiler"));
  worker.reset();
  std::filesystem::remove(flag);
  Advance(absl::Seconds(1));
  worker = StartWorker();
  worker->AwaitFirstClaim();
  AwaitAll();
  EXPECT_EQ(Rows(), "kim 1/1 #1, lee 1/1 #2");
}

TEST_P(WorkerTest, StoppingHandsBackAJobWhoseClaimWasNeverAnswered) {
  std::latch claimed(1);
  const ServerCalls server([&](const auto& request, auto& reply, const std::stop_token& stop) {
    absl::Status status = Send(request, reply, "", stop);
    const auto* claim = dynamic_cast<const v1::ClaimSubmissionResponse*>(&reply);
    if (claim == nullptr || !claim->has_job()) return status;
    claimed.count_down();
    SleepUnlessStopped(std::chrono::minutes(2), stop);
    return absl::CancelledError();
  });
  Put(1);
  HandIn("kim", "passes 1");
  {
    const Worker worker(server, toolchains_, {.languages = {"python"}});
    claimed.wait();
  }
  EXPECT_TRUE(WorkOnce({}));
}

TEST_P(WorkerTest, AProgramThatIsSlowToFailToCompileKeepsItsTurn) {
  std::atomic<int> turns_ended = 0;
  const ServerCalls server([&](const auto& request, auto& reply, const std::stop_token& stop) {
    const auto* report = dynamic_cast<const v1::ReportAttemptsRequest*>(&request);
    if (report != nullptr && report->ends_turn()) ++turns_ended;
    return Send(request, reply, "", stop);
  });
  // Every build outlasts such a turn.
  const Worker worker(
      server, toolchains_,
      {.languages = {"python"}, .takes_turns = true, .longest_turn = std::chrono::seconds(0)});
  Put(2, Shell());
  HandIn("kim", "if");
  AwaitAll();
  EXPECT_EQ(turns_ended, 0);
  HandIn("lee", "echo 0");
  AwaitAll();
  EXPECT_GT(turns_ended, 0);
  EXPECT_EQ(Rows(), "kim 0/2 #1, lee 2/2 #2");
}

}  // namespace
}  // namespace blizzard::service
