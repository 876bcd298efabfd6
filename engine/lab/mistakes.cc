#include "engine/lab/mistakes.h"

#include <algorithm>

namespace blizzard::lab {
namespace {

std::vector<const Mistake*> MistakesUnder(Rules rules) {
  std::vector<const Mistake*> all;
  for (const auto part : {StrikeMistakes(), ExplosionMistakes(), TransformMistakes()}) {
    for (const Mistake& mistake : part) {
      if (mistake.only_under.value_or(rules) == rules) all.push_back(&mistake);
    }
  }
  return all;
}

}  // namespace

const std::vector<const Mistake*>& KnownMistakes(Rules rules) {
  static const std::vector<const Mistake*> kBoj = MistakesUnder(Rules::kBoj);
  static const std::vector<const Mistake*> kCodeTree = MistakesUnder(Rules::kCodeTree);
  return rules == Rules::kBoj ? kBoj : kCodeTree;
}

const Mistake* MistakeNamed(std::string_view name, Rules rules) {
  const auto found = std::ranges::find(KnownMistakes(rules), name, &Mistake::name);
  return found == KnownMistakes(rules).end() ? nullptr : *found;
}

}  // namespace blizzard::lab
