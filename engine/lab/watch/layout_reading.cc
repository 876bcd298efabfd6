#include "engine/lab/watch/layout_reading.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <utility>

#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

using Kind = Layout::Kind;
using Value = Recording::Value;
using Variable = Recording::Variable;

constexpr int64_t kTriesToFindEnd = 20;

Line RunsSpeltOut(const Value& value, bool lengths_first, int size) {
  Line line;
  for (int run = 0; run < std::ssize(value.rows) && std::ssize(line) <= Capacity(size); ++run) {
    // A run that has lost all its marbles is a gap.
    const int length = std::clamp(value.At(run, lengths_first ? 0 : 1), 0, Capacity(size));
    line.insert(line.end(), std::max(length, 1),
                length == 0 ? 0 : value.At(run, lengths_first ? 1 : 0));
  }
  return line;
}

Line CellsIn(const Value& value, const Layout& layout, int size) {
  const Kind kind = layout.kind;
  const int padding = layout.padding;
  if (value.rows.empty()) return {};
  if (kind == Kind::kLengthsFirst || kind == Kind::kNumbersFirst)
    return RunsSpeltOut(value, kind == Kind::kLengthsFirst, size);
  const std::vector<int>& list = value.rows[0];
  if (kind == Kind::kStack) return {list.rbegin(), list.rend()};
  Line line;
  if (kind == Kind::kColumn) {
    for (int row = padding; row < std::ssize(value.rows); ++row)
      line.push_back(value.At(row, layout.column));
  } else if (kind == Kind::kGrid || kind == Kind::kRowByRow || kind == Kind::kInward) {
    for (int position = 0; position < Capacity(size); ++position) {
      const int cell =
          kind == Kind::kInward ? Capacity(size) - 1 - position : CellAt(size, position);
      line.push_back(kind == Kind::kGrid ? value.At(cell / size + padding, cell % size + padding)
                                         : value.At(0, cell + padding));
    }
  } else {
    line.assign(list.begin() + std::min<size_t>(padding, list.size()), list.end());
  }
  return line;
}

std::span<const Value> ValuesBeside(const Recording& recording, const Variable& list,
                                    const std::string& key) {
  if (key.empty()) return {};
  for (const Variable* each : VariablesBeside(recording, list)) {
    if (each->key == key) return each->values;
  }
  return {};
}

}  // namespace

void TrimEnd(Line& line) {
  while (!line.empty() && line.back() == 0) line.pop_back();
}

Holding ReadAs(const Value& value, const Layout& layout, int size, int64_t front, int64_t end) {
  Holding held = {.step = value.step, .written = value.step, .cells = CellsIn(value, layout, size)};
  Line& cells = held.cells;
  if (!layout.end.empty()) {
    cells.resize(std::clamp<int64_t>(end + layout.past_end - layout.padding, 0, std::ssize(cells)));
    cells.erase(cells.begin(), cells.begin() + std::clamp<int64_t>(front, 0, std::ssize(cells)));
  }
  if (layout.kind == Kind::kTerminated) cells.erase(std::ranges::find(cells, 0), cells.end());
  // A program may keep digits as text, and may mark a gap with another character or a minus.
  const auto is_digit = [](int cell) { return cell >= '0' && cell <= '9'; };
  const bool is_text =
      std::ranges::all_of(cells, [](int cell) { return cell == 0 || cell >= ' '; });
  for (int& cell : cells) cell = is_digit(cell) ? cell - '0' : is_text ? 0 : std::max(cell, 0);
  if (layout.kind == Kind::kLoose) std::erase(cells, 0);
  if (std::ssize(cells) > Capacity(size)) {
    held.beyond = cells[Capacity(size)];
    cells.resize(Capacity(size));
  }
  TrimEnd(cells);
  std::ranges::remove_copy(cells, std::back_inserter(held.marbles), 0);
  return held;
}

std::vector<const Variable*> VariablesBeside(const Recording& recording, const Variable& list) {
  std::vector<const Variable*> all;
  for (int call = list.call; call >= 0; call = recording.calls[call].parent) {
    for (const int each : recording.calls[call].variables)
      all.push_back(&recording.variables[each]);
  }
  return all;
}

const Value* ValueAt(std::span<const Value> values, int step) {
  const auto after = std::ranges::upper_bound(values, step, {}, &Value::step);
  return after == values.begin() ? nullptr : &*std::prev(after);
}

std::vector<Holding> History(const WatchedRun& run, const Variable& list, const Layout& layout,
                             int64_t& tries) {
  const std::span<const Value> fronts = ValuesBeside(run.recording, list, layout.front);
  const std::span<const Value> ends = ValuesBeside(run.recording, list, layout.end);
  std::set<int> steps;
  for (const std::span<const Value> values : {std::span(list.values), fronts, ends}) {
    for (auto value = std::ranges::lower_bound(values, list.values[0].step, {}, &Value::step);
         value != values.end() && value->step <= run.recording.calls[list.call].ended; ++value)
      steps.insert(value->step);
  }
  tries += std::ssize(steps) + (layout.end.empty() ? 0 : kTriesToFindEnd);
  std::vector<Holding> history;
  for (const int step : steps) {
    const auto number = [step](std::span<const Value> values) {
      const Value* const value = ValueAt(values, step);
      return value == nullptr ? 0 : value->At(0, 0);
    };
    Holding held =
        ReadAs(*ValueAt(list.values, step), layout, run.draft.size, number(fronts), number(ends));
    held.step = step;
    // In "count = f(list)", the call has done the work.
    const int returned = run.recording.steps[step].returned;
    if (held.written < step && (returned < 0 || held.written < run.recording.calls[returned].began))
      held.written = returned < 0 ? step : step - 1;
    if (history.empty() || history.back().cells != held.cells ||
        history.back().beyond != held.beyond)
      history.push_back(std::move(held));
  }
  return history;
}

}  // namespace blizzard::lab
