// How a program's fault is found by watching it.
//
// The program is traced on a few cases (recording.h). Its holders are the variables that at some
// time hold the right marbles (holders.h). Each run is then followed from milestone to milestone
// for as long as some holder has the next, which also shows what each function is for (progress.h).
//
// After the last right milestone, the first wrong result that a function leaves in a holder is the
// *divergence* (blamer.h). That function is not always to blame: it may have done right by what it
// was given. So missed_steps.cc first looks for a stage that was skipped, for gaps that were left,
// and for marbles that were kept off the board. If every milestone is reached, scoring.cc follows
// the score instead. And spiral_tables.cc finds a wrong table of the spiral, which would spoil
// every stage.

#ifndef BLIZZARD_ENGINE_LAB_WATCH_DIVERGENCE_H_
#define BLIZZARD_ENGINE_LAB_WATCH_DIVERGENCE_H_

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/lab/watch/progress.h"

namespace blizzard::lab {

// Where a program's own state first leaves the right one.
struct Divergence {
  enum class Kind : uint8_t {
    kWrong,    // The line at `place` wrote `got`.
    kSkipped,  // The stage changed nothing, so `got` is what was there before.
    kSpiral,   // The two are the numbers of a table of the spiral.
    kScore,    // Every milestone was right. The two are scores.
  };

  // What the program had at a step of the case's Replay.
  struct Sighting {
    int step = 0;
    std::string variable;
    Line cells;
    Place place;
  };

  Kind kind = Kind::kWrong;
  int spell = 0;
  Stage stage = Stage::kStart;
  std::string variable;  // May be empty for a score.
  Line expected;
  Line got;
  Place place;

  // The functions that may hold the fault, if the recordings cannot tell them apart. Otherwise just
  // the one.
  std::set<std::string> suspects;

  // In order. The last is the wrong one, unless that is a table or a score.
  std::vector<Sighting> sightings;

  size_t run = 0;  // Whose it is.
};

// Each run may have a divergence. This is in the function that most of them point at, of the first
// run that fails there, if a second one does. The runs are all of one program. Some should be of
// cases on which much happens, passed or not.
std::optional<Divergence> FindDivergence(std::span<const WatchedRun> runs);

// The parts that have files of their own. `run` is one of `runs`.
std::optional<Divergence> WrongSpiralTable(const Progress& progress, const Holders& holders);
std::optional<Divergence> WrongScore(const Progress& run, std::span<const Progress> runs,
                                     const Roles& roles);

bool HasRightSpiralTable(const WatchedRun& run, const Holders& holders);

// The functions that have by step `until` made tables which cannot be checked: of positions, and if
// `of_spells`, also of numbers as small as directions.
std::set<std::string> MakersOfOtherTables(const WatchedRun& run, const Holders& holders, int until,
                                          bool of_spells);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_DIVERGENCE_H_
