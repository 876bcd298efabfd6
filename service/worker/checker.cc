#include "service/worker/checker.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/judge/wording.h"
#include "service/runner/attempt.h"

namespace blizzard::service {
namespace {

constexpr const char* kCheckerFaultPayload = "blizzard/checker";

absl::Status CheckerFault(const std::string& why) {
  absl::Status status = absl::FailedPreconditionError(why);
  status.SetPayload(kCheckerFaultPayload, {});
  return status;
}

std::string MessageOf(const std::string& bytes) {
  const std::string start(absl::StripAsciiWhitespace(bytes).substr(0, 2 * kMaxCheckerMessageBytes));
  return std::string(Utf8Prefix(EscapeNonUtf8(start), kMaxCheckerMessageBytes));
}

// Nothing unless it has exited by itself, within its limits.
std::optional<int> ExitCodeOf(const v1::RunFigures& run) {
  if (!run.has_exit_code() || run.exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED)
    return std::nullopt;
  return run.exit_code();
}

// In both of these, an error says why the checker has given no verdict.

absl::StatusOr<v1::Check> KattisVerdict(Invoked invoked, bool is_sample) {
  constexpr int kAccepted = 42;
  constexpr int kWrong = 43;
  const v1::RunFigures& run = invoked.run.attempt.run();
  const std::optional<int> code = ExitCodeOf(run);
  v1::Check check;
  check.set_accepted(code == kAccepted);
  check.set_team_message(MessageOf(invoked.written["teammessage.txt"]));
  check.set_judge_message(MessageOf(invoked.written["judgemessage.txt"]));
  if (code != kAccepted && code != kWrong) {
    return absl::UnknownError(absl::StrCat(
        code == 0 ? "exit code 0, where the Kattis protocol has 42 or 43" : WhyRunFailed(run),
        check.judge_message().empty() ? "" : "; ", check.judge_message()));
  }
  const auto multiplier = invoked.written.find("score_multiplier.txt");
  double share = 1;
  if (multiplier != invoked.written.end() && !absl::SimpleAtod(multiplier->second, &share))
    share = 0;
  if (check.accepted() && !is_sample && (share != 1 || invoked.written.contains("score.txt")))
    return absl::UnknownError("it gives a score of its own, but a test here passes or fails");
  return check;
}

// Python, Java and Node exit with 1 when they crash, and Go with 2, as testlib does for a wrong
// answer. So does Python's argparse when it is given other arguments than it wants.
bool ShowsCrash(const std::string& errors) {
  constexpr std::array kSigns = {"Traceback (most recent call last)",
                                 "Exception in thread \"",
                                 "\n\tat ",
                                 "\n    at ",
                                 "\nNode.js v",
                                 "\ngoroutine "};
  return errors.starts_with("usage: ") || std::ranges::any_of(kSigns, [&](const char* sign) {
           return absl::StrContains(errors, sign);
         });
}

absl::StatusOr<v1::Check> TestlibVerdict(const Invoked& invoked) {
  // Right, wrong, badly presented, with more after the answer, and cut short.
  constexpr std::array kVerdicts = {0, 1, 2, 4, 8};
  const v1::RunFigures& run = invoked.run.attempt.run();
  const std::optional<int> code = ExitCodeOf(run);
  if (std::ranges::count(kVerdicts, code) == 0 || (code != 0 && ShowsCrash(invoked.run.errors)))
    return absl::UnknownError(WhyRunFailed(run));
  v1::Check check;
  check.set_accepted(code == 0);
  check.set_team_message(MessageOf(run.standard_error()));
  return check;
}

}  // namespace

bool IsCheckerFault(const absl::Status& status) {
  return status.GetPayload(kCheckerFaultPayload).has_value();
}

absl::Status Checker::Build() {
  const std::lock_guard lock(building_);
  RETURN_IF_ERROR(program_->Build());
  if (program_->build_failure().empty()) return absl::OkStatus();
  return CheckerFault("the checker does not build: " +
                      absl::StrJoin(absl::StrSplit(MessageOf(program_->build_failure()),
                                                   absl::ByAnyChar(" \n"), absl::SkipEmpty()),
                                    " "));
}

absl::StatusOr<v1::Check> Checker::Run(const std::stop_token& stop, const v1::Case& test,
                                       const Bytes& input, const Bytes& answer,
                                       const Bytes& output) {
  constexpr int64_t kUsualSeconds = 10;
  RETURN_IF_ERROR(Build());
  const int64_t mib = (input.size() + answer.size() + output.size()) >> 20;
  const RunOptions options = {
      .cpu_seconds = cpu_seconds_ > 0 ? cpu_seconds_ : static_cast<double>(kUsualSeconds + mib),
      .memory_mib = kStaffProgramMemoryMib,
      .output_mib = kMaxOutputMib};
  Invocation invocation = {.files = {{"test.in", input}, {"test.ans", answer}},
                           .limits = LimitsFor(options, 0),
                           .stop = stop};
  const bool is_kattis = protocol_ == v1::Checker::PROTOCOL_KATTIS;
  if (is_kattis) {
    const auto& more = test.comparison().checker_arguments();
    invocation.arguments = {"test.in", "test.ans", "./"};
    invocation.arguments.insert(invocation.arguments.end(), more.begin(), more.end());
    invocation.input = output;
  } else {
    invocation.arguments = {"test.in", "test.out", "test.ans"};
    invocation.files["test.out"] = output;
  }
  ASSIGN_OR_RETURN(Invoked invoked, program_->Invoke(invocation));
  absl::StatusOr<v1::Check> check = is_kattis
                                        ? KattisVerdict(std::move(invoked), test.source().sample())
                                        : TestlibVerdict(invoked);
  if (check.ok()) return check;
  return CheckerFault(
      absl::StrCat("the checker failed on the test ", test.name(), ": ", check.status().message()));
}

}  // namespace blizzard::service
