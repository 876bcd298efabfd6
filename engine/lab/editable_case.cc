#include "engine/lab/editable_case.h"

#include <iterator>
#include <sstream>
#include <string>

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

EditableCase OnBoard(EditableCase draft, int size) {
  draft.size = size;
  draft.line.resize(std::min<size_t>(draft.line.size(), Capacity(size)));
  for (Spell& spell : draft.spells) spell.distance = std::min(spell.distance, size / 2);
  return draft;
}

std::vector<EditableCase> CompactCases(const char* words) {
  std::vector<EditableCase> cases;
  std::istringstream text(words);
  int size = 0;
  for (std::string marbles, spells; text >> size >> marbles >> spells;) {
    EditableCase& draft = cases.emplace_back(EditableCase{size});
    for (const char marble : marbles.substr(1)) draft.line.push_back(marble - '0');
    for (size_t i = 0; i + 1 < spells.size(); i += 2)
      draft.spells.push_back({static_cast<Direction>(spells[i] - '0'), spells[i + 1] - '0'});
  }
  return cases;
}

}  // namespace blizzard::lab
