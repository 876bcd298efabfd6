#include "engine/lab/traps.h"

#include <functional>
#include <set>

#include "engine/lab/boundary_search.h"
#include "engine/lab/families.h"
#include "engine/lab/shrinker.h"
#include "engine/lab/variation.h"

namespace blizzard::lab {
namespace {

constexpr int kMaxTurns = 2000;
constexpr int kTurnsASize = 40;
constexpr int kVariations = 16;
constexpr int kMaxSmallSpells = 12;

// Gives `take` small cases of every family, on ever larger boards, until it has had enough. The
// rarest mistakes need cases like those of the corpus.
void Search(uint64_t seed, int least_size, const std::function<bool(const EditableCase&)>& take) {
  const std::vector<EditableCase> corpus = Corpus();
  Random random(seed);
  for (int turn = 0; turn < kMaxTurns; ++turn) {
    const int size = std::min(least_size + turn / kTurnsASize * 2, 9);
    for (const Family& family : Families()) {
      if (family.spells != Family::End::kNeither) continue;
      const std::optional<EditableCase> draft = MakeCase(family, {{size, size}}, turn, random);
      if (draft && draft->spells.size() <= kMaxSmallSpells && take(*draft)) return;
    }
    if (turn < kTurnsASize) continue;
    const EditableCase& sharp = corpus[turn % corpus.size()];
    for (int i = 0; i < kVariations && sharp.size >= least_size && Allows(SmallEnd({}), sharp);
         ++i) {
      if (take(Vary(sharp, SmallEnd({}), random))) return;
    }
  }
}

std::vector<Trap> FindTraps(Rules rules) {
  std::vector<Trap> traps;
  for (const Mistake* mistake : KnownMistakes(rules)) traps.push_back({mistake});
  const auto missing = [](const Trap& trap) { return trap.draft.spells.empty(); };
  Search(1, kMinSize, [&](const EditableCase& found) {
    const Ending right = Play(found, rules);
    for (Trap& trap : traps) {
      const Flaw& flaw = trap.mistake->flaw;
      if (!missing(trap) || Play(found, rules, flaw) == right) continue;
      trap.draft = Shrink(
          found,
          [&](const EditableCase& draft) { return Play(draft, rules, flaw) != Play(draft, rules); },
          [] { return false; });
    }
    return std::ranges::none_of(traps, missing);
  });
  std::erase_if(traps, missing);
  return traps;
}

}  // namespace

const std::vector<Trap>& Traps(Rules rules) {
  if (rules == Rules::kCodeTree) {
    static const std::vector<Trap> kCodeTree = FindTraps(Rules::kCodeTree);
    return kCodeTree;
  }
  static const std::vector<Trap> kBoj = FindTraps(Rules::kBoj);
  return kBoj;
}

std::vector<EditableCase> DistinguishingCases(const std::vector<Suspect>& suspects, Rules rules) {
  constexpr int kCasesASuspect = 8;
  std::vector<int> wanted(suspects.size(), kCasesASuspect);
  std::set<std::pair<size_t, size_t>> alike;
  for (size_t a = 0; a < suspects.size(); ++a) {
    for (size_t b = 0; b < a; ++b) alike.emplace(a, b);
  }
  std::vector<EditableCase> cases;
  Search(2, 5, [&](const EditableCase& draft) {
    const Ending right = Play(draft, rules);
    std::vector<Ending> endings;
    bool tells = false;
    for (size_t i = 0; i < suspects.size(); ++i) {
      endings.push_back(suspects[i].Play(draft, rules));
      if (endings[i] == right || wanted[i] == 0) continue;
      --wanted[i];
      tells = true;
    }
    const auto parted = [&](const auto& pair) {
      return endings[pair.first] != endings[pair.second];
    };
    if (std::erase_if(alike, parted) > 0 || tells) cases.push_back(draft);
    return alike.empty() && std::ranges::count(wanted, 0) == std::ssize(wanted);
  });
  return cases;
}

}  // namespace blizzard::lab
