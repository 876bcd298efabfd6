#ifndef BLIZZARD_ENGINE_LAB_WATCH_BLAMER_H_
#define BLIZZARD_ENGINE_LAB_WATCH_BLAMER_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/lab/watch/divergence.h"

namespace blizzard::lab {

// Finds the divergence of one run's marbles.
class Blamer {
 public:
  Blamer(const Progress& progress, const Holders& holders, const Roles& roles);

  // Whether all that counts for the score was right. The last transform does not, and may be left
  // out.
  bool ReachedTheEnd() const;

  std::optional<Divergence> Find() const;

  std::vector<Divergence::Sighting> RightSightings() const;

 private:
  using Rest = Progress::Rest;

  const std::string& FunctionOf(int call) const { return recording_.calls[call].function; }
  const std::string& KeyOf(const Rest& rest) const {
    return recording_.variables[rest.variable].key;
  }
  int LastRightStep() const { return last_right_ == nullptr ? 0 : last_right_->step; }

  // The first wrong result, and what it should have been.
  int StackDepth() const;
  Divergence::Sighting SightingOf(const Rest& rest, int step) const;
  Divergence At(int milestone, Stage stage, const Rest& rest) const;
  bool IsWrong(const Rest& rest) const;
  bool IsWrongFromTheStart(const Rest& rest) const;
  const Rest* FirstWrong() const;
  int DistanceFromRight(const Rest& rest) const;
  int OwnerOf(const Rest& rest) const;
  const Rest& ResultOf(const Rest& wrong) const;
  int DoubtOf(const Rest& result, Stage stage) const;
  std::pair<int, int> RankAsReached(const Rest& result) const;
  bool OnlyRemoves(const Rest& result) const;
  std::pair<int, Stage> AimOf(const Rest& result) const;

  // missed_steps.cc: a result that is wrong because of what came before.
  std::optional<Divergence> KeptBeyond(const Rest& result) const;
  std::optional<Divergence> GapsLeft(const Rest& result) const;
  bool IsNextStrike(const Rest& result) const;
  std::optional<Divergence> ResultLost(const Rest& result) const;
  bool WasSkipped(const Rest& result) const;
  std::optional<Divergence> Skipped(const Rest* result) const;
  std::optional<Divergence> Idle(Divergence found, const Rest* result) const;
  int IdleCall(int until, Divergence& found) const;
  int DriverOf(int call) const;
  int NotCalledBy(int maker, int next, Divergence& found) const;

  // suspects.cc: who else may be to blame for a wrong result.
  void BlameCallee(const Rest& result, Divergence& found) const;
  bool IsGrid(const Rest& rest) const;
  void AddStrikeSources(const Rest& result, Divergence& found) const;
  void AddTableMakers(const Rest& result, Divergence& found) const;
  void AddProducers(int from, int until, Divergence& found, int caller = -1) const;
  bool IsLostBefore(int step) const;
  void AddCaller(int call, Divergence& found) const;
  void AddHelpers(int call, int from, int until, Divergence& found) const;
  void AddSuspects(const Rest& result, Divergence& found) const;

  const Progress& progress_;
  const WatchedRun& run_;
  const Recording& recording_;
  const Holders& holders_;
  const Roles& roles_;
  const Milestone& reached_;
  const Rest* const last_right_;  // Null if nothing was right.
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_BLAMER_H_
