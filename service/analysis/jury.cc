#include "service/analysis/jury.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/worker/early_stop.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {
namespace {

// For the accepted solutions of a package without a time limit, which is worked out from them.
constexpr double kGenerousSeconds = 30;

// No expectation permits it.
constexpr unsigned kUnbuilt = JurySolution::kAny + 1;

unsigned KattisVerdict(v1::Verdict verdict) {
  switch (verdict) {
    case v1::VERDICT_ACCEPTED:
      return JurySolution::kRight;
    case v1::VERDICT_WRONG_ANSWER:
    case v1::VERDICT_NO_OUTPUT:
    case v1::VERDICT_OUTPUT_LIMIT:
      return JurySolution::kWrong;
    case v1::VERDICT_TIME_LIMIT:
      return JurySolution::kSlow;
    case v1::VERDICT_RUNTIME_ERROR:
    case v1::VERDICT_MEMORY_LIMIT:
      return JurySolution::kCrashed;
    case v1::VERDICT_COMPILE_ERROR:
      return kUnbuilt;
    default:
      return 0;
  }
}

unsigned Permitted(const JurySolution& solution) {
  unsigned permitted = JurySolution::kAny;
  for (const JurySolution::Expectation& each : solution.expectations) permitted &= each.permitted;
  return permitted;
}

// After one time-out the rest would only take time, unless a wrong answer among them would tell.
absl::StatusOr<Results> ResultsOf(std::shared_ptr<Solution> solution, unsigned permitted,
                                  const Cases& tests, const TestKit& kit) {
  const bool runs_all =
      (permitted & (JurySolution::kSlow | JurySolution::kWrong)) == JurySolution::kSlow;
  Scheduler scheduler(Cores());
  const ChunkSource attempts = scheduler.Start(
      std::make_shared<EarlyStop>(std::move(solution),
                                  [runs_all](const v1::Case&) { return runs_all ? "" : "all"; }),
      [&tests] { return Chunk{.cases = tests, .last = true}; }, /*skip=*/0, kit);
  Results results;
  for (bool last = false; !last;) {
    ASSIGN_OR_RETURN(const Chunk chunk, attempts());
    for (const v1::Case& test : chunk.cases) *results.Add() = JudgeCase(test, 0);
    last = chunk.last;
  }
  return results;
}

void Assess(const JurySolution& solution, const Results& results, JuryReport::Entry& entry) {
  const auto first_with = [&results](unsigned verdicts) -> const v1::CaseResult* {
    const auto found = std::ranges::find_if(results, [verdicts](const v1::CaseResult& result) {
      return (KattisVerdict(result.verdict()) & verdicts) != 0;
    });
    return found == results.end() ? nullptr : &*found;
  };
  const v1::CaseResult* shown = first_with(~Permitted(solution));
  bool earned = shown == nullptr;
  for (const JurySolution::Expectation& each : solution.expectations) {
    earned = earned && first_with(each.required) != nullptr;
    if (shown == nullptr) shown = first_with(each.required & JurySolution::kFailed);
  }
  if (shown == nullptr) shown = first_with(JurySolution::kFailed);
  entry.earned = earned;
  entry.detail = shown ? NameOf(*shown) + ": " + VerdictWithReason(*shown) : "passes every test";
  for (const v1::CaseResult& result : results)
    entry.cpu_seconds = std::max(entry.cpu_seconds, result.run().cpu_seconds());
}

}  // namespace

bool JuryReport::sound() const {
  return std::ranges::all_of(solutions, [](const Entry& entry) { return entry.earned != false; });
}

absl::StatusOr<JuryReport> TryJurySolutions(std::vector<JurySolution> solutions, const Cases& tests,
                                            const JuryTiming& timing, const JuryRunner& runner) {
  const auto accepted = [](const JurySolution& each) { return each.folder == "accepted"; };
  std::ranges::sort(solutions, {}, [&accepted](const JurySolution& each) {
    return std::tuple(!accepted(each), each.folder, each.name);
  });
  JuryReport report = {.time_multiplier = timing.multiplier};
  for (const JurySolution& each : solutions) {
    JuryReport::Entry& entry = report.solutions.emplace_back(
        each.folder.empty() ? JuryReport::Entry{each.name, "rejected"}
                            : JuryReport::Entry{each.folder + '/' + each.name, each.folder});
    std::optional<double> seconds = accepted(each) ? kGenerousSeconds : report.suggested_seconds;
    if (timing.has_limit) seconds.reset();
    const absl::StatusOr<std::shared_ptr<Solution>> solution =
        each.files.ok() ? runner.open(*each.files, seconds) : each.files.status();
    if (each.folder.empty()) RETURN_IF_ERROR(solution.status());
    if (!solution.ok()) {
      entry.detail = std::string(solution.status().message());
      continue;
    }
    ASSIGN_OR_RETURN(const Results results,
                     ResultsOf(*solution, Permitted(each), tests, runner.kit));
    Assess(each, results, entry);
    const auto fails = [](const v1::CaseResult& result) {
      return KattisVerdict(result.verdict()) > JurySolution::kRight;
    };
    if (entry.earned == false && runner.on_escape && std::ranges::none_of(results, fails))
      RETURN_IF_ERROR(runner.on_escape(entry.name, **solution));
    if (!accepted(each) || entry.earned != true) continue;
    const double steps = std::ceil(timing.multiplier * entry.cpu_seconds / timing.resolution);
    report.suggested_seconds =
        std::max(report.suggested_seconds.value_or(0), std::max(steps, 1.0) * timing.resolution);
  }
  return report;
}

}  // namespace blizzard::service
