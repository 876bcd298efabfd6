#include "service/analysis/watch.h"

#include <absl/time/clock.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/lab/variation.h"
#include "engine/lab/watch/divergence.h"
#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/diagnostic_runs.h"

namespace blizzard::service {
namespace {

// The tracers show no more of a list than such a board needs, and stop after so many steps.
constexpr int kMaxWatchedSize = 13;
constexpr int64_t kMaxWatchedCost = 2500;

constexpr size_t kMaxSourceBytes = 32 << 10;
constexpr size_t kSecondCases = 3;
constexpr int kMaxVariations = 40;
constexpr absl::Duration kTimeForVariations = absl::Seconds(1);

bool CanWatch(const lab::EditableCase& draft) {
  return draft.size <= kMaxWatchedSize && draft.Cost() <= kMaxWatchedCost;
}

// Cases on which every function has work to do. They show what each variable and function is for.
// Between them they have a chain reaction, runs that explode together, a last run that explodes, a
// line that overflows, and one that shrinks. Their marbles follow no pattern that could match by
// chance.
constexpr const char* kBusyCases =
    "7 01222311223222111333112113331113122331331 3322 "
    "7 0131211333132133121321132323222113123221311132223 3312 "
    "5 0213323331112233112111 4232 "
    "5 023323331113212 2122";

// Other cases that fail in the same way, to confirm what the first one shows. Small changes to it
// most likely meet the same fault.
absl::StatusOr<std::vector<CaseRun>> SecondCases(CaseRunner& runner, const CaseRun& run,
                                                 std::span<const CaseRun> alike,
                                                 const Bounds& bounds) {
  std::vector<CaseRun> found;
  const auto add = [&](const CaseRun& other) {
    const bool is_new = other.draft() != run.draft() &&
                        std::ranges::count(found, other.draft(), &CaseRun::draft) == 0;
    if (is_new && other.FailsAs(run) && CanWatch(other.draft())) found.push_back(other);
  };
  lab::Random random(1);
  std::deque<lab::Generated> cases;
  for (int i = 0; i < kMaxVariations && !runner.has_hung(); ++i)
    cases.push_back({.draft = lab::Vary(run.draft(), bounds, random)});
  const absl::Time end = absl::Now() + kTimeForVariations;
  const auto is_late = [end] { return absl::Now() > end; };
  while (!cases.empty() && found.empty() && !is_late()) {
    ASSIGN_OR_RETURN(const std::vector<CaseRun> runs, runner.RunUntilFailure(cases, is_late));
    std::ranges::for_each(runs, add);
  }
  found.resize(std::min<size_t>(found.size(), 1));
  // Those on a larger board are less likely to be right by chance.
  std::vector<CaseRun> others(alike.begin(), alike.end());
  std::ranges::sort(others, {}, [](const CaseRun& each) {
    return std::pair(each.draft().size < 5, each.draft().Cost());
  });
  for (size_t i = 0; i < others.size() && found.size() < kSecondCases; ++i) add(others[i]);
  return found;
}

lab::Recording RecordingOf(const CaseRunner& runner, const lab::EditableCase& draft) {
  const std::optional<Execution> traced =
      runner.solution().RunAgain(runner.TextOf(draft), Solution::Rerun::kTraced);
  const bool has_run = traced && traced->attempt.end() != v1::Attempt::END_RUNTIME_ERROR;
  return lab::Recording::Parse(has_run ? traced->output.Start().value_or("") : "");
}

absl::Status AddBusyCases(CaseRunner& runner, const Bounds& bounds, std::vector<CaseRun>& runs) {
  std::vector<lab::EditableCase> drafts = lab::CompactCases(kBusyCases);
  std::erase_if(drafts, [&bounds](const auto& draft) { return draft.size > bounds.size.most; });
  std::vector<std::optional<absl::StatusOr<CaseRun>>> results(drafts.size());
  const auto run = [&](int i) {
    // A tracer soon stops an endless loop, which would otherwise take the whole time limit.
    if (!runner.has_hung() || RecordingOf(runner, drafts[i]).ended)
      results[i] = runner.Run({.draft = drafts[i]});
  };
  runner.pool().ForEach(static_cast<int>(drafts.size()), run, [] { return false; });
  for (auto& result : results) {
    if (!result) continue;
    RETURN_IF_ERROR(result->status());
    if (!(*result)->stopped_at_limit()) runs.push_back(**std::move(result));
  }
  return absl::OkStatus();
}

// Nothing unless the traced program ends as it did by itself, which one that reads memory wrongly
// may not.
std::optional<lab::WatchedRun> Traced(const CaseRunner& runner, const CaseRun& run) {
  const std::optional<Execution> traced =
      runner.solution().RunAgain(runner.TextOf(run.draft()), Solution::Rerun::kTraced);
  if (!traced) return std::nullopt;
  lab::Recording recording = lab::Recording::Parse(traced->output.Start().value_or(""));
  const bool has_score = run.result.has_claimed();
  const bool is_alike =
      has_score ? recording.ended && ShowsScore(traced->errors, std::abs(run.result.claimed()))
                : traced->attempt.end() == v1::Attempt::END_RUNTIME_ERROR;
  if (!is_alike) return std::nullopt;
  return lab::WatchedRun(run.draft(), runner.rules(), std::move(recording),
                         has_score ? std::optional<int64_t>(run.result.claimed()) : std::nullopt);
}

// A function's several results are told apart by marks that mean nothing to its author.
std::string ShownName(const std::string& variable) {
  return Printable(variable.substr(0, variable.find('\'')));
}

void AddSource(const v1::File& file, v1::Failure& failure) {
  if (file.content().size() <= kMaxSourceBytes) failure.set_source(EscapeNonUtf8(file.content()));
}

void AddDivergence(const Solution& solution, const lab::Divergence& found, v1::Failure& failure) {
  constexpr std::array kPhases = {"start",     "strike",    "close-up",
                                  "explosion", "transform", "scoring"};
  const v1::File file = solution.SourceFile(found.place.file);
  AddSource(file, failure);
  v1::Divergence& message = *failure.mutable_divergence();
  message.set_kind(static_cast<v1::Divergence::Kind>(static_cast<int>(found.kind) + 1));
  message.set_spell(found.spell);
  message.set_phase(kPhases[static_cast<size_t>(found.stage)]);
  message.set_variable(ShownName(found.variable));
  message.mutable_expected()->Add(found.expected.begin(), found.expected.end());
  message.mutable_got()->Add(found.got.begin(), found.got.end());
  message.set_function(Printable(found.place.function));
  message.set_file(EscapeNonUtf8(file.name()));
  message.set_line(found.place.line);
  for (const std::string& suspect : found.suspects) {
    if (suspect != found.place.function) message.add_other_suspects(Printable(suspect));
  }
  for (const auto& [step, variable, cells, place] : found.sightings) {
    v1::Divergence::Sighting& seen = *message.add_sightings();
    seen.set_step(step);
    seen.set_variable(ShownName(variable));
    seen.mutable_cells()->Add(cells.begin(), cells.end());
    seen.set_line(place.file == found.place.file ? place.line : 0);
  }
}

void AddEndlessLoop(const CaseRunner& runner, const CaseRun& run, v1::Failure& failure) {
  const std::optional<lab::Place> loop = RecordingOf(runner, run.draft()).EndlessLoop();
  if (!loop) return;
  const v1::File file = runner.solution().SourceFile(loop->file);
  AddSource(file, failure);
  failure.mutable_location()->set_file(EscapeNonUtf8(file.name()));
  failure.mutable_location()->set_line(loop->line);
  failure.mutable_location()->set_function(Printable(loop->function));
}

// A stack trace names no function in a form that all languages share, but a recording does.
void NameFunction(const lab::Recording& recording, const Solution& solution, v1::Failure& failure) {
  v1::RunFigures::Location& location = *failure.mutable_location();
  std::optional<lab::Place> nearest;
  for (int step = 1; step < std::ssize(recording.steps); ++step) {
    const int line = recording.steps[step].line;
    if (line > location.line() || (nearest && line <= nearest->line)) continue;
    const lab::Place place = recording.PlaceOf(step);
    if (solution.SourceFile(place.file).name() == location.file()) nearest = place;
  }
  if (!nearest) return;
  if (nearest->line == location.line()) location.set_function(Printable(nearest->function));
  AddSource(solution.SourceFile(nearest->file), failure);
}

}  // namespace

v1::Failure FailureOf(const CaseRunner& runner, const CaseRun& run) {
  v1::Failure failure;
  failure.set_input(runner.TextOf(run.draft()));
  failure.set_output(run.attempt.output());
  *failure.mutable_result() = run.result;
  if (run.result.run().has_location()) *failure.mutable_location() = run.result.run().location();
  return failure;
}

absl::Status WatchFailure(CaseRunner& runner, const CaseRun& run, std::span<const CaseRun> alike,
                          const Bounds& bounds, v1::Failure& failure,
                          const std::function<bool(const CaseRun&)>& replace) {
  if (run.stopped_at_limit()) {
    // On a larger case, even a right program would still be at work when the tracer stops.
    constexpr int64_t kTinyCost = 300;
    if (run.draft().Cost() <= kTinyCost) AddEndlessLoop(runner, run, failure);
    return absl::OkStatus();
  }
  std::vector<CaseRun> runs = {run};
  if (CanWatch(run.draft())) {
    ASSIGN_OR_RETURN(const std::vector<CaseRun> seconds, SecondCases(runner, run, alike, bounds));
    runs.insert(runs.end(), seconds.begin(), seconds.end());
  }
  // The two builds go side by side.
  std::vector<std::optional<lab::WatchedRun>> traced(1);
  runner.pool().ForEach(
      2,
      [&](int task) {
        if (task == 0 && CanWatch(run.draft())) traced[0] = Traced(runner, run);
        if (task == 0 || failure.has_location()) return;
        if (const auto found = SanitizerFinding(runner.solution(), failure.input()))
          *failure.mutable_location() = *found;
      },
      [] { return false; });
  if (!traced[0]) return absl::OkStatus();
  if (failure.has_location()) NameFunction(traced[0]->recording, runner.solution(), failure);

  RETURN_IF_ERROR(AddBusyCases(runner, bounds, runs));
  traced.resize(runs.size());
  runner.pool().ForEach(
      static_cast<int>(runs.size()) - 1,
      [&](int i) { traced[i + 1] = Traced(runner, runs[i + 1]); }, [] { return false; });
  std::vector<lab::WatchedRun> watched;
  for (std::optional<lab::WatchedRun>& each : traced) {
    if (each) watched.push_back(*std::move(each));
  }
  const std::optional<lab::Divergence> found = lab::FindDivergence(watched);
  if (!found) return absl::OkStatus();
  const CaseRun& shown = *std::ranges::find(runs, watched[found->run].draft, &CaseRun::draft);
  if (found->run == 0 || (replace && !failure.has_location() && replace(shown)))
    AddDivergence(runner.solution(), *found, failure);
  return absl::OkStatus();
}

}  // namespace blizzard::service
