#include "engine/lab/generator.h"

#include <iterator>
#include <map>

#include "engine/lab/boundary_search.h"
#include "engine/lab/traps.h"

namespace blizzard::lab {
namespace {

// A family that keeps repeating itself has no more to give.
constexpr int kMaxMisses = 50;

// Of 100 cases, so that no constant earns 5%.
constexpr int kMaxAlike = 4;
constexpr int kMaxAlikeTries = 20;

}  // namespace

std::vector<std::string> FamilyNames() {
  std::vector<std::string> names = {std::string(kTrapFamily), std::string(kBoundaryFamily)};
  for (const Family& family : Families()) names.emplace_back(family.name);
  return names;
}

void SortByCost(std::vector<Generated>& cases) {
  std::ranges::stable_sort(cases, {}, [](const Generated& made) { return made.draft.Cost(); });
}

Generator::Generator(Recipe recipe) : recipe_(std::move(recipe)) {
  // A family's cases do not depend on which others are asked for.
  Random seeds(recipe_.seed);
  for (const Family& family : Families()) {
    const uint64_t seed = seeds.Next();
    if (Wants(family.name)) sources_.push_back({&family, seed});
  }
  if (Wants(kBoundaryFamily)) {
    for (EditableCase& draft : BoundaryCases({recipe_.seed, recipe_.rules, recipe_.bounds})) {
      if (IsFresh(draft)) first_.push_back({std::string(kBoundaryFamily), std::move(draft)});
    }
  }
  if (recipe_.families.empty()) {
    AddDefaultCounts();
  } else {
    AddUsualCounts();
  }
}

std::vector<Generated> Generator::Take(size_t most) {
  std::vector<Generated> cases;
  if (!first_.empty()) {
    for (; !first_.empty() && cases.size() < most; first_.pop_front())
      cases.push_back(std::move(first_.front()));
    return cases;
  }
  const auto may_give = [](const Source& source) { return source.misses < kMaxMisses; };
  while (cases.size() < most && std::ranges::any_of(sources_, may_give)) {
    Source& source = sources_[next_++ % sources_.size()];
    if (!may_give(source)) continue;
    if (std::optional<Generated> made = Draw(source)) cases.push_back(*std::move(made));
  }
  return cases;
}

bool Generator::Wants(std::string_view family) const {
  return recipe_.families.empty() || std::ranges::count(recipe_.families, family) > 0;
}

bool Generator::IsFresh(const EditableCase& draft) {
  return Allows(recipe_.bounds, draft) && seen_.insert(draft.Fingerprint()).second;
}

std::optional<Generated> Generator::Draw(Source& source) {
  const int turn = source.turn++;
  Random random(Random(source.seed + turn).Next());
  std::optional<EditableCase> draft = MakeCase(*source.family, recipe_.bounds, turn, random);
  const bool fresh = draft && IsFresh(*draft);
  source.misses = fresh ? 0 : source.misses + (draft ? 1 : kMaxMisses / 5);
  if (!fresh) return std::nullopt;
  return Generated{std::string(source.family->name), *std::move(draft)};
}

void Generator::AddUsualCounts() {
  const int turns = std::ranges::max(Families(), {}, &Family::usual_count).usual_count;
  for (int turn = 0; turn < turns; ++turn) {
    for (Source& source : sources_) {
      if (turn >= source.family->usual_count) continue;
      if (std::optional<Generated> made = Draw(source)) first_.push_back(*std::move(made));
    }
  }
  if (!Wants(kTrapFamily)) return;
  for (const auto& [mistake, draft] : Traps(recipe_.rules)) {
    if (IsFresh(draft))
      first_.push_back({std::string(kTrapFamily) + '-' + std::string(mistake->name), draft});
  }
}

// The boundary cases are small, so each family starts at its turn for a middling board. Its cases
// go in after every third one, so that the start of the set also has all sizes.
void Generator::AddDefaultCounts() {
  std::map<int64_t, int> alike;
  const auto has_room = [&](const Generated& made) {
    return ++alike[Play(made.draft, recipe_.rules).score] <= kMaxAlike;
  };
  std::ranges::for_each(first_, has_room);
  ptrdiff_t place = -1;
  for (Source& source : sources_) {
    for (int i = 0; i < source.family->default_count; ++i) {
      std::optional<Generated> made;
      for (int tries = 0; !made && tries < kMaxAlikeTries && source.misses < kMaxMisses; ++tries) {
        source.turn = 2 + i + 4 * tries;
        if (made = Draw(source); made && !has_room(*made)) made.reset();
      }
      if (!made) continue;
      place = std::min(place + 4, std::ssize(first_));
      first_.insert(first_.begin() + place, *std::move(made));
    }
  }
}

std::vector<Generated> TrapCases(Rules rules, const Bounds& bounds) {
  return Generator({.rules = rules, .families = {std::string(kTrapFamily)}, .bounds = bounds})
      .TakeDefaultSet();
}

}  // namespace blizzard::lab
