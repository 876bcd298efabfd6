#include "engine/lab/line_builder.h"

#include <algorithm>
#include <iterator>

#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

// One that differs from both.
int MarbleBetween(int before, int after, Random& random) {
  const int marble = random.Between(1, kMaxMarble);
  if (marble != before && marble != after) return marble;
  return before != after && before != 0 && after != 0 ? 6 - before - after
                                                      : OtherMarble(marble, random);
}

}  // namespace

int OtherMarble(int marble, Random& random) {
  return marble == 0 ? random.Between(1, kMaxMarble) : (marble + random.Between(0, 1)) % 3 + 1;
}

Spell AnySpell(int size, Random& random) {
  return {static_cast<Direction>(random.Between(1, 4)), random.Between(1, size / 2)};
}

LineBuilder::LineBuilder(int size, Spell first, Random& random)
    : size_(size), first_(first), random_(random), line_(Capacity(size) - first.distance) {}

int LineBuilder::Junction(int distance) const {
  return PositionToward(first_.direction, distance) - (distance - 1);
}

int LineBuilder::Wrap(int junction, int begin, int end) {
  int inner = junction;
  int outer = junction;
  for (int marble = 0;;) {
    const int inward_room = std::min(3, inner - begin);
    const int outward_room = std::min(3, end - outer);
    if (inward_room + outward_room < kExplodingRun) return outer;
    const int inward = random_.Between(kExplodingRun - outward_room, inward_room);
    const int outward = random_.Between(kExplodingRun - inward, outward_room);
    marble = OtherMarble(marble, random_);
    Paint(inner - inward, inward, marble);
    Paint(outer, outward, marble);
    inner -= inward;
    outer += outward;
  }
}

void LineBuilder::WrapExactly(int junction, int depth, int inward, int outward) {
  for (int layer = 0, inner = junction, outer = junction; layer < depth; ++layer) {
    const int before = layer < inward - 2 * depth ? 3 : 2;
    const int after = layer < outward - 2 * depth ? 3 : 2;
    Paint(inner - before, before, layer % 2 + 1);
    Paint(outer, after, layer % 2 + 1);
    inner -= before;
    outer += after;
  }
}

void LineBuilder::Paint(int first, int count, int marble) {
  for (int i = std::max(first, 0); i < std::min(first + count, length()); ++i) line_[i] = marble;
}

EditableCase LineBuilder::Finish() {
  EditableCase draft = {size_, line_, {first_}};
  Line& line = draft.line;
  const auto at = [&line](int i) { return i >= 0 && i < std::ssize(line) ? line[i] : 0; };
  for (int i = 0; i < length(); ++i) {
    if (line[i] != 0) continue;
    const bool may_repeat = i > 0 && line_[i - 1] == 0 && at(i + 1) == 0 && at(i - 3) != at(i - 1);
    line[i] =
        may_repeat && random_.OneIn(3) ? at(i - 1) : MarbleBetween(at(i - 1), at(i + 1), random_);
  }
  for (int distance = 1; distance <= first_.distance; ++distance) {
    const int struck = PositionToward(first_.direction, distance);
    if (struck > std::ssize(line)) break;
    line.insert(line.begin() + struck, MarbleBetween(at(struck - 1), at(struck), random_));
  }
  return draft;
}

}  // namespace blizzard::lab
