#include "engine/lab/evidence.h"

#include <algorithm>

namespace blizzard::lab {

size_t Evidence::Add(Draft draft) {
  cases_.push_back(std::move(draft));
  return cases_.size() - 1;
}

std::vector<const Mistake*> Evidence::Explain(std::vector<Observation> observations) {
  // Wrong answers come first, since one of them rules out nearly every mistake.
  const auto right = std::ranges::partition(observations, [this](const Observation& observation) {
    return !Matches(observation, nullptr);
  });
  if (right.size() == observations.size()) return {};
  std::vector<const Mistake*> suspects = KnownMistakes(rules_);
  for (const Observation& observation : observations) {
    std::erase_if(suspects, [&](const Mistake* mistake) { return !Matches(observation, mistake); });
  }
  return suspects;
}

// Many mistakes give 0 or a crash, and so do many programs that make none of them.
std::vector<const Mistake*> Evidence::Suggest(const std::vector<Observation>& observations) {
  constexpr int kEnoughScores = 8;
  int scores = 0;
  bool telling = false;
  for (const Observation& observation : observations) {
    if (observation.kind != Observation::Kind::kScore) continue;
    telling = telling || ++scores == kEnoughScores ||
              (observation.score != 0 && !Matches(observation, nullptr));
  }
  return telling ? Explain(observations) : std::vector<const Mistake*>();
}

bool Evidence::Matches(const Observation& observation, const Mistake* mistake) {
  if (observation.kind == Observation::Kind::kUnknown) return true;
  if (observation.kind == Observation::Kind::kNoScore) return false;
  const auto [known, is_new] = endings_.try_emplace({observation.index, mistake});
  if (is_new) {
    known->second = Play(cases_[observation.index], rules_, mistake ? mistake->phases : Phases());
  }
  return known->second == (observation.kind == Observation::Kind::kCrash
                               ? Ending{.crashed = true}
                               : Ending{observation.score});
}

}  // namespace blizzard::lab
