#ifndef BLIZZARD_ENGINE_LAB_WATCH_LAYOUT_READING_H_
#define BLIZZARD_ENGINE_LAB_WATCH_LAYOUT_READING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "engine/lab/watch/holders.h"

// Reading a variable as the cells of the spiral, under a given layout.
namespace blizzard::lab {

// Drops the empty cells after the last marble.
void TrimEnd(Line& line);

// `front` and `end` are the values of the layout's variables of those names.
Holding ReadAs(const Recording::Value& value, const Layout& layout, int size, int64_t front = 0,
               int64_t end = 0);

// Those of the call that has `list`, and of the calls that wait for that.
std::vector<const Recording::Variable*> VariablesBeside(const Recording& recording,
                                                        const Recording::Variable& list);

// Null before the first.
const Recording::Value* ValueAt(std::span<const Recording::Value> values, int step);

// What `list` holds after each change. Adds the work that this takes to `tries`.
std::vector<Holding> History(const WatchedRun& run, const Recording::Variable& list,
                             const Layout& layout, int64_t& tries);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_LAYOUT_READING_H_
