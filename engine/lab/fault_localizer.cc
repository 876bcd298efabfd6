#include "engine/lab/fault_localizer.h"

#include <bit>
#include <cmath>
#include <iterator>

#include "engine/lab/variation.h"

namespace blizzard::lab {
namespace {

using Kind = Guess::Kind;

// What it takes to state a pattern. `./dev bench mutant` measures what these lead to.
constexpr int kMinFailures = 8;
constexpr int kMinOthers = 40;
constexpr double kMinFailingShare = 0.1;
constexpr double kMaxChance = 1e-6;

// And to name a phase.
constexpr double kMinFit = 0.85;
constexpr double kMinLead = 0.15;
constexpr size_t kFittedFailures = 30;
constexpr int kFittedPasses = 60;
constexpr int kFittedGuesses = 8;

int64_t Measure(Kind kind, const EditableCase& draft, int64_t score) {
  if (kind == Kind::kSize) return draft.size;
  if (kind == Kind::kSpells) return std::ssize(draft.spells);
  return kind == Kind::kScore ? score
                              : std::ranges::max(draft.spells, {}, &Spell::distance).distance;
}

// Conditions of the line alone mean something else at each step, so the step is said too, unless
// it is the phase that is named anyway.
std::string Describe(const Guess& guess, std::optional<Phase> named) {
  const std::string least = std::to_string(guess.least);
  if (guess.kind == Kind::kSize) return "N is " + least + " or more";
  if (guess.kind == Kind::kSpells) return "there are " + least + " or more spells";
  if (guess.kind == Kind::kDistance) return "a spell's distance is " + least + " or more";
  if (guess.kind == Kind::kScore) return "the right answer is " + least + " or more";
  constexpr std::array kMoments = {" (at a strike)", " (at a close-up)",
                                   " (at a check for explosions)", " (at a transform)"};
  const auto can_hold = [&](Phase phase) { return (guess.conditions & ~ConditionsIn(phase)) == 0; };
  const bool plain = named == guess.phase || std::ranges::count_if(kPhases, can_hold) == 1;
  return DescribeConditions(guess.conditions) +
         (plain ? "" : kMoments[static_cast<size_t>(guess.phase)]);
}

const auto& AnyOf(const auto& items, size_t most, Random& random) {
  return items[random.Between(0, static_cast<int>(std::min(items.size(), most)) - 1)];
}

}  // namespace

bool Guess::HoldsFor(const EditableCase& draft, const Steps& steps, int64_t score) const {
  return kind == Kind::kConditions ? steps.Meet(phase, conditions)
                                   : Measure(kind, draft, score) >= least;
}

FaultLocalizer::FaultLocalizer(Rules rules, const Bounds& bounds, uint64_t seed,
                               std::span<const Mutation> mutations)
    : rules_(rules), bounds_(bounds), mutations_(mutations), random_(seed) {
  for (const Phase phase : kPhases) {
    for (const Conditions each : SinglesAndPairsIn(phase))
      unrefuted_.push_back({{Kind::kConditions, phase, each}});
  }
}

FaultLocalizer::Run FaultLocalizer::Trace(EditableCase draft) const {
  Run run = {std::move(draft)};
  run.right = Game{.rules = rules_, .steps = &run.steps}.Play(run.draft);
  return run;
}

void FaultLocalizer::Add(EditableCase draft, std::optional<Ending> ending) {
  if (!seen_.insert(draft.Fingerprint()).second) return;
  Run run = Trace(std::move(draft));
  run.ending = ending;
  if (ending == run.right) {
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
std::vector<FaultLocalizer::Rated> FaultLocalizer::Ranking() const {
  std::vector<Rated> ranking;
  for (const Kind kind : {Kind::kSize, Kind::kSpells, Kind::kDistance, Kind::kScore}) {
    Guess guess = {.kind = kind, .least = INT64_MAX};
    for (const Run& run : failed_)
      guess.least = std::min(guess.least, Measure(kind, run.draft, run.right.score));
    const auto holds = [&guess](const Run& run) { return run.Has(guess); };
    const auto passes = static_cast<int>(std::ranges::count_if(passed_, holds));
    // Any rare event comes with a high score, so the score is a cause only if it nearly decides.
    if (kind != Kind::kScore || 9 * passes <= std::ssize(failed_))
      ranking.push_back({guess, passes});
  }
  ranking.push_back({{}, static_cast<int>(passed_.size())});  // It holds for every case.
  ranking.insert(ranking.end(), unrefuted_.begin(), unrefuted_.end());
  std::ranges::stable_sort(ranking, {}, [](const Rated& rated) {
    return std::popcount(rated.guess.conditions) == 2 ? rated.passes * 11 / 10 + 2 : rated.passes;
  });
  return ranking;
}

// `turn` picks one of four kinds: a variation of a failed case, a random case, one on a smaller
// board, or a variation of a passed case for which the guess holds.
EditableCase FaultLocalizer::Candidate(int turn, const Guess& guess) {
  const EditableCase& cheapest = failed_.front().draft;
  Bounds fresh = SmallEnd(bounds_);
  if (turn % 4 == 0) return Vary(AnyOf(failed_, kFittedFailures, random_).draft, bounds_, random_);
  if (turn % 4 == 1) {
    fresh.size.most = bounds_.size.Nearest(std::max(fresh.size.most, cheapest.size + 2));
    fresh.spells.most = std::max(fresh.spells.most, static_cast<int>(cheapest.spells.size()));
  } else if (turn % 4 == 2) {
    fresh.size.most = fresh.size.Nearest(cheapest.size - 2);
  } else if (!passed_.empty()) {
    const Run& run = AnyOf(passed_, SIZE_MAX, random_);
    if (run.Has(guess) && Allows(fresh, run.draft)) return Vary(run.draft, fresh, random_);
  }
  return RandomCase(fresh, random_);
}

// A pass says little against a guess unless a mutation there would have shown in the score. So this
// is the mutation most like the program, acting without one of the guess's conditions.
std::optional<Flaw> FaultLocalizer::WiderMutation(const Guess& guess) {
  constexpr size_t kCompared = 12;
  if (guess.kind != Kind::kConditions) return std::nullopt;
  Game game = {rules_};
  const Mutation* best = nullptr;
  int most = 0;
  for (const Mutation& mutation : mutations_) {
    int likeness = 0;
    for (size_t i = 0; mutation.phase == guess.phase && i < std::min(failed_.size(), kCompared);
         ++i) {
      const Ending ending = game.Play(failed_[i].draft, mutation.When(guess.conditions));
      const bool wrong = ending != failed_[i].right && !ending.crashed;
      likeness += ending == failed_[i].ending ? 3 : static_cast<int>(wrong);
    }
    if (likeness > most) best = &mutation;
    most = std::max(most, likeness);
  }
  if (best == nullptr) return std::nullopt;
  const Conditions highest = std::bit_floor(guess.conditions);
  const bool keep_highest = highest != guess.conditions && random_.OneIn(2);
  return best->When(keep_highest ? highest : guess.conditions - highest);
}

EditableCase FaultLocalizer::Probe(const Guess& guess, bool holding) {
  constexpr int64_t kMaxCells = 300'000;
  const std::optional<Flaw> wider =
      holding || random_.OneIn(4) ? std::nullopt : WiderMutation(guess);
  const int turn = holding || random_.OneIn(2) ? random_.Between(0, 3) : 0;
  Run run;
  for (int64_t cells = 0; cells < kMaxCells; cells += run.draft.Cost() + 1000) {
    run = Trace(Candidate(turn, guess));
    if (run.Has(guess) != holding || seen_.contains(run.draft.Fingerprint())) continue;
    if (!wider || Play(run.draft, rules_, *wider) != run.right) break;
  }
  return run.draft;
}

// The guess holds for half of them. A failure among the others refutes it.
std::vector<EditableCase> FaultLocalizer::Probes() {
  if (failed_.empty()) return {};
  const std::vector<Rated> ranking = Ranking();
  std::vector<EditableCase> probes;
  probes.reserve(kRound);
  for (int i = 0; i < kRound; ++i)
    probes.push_back(
        Probe(AnyOf(ranking, i % 4 < 2 ? 1 : kFittedGuesses, random_).guess, i % 2 == 1));
  return probes;
}

// The share of the cases that the mutant or the program fails, on which both end alike.
double FaultLocalizer::Fit(const Flaw& flaw, Phase phase) const {
  Game game = {rules_};
  const size_t failures = std::min(failed_.size(), kFittedFailures);
  double alike = 0;
  for (size_t i = 0; i < failures; ++i) {
    const Run& run = failed_[i * failed_.size() / failures];
    alike += game.Play(run.draft, flaw) == run.ending ? 1 : 0;
    if (static_cast<double>(i) - alike > (1 - kMinFit + kMinLead) * static_cast<double>(failures))
      return 0;
  }
  double met = 0;
  double tried = 0;
  double wrong = 0;
  for (const Run& run : passed_) {
    if (!run.steps.Meet(phase, *flaw.when) || ++met > kFittedPasses) continue;
    ++tried;
    wrong += game.Play(run.draft, flaw) == run.right ? 0 : 1;
  }
  const auto all = static_cast<double>(failed_.size());
  return alike / static_cast<double>(failures) * all / (all + wrong * met / std::max(tried, 1.0));
}

std::optional<Phase> FaultLocalizer::PhaseThatFits(const std::vector<Rated>& ranking) const {
  std::array<double, kPhases.size()> fits = {};
  for (const Mutation& mutation : mutations_) {
    double& best = fits[static_cast<size_t>(mutation.phase)];
    best = std::max(best, Fit(mutation.When(0), mutation.phase));
    int tried = 0;
    for (const auto& [guess, passes] : ranking) {
      if (guess.kind != Kind::kConditions || guess.phase != mutation.phase) continue;
      if (++tried > kFittedGuesses && std::popcount(guess.conditions) == 2) continue;
      best = std::max(best, Fit(mutation.When(guess.conditions), mutation.phase));
    }
  }
  const auto first = std::ranges::max_element(fits);
  const double best = std::exchange(*first, 0);
  if (best < kMinFit || best - std::ranges::max(fits) < kMinLead) return std::nullopt;
  return kPhases[first - fits.begin()];
}

FaultLocation FaultLocalizer::Conclude() const {
  const int failed = static_cast<int>(failed_.size());
  if (failed < kMinFailures) return {};
  const std::vector<Rated> ranking = Ranking();
  FaultLocation fault = {PhaseThatFits(ranking)};
  auto best = std::ranges::find_if(ranking, [&](const Rated& rated) {
    return rated.guess.kind == Kind::kConditions && rated.guess.phase == fault.phase;
  });
  if (best == ranking.end() || best->passes > 2 * ranking.front().passes + 4)
    best = ranking.begin();
  const int such = failed + best->passes;
  const int others = static_cast<int>(passed_.size()) - best->passes;
  const double chance = std::pow(static_cast<double>(such) / (such + others), failed);
  if (others >= kMinOthers && failed >= kMinFailingShare * such && chance <= kMaxChance)
    fault.when = {best->guess, Describe(best->guess, fault.phase), failed, such, others};
  return fault;
}

}  // namespace blizzard::lab
