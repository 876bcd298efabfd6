#include "service/analysis/hunter.h"

#include <atomic>
#include <iterator>
#include <ranges>

#include "engine/lab/shrinker.h"
#include "engine/lab/traps.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnostic_runs.h"
#include "service/analysis/finding_words.h"
#include "service/analysis/watch.h"
#include "service/judge/judge_case.h"

namespace blizzard::service {
namespace {

constexpr double kSearchSeconds = 10;
constexpr double kDefaultSetSeconds = 60;
constexpr double kSurveySeconds = 3;
constexpr double kLaterShrinkSeconds = 2;
constexpr double kComparingSeconds = 30;
constexpr double kPatternSeconds = 4;

constexpr size_t kMaxKinds = 4;
constexpr size_t kMaxPassedRuns = 2000;

// How many of the default set's first cases every suspect must explain.
constexpr size_t kComparedDefaultCases = 24;

// If more mistakes than this fit, as when the program nearly always crashes, none is named.
constexpr size_t kMaxFittingMistakes = 12;

// The place of a largest case in the search.
constexpr size_t kLargestAfter = 4;

// A case that costs more than this takes a plain solution as long as hundreds of small ones, so the
// random search runs only one in kCostlyEvery of them.
constexpr int64_t kCostlyCase = 50'000;
constexpr int kCostlyEvery = 16;

double SecondsSince(std::chrono::steady_clock::time_point then) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - then).count();
}

}  // namespace

HuntOptions FeedbackHunt(Rules rules, std::set<std::string> hidden) {
  constexpr int kUnusualSeed = 216'110'049;
  return {.seed = kUnusualSeed,
          .search_seconds = kSearchSeconds,
          .shrink_seconds = 2 * kLaterShrinkSeconds,
          .rules = rules,
          .bounds = Bounds::Under(rules),
          .goes_on = false,
          .total_seconds = kComparingSeconds,
          .hidden = std::move(hidden)};
}

Hunter::Hunter(const Solution& solution, HuntOptions options, Progress progress)
    : options_(std::move(options)),
      progress_(std::move(progress)),
      runner_(solution, options_.rules, options_.jobs),
      evidence_(options_.rules) {}

Hunt Hunter::state() const {
  const std::lock_guard lock(mutex_);
  return hunt_;
}

absl::Status Hunter::Run() {
  RETURN_IF_ERROR(Search());
  if (kinds_.empty()) {
    if (options_.explains && options_.goes_on) SanitizePassedCases();
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Survey());
  // A survey that ran over has been looking for a small case, as shrinking does. And each hang has
  // taken a whole time limit, so then all the time so far counts.
  const double used =
      runner_.has_hung() ? SecondsSince(started_) : SecondsSince(began_) - kSurveySeconds;
  RETURN_IF_ERROR(Shrink(0, options_.shrink_seconds - std::max(used, 0.0)));
  for (size_t kind = 1; kind < kinds_.size(); ++kind) RETURN_IF_ERROR(Shrink(kind));
  if (!options_.explains || IsOverdue()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckSetup());
  if (!hunt_.diagnosis.has_setup()) RETURN_IF_ERROR(Compare());
  for (size_t kind = 0; kind < kinds_.size() && !IsOverdue(); ++kind)
    RETURN_IF_ERROR(Explain(kind));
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

// The traps are tiny, so they go before the default set. A program that is too slow should learn
// that at once, so a largest case is among the first.
absl::Status Hunter::Search() {
  const auto seed = static_cast<uint64_t>(options_.seed);
  std::ranges::move(lab::TrapCases(options_.rules, options_.bounds), std::back_inserter(queue_));
  for (lab::Generated& made :
       lab::Generator({seed, options_.rules, {"largest"}, options_.bounds}).Take(1))
    queue_.insert(queue_.begin() + std::min(kLargestAfter, queue_.size()), std::move(made));
  std::ranges::copy(DefaultSet(), std::back_inserter(queue_));
  StartClock(options_.search_seconds.value_or(kDefaultSetSeconds));
  for (int costly = 0;;) {
    RETURN_IF_ERROR(RunQueued());
    if (!kinds_.empty()) return absl::OkStatus();
    if (queue_.empty()) {
      Update([](Hunt& hunt) { hunt.stage = Hunt::Stage::kRandom; });
      allowed_seconds_ = options_.goes_on ? options_.search_seconds.value_or(kSearchSeconds) : 0;
    }
    if (TimeIsUp()) return absl::OkStatus();
    if (!queue_.empty()) continue;
    std::vector<lab::Generated> more = generator_->Take(32 + 4 * options_.jobs);
    if (more.empty()) return absl::OkStatus();
    for (lab::Generated& made : more) {
      const bool skip = made.draft.Cost() > kCostlyCase && ++costly % kCostlyEvery != 0;
      if (!skip) queue_.push_back(std::move(made));
    }
  }
}

// One kind of failure must not hide another. And a small case may yet fail as a large one has,
// which is worth a longer wait than shrinking that.
absl::Status Hunter::Survey() {
  const auto has_large_case = [this] {
    const CaseRun& first = kinds_[0].smallest;
    return first.draft().Cost() > kCheapCase && queue_.front().draft.Cost() <= kCheapCase;
  };
  for (StartClock(kSearchSeconds); !queue_.empty();) {
    allowed_seconds_ = has_large_case() ? kSearchSeconds : kSurveySeconds;
    if (TimeIsUp()) break;
    RETURN_IF_ERROR(RunQueued());
  }
  // A large case over a limit is the slowest to shrink and says the least, so it goes last.
  const CaseRun& first = kinds_[0].smallest;
  if (!first.stopped_at_limit() || first.draft().Cost() <= kCheapCase) return absl::OkStatus();
  const auto rotate = [](auto& all) { std::rotate(all.begin(), all.begin() + 1, all.end()); };
  rotate(kinds_);
  Update([&rotate](Hunt& hunt) {
    rotate(hunt.origins);
    rotate(*hunt.diagnosis.mutable_failures());
  });
  return absl::OkStatus();
}

absl::Status Hunter::RunQueued() {
  std::erase_if(queue_, [this](const lab::Generated& made) {
    return observed_.contains(made.draft.Fingerprint()) || !Allows(made.draft);
  });
  ASSIGN_OR_RETURN(std::vector<CaseRun> runs,
                   runner_.RunUntilFailure(queue_, [this] { return TimeIsUp(); }));
  for (CaseRun& run : runs) {
    const auto is_its_kind = [&](const Kind& kind) { return IsOf(kind, run); };
    auto known = std::ranges::find_if(kinds_, is_its_kind);
    bool varies = false;
    const auto is_smaller = [&] { return run.draft().Cost() < known->smallest.draft().Cost(); };
    // No load makes a cheap case use up the CPU time, and the program is known to be wrong anyway.
    const bool spins = !kinds_.empty() && run.draft().Cost() <= kCheapCase &&
                       run.result.run().exceeded() == v1::RunFigures::LIMIT_CPU_TIME;
    if (!run.passed() && !spins &&
        (known == kinds_.end() || (run.stopped_at_limit() && is_smaller()))) {
      ASSIGN_OR_RETURN(CaseRun again, runner_.Run(run.made));
      varies = again.result.verdict() != run.result.verdict();
      // Load on the machine can push a right program over a limit once, so the second run counts.
      // Load cannot cause a wrong answer, so there the first run stands.
      if (run.stopped_at_limit()) run = std::move(again);
      known = std::ranges::find_if(kinds_, is_its_kind);
    }
    Keep(run);
    if (known != kinds_.end() && is_smaller()) {
      SetSmallest(known - kinds_.begin(), run);
    } else if (known == kinds_.end() && !run.passed()) {
      AddKind({run}, varies);
    } else if (kinds_.empty()) {
      const bool largest = run.draft().size == options_.bounds.size.most &&
                           std::ssize(run.draft().spells) == options_.bounds.spells.most;
      Update([largest](Hunt& hunt) {
        ++hunt.passed;
        hunt.passed_largest += largest ? 1 : 0;
      });
    }
  }
  return absl::OkStatus();
}

void Hunter::SanitizePassedCases() {
  if (hunt_.stage == Hunt::Stage::kDirected) return;
  const std::vector<lab::Generated>& cases = DefaultSet();
  std::vector<std::optional<v1::RunFigures::Location>> found(cases.size());
  std::atomic<bool> stop = false;
  StartClock(kComparingSeconds);
  runner_.pool().ForEach(
      static_cast<int>(cases.size()),
      [&](int i) {
        const auto again = runner_.solution().RunAgain(runner_.TextOf(cases[i].draft),
                                                       Solution::Rerun::kSanitized);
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
    hunt.suspicious_location = **first;
    hunt.suspicious = cases[first - found.begin()].draft;
  });
}

absl::Status Hunter::Shrink(size_t kind, std::optional<double> seconds) {
  const bool is_slow = runner_.has_hung() || kinds_[kind].smallest.stopped_at_limit();
  const double brief = is_slow ? 0 : kLaterShrinkSeconds;
  StartClock(seconds.value_or(std::min(options_.shrink_seconds, brief)));
  absl::Status status;
  bool stopped = false;
  const auto fails = [&](const lab::EditableCase& draft) {
    if (!Allows(draft)) return false;
    absl::StatusOr<CaseRun> run = runner_.Run({.draft = draft});
    if (run.ok() && IsOf(kinds_[kind], *run) && run->stopped_at_limit())
      run = runner_.Run(run->made);
    status = run.status();
    if (!run.ok()) return false;
    Keep(*run);
    if (!IsOf(kinds_[kind], *run)) return false;
    SetSmallest(kind, *run);
    return true;
  };
  lab::Shrink(kinds_[kind].smallest.draft(), fails,
              [&] { return stopped = !status.ok() || TimeIsUp(); });
  Update([&](Hunt& hunt) { hunt.origins[kind].fully_shrunk = !stopped; });
  return status;
}

// Uses cases that do not score 0, since a program that misreads its input often prints 0.
absl::Status Hunter::CheckSetup() {
  constexpr int kCases = 3;
  DiagnosticRerun rerun({}, /*locate_crash=*/false);
  SetupCheck check;
  check.Add(kinds_[0].smallest.attempt, kinds_[0].smallest.result);
  int tried = 0;
  for (const lab::Generated& made : DefaultSet()) {
    if (lab::Play(made.draft, options_.rules).score == 0) continue;
    ASSIGN_OR_RETURN(const CaseRun run, runner_.Run(made));
    v1::Case test = CaseOf(made.draft, options_.rules);
    *test.mutable_attempt() = run.attempt;
    rerun.Run(runner_.solution(), test);
    check.Add(test.attempt(), JudgeCase(test, 0));
    if (++tried == kCases || run.stopped_at_limit()) break;
  }
  Update([&check](Hunt& hunt) {
    hunt.diagnosis.MergeFrom(check.Result());
    if (hunt.diagnosis.has_setup()) hunt.stage = Hunt::Stage::kCompared;
  });
  return absl::OkStatus();
}

absl::StatusOr<bool> Hunter::Observe(const std::vector<lab::EditableCase>& drafts,
                                     const std::function<bool()>& go_on) {
  std::deque<lab::Generated> cases;
  for (const lab::EditableCase& draft : drafts) {
    if (Allows(draft) && !observed_.contains(draft.Fingerprint()))
      cases.push_back({.draft = draft});
  }
  while (!cases.empty()) {
    if (TimeIsUp() || runner_.has_hung() || (go_on && !go_on())) return false;
    ASSIGN_OR_RETURN(const std::vector<CaseRun> runs,
                     runner_.RunUntilFailure(cases, [this] { return TimeIsUp(); }));
    for (const CaseRun& run : runs) Keep(run);
    // These cases are small, so a time-out is a hang, which no known mistake causes.
    if (std::ranges::any_of(runs, &CaseRun::stopped_at_limit)) return false;
  }
  return true;
}

// Once the single suspects are ruled out, pairs take their place, and need cases of their own.
absl::Status Hunter::Compare() {
  StartClock(kComparingSeconds);
  std::vector<lab::EditableCase> cases;
  for (const lab::Trap& trap : lab::Traps(options_.rules)) cases.push_back(trap.draft);
  for (size_t i = 0; i < std::min(DefaultSet().size(), kComparedDefaultCases); ++i)
    cases.push_back(DefaultSet()[i].draft);
  const auto any_left = [this] { return !evidence_.Explain(observations_).empty(); };
  bool settled = false;
  for (std::vector<lab::Suspect> told; !settled;) {
    ASSIGN_OR_RETURN(const bool finished, Observe(cases, any_left));
    const std::vector<lab::Suspect> suspects = evidence_.Explain(observations_);
    settled = suspects.empty() || (finished && std::ranges::count(told, suspects.front()) > 0);
    if (!finished || suspects.size() > kMaxFittingMistakes) break;
    if (!settled) cases = lab::DistinguishingCases(told = suspects, options_.rules);
  }
  const v1::Diagnosis named = settled ? NameMistakes(evidence_, observations_) : v1::Diagnosis();
  const bool compared = !TimeIsUp();
  Update([&](Hunt& hunt) {
    hunt.diagnosis.MergeFrom(named);
    hunt.diagnosis.set_compared(static_cast<int>(runs_.size()));
    for (size_t i = 0; i < kinds_.size(); ++i)
      hunt.diagnosis.mutable_failures(static_cast<int>(i))
          ->set_count(static_cast<int>(RunsOf(kinds_[i]).size()));
    if (compared) hunt.stage = Hunt::Stage::kCompared;
  });

  // What a partial explanation leaves over is one more kind of failure.
  const auto wrong = std::ranges::find_if(
      kinds_, [](const Kind& kind) { return kind.smallest.result.has_claimed(); });
  if (named.partly().empty() || wrong == kinds_.end()) return absl::OkStatus();
  Kind rest = {wrong->smallest, lab::MistakeNamed(named.partly().rbegin()->name(), options_.rules)};
  const std::vector<CaseRun> runs = RunsOf(rest);
  if (runs.empty() || IsOf(rest, wrong->smallest) || kinds_.size() == kMaxKinds)
    return absl::OkStatus();
  rest.smallest = std::ranges::min(runs, {}, [](const CaseRun& run) { return run.draft().Cost(); });
  AddKind(std::move(rest), /*varies=*/false);
  return Shrink(kinds_.size() - 1);
}

absl::Status Hunter::FindPattern(size_t kind) {
  lab::PatternFinder finder(options_.rules, options_.bounds, options_.seed);
  size_t added = 0;
  StartClock(kPatternSeconds);
  for (bool going = true; going;) {
    // The latest first: a failure rules out most guesses, which makes each pass quicker to add.
    for (const CaseRun& run : std::span(runs_).subspan(added) | std::views::reverse) {
      if (run.passed() || IsOf(kinds_[kind], run)) finder.Add(run.draft(), !run.passed());
    }
    added = runs_.size();
    const std::vector<lab::EditableCase> probes = finder.Probes();
    ASSIGN_OR_RETURN(going, probes.empty() ? false : Observe(probes));
  }
  // A run that it has not been told of could refute it.
  const std::optional<lab::FailurePattern> pattern =
      added == runs_.size() ? finder.Conclude() : std::nullopt;
  if (!pattern) return absl::OkStatus();
  Update([&](Hunt& hunt) {
    hunt.origins[kind].when = pattern->guess;
    *hunt.diagnosis.mutable_failures(static_cast<int>(kind))->mutable_when() =
        PatternMessage(*pattern);
  });
  return absl::OkStatus();
}

absl::Status Hunter::Explain(size_t kind) {
  const auto wants_pattern = [](const Kind& each) { return each.smallest.result.has_claimed(); };
  if (Findings(hunt_.diagnosis).empty() &&
      std::ranges::find_if(kinds_, wants_pattern) == kinds_.begin() + kind)
    RETURN_IF_ERROR(FindPattern(kind));
  // A later stage may have met it on a smaller board than shrinking could reach.
  const std::vector<CaseRun> alike = RunsOf(kinds_[kind]);
  const auto size = [](const CaseRun& run) { return run.draft().size; };
  if (const auto least = std::ranges::min_element(alike, {}, size);
      least != alike.end() && size(*least) < size(kinds_[kind].smallest) &&
      !least->stopped_at_limit()) {
    SetSmallest(kind, *least);
    RETURN_IF_ERROR(Shrink(kind));
  }
  if (hunt_.diagnosis.has_setup()) return absl::OkStatus();
  v1::Failure failure = hunt_.diagnosis.failures(static_cast<int>(kind));
  const auto replace = [&](const CaseRun& other) {
    if (!Allows(other.draft()) || !IsOf(kinds_[kind], other)) return false;
    SetSmallest(kind, other);
    Update([kind](Hunt& hunt) {
      hunt.origins[kind].fully_shrunk = false;
      hunt.origins[kind].is_clearer = true;
    });
    failure = hunt_.diagnosis.failures(static_cast<int>(kind));
    return true;
  };
  const CaseRun smallest = kinds_[kind].smallest;
  RETURN_IF_ERROR(WatchFailure(runner_, smallest, alike, options_.bounds, failure, replace));
  Update([&](Hunt& hunt) { *hunt.diagnosis.mutable_failures(static_cast<int>(kind)) = failure; });
  return absl::OkStatus();
}

bool Hunter::Allows(const lab::EditableCase& draft) const {
  if (!lab::Allows(options_.bounds, draft)) return false;
  if (options_.hidden.empty()) return true;
  const v1::Case test = CaseOf(draft, options_.rules);
  return !options_.hidden.contains(ProblemOf(test).AttemptKey(test));
}

bool Hunter::IsOf(const Kind& kind, const CaseRun& run) const {
  return run.FailsAs(kind.smallest) &&
         (kind.unlike == nullptr || lab::Play(run.draft(), options_.rules, kind.unlike->flaw) !=
                                        ObservationOf(0, run.result).ending());
}

std::vector<CaseRun> Hunter::RunsOf(const Kind& kind) const {
  std::vector<CaseRun> runs;
  std::ranges::copy_if(runs_, std::back_inserter(runs),
                       [&](const CaseRun& run) { return IsOf(kind, run); });
  return runs;
}

void Hunter::Keep(const CaseRun& run) {
  if (kinds_.empty() && run.passed() && runs_.size() >= kMaxPassedRuns) return;
  if (!observed_.insert(run.draft().Fingerprint()).second) return;
  runs_.push_back(run);
  observations_.push_back(ObservationOf(evidence_.Add(run.draft()), run.result));
}

void Hunter::AddKind(Kind kind, bool varies) {
  if (kinds_.size() == (options_.explains ? kMaxKinds : 1)) return;
  v1::Failure failure = FailureOf(runner_, kind.smallest);
  failure.set_varies(varies);
  failure.set_unexplained(kind.unlike != nullptr);
  Update([&](Hunt& hunt) {
    hunt.stage = std::max(hunt.stage, Hunt::Stage::kFailed);
    *hunt.diagnosis.add_failures() = std::move(failure);
    hunt.origins.push_back({kind.smallest.made, kind.smallest.draft()});
  });
  kinds_.push_back(std::move(kind));
}

void Hunter::SetSmallest(size_t kind, const CaseRun& run) {
  kinds_[kind].smallest = run;
  Update([&](Hunt& hunt) {
    v1::Failure& failure = *hunt.diagnosis.mutable_failures(static_cast<int>(kind));
    failure.clear_output();
    failure.clear_result();
    failure.MergeFrom(FailureOf(runner_, run));
    hunt.origins[kind].shrunk = run.draft();
  });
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
  const double gone = SecondsSince(began_);
  if (progress_) progress_(gone < allowed_seconds_ ? gone / allowed_seconds_ : 1, hunt_);
  return gone >= allowed_seconds_ || IsOverdue();
}

bool Hunter::IsOverdue() const { return SecondsSince(started_) >= options_.total_seconds; }

}  // namespace blizzard::service
