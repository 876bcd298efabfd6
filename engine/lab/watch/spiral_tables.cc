// The tables in which a program keeps the spiral: each cell's number, or each position's cell.

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <numeric>
#include <ranges>

#include "engine/lab/watch/divergence.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

using Table = Recording::Value;

// One way of reading a table, beside what it should then be.
struct TableReading {
  Line expected;
  Line got;

  int Agreement() const {
    return std::inner_product(expected.begin(), expected.end(), got.begin(), 0, std::plus(),
                              std::equal_to());
  }
};

// `got` and `expected` take a position on the spiral, and the cell that is there.
TableReading ReadTable(int size, const auto& got, const auto& expected) {
  TableReading reading;
  for (int position = 0; position < Capacity(size); ++position) {
    reading.got.push_back(got(position, CellAt(size, position)));
    reading.expected.push_back(expected(position, CellAt(size, position)));
  }
  return reading;
}

// From the centre or from the corner, and counting from 0, 1 or 2.
std::vector<std::function<int(int)>> Numberings(int size) {
  std::vector<std::function<int(int)>> all;
  for (const int first : {0, 1, 2}) {
    all.emplace_back([first](int position) { return first + position; });
    all.emplace_back([first, size](int position) { return first + Capacity(size) - 1 - position; });
  }
  return all;
}

// As each cell's number, and as each number's cell. A list of cells has their rows and their
// columns, and the worse of the two counts.
std::vector<TableReading> Readings(const Table& table, int size,
                                   const std::function<int(int)>& number, int pad) {
  const bool flat = table.shape == Table::Shape::kList;
  const auto row = [&](int cell) { return cell / size + pad; };
  const auto column = [&](int cell) { return cell % size + pad; };
  const auto listed = [&](int at, const auto& part) {
    return ReadTable(
        size,
        [&](int position, int) {
          return flat ? table.At(0, number(position)) : table.At(number(position), at);
        },
        [&](int, int cell) { return part(cell); });
  };
  const TableReading by_cell = ReadTable(
      size,
      [&](int, int cell) { return flat ? table.At(0, cell) : table.At(row(cell), column(cell)); },
      [&](int position, int) { return number(position); });
  if (flat) return {by_cell, listed(0, row), listed(0, column), listed(0, std::identity())};
  return {by_cell,
          std::ranges::min(listed(1, column), listed(0, row), {}, &TableReading::Agreement),
          std::ranges::min(listed(0, column), listed(1, row), {}, &TableReading::Agreement)};
}

// The one that is nearest to right.
TableReading BestReading(const Table& table, int size) {
  std::vector<TableReading> all;
  for (const auto& number : Numberings(size)) {
    // Rows and columns may count from 0, from 1, or from the centre.
    for (const int pad : {0, 1, -size / 2})
      std::ranges::move(Readings(table, size, number, pad), std::back_inserter(all));
  }
  return *std::ranges::max_element(all, {}, &TableReading::Agreement);
}

// Whether it is a walk over most of the board, or gives most cells numbers of their own.
bool LooksLikeTheSpiral(const TableReading& reading, int size) {
  const Line& got = reading.got;
  int moves = 0;
  for (size_t i = 1; i < got.size(); ++i) moves += std::abs(got[i] - got[i - 1]) == 1 ? 1 : 0;
  const auto values = [](const Line& line) {
    return std::ssize(std::set(line.begin(), line.end()));
  };
  return 3 * moves >= Capacity(size) && values(got) > 2 &&
         2 * values(got) > values(reading.expected) &&
         std::ranges::max(got) <= std::ranges::max(reading.expected) + size &&
         4 * reading.Agreement() >= size;
}

// Whether a grid numbers some path of neighbouring cells from the centre, however soon it ends.
bool IsWalkFromCentre(const Table& table, int size) {
  for (const int pad : {0, 1}) {
    std::array at = {size / 2 + pad, size / 2 + pad};
    int steps = 0;
    for (bool moved = table.shape == Table::Shape::kRows && table.At(at[0], at[1]) <= 1; moved;) {
      const int next = table.At(at[0], at[1]) + 1;
      moved = false;
      for (const auto& [down, right] : {std::pair(0, -1), {1, 0}, {0, 1}, {-1, 0}}) {
        if (moved || table.At(at[0] + down, at[1] + right) != next) continue;
        at = {at[0] + down, at[1] + right};
        moved = true;
        ++steps;
      }
    }
    if (steps > kMaxMarble + 2) return true;
  }
  return false;
}

// The lists and grids that the program has written, and no longer changes once it has
// changed the marbles.
std::vector<const Recording::Variable*> Tables(const WatchedRun& run, const Holders& holders,
                                               size_t least_writes = 3) {
  int set_up = INT32_MAX;
  const Progress progress(run, holders);
  for (const Progress::Rest& rest : progress.rests) {
    if (rest.milestone > 0) set_up = std::min(set_up, rest.step);
  }
  std::vector<const Recording::Variable*> tables;
  for (const Recording::Variable& variable : run.recording.variables) {
    const Table& last = variable.values.back();
    const auto has_number = [&last](int least, int most) {
      return std::ranges::any_of(std::views::join(last.rows),
                                 [=](int number) { return number >= least && number <= most; });
    };
    const bool is_text = has_number('1', '3') && !has_number(1, '0' - 1);
    if (last.shape != Table::Shape::kNumber && !holders.layouts.contains(variable.key) &&
        last.step < set_up && variable.values.size() >= least_writes && !is_text &&
        (has_number(kMaxMarble + 2, INT32_MAX) || last.shape == Table::Shape::kRows ||
         run.draft.size < 7))
      tables.push_back(&variable);
  }
  constexpr size_t kMaxTables = 32;
  tables.resize(std::min(tables.size(), kMaxTables));
  return tables;
}

}  // namespace

std::optional<Divergence> WrongSpiralTable(const Progress& progress, const Holders& holders) {
  const WatchedRun& run = *progress.run;
  const int size = run.draft.size;
  // If it has got through a spell, only a table that is nearly right can be of the spiral.
  const bool has_played = progress.run->milestones[progress.reached].spell > 1 ||
                          progress.run->milestones[progress.reached].stage == Stage::kTransform;
  for (const Recording::Variable* table : Tables(run, holders)) {
    const TableReading reading = BestReading(table->values.back(), size);
    if (reading.got == reading.expected ||
        (has_played && 2 * reading.Agreement() < Capacity(size)) ||
        !(LooksLikeTheSpiral(reading, size) || IsWalkFromCentre(table->values.back(), size)))
      continue;
    const Place place = run.recording.PlaceOf(table->values.back().step);
    return Divergence{Divergence::Kind::kSpiral, 0,           Stage::kStart, table->name,
                      reading.expected,          reading.got, place,         {place.function}};
  }
  return std::nullopt;
}

bool HasRightSpiralTable(const WatchedRun& run, const Holders& holders) {
  return std::ranges::any_of(Tables(run, holders, 1), [&run](const Recording::Variable* table) {
    const TableReading reading = BestReading(table->values.back(), run.draft.size);
    return reading.got == reading.expected;
  });
}

std::set<std::string> MakersOfOtherTables(const WatchedRun& run, const Holders& holders, int until,
                                          bool of_spells) {
  std::set<std::string> makers;
  for (const Recording::Variable* table : Tables(run, holders, 1)) {
    const Table& last = table->values.back();
    if (last.step == 0 || last.step >= until) continue;
    const TableReading reading = BestReading(last, run.draft.size);
    std::set<int> numbers;
    for (const std::vector<int>& row : last.rows) numbers.insert(row.begin(), row.end());
    // One of the positions that spells strike has them all, counted from 0 or from 1.
    const auto has_targets = [&](int first) {
      for (int i = 0; i < 4 * (run.draft.size / 2); ++i) {
        const int target = first + PositionToward(static_cast<Direction>(i % 4 + 1), i / 4 + 1);
        if (target != 0 && !numbers.contains(target)) return false;
      }
      return true;
    };
    if (reading.got != reading.expected && !numbers.empty() &&
        (of_spells || *numbers.rbegin() > 4) && !has_targets(0) && !has_targets(1))
      makers.insert(run.recording.PlaceOf(last.step).function);
  }
  return makers;
}

}  // namespace blizzard::lab
