// The functions on whose work a wrong result rests.

#include <algorithm>
#include <iterator>

#include "engine/lab/watch/blamer.h"

namespace blizzard::lab {

// In "board = f()", it is f that has made the wrong marbles, if it has returned just those.
void Blamer::BlameCallee(const Rest& result, Divergence& found) const {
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

bool Blamer::IsGrid(const Rest& rest) const {
  return holders_.layouts.at(KeyOf(rest)).kind == Layout::Kind::kGrid;
}

// A strike on a list goes by a table of positions. One that takes the wrong marbles may also have
// been given the wrong spell.
void Blamer::AddStrikeSources(const Rest& result, Divergence& found) const {
  Line right = found.expected;
  std::erase(right, 0);
  const bool strays =
      found.kind == Divergence::Kind::kWrong &&
      Distance(result.marbles, right) > std::ssize(result.marbles) - std::ssize(right);
  if (strays && roles_.DoesOnly(FunctionOf(result.call), Stage::kStrike))
    AddCaller(result.call, found);
  if (strays || !IsGrid(result))
    found.suspects.merge(MakersOfOtherTables(run_, holders_, result.written, strays));
}

// Any other stage on a grid goes by a table of cells.
void Blamer::AddTableMakers(const Rest& result, Divergence& found) const {
  if (!IsGrid(result) || HasRightSpiralTable(run_, holders_)) return;
  for (int call = 2; call < std::ssize(recording_.calls); ++call) {
    if (roles_.SetsUp(FunctionOf(call)) && !roles_.HasStage(FunctionOf(call)) &&
        recording_.calls[call].ended - recording_.calls[call].began > Capacity(run_.draft.size))
      found.suspects.insert(FunctionOf(call));
  }
}

// Adds the functions that have handed on other lists between these steps, such as of cells to
// clear. With `caller`, only those that it calls itself.
void Blamer::AddProducers(int from, int until, Divergence& found, int caller) const {
  constexpr size_t kScoreCounters = 4;
  for (const Recording::Variable& variable : recording_.variables) {
    for (const Recording::Value& value : variable.values) {
      if (value.step <= from || value.step >= until || holders_.layouts.contains(variable.key))
        continue;
      const int call = recording_.steps[value.step].call;
      const bool is_handed_on = variable.call != call || variable.is_result();
      const bool has_items =
          value.shape != Recording::Value::Shape::kNumber && !value.rows.empty() &&
          (variable.is_result() || value.rows.size() > 1 || value.rows[0].size() > kScoreCounters);
      if (is_handed_on && has_items && recording_.calls[call].ended <= until &&
          recording_.calls[call].began > from && !roles_.SetsUp(FunctionOf(call)) &&
          (caller < 0 || recording_.calls[call].parent == caller))
        found.suspects.insert(FunctionOf(call));
    }
  }
}

// Whether every variable that had the last right marbles has ended before that step.
bool Blamer::IsLostBefore(int step) const {
  return std::ranges::none_of(progress_.rests, [&](const Rest& rest) {
    return rest.milestone == progress_.reached &&
           recording_.calls[recording_.variables[rest.variable].call].ended > step;
  });
}

void Blamer::AddCaller(int call, Divergence& found) const {
  const int caller = recording_.calls[call].parent;
  if (caller > 0) found.suspects.insert(FunctionOf(caller));
}

// Adds the functions that `call` has used between these steps. One that has served well before may
// still fail on other values, so only a stage of its own clears it.
void Blamer::AddHelpers(int call, int from, int until, Divergence& found) const {
  for (int helper = call + 1; helper < std::ssize(recording_.calls); ++helper) {
    const Recording::Call& each = recording_.calls[helper];
    if (each.began > from && each.ended <= until && recording_.IsWithin(helper, call) &&
        !roles_.HasStage(each.function) && !roles_.Copies(each.function))
      found.suspects.insert(each.function);
  }
}

void Blamer::AddSuspects(const Rest& result, Divergence& found) const {
  const int owner = OwnerOf(result);
  const Recording::Call& writer = recording_.calls[result.call];
  // A function that has never been seen to finish a stage may be only a piece of its caller's.
  const auto is_from_sibling = [&](const Rest& rest) {
    return recording_.IsWithin(rest.call, writer.parent) &&
           FunctionOf(rest.call) != writer.function &&
           (rest.call != writer.parent || rest.milestone >= 0);
  };
  if (owner != result.call ||
      (!roles_.HasStage(writer.function) && !roles_.Copies(writer.function) && writer.parent > 0 &&
       std::ranges::none_of(progress_.rests, is_from_sibling)))
    AddCaller(result.call, found);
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
  if (last_right_ == nullptr) return;
  AddHelpers(owner, from, result.written + 1, found);
  // One that removes marbles for several stages may take only those that its caller has marked.
  if (roles_.IsRepeated(writer.function) && roles_.HasSeveralStages(writer.function))
    AddCaller(result.call, found);
  // The right marbles were gone by then, so they were handed on in something that was not seen.
  if (IsLostBefore(writer.began)) found.suspects.insert(FunctionOf(last_right_->call));
}

}  // namespace blizzard::lab
