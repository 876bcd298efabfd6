// A function may have done right by what it was given. Then an earlier step was missed.

#include <algorithm>
#include <iterator>
#include <ranges>

#include "engine/lab/game.h"
#include "engine/lab/watch/blamer.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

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

}  // namespace

// Marbles that a transform has kept past the last cell show only once they slide in.
std::optional<Divergence> Blamer::KeptBeyond(const Rest& result) const {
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
std::optional<Divergence> Blamer::GapsLeft(const Rest& result) const {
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
bool Blamer::IsNextStrike(const Rest& result) const {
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
std::optional<Divergence> Blamer::ResultLost(const Rest& result) const {
  const bool is_lost = IsLostBefore(result.written);
  const auto is_source = [&](const Rest& rest) {
    return rest.milestone >= 0 && rest.marbles != reached_.marbles && !rest.marbles.empty() &&
           run_.milestones[rest.milestone].spell >= reached_.spell - 1 &&
           (result.marbles == Transformed(rest.marbles, run_.draft.size, false) ||
            (rest.variable == result.variable && is_lost &&
             2 * Distance(result.marbles, rest.marbles) <
                 Distance(result.marbles, reached_.marbles)));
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

// Whether a later stage has run on a line that still needed the next one.
bool Blamer::WasSkipped(const Rest& result) const {
  const int next = progress_.Next();
  if (last_right_ == nullptr || next > progress_.SpellEnd()) return false;
  if (next == progress_.SpellEnd()) return IsNextStrike(result);
  const std::string& function = FunctionOf(OwnerOf(result));
  return result.marbles == Transformed(reached_.marbles, run_.draft.size, false) ||
         (roles_.DoesOnly(function, Stage::kTransform) && reached_.stage != Stage::kTransform);
}

std::optional<Divergence> Blamer::Skipped(const Rest* result) const {
  if (last_right_ == nullptr || !run_.printed) return std::nullopt;
  const int next = progress_.Next();
  Rest closed_up = *last_right_;
  closed_up.cells = closed_up.marbles;
  return Idle(At(next, run_.milestones[next].stage, closed_up), result);
}

// Blames the function that should have done `found`'s stage before `result` was made.
std::optional<Divergence> Blamer::Idle(Divergence found, const Rest* result) const {
  const int until =
      result == nullptr ? static_cast<int>(recording_.steps.size()) - 1 : result->written;
  const int maker = std::ranges::find_if(progress_.rests, [this](const Rest& rest) {
                      return rest.first && rest.step == progress_.reached_at;
                    })->call;
  found.kind = Divergence::Kind::kSkipped;
  found.suspects.clear();
  int blamed = IdleCall(until, found);
  if (blamed < 0) blamed = NotCalledBy(maker, recording_.steps[until].call, found);
  if (blamed <= 0 || blamed >= std::ssize(recording_.calls)) return std::nullopt;
  for (const Rest& rest : progress_.rests) {
    if (found.stage == Stage::kCloseUp && rest.step > progress_.reached_at && rest.step < until &&
        rest.milestone >= 0)
      found.suspects.insert(FunctionOf(rest.call));
  }
  found.suspects.insert(FunctionOf(blamed));
  AddProducers(progress_.reached_at, until, found,
               recording_.calls[blamed].ended > until ? blamed : -1);
  AddHelpers(blamed, progress_.reached_at, until, found);
  if (found.stage == Stage::kStrike) AddStrikeSources(*last_right_, found);
  // The line that does the stage elsewhere, or else the one that has gone on without it.
  Place& place = found.place = {FunctionOf(blamed), recording_.calls[blamed].file,
                                roles_.LineOf(FunctionOf(blamed), found.stage)};
  int step = until;
  while (step > 0 && recording_.steps[step].call != blamed) --step;
  if (place.line == 0) place.line = recording_.steps[step].line;
  found.sightings[0].place = place;
  return found;
}

// The call before `until` that should have done `found`'s stage, or -1 if none seems meant to.
int Blamer::IdleCall(int until, Divergence& found) const {
  // It had no chance before another function had closed the line up.
  int since = progress_.reached_at;
  for (const Rest& rest : progress_.rests) {
    if (rest.closes_up && rest.milestone == progress_.reached && found.stage == Stage::kExplosion &&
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
    const auto calls =
        std::ranges::count(recording_.calls, FunctionOf(idler), &Recording::Call::function);
    blamed = caller_works && calls > std::ssize(run_.draft.spells) ? caller : idler;
  }
  return blamed;
}

// The innermost of `call` and its callers that goes through the spells.
int Blamer::DriverOf(int call) const {
  while (call > 0 && !(roles_.Does(FunctionOf(call), Stage::kStrike) &&
                       roles_.Does(FunctionOf(call), Stage::kTransform)))
    call = recording_.calls[call].parent;
  return call;
}

// Who is to blame if no function for the stage has run between the calls `maker` and `next`.
int Blamer::NotCalledBy(int maker, int next, Divergence& found) const {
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

}  // namespace blizzard::lab
