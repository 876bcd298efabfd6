#include "service/analysis/case_runner.h"

#include <atomic>
#include <optional>
#include <utility>

#include "blizzard/text.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/judge_case.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {

v1::Case CaseOf(const lab::EditableCase& draft, Rules rules) {
  v1::Case test;
  test.set_text(WriteCase(draft.ToPuzzle(rules)));
  test.set_rules(ToProto(rules));
  test.mutable_source()->set_sample(true);  // So it shares no sandbox with a hidden test.
  return test;
}

bool CaseRun::stopped_at_limit() const {
  return ObservationOf(0, result).kind == lab::Observation::Kind::kUnknown;
}

bool CaseRun::FailsAs(const CaseRun& other) const {
  return result.verdict() == other.result.verdict() &&
         result.run().location().line() == other.result.run().location().line();
}

std::string CaseRunner::TextOf(const lab::EditableCase& draft) const {
  return WriteCase(draft.ToPuzzle(rules_));
}

absl::StatusOr<CaseRun> CaseRunner::Run(lab::Generated made) const {
  v1::Case test = CaseOf(made.draft, rules_);
  RETURN_IF_ERROR(AddAttempt(solution_, test));
  v1::CaseResult result = JudgeCase(test, 0);
  if (!result.has_score()) return absl::InternalError("cannot judge: " + result.error().message());
  result.clear_source();
  CaseRun run = {std::move(made), test.attempt(), std::move(result)};
  if (run.stopped_at_limit() && run.draft().Cost() <= kCheapCase) has_hung_ = true;
  return run;
}

absl::StatusOr<std::vector<CaseRun>> CaseRunner::RunUntilFailure(
    std::deque<lab::Generated>& cases, const std::function<bool()>& stop) {
  std::vector<std::optional<absl::StatusOr<CaseRun>>> results(cases.size());
  std::atomic<bool> stopped = false;
  const auto run = [&](int i) {
    if (stopped && i > 0) return;
    const absl::StatusOr<CaseRun>& result = results[i].emplace(Run(cases[i]));
    if (!result.ok() || !result->passed()) stopped = true;
  };
  pool_.ForEach(static_cast<int>(cases.size()), run, [&] {
    if (stop()) stopped = true;
    return false;
  });
  std::vector<CaseRun> runs;
  size_t i = 0;
  for (lab::Generated& made : std::exchange(cases, {})) {
    if (auto& result = results[i++]; !result) {
      cases.push_back(std::move(made));
    } else {
      RETURN_IF_ERROR(result->status());
      runs.push_back(**std::move(result));
    }
  }
  return runs;
}

}  // namespace blizzard::service
