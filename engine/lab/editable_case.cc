#include "engine/lab/editable_case.h"

#include <iterator>

#include "engine/lab/random.h"
#include "engine/spiral.h"

namespace blizzard::lab {

EditableCase EditableCase::Of(const Puzzle& puzzle) {
  EditableCase draft = {puzzle.size(),
                        {puzzle.line().begin(), puzzle.line().end()},
                        {puzzle.spells().begin(), puzzle.spells().end()}};
  while (!draft.line.empty() && draft.line.back() == 0) draft.line.pop_back();
  return draft;
}

bool EditableCase::IsLegal() const {
  if (size < kMinSize || size > kContestMaxSize || size % 2 == 0) return false;
  if (spells.empty() || spells.size() > kContestMaxSpells) return false;
  if (std::ssize(line) > Capacity(size)) return false;
  for (int i = 0, run = 0; i < std::ssize(line); ++i) {
    run = i > 0 && line[i] == line[i - 1] ? run + 1 : 1;
    if (line[i] < 1 || line[i] > kMaxMarble || run == kExplodingRun) return false;
  }
  return std::ranges::all_of(spells, [this](const Spell& spell) {
    return spell.distance >= 1 && spell.distance <= size / 2;
  });
}

Puzzle EditableCase::ToPuzzle(Rules rules) const {
  std::vector<uint8_t> cells(Capacity(size) + 1);
  for (int i = 0; i < std::ssize(line); ++i) cells[CellAt(size, i)] = line[i];
  return std::move(*Puzzle::Create(size, std::move(cells), spells, rules));
}

uint64_t EditableCase::Fingerprint() const {
  uint64_t hash = Random(size).Next();
  for (const int marble : line) hash = Random(hash + marble).Next();
  for (const auto [direction, distance] : spells) {
    hash = Random(hash + (static_cast<uint64_t>(direction) << 32) + distance).Next();
  }
  return hash;
}

}  // namespace blizzard::lab
