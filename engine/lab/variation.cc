#include "engine/lab/variation.h"

#include <iterator>

#include "engine/lab/families.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

constexpr int kSmallSize = 7;
constexpr int kFewSpells = 12;

int AnyPlace(const auto& items, Random& random) {
  return random.Between(0, std::max(static_cast<int>(items.size()) - 1, 0));
}

void SetLength(Line& line, int length, Random& random) {
  while (std::ssize(line) < length) {
    const int marble = OtherMarble(line.empty() ? 0 : line.back(), random);
    line.insert(line.end(), random.Between(1, 3), marble);
  }
  line.resize(std::max(length, 0));
}

void EndOnBoundary(EditableCase& draft, Random& random) {
  const Spell first = draft.spells.empty() ? AnySpell(draft.size, random) : draft.spells.front();
  const int hit = PositionToward(first.direction, first.distance);
  const int length = random.OneIn(3)
                         ? hit + random.Between(0, 4)
                         : Capacity(draft.size) - random.Between(0, 4) / 2 * random.Between(1, 2);
  SetLength(draft.line, std::min(length, Capacity(draft.size)), random);
}

void NudgeLength(EditableCase& draft, Random& random) {
  SetLength(draft.line, static_cast<int>(draft.line.size()) + random.Between(-3, 3), random);
}

void PaintRun(Line& line, int first, int length, int marble) {
  for (int i = std::max(first, 0); i < first + length && i < std::ssize(line); ++i)
    line[i] = marble;
}

void Repaint(EditableCase& draft, Random& random) {
  const int first = AnyPlace(draft.line, random);
  const int length = random.Between(1, 3);
  PaintRun(draft.line, first, length, random.Between(1, kMaxMarble));
}

// Gives the marbles from some place on new runs, mostly long, since only then does the end of the
// line stay on the board after a transform.
void RepaintEnd(EditableCase& draft, Random& random) {
  const int length = static_cast<int>(draft.line.size());
  draft.line.resize(std::max(length - random.Between(1, 9), 0));
  SetLength(draft.line, length, random);
}

// The runs in between slide by one cell.
void MoveMarble(EditableCase& draft, Random& random) {
  Line& line = draft.line;
  if (line.empty()) return;
  line.erase(line.begin() + AnyPlace(line, random));
  if (line.empty()) return;
  const int place = AnyPlace(line, random);
  const int marble = line[place];
  line.insert(line.begin() + place, marble);
}

// Makes a run of four or more where the first spell hits, and perhaps another round that.
void JoinAtHit(EditableCase& draft, Random& random) {
  const Spell first = draft.spells.front();
  int inner = PositionToward(first.direction, random.Between(1, first.distance));
  int outer = inner + 1;
  int marble = inner < std::ssize(draft.line) ? draft.line[inner] : 0;
  do {
    const int inward = random.Between(1, 3);
    const int outward = random.Between(kExplodingRun - inward, 3);
    marble = OtherMarble(marble, random);
    PaintRun(draft.line, inner -= inward, inward, marble);
    PaintRun(draft.line, outer, outward, marble);
    outer += outward;
  } while (random.OneIn(2));
}

void SwapNumbers(EditableCase& draft, Random& random) {
  const int kept = random.Between(1, kMaxMarble);
  for (int& marble : draft.line) marble = marble == kept ? kept : 6 - kept - marble;
}

void ChangeSpell(EditableCase& draft, Random& random) {
  const int place = AnyPlace(draft.spells, random);
  draft.spells[place] = AnySpell(draft.size, random);
}

void ChangeLaterSpells(EditableCase& draft, Random& random) {
  const int count = static_cast<int>(draft.spells.size()) + random.Between(-1, 2);
  const int place = AnyPlace(draft.spells, random);
  draft.spells.resize(random.Between(0, place) + 1);
  AddSpells(draft, count, random);
}

constexpr std::array kMoves = {EndOnBoundary,    NudgeLength, Repaint,     Repaint,
                               RepaintEnd,       MoveMarble,  MoveMarble,  JoinAtHit,
                               SwapNumbers,      ChangeSpell, ChangeSpell, ChangeLaterSpells,
                               ChangeLaterSpells};

}  // namespace

Bounds SmallEnd(Bounds bounds) {
  bounds.size.most = bounds.size.Nearest(kSmallSize);
  bounds.spells.most = bounds.spells.Nearest(kFewSpells);
  return bounds;
}

EditableCase RandomCase(const Bounds& bounds, Random& random) {
  while (true) {
    const Family& family = Families()[AnyPlace(Families(), random)];
    const int size = 2 * random.Between(bounds.size.least / 2, bounds.size.most / 2) + 1;
    if (size < family.least_size) continue;
    EditableCase draft = family.start(size, random.Between(0, 3), random);
    if (random.OneIn(3)) EndOnBoundary(draft, random);
    if (random.OneIn(4)) NudgeLength(draft, random);
    const int most = random.Between(bounds.spells.least, bounds.spells.most);
    AddSpells(draft, random.Between(bounds.spells.least, most), random);
    if (draft.IsLegal()) return draft;
  }
}

EditableCase Vary(const EditableCase& draft, const Bounds& bounds, Random& random) {
  for (EditableCase varied;;) {
    varied = draft;
    do {
      kMoves[AnyPlace(kMoves, random)](varied, random);
    } while (random.OneIn(3));
    const bool allowed = Allows(bounds, varied) || varied.spells.size() == draft.spells.size();
    if (allowed && varied != draft && varied.IsLegal()) return varied;
  }
}

}  // namespace blizzard::lab
