#include "engine/lab/failure_pattern.h"

#include <bit>
#include <iterator>

#include "engine/lab/variation.h"

namespace blizzard::lab {
namespace {

// What it takes to state a pattern. `./dev bench mutant` measures what these lead to.
constexpr int kMinFailures = 12;
constexpr int kNearMisses = 96;
constexpr double kMinFailingShare = 0.4;

constexpr int kProbesARound = 16;
constexpr int kMaxRounds = 24;
constexpr size_t kVariedFailures = 30;

// Nearly every mistake needs a few spells and an explosion to show in the score.
bool SaysNothing(const Guess& guess) {
  constexpr int kTellingNumber = 20;
  constexpr Conditions kOfAnyScore = when::kLaterSpell | when::kExplodes | when::kAfterExplosion;
  constexpr Conditions kOfSpellCount = when::kFirstSpell | when::kLaterSpell | when::kLastSpell;
  if (guess.kind == Guess::Kind::kConditions)
    return (guess.conditions & ~kOfAnyScore) == 0 || (guess.conditions & ~kOfSpellCount) == 0;
  return (guess.kind == Guess::Kind::kSpells || guess.kind == Guess::Kind::kScore) &&
         guess.least < kTellingNumber;
}

int64_t Measure(Guess::Kind kind, const EditableCase& draft, int64_t score) {
  if (kind == Guess::Kind::kSize) return draft.size;
  if (kind == Guess::Kind::kSpells) return std::ssize(draft.spells);
  return kind == Guess::Kind::kScore
             ? score
             : std::ranges::max(draft.spells, {}, &Spell::distance).distance;
}

}  // namespace

bool Guess::HoldsFor(const EditableCase& draft, const Steps& steps, int64_t score) const {
  return kind == Kind::kConditions ? steps.Meet(phase, conditions)
                                   : Measure(kind, draft, score) >= least;
}

PatternFinder::PatternFinder(Rules rules, const Bounds& bounds, uint64_t seed)
    : rules_(rules), bounds_(bounds), random_(seed) {
  for (const Phase phase : kPhases) {
    for (const Conditions each : SinglesAndPairsIn(phase))
      unrefuted_.push_back({{Guess::Kind::kConditions, phase, each}});
  }
}

PatternFinder::Run PatternFinder::Trace(EditableCase draft) const {
  Run run = {std::move(draft)};
  run.score = Game{.rules = rules_, .steps = &run.steps}.Play(run.draft).score;
  return run;
}

void PatternFinder::Add(EditableCase draft, bool failed) {
  const uint64_t fingerprint = draft.Fingerprint();
  if (!seen_.insert(fingerprint).second) return;
  Run run = Trace(std::move(draft));
  if (!failed) {
    survived_ += near_misses_.contains(fingerprint) ? 1 : 0;
    for (Rated& rated : unrefuted_) rated.passes += run.Has(rated.guess) ? 1 : 0;
    passed_.push_back(std::move(run));
    return;
  }
  std::erase_if(unrefuted_, [&run](const Rated& rated) { return !run.Has(rated.guess); });
  const auto cost = [](const Run& each) { return each.draft.Cost(); };
  const auto place = std::ranges::upper_bound(failed_, cost(run), {}, cost);
  failed_.insert(place, std::move(run));
}

// The best guess is the one that the fewest passing cases match. One with two conditions is
// penalized, so that it wins only if it is clearly better.
std::optional<PatternFinder::Rated> PatternFinder::Best() const {
  using enum Guess::Kind;
  if (failed_.empty()) return std::nullopt;
  std::vector<Rated> all;
  for (const Guess::Kind kind : {kSize, kSpells, kDistance, kScore}) {
    Guess guess = {.kind = kind, .least = INT64_MAX};
    for (const Run& run : failed_)
      guess.least = std::min(guess.least, Measure(kind, run.draft, run.score));
    const auto holds = [&guess](const Run& run) { return run.Has(guess); };
    const auto passes = static_cast<int>(std::ranges::count_if(passed_, holds));
    // Any rare event comes with a high score, so the score is a cause only if it nearly decides.
    if (kind != kScore || 9 * passes <= std::ssize(failed_)) all.push_back({guess, passes});
  }
  all.insert(all.end(), unrefuted_.begin(), unrefuted_.end());
  return std::ranges::min(all, {}, [](const Rated& rated) {
    return std::popcount(rated.guess.conditions) == 2 ? rated.passes * 11 / 10 + 2 : rated.passes;
  });
}

// Of a failed case. For a guess of two conditions, a near miss keeps one of them.
std::optional<EditableCase> PatternFinder::Variation(const Guess& guess, bool holding) {
  constexpr int64_t kMaxCells = 300'000;
  Guess half = guess;
  if (std::popcount(guess.conditions) == 2) {
    const Conditions highest = std::bit_floor(guess.conditions);
    half.conditions = random_.OneIn(2) ? highest : guess.conditions - highest;
  }
  std::optional<EditableCase> found;
  for (int64_t cells = 0; cells < kMaxCells;) {
    const int last = static_cast<int>(std::min(failed_.size(), kVariedFailures)) - 1;
    EditableCase draft = failed_[random_.Between(0, last)].draft;
    if (guess.kind == Guess::Kind::kSize && !holding)
      draft = OnBoard(draft, bounds_.size.Nearest(static_cast<int>(guess.least) - 2));
    const Run run = Trace(Vary(draft, bounds_, random_));
    cells += run.draft.Cost() + 1000;
    if (run.Has(guess) != holding || seen_.contains(run.draft.Fingerprint())) continue;
    found = run.draft;
    // A mistake shows only through the score.
    if (run.score > 0 && (half == guess || run.Has(half))) break;
  }
  return found;
}

// Cases for which the guess holds show how often it decides, and give more failures to vary.
std::vector<EditableCase> PatternFinder::Probes() {
  const std::optional<Rated> best = Best();
  if (!best || ++rounds_ > kMaxRounds ||
      (SaysNothing(best->guess) && std::ssize(failed_) >= kMinFailures))
    return {};
  if (best->guess != tested_) {
    tested_ = best->guess;
    near_misses_.clear();
    survived_ = 0;
  }
  const bool has_enough_failures = std::ssize(failed_) >= kMinFailures;
  if (survived_ >= kNearMisses && has_enough_failures) return {};
  std::vector<EditableCase> probes;
  for (int i = 0; i < kProbesARound; ++i) {
    const bool holding = i % (has_enough_failures ? 4 : 2) == 0;
    std::optional<EditableCase> draft = Variation(tested_, holding);
    if (!draft) continue;
    if (!holding) near_misses_.insert(draft->Fingerprint());
    probes.push_back(*std::move(draft));
  }
  return probes;
}

std::optional<FailurePattern> PatternFinder::Conclude() const {
  const std::optional<Rated> best = Best();
  const int failed = static_cast<int>(failed_.size());
  if (!best || best->guess != tested_ || SaysNothing(tested_) || survived_ < kNearMisses ||
      failed < kMinFailures || failed < kMinFailingShare * (failed + best->passes))
    return std::nullopt;
  return FailurePattern{tested_, failed, failed + best->passes,
                        static_cast<int>(passed_.size()) - best->passes};
}

}  // namespace blizzard::lab
