#include "service/analysis/hunter.h"

#include <atomic>
#include <iterator>

#include "blizzard/text.h"
#include "engine/lab/shrinker.h"
#include "engine/lab/traps.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnostic_runs.h"
#include "service/judge/judge_case.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxPassedEvidence = 2000;
constexpr double kSearchSeconds = 10;
constexpr double kDefaultSetSeconds = 60;
constexpr double kComparingSeconds = 30;

// How many of the default set's first cases every suspect must explain.
constexpr size_t kComparedDefaultCases = 24;

// If more mistakes than this fit, as when the program nearly always crashes, none is named.
constexpr size_t kMaxFittingMistakes = 12;

constexpr int64_t kCheapCase = 2000;

// A case that costs more than this takes a plain solution as long as hundreds of small ones, so the
// random search runs only one in kCostlyEvery of them.
constexpr int64_t kCostlyCase = 50'000;
constexpr int kCostlyEvery = 16;

bool Accepted(const v1::CaseResult& result) { return result.verdict() == v1::VERDICT_ACCEPTED; }

bool StoppedAtLimit(const v1::CaseResult& result) {
  return ObservationOf(0, result).kind == lab::Observation::Kind::kUnknown;
}

}  // namespace

Hunter::Hunter(const Solution& solution, const HuntOptions& options, Progress progress)
    : solution_(solution),
      options_(options),
      progress_(std::move(progress)),
      pool_(options.jobs),
      evidence_(options.rules) {}

Hunt Hunter::state() const {
  const std::lock_guard lock(mutex_);
  return hunt_;
}

absl::Status Hunter::Run() {
  RETURN_IF_ERROR(Search());
  if (!hunt_.failure) {
    SanitizePassedCases();
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Shrink());
  RETURN_IF_ERROR(CheckSetup());
  const bool comparable = !hunt_.diagnosis.has_setup() && !StoppedAtLimit(hunt_.failure->result);
  StartClock(kComparingSeconds);
  if (comparable) RETURN_IF_ERROR(Compare());
  const bool compared = !TimeIsUp();
  if (comparable && Findings(hunt_.diagnosis).empty()) RETURN_IF_ERROR(LocalizeFault());
  if (smaller_) {
    Update([this](Hunt& hunt) { hunt.failure = smaller_; });
    RETURN_IF_ERROR(Shrink());
  }
  const v1::RunFigures& run = hunt_.failure->result.run();
  std::optional<v1::RunFigures::Location> location;
  if (run.has_location()) location = run.location();
  if (comparable && !location) location = SanitizerFinding(solution_, TextOf(hunt_.failure->draft));
  Update([&](Hunt& hunt) {
    hunt.location = location;
    if (compared) hunt.stage = Hunt::Stage::kCompared;
  });
  return absl::OkStatus();
}

const std::vector<lab::Generated>& Hunter::DefaultSet() {
  if (generator_) return default_set_;
  const Clock::time_point before = Clock::now();
  generator_.emplace(
      lab::Recipe{static_cast<uint64_t>(options_.seed), options_.rules, {}, options_.bounds});
  const std::vector<lab::Generated> cases = generator_->TakeDefaultSet();
  const auto cheap = [](const lab::Generated& made) { return made.draft.Cost() <= kCheapCase; };
  std::ranges::copy_if(cases, std::back_inserter(default_set_), cheap);
  std::ranges::remove_copy_if(cases, std::back_inserter(default_set_), cheap);
  began_ += Clock::now() - before;
  return default_set_;
}

// The traps are tiny and need no search, so they go before the default set.
absl::Status Hunter::Search() {
  std::deque<lab::Generated> cases;
  std::ranges::move(lab::TrapCases(options_.rules, options_.bounds), std::back_inserter(cases));
  StartClock(options_.search_seconds.value_or(kDefaultSetSeconds));
  for (int costly = 0;;) {
    RETURN_IF_ERROR(SearchAmong(cases));
    if (hunt_.failure) return absl::OkStatus();
    if (cases.empty() && !generator_) std::ranges::copy(DefaultSet(), std::back_inserter(cases));
    if (cases.empty()) {
      Update([](Hunt& hunt) { hunt.stage = Hunt::Stage::kRandom; });
      allowed_seconds_ = options_.search_seconds.value_or(kSearchSeconds);
    }
    if (TimeIsUp()) return absl::OkStatus();
    if (!cases.empty()) continue;
    std::vector<lab::Generated> more = generator_->Take(32 + 4 * options_.jobs);
    if (more.empty()) return absl::OkStatus();
    for (lab::Generated& made : more) {
      const bool skip = made.draft.Cost() > kCostlyCase && ++costly % kCostlyEvery != 0;
      if (!skip) cases.push_back(std::move(made));
    }
  }
}

void Hunter::SanitizePassedCases() {
  if (hunt_.stage == Hunt::Stage::kDirected) return;
  const std::vector<lab::Generated>& cases = DefaultSet();
  std::vector<std::optional<v1::RunFigures::Location>> found(cases.size());
  std::atomic<bool> stop = false;
  StartClock(kComparingSeconds);
  pool_.ForEach(
      static_cast<int>(cases.size()),
      [&](int i) {
        const auto again = solution_.RunAgain(TextOf(cases[i].draft), Solution::Rerun::kSanitized);
        if (again && again->attempt.run().has_location())
          found[i] = again->attempt.run().location();
        // If the first run cannot be made, the solution has no sanitized build.
        if (found[i] || (i == 0 && !again)) stop = true;
      },
      [&] { return stop || TimeIsUp(); });
  const auto first =
      std::ranges::find_if(found, [](const auto& place) { return place.has_value(); });
  if (first == found.end()) return;
  Update([&](Hunt& hunt) {
    hunt.location = *first;
    hunt.suspicious = cases[first - found.begin()].draft;
  });
}

absl::Status Hunter::SearchAmong(std::deque<lab::Generated>& cases) {
  ASSIGN_OR_RETURN(std::vector<CaseRun> runs, RunUntilFailure(cases));
  for (CaseRun& run : runs) {
    const lab::EditableCase& draft = run.made.draft;
    v1::CaseResult& result = run.result;
    bool repeats = true;
    if (!Accepted(result)) {
      ASSIGN_OR_RETURN(const v1::CaseResult again, Judge(draft));
      repeats = again.verdict() == result.verdict();
      // Load on the machine can push a right program over a limit once, so the second run counts.
      // Load cannot cause a wrong answer, so there the first run stands.
      if (StoppedAtLimit(result)) result = again;
    }
    AddEvidence(draft, result);
    if (Accepted(result)) {
      const bool largest = draft.size == options_.bounds.size.most &&
                           std::ssize(draft.spells) == options_.bounds.spells.most;
      Update([largest](Hunt& hunt) {
        ++hunt.passed;
        hunt.passed_largest += largest ? 1 : 0;
      });
      continue;
    }
    Update([&](Hunt& hunt) {
      hunt.stage = Hunt::Stage::kShrinking;
      hunt.failure = {draft, result};
      hunt.found = run.made;
      hunt.repeats = repeats;
    });
    break;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Hunter::CaseRun>> Hunter::RunUntilFailure(
    std::deque<lab::Generated>& cases) {
  std::vector<std::optional<absl::StatusOr<v1::CaseResult>>> results(cases.size());
  std::atomic<bool> stop = false;
  // The first case always runs, so that every call makes progress. A run that has started is never
  // cut short.
  const auto run = [&](int i) {
    if (stop && i > 0) return;
    const absl::StatusOr<v1::CaseResult>& result = results[i].emplace(Judge(cases[i].draft));
    if (!result.ok() || !Accepted(*result)) stop = true;
  };
  pool_.ForEach(static_cast<int>(cases.size()), run, [&] {
    if (TimeIsUp()) stop = true;
    return false;
  });
  std::vector<CaseRun> runs;
  size_t i = 0;
  for (lab::Generated& made : std::exchange(cases, {})) {
    if (auto& result = results[i++]; !result) {
      cases.push_back(std::move(made));
    } else if (result->ok()) {
      runs.push_back({std::move(made), **std::move(result)});
    } else {
      return result->status();
    }
  }
  return runs;
}

absl::Status Hunter::Shrink() {
  StartClock(options_.shrink_seconds);
  const v1::Verdict verdict = hunt_.failure->result.verdict();
  absl::Status status;
  bool stopped = false;
  const auto fails = [&](const lab::EditableCase& draft) {
    if (!lab::Allows(options_.bounds, draft)) return false;
    absl::StatusOr<v1::CaseResult> result = Judge(draft);
    if (result.ok() && result->verdict() == verdict && StoppedAtLimit(*result)) {
      result = Judge(draft);
    }
    status = result.status();
    if (!result.ok()) return false;
    AddEvidence(draft, *result);
    if (result->verdict() != verdict) return false;
    Update([&](Hunt& hunt) { hunt.failure = {draft, *result}; });
    return true;
  };
  lab::Shrink(hunt_.failure->draft, fails, [&] { return stopped = !status.ok() || TimeIsUp(); });
  Update([stopped](Hunt& hunt) {
    hunt.stage = Hunt::Stage::kComparing;
    hunt.fully_shrunk = !stopped;
  });
  return status;
}

// Uses cases that do not score 0, since a program that misreads its input often prints 0.
absl::Status Hunter::CheckSetup() {
  constexpr int kCases = 3;
  DiagnosticRerun rerun({}, /*locate_crash=*/false);
  SetupCheck check;
  int tried = 0;
  for (const lab::Generated& made : DefaultSet()) {
    if (lab::Play(made.draft, options_.rules).score == 0) continue;
    ASSIGN_OR_RETURN(v1::Case test, Attempted(made.draft));
    rerun.Run(solution_, test);
    const v1::CaseResult result = JudgeCase(test, 0);
    check.Add(test.attempt(), result);
    if (++tried == kCases || StoppedAtLimit(result)) break;
  }
  Update([&check](Hunt& hunt) { hunt.diagnosis = check.Result(); });
  return absl::OkStatus();
}

absl::StatusOr<bool> Hunter::Observe(const std::vector<lab::EditableCase>& drafts,
                                     const std::function<bool()>& go_on) {
  std::deque<lab::Generated> cases;
  for (const lab::EditableCase& draft : drafts) {
    if (lab::Allows(options_.bounds, draft) && !observed_.contains(draft.Fingerprint()))
      cases.push_back({.draft = draft});
  }
  while (!cases.empty()) {
    if (TimeIsUp() || !go_on()) return false;
    ASSIGN_OR_RETURN(const std::vector<CaseRun> runs, RunUntilFailure(cases));
    for (const auto& [made, result] : runs) {
      AddEvidence(made.draft, result);
      const Hunt::Failure& best = smaller_ ? *smaller_ : *hunt_.failure;
      if (result.verdict() == best.result.verdict() && made.draft.size < best.draft.size)
        smaller_ = {made.draft, result};
    }
    // These cases are small, so a time-out is a hang, which no known mistake causes.
    if (std::ranges::any_of(runs, StoppedAtLimit, &CaseRun::result)) return false;
  }
  return true;
}

// Once the single suspects are ruled out, pairs take their place, and need cases of their own.
absl::Status Hunter::Compare() {
  std::vector<lab::EditableCase> cases;
  for (const lab::Trap& trap : lab::Traps(options_.rules)) cases.push_back(trap.draft);
  for (size_t i = 0; i < std::min(DefaultSet().size(), kComparedDefaultCases); ++i)
    cases.push_back(DefaultSet()[i].draft);
  const auto any_left = [this] { return !evidence_.Explain(observations_).empty(); };
  bool settled = false;
  for (std::vector<lab::Suspect> told; !settled;) {
    ASSIGN_OR_RETURN(const bool finished, Observe(cases, any_left));
    const std::vector<lab::Suspect> suspects = evidence_.Explain(observations_);
    if (!finished || suspects.size() > kMaxFittingMistakes) break;
    settled = suspects.empty() || std::ranges::count(told, suspects.front()) > 0;
    if (!settled) cases = lab::DistinguishingCases(told = suspects, options_.rules);
  }
  Update([&](Hunt& hunt) {
    hunt.compared = static_cast<int>(evidence_.size());
    if (settled) hunt.diagnosis = DiagnosisOf(evidence_.Suggest(observations_));
  });
  return absl::OkStatus();
}

absl::Status Hunter::LocalizeFault() {
  lab::FaultLocalizer localizer(options_.rules, options_.bounds, options_.seed, options_.mutations);
  size_t added = 0;
  const auto add_new_evidence = [&] {
    // The latest first: a failure rules out most guesses, which makes each pass quicker to add.
    for (size_t i = observations_.size(); i-- > added;) {
      const lab::Observation& seen = observations_[i];
      if (seen.kind != lab::Observation::Kind::kUnknown)
        localizer.Add(evidence_[seen.index], seen.ending());
    }
    added = observations_.size();
  };
  // The boundary cases try each condition in turn, and so refute a guess that is too narrow.
  std::vector<lab::EditableCase> boundary;
  for (const lab::Generated& made : DefaultSet()) {
    if (made.name == lab::kBoundaryFamily) boundary.push_back(made.draft);
  }
  ASSIGN_OR_RETURN(bool going, Observe(boundary, [] { return true; }));
  add_new_evidence();
  for (int probes = 0; going && probes < lab::FaultLocalizer::kProbes;
       probes += lab::FaultLocalizer::kRound) {
    ASSIGN_OR_RETURN(going, Observe(localizer.Probes(), [] { return true; }));
    add_new_evidence();
  }
  const lab::FaultLocation fault = localizer.Conclude();
  Update([&fault](Hunt& hunt) { hunt.fault = fault; });
  return absl::OkStatus();
}

std::string Hunter::TextOf(const lab::EditableCase& draft) const {
  return WriteCase(draft.ToPuzzle(options_.rules));
}

absl::StatusOr<v1::Case> Hunter::Attempted(const lab::EditableCase& draft) const {
  v1::Case test;
  test.set_text(TextOf(draft));
  test.set_rules(ToProto(options_.rules));
  RETURN_IF_ERROR(AddAttempt(solution_, test));
  return test;
}

absl::StatusOr<v1::CaseResult> Hunter::Judge(const lab::EditableCase& draft) const {
  ASSIGN_OR_RETURN(const v1::Case test, Attempted(draft));
  v1::CaseResult result = JudgeCase(test, 0);
  if (!result.has_score()) return absl::InternalError("cannot judge: " + result.error().message());
  return result;
}

void Hunter::AddEvidence(const lab::EditableCase& draft, const v1::CaseResult& result) {
  const bool searching = hunt_.stage < Hunt::Stage::kShrinking;
  if (searching && Accepted(result) && observations_.size() >= kMaxPassedEvidence) return;
  observed_.insert(draft.Fingerprint());
  observations_.push_back(ObservationOf(evidence_.Add(draft), result));
}

void Hunter::Update(const std::function<void(Hunt&)>& change) {
  const std::lock_guard lock(mutex_);
  change(hunt_);
}

void Hunter::StartClock(double seconds) {
  began_ = Clock::now();
  allowed_seconds_ = seconds;
}

bool Hunter::TimeIsUp() const {
  const double gone = std::chrono::duration<double>(Clock::now() - began_).count();
  progress_(gone < allowed_seconds_ ? gone / allowed_seconds_ : 1, hunt_);
  return gone >= allowed_seconds_;
}

}  // namespace blizzard::service
