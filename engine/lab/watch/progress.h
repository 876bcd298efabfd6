#ifndef BLIZZARD_ENGINE_LAB_WATCH_PROGRESS_H_
#define BLIZZARD_ENGINE_LAB_WATCH_PROGRESS_H_

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/lab/watch/holders.h"

namespace blizzard::lab {

// How far one run follows the right play. A program need not show every milestone, but it cannot
// get past a transform without it.
struct Progress {
  // A holding that is not just on its way to the next, as in a loop that fills a list.
  struct Rest : Holding {
    int call = 0;        // That wrote it.
    int milestone = -1;  // That it is, or -1.
    bool first = false;  // No holding was that milestone before.
    bool closes_up = false;
    bool jumps = false;    // It is the first, and the milestone before it was never held.
    bool used_up = false;  // It is what is left of a queue or a stack that is being read.
  };

  Progress(const WatchedRun& watched, const Holders& holders);

  // The first milestone after `reached` with other marbles, or past the last.
  int Next() const;

  // The place in `milestones` of the transform that ends the spell of Next.
  int SpellEnd() const;

  // Whether the call that wrote `rest` leaves it so.
  bool IsResult(const Rest& rest) const;

  const WatchedRun* run;
  std::vector<Rest> rests;
  int reached = 0;      // The last milestone that it has held,
  int reached_at = 0;   // the step at which it first did,
  int last_right = -1;  // and the last of `rests` to hold it.

  // The key of a holder that has had a wrong result, after which the play came right again.
  std::string wrong_for_a_while;
};

// What the program's functions do, as the right parts of its runs show.
class Roles {
 public:
  explicit Roles(std::span<const Progress> runs);

  // A function that does a stage wrongly in one run may be the one that skips it in another.
  void Add(const Place& place, Stage stage);

  // Whether it, or a function that it calls, has been seen to finish that stage.
  bool Does(const std::string& function, Stage stage) const;

  // The same, and it has no other of the strike, the explosions and the transform.
  bool DoesOnly(const std::string& function, Stage stage) const;

  bool IsDone(Stage stage) const;  // By any function.
  bool HasSeveralStages(const std::string& function) const;
  bool HasStage(const std::string& function) const { return stages_.contains(function); }

  // The stages that this line has finished. A copy of right marbles counts as a close-up.
  std::set<Stage> StagesOf(const Place& place) const;

  // A line of the function that has finished that stage, or 0.
  int LineOf(const std::string& function, Stage stage) const;

  // Whether it has moved right marbles from one holder to another.
  bool Copies(const std::string& function) const { return copiers_.contains(function); }

  // Whether it has run during a stage that came out right.
  bool HasHelped(const std::string& function) const { return helpers_.contains(function); }

  // Whether more than one function calls it.
  bool IsShared(const std::string& function) const { return callers_.at(function).size() > 1; }

  // Whether it runs only before the first spell.
  bool SetsUp(const std::string& function) const {
    return !in_spells_.empty() && !in_spells_.contains(function);
  }

  // Whether it has returned with that holder at no milestone, and all was well.
  bool LeavesUnfinished(const std::string& function, const std::string& key) const {
    return unfinished_.contains({function, key});
  }

  // Whether one call has made several waves of explosions, or several calls one spell's.
  bool MakesWaves(const std::string& function) const { return wave_makers_.contains(function); }
  bool IsRepeated(const std::string& function) const { return repeated_.contains(function); }

 private:
  void AddStages(const Progress& progress);
  void AddReturns(const Progress& progress);
  void AddLaterCalls(const Progress& progress);

  std::map<std::string, std::set<Stage>> stages_;
  std::map<std::pair<std::string, int>, std::set<Stage>> lines_;
  std::set<std::pair<std::string, std::string>> unfinished_;
  std::set<std::string> copiers_;
  std::map<std::string, std::set<std::string>> callers_;
  std::set<std::string> helpers_;
  std::set<std::string> in_spells_;
  std::set<std::string> wave_makers_;
  std::set<std::string> repeated_;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_WATCH_PROGRESS_H_
