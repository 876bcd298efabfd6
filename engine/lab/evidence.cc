#include "engine/lab/evidence.h"

#include <algorithm>

namespace blizzard::lab {

size_t Evidence::Add(Draft draft) {
  cases_.push_back(std::move(draft));
  return cases_.size() - 1;
}

std::vector<const Mistake*> Evidence::Explain(std::vector<Sighting> sightings) {
  // Wrong answers come first, since one of them rules out nearly every mistake.
  const auto right = std::ranges::partition(
      sightings, [this](const Sighting& sighting) { return !Matches(sighting, nullptr); });
  if (right.size() == sightings.size()) return {};
  std::vector<const Mistake*> suspects = KnownMistakes(rules_);
  for (const Sighting& sighting : sightings) {
    std::erase_if(suspects, [&](const Mistake* mistake) { return !Matches(sighting, mistake); });
  }
  return suspects;
}

// Many mistakes give 0 or a crash, and so do many programs that make none of them.
std::vector<const Mistake*> Evidence::Suggest(const std::vector<Sighting>& sightings) {
  constexpr int kEnoughScores = 8;
  int scores = 0;
  bool telling = false;
  for (const Sighting& sighting : sightings) {
    if (sighting.kind != Sighting::Kind::kScore) continue;
    telling = telling || ++scores == kEnoughScores ||
              (sighting.score != 0 && !Matches(sighting, nullptr));
  }
  return telling ? Explain(sightings) : std::vector<const Mistake*>();
}

bool Evidence::Matches(const Sighting& sighting, const Mistake* mistake) {
  if (sighting.kind == Sighting::Kind::kUnknown) return true;
  if (sighting.kind == Sighting::Kind::kNonsense) return false;
  const auto [known, is_new] = endings_.try_emplace({sighting.index, mistake});
  if (is_new) {
    known->second = Play(cases_[sighting.index], rules_, mistake ? mistake->phases : Phases());
  }
  return known->second == (sighting.kind == Sighting::Kind::kCrash ? Ending{.crashed = true}
                                                                   : Ending{sighting.score});
}

}  // namespace blizzard::lab
