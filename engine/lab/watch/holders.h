#ifndef BLIZZARD_ENGINE_LAB_WATCH_HOLDERS_H_
#define BLIZZARD_ENGINE_LAB_WATCH_HOLDERS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/lab/editable_case.h"
#include "engine/lab/watch/recording.h"

// Finding a program's *holders*: the variables in which it keeps the marbles, and how it lays them
// out in each.
namespace blizzard::lab {

// A part of a program's work. The first five change the marbles.
enum class Stage : uint8_t { kStart, kStrike, kCloseUp, kExplosion, kTransform, kScore };

// The right play at its start, or after a strike, a wave of explosions or a transform.
struct Milestone {
  int step = 0;  // In the case's Replay.
  int spell = 0;
  Stage stage = Stage::kStart;
  Line cells;    // Up to the last marble, with its gaps.
  Line marbles;  // Closed up.

  bool removes() const { return stage == Stage::kStrike || stage == Stage::kExplosion; }
};

// One traced run of a program.
struct WatchedRun {
  WatchedRun(EditableCase played, Rules under, Recording recorded, std::optional<int64_t> answer);

  EditableCase draft;
  Rules rules;
  Recording recording;
  std::optional<int64_t> printed;  // Nothing after a crash.

  std::vector<Milestone> milestones;
  int64_t score = 0;  // The right one.
};

// How to read a variable as the cells of the spiral.
struct Layout {
  enum class Kind : uint8_t {
    kList,          // In spiral order.
    kTerminated,    // The same, up to its first 0.
    kGrid,          // By row and column.
    kRowByRow,      // One list of all the rows.
    kInward,        // Every cell, from the corner to the centre.
    kStack,         // Only the marbles, with the innermost last.
    kColumn,        // One number of each object in a list.
    kLengthsFirst,  // The runs, each as its length and its number,
    kNumbersFirst,  // or the other way round.
    kLoose,         // A list that never holds the right marbles, but nearly does.
  };

  Kind kind = Kind::kList;
  int padding = 0;  // What comes before the first cell, row or column.
  int column = 0;

  // The key of a variable that says where a list ends, if one does, and what to add to that.
  std::string end;
  int past_end = 0;
  std::string front;  // With that, perhaps one that says where a queue starts.
};

struct Holders {
  std::map<std::string, Layout> layouts;  // By the keys of their variables.

  // The functions that change a holder many times in each spell, such as to set one cell. What they
  // write is their callers' doing.
  std::set<std::string> setters;
};

// A variable is a holder if some layout shows it to hold a milestone that is too long for chance.
// Its layout is the one under which it holds the most of them.
Holders FindHolders(std::span<const WatchedRun> runs);

// What a holder has after a change.
struct Holding {
  int step = 0;     // When it came to be.
  int written = 0;  // The last step to change the marbles, which may have come before their count.
  int variable = 0;
  Line cells;  // These two are as in Milestone.
  Line marbles;
  int beyond = 0;  // The first marble that it has past the last cell, or 0.
};

// In the order of time. None if there are very many.
std::vector<Holding> HoldingsOf(const WatchedRun& run, const Holders& holders);

// How many marbles must go from either, or come, to make the two alike.
int Distance(const Line& a, const Line& b);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_HOLDERS_H_
