#include "engine/lab/evidence.h"

namespace blizzard::lab {

std::vector<Suspect> Evidence::Explain(std::vector<Observation> observations) {
  // Small cases with wrong answers come first, since one of them rules out nearly every mistake.
  std::ranges::sort(observations, {}, [this](const Observation& observation) {
    return std::pair(Matches(observation, {}), cases_[observation.index].Cost());
  });
  if (observations.empty() || Matches(observations.front(), {})) return {};
  const auto fits = [&](Suspect suspect) {
    return std::ranges::all_of(observations, [&](const Observation& observation) {
      return Matches(observation, suspect);
    });
  };
  const std::vector<const Mistake*>& known = KnownMistakes(rules_);
  std::vector<Suspect> suspects;
  for (const Mistake* mistake : known) {
    if (fits({mistake})) suspects.push_back({mistake});
  }
  if (!suspects.empty()) return suspects;
  for (size_t second = 0; second < known.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (fits({known[first], known[second]})) suspects.push_back({known[first], known[second]});
    }
  }
  return suspects;
}

// Many mistakes give 0 or a crash, and so do many programs that make none of them. Among hundreds
// of pairs, one may even hit a few other scores.
std::vector<Suspect> Evidence::Suggest(const std::vector<Observation>& observations) {
  constexpr int kEnoughScores = 8;
  constexpr int kEnoughWrongForPair = 4;
  int scores = 0;
  int telling = 0;
  for (const Observation& observation : observations) {
    if (observation.kind != Observation::Kind::kScore) continue;
    ++scores;
    telling += observation.score != 0 && !Matches(observation, {}) ? 1 : 0;
  }
  if (scores < kEnoughScores && telling == 0) return {};
  std::vector<Suspect> suspects = Explain(observations);
  const bool pairs = !suspects.empty() && suspects.front().second != nullptr;
  if (pairs && (suspects.size() > 1 || telling < kEnoughWrongForPair)) suspects.clear();
  return suspects;
}

std::vector<const Mistake*> Evidence::SuggestPartly(const std::vector<Observation>& observations) {
  constexpr size_t kSample = 40;
  std::vector<Observation> passes;
  std::array<std::vector<Observation>, 2> failures;
  for (const Observation& each : observations) {
    if (each.kind == Observation::Kind::kCrash) failures[0].push_back(each);
    if (each.kind == Observation::Kind::kScore)
      (Matches(each, {}) ? passes : failures[1]).push_back(each);
  }
  std::vector<const Mistake*> found;
  for (const std::vector<Observation>& all : failures) {
    std::vector<Observation> sample;
    for (size_t i = 0, count = std::min(all.size(), kSample); i < count; ++i)
      sample.push_back(all[i * all.size() / count]);
    if (const Mistake* const mistake = BestFor(sample, passes)) found.push_back(mistake);
  }
  return found;
}

// Another fault can spoil a case for a mistake, but seldom mends one. So hardly any pass may be one
// that the mistake would have failed.
const Mistake* Evidence::BestFor(const std::vector<Observation>& failures,
                                 const std::vector<Observation>& passes) {
  constexpr size_t kEnoughPasses = 4;
  constexpr int kEnoughTelling = 4;
  const Mistake* best = nullptr;
  size_t fewest_missed = (failures.size() + 1) / 2;
  for (const Mistake* mistake : KnownMistakes(rules_)) {
    size_t missed = 0;
    int telling = 0;
    for (size_t i = 0; i < failures.size() && missed < fewest_missed; ++i) {
      const bool matches = Matches(failures[i], {mistake});
      missed += matches ? 0 : 1;
      telling += matches && failures[i].ending() != Ending() ? 1 : 0;
    }
    if (missed >= fewest_missed || telling < kEnoughTelling || passes.size() < kEnoughPasses)
      continue;
    const auto refutes = [&](const Observation& pass) { return !Matches(pass, {mistake}); };
    if (20 * std::ranges::count_if(passes, refutes) > telling) continue;
    best = mistake;
    fewest_missed = missed;
  }
  return best;
}

bool Evidence::Matches(const Observation& observation, Suspect suspect) {
  if (observation.kind == Observation::Kind::kUnknown) return true;
  if (observation.kind == Observation::Kind::kNoScore) return false;
  const auto [known, is_new] = endings_.try_emplace({observation.index, suspect});
  if (is_new) known->second = suspect.Play(cases_[observation.index], rules_);
  return known->second == observation.ending();
}

}  // namespace blizzard::lab
