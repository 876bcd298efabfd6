// `explain --source`: runs a program on one case, and watches it if it fails.

#include <memory>
#include <optional>

#include "proto/support/status_macros.h"
#include "service/analysis/watch.h"
#include "service/judge/wording.h"
#include "service/local/local.h"
#include "service/local/program.h"
#include "service/problem/puzzle.h"

namespace blizzard::service {

absl::StatusOr<bool> WatchCase(const Program& program, v1::ExplainRequest& request,
                               const MessageSink& say) {
  const Checked<ParsedCase> parsed = ReadCase(request.input());
  if (!parsed.ok()) return absl::InvalidArgumentError(parsed.error().message);
  const Puzzle& puzzle = parsed->puzzle;
  if (!puzzle.warnings().empty()) {
    return absl::InvalidArgumentError(
        "--source needs a case within the contest's guarantees, but " +
        puzzle.warnings().front().message);
  }
  ASSIGN_OR_RETURN(const std::unique_ptr<Solution> solution, BuiltWithoutTests(program, say));
  if (!solution->build_failure().empty()) return false;
  CaseRunner runner(*solution, puzzle.rules(), JobsOf(program.place));
  ASSIGN_OR_RETURN(const CaseRun run, runner.Run({.draft = lab::EditableCase::Of(puzzle)}));
  *request.mutable_input()->mutable_attempt() = run.attempt;
  if (run.passed()) return true;
  v1::Failure& failure = *request.mutable_diagnosis()->add_failures() = FailureOf(runner, run);
  RETURN_IF_ERROR(WatchFailure(runner, run, {}, Bounds::Under(puzzle.rules()), failure));
  if (!failure.has_divergence() && !failure.has_location())
    say("cannot tell for sure where the program goes wrong on this case; blizzard hunt tries "
        "smaller ones");
  return true;
}

}  // namespace blizzard::service
