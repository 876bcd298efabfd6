#include <absl/status/status.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "engine/bounds.h"
#include "engine/lab/editable_case.h"
#include "proto/files/file_name.h"
#include "proto/files/output_file.h"
#include "proto/hand_in.h"
#include "proto/local.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/analysis/generate.h"
#include "service/analysis/hunter.h"
#include "service/analysis/trace.h"
#include "service/input/case_file.h"
#include "service/local/program.h"
#include "service/report/findings.h"
#include "service/runner/interrupt.h"
#include "service/runner/solution.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

absl::Status SaveCase(const std::string& path, const lab::EditableCase& draft, Rules rules) {
  const Files pair = CaseWithAnswer(std::string(WithoutSuffix(path)), draft, rules);
  RETURN_IF_ERROR(SaveFile(path, pair[0].content()));
  return SuffixOf(path) == ".in" ? SaveFile(pair[1].name(), pair[1].content()) : absl::OkStatus();
}

absl::Status SavePage(const HuntRun& run, const Hunt::Failure& failure,
                      const v1::Diagnosis& diagnosis, const std::string& path, Rules rules) {
  v1::Case failing;
  failing.set_text(WriteCase(failure.draft.ToPuzzle(rules)));
  failing.set_rules(run.rules);
  failing.mutable_attempt();
  v1::CaseResult result = failure.result;
  result.set_name(CaseName(run.case_file.value_or("")));
  ASSIGN_OR_RETURN(const std::string page,
                   ReplayPage(TraceRequest(std::move(failing), diagnosis), result));
  return SaveFile(path, page);
}

// The case is printed even if it cannot be saved.
absl::Status SaveAndPrint(const HuntRun& run, HuntReport report, const ReportSink& sink) {
  absl::Status status;
  const Hunt& hunt = report.hunt;
  const std::optional<lab::EditableCase> draft =
      hunt.failure ? hunt.failure->draft : hunt.suspicious;
  if (draft && run.case_file) {
    status = SaveCase(*run.case_file, *draft, report.options.rules);
    if (status.ok()) report.case_file = run.case_file;
  }
  if (hunt.failure && run.page_file) {
    const absl::Status saved =
        SavePage(run, *hunt.failure, hunt.diagnosis, *run.page_file, report.options.rules);
    if (saved.ok()) report.page_file = run.page_file;
    status.Update(saved);
  }
  status.Update(
      sink(LastPart(hunt.failure ? v1::OUTCOME_FAILED : v1::OUTCOME_PASSED,
                    run.format == "json" ? HuntJson(report) : HuntText(report, run.colour))));
  return status;
}

// After Ctrl-C, another thread reports what has been found so far.
absl::Status HuntAndReport(const HuntRun& run, const Solution& solution, const HuntOptions& options,
                           const ReportSink& sink) {
  std::mutex mutex;  // Guards `sink` and `reported`.
  bool reported = false;
  Hunter hunter(solution, options, [&](double done, const Hunt& hunt) {
    const std::lock_guard lock(mutex);
    if (!reported)
      sink(ProgressPart(done, hunt.passed, hunt.failure ? "passed, 1 failed" : "passed"))
          .IgnoreError();
  });
  const auto report = [&](bool interrupted) {
    const std::lock_guard lock(mutex);
    if (std::exchange(reported, true)) return absl::OkStatus();
    absl::Status status = SaveAndPrint(run, {hunter.state(), options, interrupted}, sink);
    if (interrupted && !status.ok()) NotesTo(sink)(std::string(status.message()));
    return status;
  };
  const OnInterrupt report_progress_so_far(
      [&report] { report(/*interrupted=*/true).IgnoreError(); });
  absl::Status status = hunter.Run();
  const bool found = hunter.state().failure.has_value();
  const InterruptDelay delay;
  if (status.ok() || found) status.Update(report(/*interrupted=*/false));
  return status;
}

}  // namespace

absl::Status HuntFailure(const HuntRun& run, const ReportSink& sink) {
  const MessageSink say = NotesTo(sink);
  const Rules rules = run.rules == v1::RULES_CODETREE ? Rules::kCodeTree : Rules::kBoj;
  ASSIGN_OR_RETURN(const Bounds bounds, BoundsOf(run.limits, rules));
  const HuntOptions options = {run.seed, run.search_seconds,       run.shrink_seconds, rules,
                               bounds,   JobsOf(run.program.place)};
  CaseFiles no_tests;
  ASSIGN_OR_RETURN(const std::unique_ptr<Solution> solution,
                   OpenSolution(run.program, {}, no_tests, say));
  RETURN_IF_ERROR(BuildAndShowErrors(*solution, say));
  NoteInferredLimit(run.limits, rules, say);
  if (solution->build_failure().empty()) return HuntAndReport(run, *solution, options, sink);
  say("compile_error: the solution does not build, so no case was tried");
  return sink(LastPart(v1::OUTCOME_FAILED, run.format == "json"
                                               ? HuntJson({.options = options, .builds = false})
                                               : ""));
}

}  // namespace blizzard::service
