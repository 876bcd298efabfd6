#include "service/grading/hunter.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include "blizzard/text.h"
#include "engine/lab/shrinker.h"
#include "engine/lab/traps.h"
#include "proto/conversions.h"
#include "service/base/status_macros.h"
#include "service/grading/scheduler.h"
#include "service/judge/judge_case.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxPassedEvidence = 2000;
constexpr double kComparingSeconds = 30;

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
  if (!hunt_.failure) return absl::OkStatus();
  RETURN_IF_ERROR(Shrink());
  return Compare();
}

absl::Status Hunter::Search() {
  lab::Generator generator({.seed = static_cast<uint64_t>(options_.seed), .rules = options_.rules});
  std::deque<lab::Generated> cases;
  std::ranges::move(generator.TakeDefaultSet(), std::back_inserter(cases));
  StartClock(options_.search_seconds);
  for (int costly = 0;;) {
    RETURN_IF_ERROR(SearchAmong(cases));
    if (hunt_.failure) return absl::OkStatus();
    if (cases.empty()) Update([](Hunt& hunt) { hunt.stage = Hunt::Stage::kRandom; });
    if (TimeIsUp()) return absl::OkStatus();
    if (!cases.empty()) continue;
    for (lab::Generated& made : generator.Take(32 + 4 * options_.jobs)) {
      const bool skip = made.draft.Cost() > kCostlyCase && ++costly % kCostlyEvery != 0;
      if (!skip) cases.push_back(std::move(made));
    }
  }
}

absl::Status Hunter::SearchAmong(std::deque<lab::Generated>& cases) {
  ASSIGN_OR_RETURN(std::vector<CaseRun> runs, RunUntilFailure(cases));
  for (CaseRun& run : runs) {
    const lab::Draft& draft = run.made.draft;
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
      const bool largest = draft.Cost() == kContestMaxSize * kContestMaxSize * kContestMaxSpells;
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
  const auto fails = [&](const lab::Draft& draft) {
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

absl::Status Hunter::Compare() {
  Mistakes suspects;
  if (!StoppedAtLimit(hunt_.failure->result)) suspects = evidence_.Explain(observations_);
  std::deque<lab::Generated> cases;
  if (!suspects.empty()) {
    for (lab::Draft& draft : lab::TellingCases(suspects, options_.rules)) {
      cases.push_back({.draft = std::move(draft)});
    }
    for (const lab::Trap& trap : lab::Traps(options_.rules)) cases.push_back({.draft = trap.draft});
  }
  StartClock(kComparingSeconds);
  while (!cases.empty() && !suspects.empty()) {
    if (TimeIsUp()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<CaseRun> runs, RunUntilFailure(cases));
    for (const auto& [made, result] : runs) AddEvidence(made.draft, result);
    // These cases are small, so a time-out is a hang, which no known mistake causes.
    const bool hung = std::ranges::any_of(runs, StoppedAtLimit, &CaseRun::result);
    suspects = hung ? Mistakes() : evidence_.Explain(observations_);
  }
  Update([&](Hunt& hunt) {
    hunt.stage = Hunt::Stage::kCompared;
    hunt.compared = static_cast<int>(evidence_.size());
    hunt.mistakes = suspects;
  });
  return absl::OkStatus();
}

absl::StatusOr<v1::CaseResult> Hunter::Judge(const lab::Draft& draft) const {
  v1::Case test;
  test.set_text(WriteCase(draft.ToPuzzle(options_.rules)));
  test.set_rules(ToProto(options_.rules));
  RETURN_IF_ERROR(AddAttempt(solution_, test));
  v1::CaseResult result = service::JudgeCase(test, 0);
  if (!result.has_score()) return absl::InternalError("cannot judge: " + result.error().message());
  return result;
}

void Hunter::AddEvidence(const lab::Draft& draft, const v1::CaseResult& result) {
  const bool searching = hunt_.stage < Hunt::Stage::kShrinking;
  if (searching && Accepted(result) && observations_.size() >= kMaxPassedEvidence) return;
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
