#include <absl/status/status.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/puzzle.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "engine/bounds.h"
#include "engine/lab/editable_case.h"
#include "proto/conversions.h"
#include "proto/files/file_name.h"
#include "proto/files/output_file.h"
#include "proto/hand_in.h"
#include "proto/local.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/analysis/finding_words.h"
#include "service/analysis/generate.h"
#include "service/analysis/hunter.h"
#include "service/local/case_count.h"
#include "service/local/local.h"
#include "service/local/program.h"
#include "service/local/search_report.h"
#include "service/report/findings.h"
#include "service/runner/solution.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

absl::Status SaveCase(const std::string& path, const lab::EditableCase& draft, Rules rules) {
  const Files pair = CaseWithAnswer(std::string(WithoutSuffix(path)), draft, rules);
  RETURN_IF_ERROR(SaveFile(path, pair[0].content()));
  return SuffixOf(path) == ".in" ? SaveFile(pair[1].name(), pair[1].content()) : absl::OkStatus();
}

// The case is printed even if it cannot be saved.
absl::Status SaveAndPrint(const HuntRun& run, HuntReport report, const ReportSink& sink) {
  absl::Status status;
  const Hunt& hunt = report.hunt;
  AddWordings(report.hunt.diagnosis);
  if (run.program.case_count) report.before_case = BeforeCountedCase(report.options.rules);
  const std::optional<lab::EditableCase> draft =
      hunt.failed() ? hunt.origins[0].shrunk : hunt.suspicious;
  if (draft && run.case_file) {
    status = SaveCase(*run.case_file, *draft, report.options.rules);
    if (status.ok()) report.case_file = run.case_file;
  }
  if (hunt.failed() && run.page_file) {
    const absl::Status saved =
        SaveFile(*run.page_file, DiagnosisPage(hunt.diagnosis, ToProto(report.options.rules)));
    if (saved.ok()) report.page_file = run.page_file;
    status.Update(saved);
  }
  status.Update(
      sink(LastPart(hunt.failed() ? v1::OUTCOME_FAILED : v1::OUTCOME_PASSED,
                    run.format == "json" ? HuntJson(report) : HuntText(report, run.colour))));
  return status;
}

absl::Status HuntAndReport(const HuntRun& run, const Solution& solution, const HuntOptions& options,
                           const ReportSink& sink) {
  ShowProgress show;
  Hunter hunter(solution, options,
                [&show](double done, const Hunt& hunt) { show(done, hunt.passed, hunt.failed()); });
  return SearchAndReport(
      [&](const ShowProgress& given) {
        show = given;
        return hunter.Run();
      },
      [&hunter] { return hunter.state().failed(); },
      [&](bool interrupted) {
        return SaveAndPrint(run, {hunter.state(), options, interrupted}, sink);
      },
      sink);
}

}  // namespace

absl::Status HuntFailure(const HuntRun& run, const ReportSink& sink) {
  if (run.reference) return StressTest(run, sink);
  const MessageSink say = NotesTo(sink);
  ASSIGN_OR_RETURN(const Rules rules,
                   EngineFor("hunt without --reference and --generator", run.rules));
  ASSIGN_OR_RETURN(const Bounds bounds, BoundsOf(run.limits, rules));
  const HuntOptions options = {run.seed, run.search_seconds,       run.shrink_seconds, rules,
                               bounds,   JobsOf(run.program.place)};
  ASSIGN_OR_RETURN(const std::unique_ptr<Solution> solution, BuiltWithoutTests(run.program, say));
  NoteInferredLimit(run.limits, rules, say);
  if (solution->build_failure().empty()) return HuntAndReport(run, *solution, options, sink);
  say("compile_error: the solution does not build, so no case was tried");
  return sink(LastPart(v1::OUTCOME_FAILED, run.format == "json"
                                               ? HuntJson({.options = options, .builds = false})
                                               : ""));
}

}  // namespace blizzard::service
