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

bool Evidence::Matches(const Observation& observation, Suspect suspect) {
  if (observation.kind == Observation::Kind::kUnknown) return true;
  if (observation.kind == Observation::Kind::kNoScore) return false;
  const auto [known, is_new] = endings_.try_emplace({observation.index, suspect});
  if (is_new) known->second = suspect.Play(cases_[observation.index], rules_);
  return known->second == observation.ending();
}

}  // namespace blizzard::lab
