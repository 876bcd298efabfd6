#include "engine/lab/watch/divergence.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>
#include <ranges>
#include <tuple>

#include "engine/lab/game.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

using Rest = Progress::Rest;

// What a right transform makes of these cells. It stops at a gap, or else passes over each.
Line Transformed(Line cells, int size, bool stops_at_gap) {
  if (stops_at_gap) cells.erase(std::ranges::find(cells, 0), cells.end());
  std::vector<MarbleRun> runs;
  FindRuns(cells, runs);
  Line pairs;
  for (const MarbleRun& run : runs) pairs.insert(pairs.end(), {run.length, run.marble});
  pairs.resize(std::min<size_t>(pairs.size(), Capacity(size)));
  return pairs;
}

// Finds the divergence of one run.
class Blamer {
 public:
  Blamer(const Progress& progress, const Holders& holders, const Roles& roles)
      : progress_(progress),
        run_(*progress.run),
        recording_(run_.recording),
        holders_(holders),
        roles_(roles),
        reached_(run_.milestones[progress.reached]),
        last_right_(progress.last_right < 0 ? nullptr : &progress.rests[progress.last_right]) {}

  // Whether all that counts for the score was right. The last transform does not, and may be left
  // out.
  bool ReachedTheEnd() const {
    const int left = static_cast<int>(run_.milestones.size()) - progress_.Next();
    return last_right_ != nullptr && left <= 1 && FirstWrong() == nullptr;
  }

  std::optional<Divergence> Find() const {
    const Rest* const wrong = FirstWrong();
    if (wrong == nullptr)
      return progress_.reached > 0 || roles_.IsDone(Stage::kStrike) ? Skipped(nullptr)
                                                                    : std::nullopt;
    // A function that crashes has no result.
    if (!run_.printed &&
        recording_.calls[wrong->call].ended >= std::ssize(recording_.steps) - StackDepth())
      return std::nullopt;
    if (IsWrongFromTheStart(*wrong)) return At(0, Stage::kStart, *wrong);
    const Rest& result = ResultOf(*wrong);
    if (auto found = KeptBeyond(result)) return found;
    if (auto found = GapsLeft(result)) return found;
    if (WasSkipped(result)) return Skipped(&result);
    if (auto found = ResultLost(result)) return found;
    const auto [milestone, stage] = AimOf(result);
    Divergence found = At(milestone, stage, result);
    AddSuspects(result, found);
    BlameCallee(result, found);
    // A helper that several functions use does only as it is told.
    if (OwnerOf(result) != result.call && roles_.IsShared(FunctionOf(result.call)))
      found.sightings[0].place = found.place =
          recording_.PlaceOf(recording_.calls[result.call].began - 1);
    AddTableMakers(result, found);
    return found;
  }

  std::vector<Divergence::Sighting> RightSightings() const {
    std::map<int, Divergence::Sighting> by_step;
    for (const Rest& rest : progress_.rests) {
      if (rest.milestone < 0) continue;
      const Milestone& right = run_.milestones[rest.milestone];
      const bool removes = right.stage == Stage::kStrike || right.stage == Stage::kExplosion;
      const bool closed_up = removes && rest.cells == right.marbles;
      if (!closed_up && rest.cells != right.cells) continue;
      const int step = right.step + (closed_up ? 1 : 0);
      by_step.try_emplace(step, SightingOf(rest, step));
    }
    const auto all = std::views::values(by_step);
    return {all.begin(), all.end()};
  }

 private:
  const std::string& FunctionOf(int call) const { return recording_.calls[call].function; }
  const std::string& KeyOf(const Rest& rest) const {
    return recording_.variables[rest.variable].key;
  }
  int LastRightStep() const { return last_right_ == nullptr ? 0 : last_right_->step; }

  // The calls that a crash has ended each take a step to return.
  int StackDepth() const {
    int depth = 0;
    while (depth + 1 < std::ssize(recording_.steps) &&
           recording_.steps.rbegin()[depth].returned >= 0)
      ++depth;
    return depth;
  }

  Divergence::Sighting SightingOf(const Rest& rest, int step) const {
    return {step, recording_.variables[rest.variable].name, rest.cells,
            recording_.PlaceOf(rest.written)};
  }

  Divergence At(int milestone, Stage stage, const Rest& rest) const {
    const Milestone& right = run_.milestones[milestone];
    const bool removes = right.stage == Stage::kStrike || right.stage == Stage::kExplosion;
    const bool as_gaps = removes && stage != Stage::kCloseUp && rest.cells != rest.marbles;
    const Divergence::Sighting seen = SightingOf(rest, right.step + (removes && !as_gaps ? 1 : 0));
    return {Divergence::Kind::kWrong,
            right.spell,
            stage,
            seen.variable,
            as_gaps ? right.cells : right.marbles,
            rest.cells,
            seen.place,
            {seen.place.function},
            {seen}};
  }

  // Whether it may be a result: no later holding puts it right or outlives it, and it is not a list
  // that its own function is known to leave half used.
  bool IsWrong(const Rest& rest) const {
    if (rest.milestone >= 0 || rest.used_up || rest.step < progress_.reached_at) return false;
    const Recording::Variable& variable = recording_.variables[rest.variable];
    if (recording_.calls[variable.call].ended <= LastRightStep()) return false;
    // A second name for a list shows only once the first has been given another.
    const auto has_marbles = [&rest](const Milestone& right) { return right.marbles == rest.marbles; };
    const auto is_right_then = [&rest](const Rest& other) { return other.step == rest.step && other.milestone >= 0; };
    if (std::ranges::any_of(progress_.rests, is_right_then) && std::ranges::any_of(run_.milestones, has_marbles))
      return false;
    for (const Rest* later = &rest; last_right_ != nullptr && later <= last_right_; ++later) {
      if (later->variable == rest.variable && later->milestone >= 0) return false;
    }
    return variable.call != rest.call ||
           !roles_.LeavesUnfinished(FunctionOf(rest.call), KeyOf(rest));
  }

  // One of two views of the marbles may be a little wrong from the start, and the other right.
  bool IsWrongFromTheStart(const Rest& rest) const {
    const Line& right = run_.milestones[0].marbles;
    const auto goes_on = [&](const Rest& later) {
      return later.variable == rest.variable && !roles_.SetsUp(FunctionOf(later.call)) &&
             Distance(later.marbles, rest.marbles) == 1;
    };
    const auto is_right = [&](const Rest& other) {
      return other.variable == rest.variable && other.milestone == 0;
    };
    return rest.milestone < 0 && right.size() > 3 && roles_.SetsUp(FunctionOf(rest.call)) &&
           progress_.IsResult(rest) && Distance(rest.marbles, right) == 1 &&
           std::ranges::any_of(progress_.rests, goes_on) &&
           std::ranges::none_of(progress_.rests, is_right);
  }

  // An empty list is most often one that has been used up, or is about to be filled.
  const Rest* FirstWrong() const {
    const auto set_up = std::ranges::find_if(progress_.rests, [this](const Rest& rest) {
      return IsWrongFromTheStart(rest);
    });
    if (set_up != progress_.rests.end()) return &*set_up;
    for (const Rest& rest : progress_.rests) {
      if (IsWrong(rest) && !rest.marbles.empty()) return &rest;
    }
    for (const Rest& rest : progress_.rests) {
      const bool has_moved = last_right_ != nullptr && last_right_->call == rest.call &&
                             last_right_->variable != rest.variable;
      if (IsWrong(rest) && !has_moved && rest.step > LastRightStep() &&
          progress_.Next() < std::ssize(run_.milestones) && progress_.IsResult(rest))
        return &rest;
    }
    return nullptr;
  }

  int DistanceFromRight(const Rest& rest) const {
    int least = INT32_MAX;
    for (int i = progress_.reached; i <= progress_.SpellEnd(); ++i)
      least = std::min(least, Distance(rest.marbles, run_.milestones[i].marbles));
    return least;
  }

  // The call whose result it is. A helper that does only a piece of a stage has none of its own.
  int OwnerOf(const Rest& rest) const {
    const int parent = recording_.calls[rest.call].parent;
    return parent > 0 && roles_.LeavesUnfinished(FunctionOf(rest.call), KeyOf(rest)) ? parent
                                                                                     : rest.call;
  }

  // What the work that began with `wrong` comes to. A call that may do several stages has no end to
  // wait for, so there it is that holding, or one that comes straight after and is nearer to right.
  const Rest& ResultOf(const Rest& wrong) const {
    const int call = OwnerOf(wrong);
    const std::string& function = FunctionOf(call);
    const bool does_one_stage = call > 1 && !roles_.HasSeveralStages(function) &&
                                (roles_.HasStage(function) || roles_.Copies(function));
    const Rest* best = &wrong;
    const auto rank = [&](const Rest& rest) {
      return std::tuple(rest.marbles.empty(), does_one_stage && !progress_.IsResult(rest),
                        DistanceFromRight(rest));
    };
    for (const Rest& rest : std::span(&wrong, std::to_address(progress_.rests.end())).subspan(1)) {
      if (rest.step > recording_.calls[call].ended) break;
      const bool is_own = (rest.call == call || OwnerOf(rest) == call) && IsWrong(rest);
      // A helper's every call has a result, and the last one counts.
      if (is_own &&
          (rank(rest) < rank(*best) || (rest.call != call && rest.variable == best->variable))) {
        best = &rest;
      } else if (!does_one_stage) {
        break;
      }
    }
    return *best;
  }

  // The milestone that `result` should have been, and the stage that it was to finish. That goes by
  // what its line or else its function is known to do, and then by which is nearest.
  std::pair<int, Stage> AimOf(const Rest& result) const {
    const std::string& function = FunctionOf(OwnerOf(result));
    const std::set<Stage> of_line = roles_.StagesOf(recording_.PlaceOf(result.written));
    const auto role = [&](Stage stage) {
      const bool by_function =
          !roles_.HasSeveralStages(function) &&
          (roles_.Does(function, stage) || (stage == Stage::kCloseUp && roles_.Copies(function)));
      return of_line.contains(stage) ? 0 : by_function ? 1 : 2;
    };
    const bool removed = reached_.stage == Stage::kStrike || reached_.stage == Stage::kExplosion;
    std::pair aim(progress_.reached, removed ? Stage::kCloseUp : reached_.stage);
    const int away = Distance(result.marbles, reached_.marbles);
    if (away == 0 || (last_right_ == nullptr && !reached_.marbles.empty())) return aim;
    std::pair best(std::min(role(aim.second), role(Stage::kCloseUp)), away);
    if (reached_.stage == Stage::kStart && last_right_ != nullptr &&
        last_right_->variable == result.variable)
      best = {3, INT32_MAX};
    // A wrong strike is always near to what it struck, and a wrong transform may be too.
    const bool only_removes = away == std::ssize(reached_.marbles) - std::ssize(result.marbles);
    const bool may_be_struck = !removed && only_removes && last_right_->beyond == 0;
    if (best.first == 2 && (removed ? away > 2 : may_be_struck)) best.second = INT32_MAX;
    if (may_be_struck && last_right_->variable == result.variable && of_line.empty())
      best = {2, INT32_MAX};
    for (int i = progress_.reached + 1; i <= progress_.SpellEnd(); ++i) {
      const Milestone& right = run_.milestones[i];
      // A transform may have the right numbers in the wrong order.
      const bool is_shuffled = right.stage == Stage::kTransform &&
                               std::ranges::is_permutation(result.marbles, right.marbles);
      const std::pair each(role(right.stage),
                           is_shuffled ? 0 : Distance(result.marbles, right.marbles));
      if (each > best || (each == best && (aim.first > progress_.reached ||
                                           (right.marbles == reached_.marbles && each.first == 2))))
        continue;
      best = each;
      aim = {i, right.stage};
    }
    // It has taken marbles where no more should explode.
    const bool explodes =
        of_line.contains(Stage::kExplosion) || (removed && best.first == 2 && away > 2) ||
        (roles_.DoesOnly(function, Stage::kExplosion) && !roles_.HasSeveralStages(function));
    if (explodes && only_removes && run_.milestones[aim.first].stage != Stage::kExplosion)
      return {progress_.Next() - 1, Stage::kExplosion};
    return aim;
  }

  // Marbles that a transform has kept past the last cell show only once they slide in.
  std::optional<Divergence> KeptBeyond(const Rest& result) const {
    const auto is_transformed = [this](const Rest& rest) {
      return rest.milestone >= 0 && run_.milestones[rest.milestone].stage == Stage::kTransform;
    };
    const auto all = std::views::reverse(progress_.rests);
    const auto kept = std::ranges::find_if(all, is_transformed);
    if (kept == all.end() || kept->beyond == 0) return std::nullopt;
    const auto slid_in = [&](const Milestone& right) {
      return result.marbles.size() > right.marbles.size() &&
             std::ranges::mismatch(right.marbles, result.marbles).in1 == right.marbles.end() &&
             result.marbles[right.marbles.size()] == kept->beyond;
    };
    if (std::ranges::none_of(std::span(&reached_, &run_.milestones[progress_.SpellEnd()]), slid_in))
      return std::nullopt;
    // Of those who passed them on, the first is the one that should have dropped them.
    const Rest* first = &*kept;
    for (const Rest& rest : all) {
      if (rest.milestone == kept->milestone && rest.beyond != 0) first = &rest;
    }
    Divergence found = At(kept->milestone, Stage::kTransform, *first);
    found.got.push_back(first->beyond);
    found.sightings[0].cells = found.got;
    return found;
  }

  // The next stage has run on a line that was never closed up.
  std::optional<Divergence> GapsLeft(const Rest& result) const {
    if (last_right_ == nullptr || last_right_->cells == last_right_->marbles) return std::nullopt;
    const std::string& function = FunctionOf(OwnerOf(result));
    const bool is_transformed =
        result.marbles == Transformed(last_right_->cells, run_.draft.size, true) ||
        result.marbles == Transformed(last_right_->cells, run_.draft.size, false);
    const auto closes_up = [this](const Recording::Call& call) {
      return roles_.DoesOnly(call.function, Stage::kCloseUp);
    };
    if (roles_.Does(function, Stage::kCloseUp) && !is_transformed) return std::nullopt;
    if (!is_transformed && std::ranges::none_of(recording_.calls, closes_up)) return std::nullopt;
    // A later close-up has the right marbles, so a wrong one here is that function's own.
    if (!is_transformed && !roles_.HasStage(function)) return std::nullopt;
    return Idle(At(progress_.reached, Stage::kCloseUp, *last_right_), &result);
  }

  // Whether it is what the next spell would make of the line before its transform.
  bool IsNextStrike(const Rest& result) const {
    const size_t spell = run_.milestones[progress_.SpellEnd()].spell;
    if (spell >= run_.draft.spells.size() ||
        roles_.DoesOnly(FunctionOf(OwnerOf(result)), Stage::kTransform))
      return false;
    Line struck = reached_.marbles;
    const auto [direction, distance] = run_.draft.spells[spell];
    for (int k = distance; k > 0; --k) {
      const int position = PositionToward(direction, k);
      if (position < std::ssize(struck)) struck.erase(struck.begin() + position);
    }
    return result.marbles == struck && struck != reached_.marbles;
  }

  // A function has worked on a line that was out of date. So what an earlier function had
  // made never reached it.
  std::optional<Divergence> ResultLost(const Rest& result) const {
    const bool is_lost = std::ranges::none_of(progress_.rests, [&](const Rest& rest) {
      return rest.milestone == progress_.reached &&
             recording_.calls[recording_.variables[rest.variable].call].ended > result.written;
    });
    const auto is_source = [&](const Rest& rest) {
      return rest.milestone >= 0 && rest.marbles != reached_.marbles && !rest.marbles.empty() &&
             run_.milestones[rest.milestone].spell >= reached_.spell - 1 &&
             (result.marbles == Transformed(rest.marbles, run_.draft.size, false) ||
              (rest.variable == result.variable && is_lost &&
               2 * Distance(result.marbles, rest.marbles) < Distance(result.marbles, reached_.marbles)));
    };
    const auto all = std::views::reverse(progress_.rests);
    const auto source = std::ranges::find_if(all, is_source);
    if (source == all.end() || (reached_.stage == Stage::kTransform && !is_lost)) return std::nullopt;
    int callee = last_right_->call;
    while (callee > 0 && !recording_.IsWithin(result.call, recording_.calls[callee].parent))
      callee = recording_.calls[callee].parent;
    if (callee <= 1) return std::nullopt;
    const auto outlives = [&](const Rest& rest) {
      return recording_.calls[recording_.variables[rest.variable].call].ended > result.step;
    };
    const auto kept = std::ranges::find_if(
        all, [&](const Rest& rest) { return rest.milestone == source->milestone && outlives(rest); });
    Divergence found = At(progress_.reached, reached_.stage, kept == all.end() ? *source : *kept);
    found.kind = Divergence::Kind::kSkipped;
    found.sightings[0].place = found.place = recording_.PlaceOf(recording_.calls[callee].began - 1);
    found.suspects = {found.place.function, FunctionOf(callee)};
    return found;
  }

  // In "board = f()", it is f that has made the wrong marbles, if it has returned just those.
  void BlameCallee(const Rest& result, Divergence& found) const {
    const int callee = recording_.steps[result.written].returned;
    if (callee < 0 || holders_.setters.contains(FunctionOf(callee))) return;
    const std::vector<Recording::Value>& values = recording_.variables[result.variable].values;
    const auto written = std::ranges::find(values, result.written, &Recording::Value::step);
    for (const int each : recording_.calls[callee].variables) {
      const Recording::Variable& variable = recording_.variables[each];
      if (written == values.end() || variable.values.back().rows != written->rows) continue;
      found.suspects.erase(found.place.function);
      found.sightings[0].place = found.place = recording_.PlaceOf(variable.values.back().step);
      found.suspects.insert(found.place.function);
      return;
    }
  }

  // A strike on a list goes by a table of positions, and any other stage on a grid by one of cells.
  void AddTableMakers(const Rest& result, Divergence& found) const {
    const bool is_grid = holders_.layouts.at(KeyOf(result)).kind == Layout::Kind::kGrid;
    if (found.stage == Stage::kStrike && !is_grid)
      found.suspects.merge(MakersOfOtherTables(run_, holders_));
    if (found.stage == Stage::kStrike || !is_grid || HasRightSpiralTable(run_, holders_)) return;
    for (int call = 2; call < std::ssize(recording_.calls); ++call) {
      if (roles_.SetsUp(FunctionOf(call)) && !roles_.HasStage(FunctionOf(call)) &&
          recording_.calls[call].ended - recording_.calls[call].began > Capacity(run_.draft.size))
        found.suspects.insert(FunctionOf(call));
    }
  }

  // Whether a later stage has run on a line that still needed the next one.
  bool WasSkipped(const Rest& result) const {
    const int next = progress_.Next();
    if (last_right_ == nullptr || next > progress_.SpellEnd()) return false;
    if (next == progress_.SpellEnd()) return IsNextStrike(result);
    const std::string& function = FunctionOf(OwnerOf(result));
    return result.marbles == Transformed(reached_.marbles, run_.draft.size, false) ||
           (roles_.DoesOnly(function, Stage::kTransform) && reached_.stage != Stage::kTransform);
  }

  std::optional<Divergence> Skipped(const Rest* result) const {
    if (last_right_ == nullptr || !run_.printed) return std::nullopt;
    const int next = progress_.Next();
    Rest closed_up = *last_right_;
    closed_up.cells = closed_up.marbles;
    return Idle(At(next, run_.milestones[next].stage, closed_up), result);
  }

  // Blames the function that should have done `found`'s stage before `result` was made.
  std::optional<Divergence> Idle(Divergence found, const Rest* result) const {
    const int until =
        result == nullptr ? static_cast<int>(recording_.steps.size()) - 1 : result->written;
    const int maker = std::ranges::find_if(progress_.rests, [this](const Rest& rest) {
                        return rest.first && rest.step == progress_.reached_at;
                      })->call;
    found.kind = Divergence::Kind::kSkipped;
    found.suspects.clear();
    // It had no chance before another function had closed the line up.
    int since = progress_.reached_at;
    for (const Rest& rest : progress_.rests) {
      if (rest.closes_up && rest.milestone == progress_.reached &&
          found.stage == Stage::kExplosion &&
          !roles_.Does(FunctionOf(rest.call), Stage::kExplosion) &&
          !roles_.DoesOnly(FunctionOf(std::max(recording_.calls[rest.call].parent, 0)),
                           Stage::kExplosion))
        since = rest.step;
    }
    int blamed = -1;
    int idler = -1;
    for (int call = 1; call < std::ssize(recording_.calls); ++call) {
      const Recording::Call& each = recording_.calls[call];
      if (each.began <= since || each.began > until) continue;
      const bool is_deeper = blamed < 0 || recording_.IsWithin(call, blamed);
      if (roles_.DoesOnly(each.function, found.stage) && is_deeper &&
          !holders_.setters.contains(each.function))
        blamed = call;
      // If no function is known to do the stage, it may be any that has none.
      const bool is_outermost = recording_.calls[each.parent].ended > until &&
                                recording_.calls[each.parent].began <= progress_.reached_at;
      if (is_outermost && each.ended <= until && !roles_.HasStage(each.function) &&
          !roles_.IsDone(found.stage) && !roles_.SetsUp(each.function) &&
          found.suspects.insert(each.function).second)
        idler = call;
    }
    if (blamed < 0 && found.suspects.size() == 1 && found.stage != Stage::kStrike) {
      // It may be meant only to pass the marbles on, or to help a caller that does the work.
      const int caller = recording_.calls[idler].parent;
      const bool caller_works = std::ranges::any_of(progress_.rests, [&](const Rest& rest) {
        return rest.call == caller && rest.first && rest.milestone > 0;
      });
      if (roles_.Copies(FunctionOf(idler)) || caller_works) found.suspects.insert(FunctionOf(caller));
      const auto calls = std::ranges::count(recording_.calls, FunctionOf(idler), &Recording::Call::function);
      blamed = caller_works && calls > std::ssize(run_.draft.spells) ? caller : idler;
    }
    if (blamed < 0) blamed = NotCalledBy(maker, recording_.steps[until].call, found);
    if (blamed <= 0 || blamed >= std::ssize(recording_.calls)) return std::nullopt;
    for (const Rest& rest : progress_.rests) {
      if (found.stage == Stage::kCloseUp && rest.step > progress_.reached_at && rest.step < until && rest.milestone >= 0)
        found.suspects.insert(FunctionOf(rest.call));
    }
    found.suspects.insert(FunctionOf(blamed));
    AddProducers(progress_.reached_at, until, found, recording_.calls[blamed].ended > until ? blamed : -1);
    // The line that does the stage elsewhere, or else the one that has gone on without it.
    Place& place = found.place = {FunctionOf(blamed), recording_.calls[blamed].file,
                                  roles_.LineOf(FunctionOf(blamed), found.stage)};
    int step = until;
    while (step > 0 && recording_.steps[step].call != blamed) --step;
    if (place.line == 0) place.line = recording_.steps[step].line;
    found.sightings[0].place = place;
    return found;
  }

  // The innermost of `call` and its callers that goes through the spells.
  int DriverOf(int call) const {
    while (call > 0 && !(roles_.Does(FunctionOf(call), Stage::kStrike) &&
                         roles_.Does(FunctionOf(call), Stage::kTransform)))
      call = recording_.calls[call].parent;
    return call;
  }

  // Who is to blame if no function for the stage has run between the calls `maker` and `next`.
  int NotCalledBy(int maker, int next, Divergence& found) const {
    int caller = maker;
    while (!recording_.IsWithin(next, caller)) caller = recording_.calls[caller].parent;
    const bool between_spells = found.stage == Stage::kStrike || reached_.stage == Stage::kTransform;
    if (caller == 0) return next == 0 && between_spells ? DriverOf(maker) : next;
    if (found.stage != Stage::kExplosion || reached_.stage != Stage::kExplosion) return caller;
    // One wave has exploded. The loop may be its function's own, or may go by what that returns.
    int exploder = maker;
    while (exploder > 1 && exploder != caller && recording_.calls[exploder].parent != caller &&
           !roles_.MakesWaves(FunctionOf(exploder)) && !roles_.IsRepeated(FunctionOf(exploder)))
      exploder = recording_.calls[exploder].parent;
    const std::string& function = FunctionOf(exploder);
    if (roles_.MakesWaves(function)) return exploder;
    const auto result = std::ranges::find_if(recording_.variables, [exploder](const auto& each) {
      return each.call == exploder && each.name == "return" &&
             each.values.back().shape == Recording::Value::Shape::kNumber;
    });
    if (roles_.IsRepeated(function)) caller = recording_.calls[exploder].parent;
    if (result != recording_.variables.end())
      return result->values.back().rows.empty() ? exploder : caller;
    if (roles_.IsRepeated(function)) {
      found.suspects.insert(FunctionOf(caller));
      return exploder;
    }
    const auto closes_up_outside = [&](const Rest& rest) {
      return rest.closes_up && rest.milestone == progress_.reached &&
             !recording_.IsWithin(rest.call, exploder);
    };
    if (std::ranges::any_of(progress_.rests, closes_up_outside)) return caller;
    found.suspects.insert({function, FunctionOf(caller)});
    return exploder == maker ? caller : exploder;
  }

  // Adds the functions that have handed on other lists between these steps, such as of cells to
  // clear. With `caller`, only those that it calls itself.
  void AddProducers(int from, int until, Divergence& found, int caller = -1) const {
    constexpr size_t kScoreCounters = 4;
    for (const Recording::Variable& variable : recording_.variables) {
      for (const Recording::Value& value : variable.values) {
        if (value.step <= from || value.step >= until || holders_.layouts.contains(variable.key))
          continue;
        const int call = recording_.steps[value.step].call;
        const bool is_handed_on = variable.call != call || variable.is_result();
        const bool has_items = value.shape != Recording::Value::Shape::kNumber &&
                               !value.rows.empty() &&
                               (variable.is_result() || value.rows.size() > 1 ||
                                value.rows[0].size() > kScoreCounters);
        if (is_handed_on && has_items && recording_.calls[call].ended <= until &&
            recording_.calls[call].began > from && !roles_.SetsUp(FunctionOf(call)) &&
            (caller < 0 || recording_.calls[call].parent == caller))
          found.suspects.insert(FunctionOf(call));
      }
    }
  }

  void AddSuspects(const Rest& result, Divergence& found) const {
    const int owner = OwnerOf(result);
    const Recording::Call& writer = recording_.calls[result.call];
    // A function that has never been seen to finish a stage may be only a piece of its caller's.
    const auto is_from_sibling = [&](const Rest& rest) {
      return recording_.IsWithin(rest.call, writer.parent) &&
             FunctionOf(rest.call) != writer.function &&
             (rest.call != writer.parent || rest.milestone >= 0);
    };
    if (owner != result.call ||
        (!roles_.HasStage(writer.function) && !roles_.Copies(writer.function) &&
         writer.parent > 0 && std::ranges::none_of(progress_.rests, is_from_sibling)))
      found.suspects.insert(FunctionOf(writer.parent));
    // An empty board may never be seen.
    const int from =
        last_right_ == nullptr && reached_.marbles.empty() ? writer.began : LastRightStep();
    for (int call = 1; call < std::ssize(recording_.calls); ++call) {
      const Recording::Call& each = recording_.calls[call];
      if (each.began > from && each.ended <= result.written && recording_.IsWithin(call, owner) &&
          (last_right_ == nullptr ? from == 0 : !roles_.HasHelped(each.function)))
        found.suspects.insert(each.function);
    }
    AddProducers(from, result.written, found);
    // A setter that writes in more than one way, such as one that merges runs, has choices to make.
    for (int call = 1; call < std::ssize(recording_.calls); ++call) {
      if (recording_.calls[call].began > from && recording_.IsWithin(call, owner) &&
          holders_.choosers.contains(FunctionOf(call)))
        found.suspects.insert(FunctionOf(call));
    }
  }

  const Progress& progress_;
  const WatchedRun& run_;
  const Recording& recording_;
  const Holders& holders_;
  const Roles& roles_;
  const Milestone& reached_;
  const Rest* const last_right_;  // Null if nothing was right.
};

// A holder that is wrong for a while in nearly every run is being misread, and is dropped.
std::vector<Progress> FollowAll(std::span<const WatchedRun> runs, Holders& holders) {
  while (true) {
    std::vector<Progress> all;
    std::map<std::string, size_t> doubts;
    for (const WatchedRun& run : runs) ++doubts[all.emplace_back(run, holders).wrong_for_a_while];
    const auto misread = std::ranges::find_if(doubts, [&](const auto& each) {
      return !each.first.empty() && 4 * each.second > 3 * runs.size();
    });
    if (misread == doubts.end()) return all;
    holders.layouts.erase(misread->first);
  }
}

std::optional<Divergence> DivergenceOf(const Progress& progress, std::span<const Progress> all,
                                       const Holders& holders, const Roles& roles) {
  const Blamer blamer(progress, holders, roles);
  std::optional<Divergence> found;
  if (!blamer.ReachedTheEnd()) {
    found = WrongSpiralTable(progress, holders);
    if (!found) found = blamer.Find();
  } else if (progress.run->printed != progress.run->score) {
    found = WrongScore(progress, all, roles);
  }
  if (!found) return found;
  std::vector<Divergence::Sighting> right = blamer.RightSightings();
  if (!found->sightings.empty())
    std::erase_if(right, [&](const auto& seen) { return seen.step >= found->sightings[0].step; });
  found->sightings.insert(found->sightings.begin(), right.begin(), right.end());
  return found;
}

// The first of a failing run among those that the most runs agree on.
std::optional<Divergence> Consensus(std::span<const Divergence> all,
                                    std::span<const WatchedRun> runs) {
  struct Support {
    int votes = 0;
    int failures = 0;
    const Divergence* first = nullptr;
  };
  std::map<std::pair<std::string, bool>, Support> by_function;
  for (const Divergence& found : all) {
    const WatchedRun& run = runs[found.run];
    const bool in_scoring = found.stage == Stage::kScore;
    Support& support = by_function[{found.place.function, in_scoring}];
    // On the smallest board much is right by chance, and wrong marbles say more than right ones.
    support.votes += (run.draft.size > kMinSize ? 2 : 1) * (in_scoring ? 1 : 2);
    if (run.printed != run.score && support.failures++ == 0) support.first = &found;
  }
  const auto rank = [](const auto& each) {
    return std::pair(each.second.votes, each.second.first != nullptr && each.second.first->run == 0);
  };
  const auto most = std::ranges::max_element(by_function, {}, rank);
  if (most == by_function.end() || most->second.failures < 2) return std::nullopt;
  Divergence found = *most->second.first;
  for (const auto& [key, support] : by_function) {
    const bool is_near = 2 * support.votes >= most->second.votes && support.failures > 0;
    const bool stands_alone = support.failures > 1 && !key.second;
    if ((is_near || stands_alone) && !key.first.empty()) found.suspects.insert(key.first);
  }
  return found;
}

}  // namespace

std::optional<Divergence> FindDivergence(std::span<const WatchedRun> runs) {
  Holders holders = FindHolders(runs);
  if (holders.layouts.empty()) return std::nullopt;
  const std::vector<Progress> all = FollowAll(runs, holders);
  // If it earns the right points and is never seen to play, its real line has not been found.
  const auto earns = [](const WatchedRun& run) { return run.score > 0 && run.printed == run.score; };
  if (std::ranges::count_if(runs, earns) > 1 &&
      std::ranges::max(all, {}, &Progress::reached).reached == 0)
    return std::nullopt;
  Roles roles(all);
  for (const Progress& progress : all) {
    const std::optional<Divergence> found = DivergenceOf(progress, all, holders, roles);
    if (found && found->kind == Divergence::Kind::kWrong && found->suspects.size() == 1)
      roles.Add(found->place, found->stage);
  }
  // DEBUG
  if (const char* debug = getenv("WATCH_DEBUG")) {
    for (auto& [key, l] : holders.layouts)
      fprintf(stderr, "  holder %s kind %d pad %d end %s+%d front %s\n", key.c_str(), (int)l.kind,
              l.padding, l.end.c_str(), l.past_end, l.front.c_str());
    for (auto& s : holders.setters) fprintf(stderr, "  setter %s\n", s.c_str());
    for (auto& other : all) {
      auto found = DivergenceOf(other, all, holders, roles);
      fprintf(stderr, "  run: passed=%d reached %d/%zu %s stage %d kind %d\n",
              other.run->printed == other.run->score, other.reached, other.run->milestones.size(),
              found ? found->place.function.c_str() : "-", found ? (int)found->stage : -1,
              found ? (int)found->kind : -1);
    }
    for (auto& r : all[atoi(debug) - 2].rests) {
      auto& rec = all[atoi(debug) - 2].run->recording;
      fprintf(stderr, "   step %d %s:%d %s m=%d%s [", r.step,
              rec.PlaceOf(r.written).function.c_str(), rec.PlaceOf(r.written).line,
              rec.variables[r.variable].key.c_str(), r.milestone, r.used_up ? " used" : "");
      for (int c : r.cells) fprintf(stderr, "%d", c);
      fprintf(stderr, "]\n");
    }
  }
  // END DEBUG
  std::vector<Divergence> each;
  for (size_t i = 0; i < all.size(); ++i) {
    if (auto found = DivergenceOf(all[i], all, holders, roles)) {
      found->run = i;
      each.push_back(*std::move(found));
    }
  }
  return Consensus(each, runs);
}

}  // namespace blizzard::lab
