#ifndef BLIZZARD_ENGINE_LAB_GENERATOR_H_
#define BLIZZARD_ENGINE_LAB_GENERATOR_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/lab/families.h"

namespace blizzard::lab {

// The families of the cases in traps.h and in boundary_search.h.
inline constexpr std::string_view kTrapFamily = "trap";
inline constexpr std::string_view kBoundaryFamily = "boundary";

std::vector<std::string> FamilyNames();

struct Recipe {
  uint64_t seed = 1;
  Rules rules = Rules::kBoj;
  std::vector<std::string> families;  // None means those of the default set.
  Bounds bounds = Bounds::Under(rules);
};

struct Generated {
  std::string name;  // "overflow", or "trap-stale-tail".
  EditableCase draft;
};

// The cheapest first. Those that cost the same keep their order.
void SortByCost(std::vector<Generated>& cases);

// Makes legal cases, no two alike. A recipe gives the same ones on every platform.
class Generator {
 public:
  explicit Generator(Recipe recipe);

  // Gives up to `most` more cases, and stops at the end of the default set. In that set the cases
  // that catch most come first, it has at most 100, and no more than four share a score. If
  // families are named, it is the usual count of each instead. After it, the families take turns.
  // None means that the recipe allows no more.
  std::vector<Generated> Take(size_t most);

  // Must come before any Take.
  std::vector<Generated> TakeDefaultSet() { return Take(first_.size()); }

 private:
  struct Source {
    const Family* family;
    uint64_t seed;
    int turn = 0;
    int misses = 0;  // In a row.
  };

  bool Wants(std::string_view family) const;
  bool IsFresh(const EditableCase& draft);
  std::optional<Generated> Draw(Source& source);
  void AddUsualCounts();
  void AddDefaultCounts();

  const Recipe recipe_;
  std::deque<Generated> first_;  // What is left of the default set.
  std::vector<Source> sources_;
  size_t next_ = 0;
  std::unordered_set<uint64_t> seen_;
};

// For each known mistake, the tiny case that exposes it, if `bounds` allow one.
std::vector<Generated> TrapCases(Rules rules, const Bounds& bounds);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_GENERATOR_H_
