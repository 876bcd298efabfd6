#include "engine/lab/families.h"

#include <iterator>

#include "engine/lab/mistakes.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

constexpr int kTries = 60;

// One that differs from both.
int MarbleBetween(int before, int after, Random& random) {
  const int marble = random.Between(1, kMaxMarble);
  if (marble != before && marble != after) return marble;
  return before != after && before != 0 && after != 0 ? 6 - before - after
                                                      : OtherMarble(marble, random);
}

// Designs the line as it is after the first strike has closed up, where it is easy to say what
// will explode. The marbles for the strike to hit are put in last.
class LineBuilder {
 public:
  // The board is full until it is Cut.
  LineBuilder(int size, Spell first, Random& random)
      : size_(size), first_(first), random_(random), line_(Capacity(size) - first.distance) {}

  int length() const { return static_cast<int>(line_.size()); }

  // Where the marbles on both sides of the one struck at `distance` meet: the outer one's place.
  int Junction(int distance) const {
    return PositionToward(first_.direction, distance) - (distance - 1);
  }

  // Lays runs round `junction`, within [begin, end), that explode one after another from the
  // inside. Returns where they end.
  int Wrap(int junction, int begin, int end) {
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

  // The same with exactly `depth` layers, of marbles 1 and 2, that cover these many cells on
  // either side: from 2 to 3 times the depth.
  void WrapExactly(int junction, int depth, int inward, int outward) {
    for (int layer = 0, inner = junction, outer = junction; layer < depth; ++layer) {
      const int before = layer < inward - 2 * depth ? 3 : 2;
      const int after = layer < outward - 2 * depth ? 3 : 2;
      Paint(inner - before, before, layer % 2 + 1);
      Paint(outer, after, layer % 2 + 1);
      inner -= before;
      outer += after;
    }
  }

  // Cells outside the line are ignored.
  void Paint(int first, int count, int marble) {
    for (int i = std::max(first, 0); i < std::min(first + count, length()); ++i) line_[i] = marble;
  }

  void Cut(int length) { line_.resize(length); }

  // Cells not painted are filled at random. The result may be illegal.
  EditableCase Finish() {
    EditableCase draft = {size_, line_, {first_}};
    Line& line = draft.line;
    const auto at = [&line](int i) { return i >= 0 && i < std::ssize(line) ? line[i] : 0; };
    for (int i = 0; i < length(); ++i) {
      if (line[i] != 0) continue;
      const bool may_repeat =
          i > 0 && line_[i - 1] == 0 && at(i + 1) == 0 && at(i - 3) != at(i - 1);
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

 private:
  const int size_;
  const Spell first_;
  Random& random_;
  Line line_;
};

Spell ToTheEdge(int size, Random& random) { return {AnySpell(size, random).direction, size / 2}; }

EditableCase BoardOfRuns(int size, int marbles, int shortest, int longest, Random& random) {
  EditableCase draft = {size};
  for (int marble = 0; std::ssize(draft.line) < marbles;) {
    marble = OtherMarble(marble, random);
    draft.line.insert(draft.line.end(), random.Between(shortest, longest), marble);
  }
  draft.line.resize(marbles);
  return draft;
}

EditableCase NoMarble(int size, int /*turn*/, Random& /*random*/) { return {size}; }

EditableCase OneMarble(int size, int /*turn*/, Random& random) {
  return BoardOfRuns(size, 1, 1, 1, random);
}

EditableCase Triples(int size, int /*turn*/, Random& random) {
  return BoardOfRuns(size, random.Between(Capacity(size) / 2, Capacity(size)), 3, 3, random);
}

EditableCase ShortRuns(int size, int /*turn*/, Random& random) {
  return BoardOfRuns(size, random.Between(Capacity(size) * 3 / 4, Capacity(size)), 1, 2, random);
}

EditableCase FullBoard(int size, int turn, Random& random) {
  return BoardOfRuns(size, Capacity(size), 1 + turn % 2, 3, random);
}

EditableCase AnyBoard(int size, int /*turn*/, Random& random) {
  const int marbles = random.Between(0, random.OneIn(4) ? size : Capacity(size));
  return BoardOfRuns(size, marbles, random.Between(1, 2), 3, random);
}

EditableCase AllExplode(int size, int /*turn*/, Random& random) {
  const Spell spell = AnySpell(size, random);
  LineBuilder builder(size, spell, random);
  builder.Cut(builder.Wrap(builder.Junction(spell.distance), 0, builder.length()));
  return builder.Finish();
}

EditableCase ChainFrom(int size, Spell spell, Random& random) {
  LineBuilder builder(size, spell, random);
  builder.Wrap(builder.Junction(spell.distance), 0, builder.length());
  return builder.Finish();
}

EditableCase ChainToTheEnd(int size, int /*turn*/, Random& random) {
  return ChainFrom(size, ToTheEdge(size, random), random);
}

// The middle of the line is about seven tenths of the way to the edge.
EditableCase ChainFromTheMiddle(int size, int /*turn*/, Random& random) {
  return ChainFrom(size, {AnySpell(size, random).direction, (size * 7 + 10) / 20}, random);
}

EditableCase ChainAtTheEdge(int size, int turn, Random& random) {
  LineBuilder builder(size, {static_cast<Direction>(turn % 4 + 1), size / 2}, random);
  const int junction = builder.Junction(size / 2);
  builder.Wrap(junction, std::max(junction - 3, 0), std::min(junction + 3, builder.length()));
  return builder.Finish();
}

EditableCase ChainsThatMeet(int size, int /*turn*/, Random& random) {
  LineBuilder builder(size, ToTheEdge(size, random), random);
  for (int distance = 1, begin = 0; distance <= size / 2; ++distance) {
    const int halfway = (builder.Junction(distance) + builder.Junction(distance + 1)) / 2;
    const int end = std::min(halfway + random.Between(-3, 3), builder.length());
    begin = builder.Wrap(builder.Junction(distance), begin, end);
  }
  EditableCase draft = builder.Finish();
  // Where two chains' outer runs touch, they may be too long together.
  for (size_t i = 3; i < draft.line.size(); ++i) {
    if (std::count(&draft.line[i - 3], &draft.line[i], draft.line[i]) == 3) {
      draft.line[i] = OtherMarble(draft.line[i], random);
    }
  }
  return draft;
}

// Chains of equal depth end in the same wave, and the 3s between them all meet at once.
EditableCase ChainsInStep(int size, int /*turn*/, Random& random) {
  LineBuilder builder(size, {AnySpell(size, random).direction, size / 2}, random);
  int distance = size / 2 - (random.OneIn(2) || size > 7 ? 1 : 0);
  const auto gap_inside = [&builder](int k) {
    return builder.Junction(k) - builder.Junction(k - 1);
  };
  const int depth = std::max(1, (gap_inside(std::max(distance, 2)) + 2) / 6);
  for (int outward = 2 * depth; distance >= 1; --distance) {
    const int junction = builder.Junction(distance);
    const int shared = distance > 1 ? gap_inside(distance) - 3 : 0;
    const int inward = std::max(shared / 2, 2 * depth);
    builder.WrapExactly(junction, depth, inward, outward);
    builder.Paint(junction + outward, 3, kMaxMarble);
    builder.Paint(junction - inward - 3, 3, kMaxMarble);
    if (shared < 4 * depth) break;
    outward = shared - inward;
  }
  return builder.Finish();
}

// A line that a transform has made gets shorter at the next only by explosions, which are few by
// chance. Here the first transform lays equal pairs round the cell that the second spell strikes.
EditableCase ChainAfterATransform(int size, int /*turn*/, Random& random) {
  // At an even distance, that cell has a run's number and not its length.
  const Spell second = {AnySpell(size, random).direction, 2 * std::max(1, size * 3 / 20)};
  Line side;
  for (int marble = 0; std::ssize(side) < PositionToward(second.direction, second.distance);) {
    marble = OtherMarble(marble, random);
    side.insert(side.end(), 2, marble);
  }
  Line pairs(side.rbegin() + 1, side.rend());
  pairs.push_back(OtherMarble(side.front(), random));
  pairs.insert(pairs.end(), side.begin(), side.end());

  LineBuilder builder(size, {AnySpell(size, random).direction, 1}, random);
  int end = 0;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    builder.Paint(end, pairs[i], pairs[i + 1]);
    end += pairs[i];
  }
  builder.Cut(std::min(end, builder.length()));
  EditableCase draft = builder.Finish();
  draft.spells.push_back(second);
  return draft;
}

using enum Event;
using enum Family::End;

constexpr auto kFamilies = std::to_array<Family>({
    {"empty", 3, 1, 3, 16, kEmptyBoard, NoMarble, "phantom-marble"},
    {"one-marble", 3, 1, 3, 16, kOneMarble, OneMarble, "lone-marble-dropped"},
    {"empties", 4, 1, 3, 16, kBoardEmpties, AllExplode, "phantom-marble"},
    {"shrinks", 4, 1, 3, 6, kLineShrinks, Triples, "stale-tail"},
    {"last-cell", 4, 2, 3, 2, kLastCellExplodes, ChainToTheEnd},
    {"overflow", 4, 1, 3, 10, kOverflow, ShortRuns, "overflow-kept"},
    {"long-run", 4, 2, 7, 2, kLongRun, ChainsInStep},
    {"deep-chain", 4, 2, 5, 2, kDeepChain, ChainFromTheMiddle},
    {"chains-meet", 8, 2, 5, 2, kChainsMeet, ChainsThatMeet, "stack-cascade"},
    {"edge", 4, 1, 3, 2, {}, ChainAtTheEdge},
    {"farthest", 4, 4, 3, 1, {}, ChainAtTheEdge, "strike-one-short", kMost},
    {"smallest", 2, 1, 3, 1, {}, AnyBoard, "", kLeast, kLeast},
    {"most-spells", 3, 1, 5, 100, kLastSpellScores, AnyBoard, "", kNeither, kMost},
    {"largest", 3, 2, 3, 100, kLastSpellScores, FullBoard, "", kMost, kMost},
    {"random", 8, 1, 3, 20, {}, AnyBoard},
    {"shrinks-later", 2, 1, 7, 16, {}, ChainAfterATransform, "stale-tail-in-buffer", kMost},
});

// Without a target mistake, a case is dull if it scores 0: too many wrong programs agree with that.
bool IsDull(const EditableCase& draft, const Family& family) {
  const Mistake* const target_mistake = MistakeNamed(family.target_mistake, Rules::kBoj);
  return Play(draft, Rules::kBoj) ==
         (target_mistake ? Play(draft, Rules::kBoj, target_mistake->flaw) : Ending());
}

int SizeFor(const Family& family, Range sizes, int turn, Random& random) {
  if (family.size == kLeast) return sizes.least;
  if (family.size == kMost || (turn % 4 == 3 && family.spells == kNeither)) return sizes.most;
  const int least = sizes.Nearest(family.least_size);
  const int most_above_least = std::array{0, 2, 8, 8}[turn % 4];
  return sizes.Nearest(least + 2 * random.Between(std::min(turn % 4, 1), most_above_least));
}

int SpellsFor(const Family& family, Range spells, Random& random) {
  if (family.spells != kNeither) return family.spells == kLeast ? spells.least : spells.most;
  return random.Between(spells.least, spells.Nearest(spells.least + family.most_spells - 1));
}

}  // namespace

int OtherMarble(int marble, Random& random) {
  return marble == 0 ? random.Between(1, kMaxMarble) : (marble + random.Between(0, 1)) % 3 + 1;
}

Spell AnySpell(int size, Random& random) {
  return {static_cast<Direction>(random.Between(1, 4)), random.Between(1, size / 2)};
}

std::span<const Family> Families() { return kFamilies; }

std::optional<EditableCase> MakeCase(const Family& family, const Bounds& bounds, int turn,
                                     Random& random) {
  if (bounds.size.most < family.least_size && family.spells != kMost) return std::nullopt;
  for (int tries = 0; tries < kTries; ++tries) {
    const int size = SizeFor(family, bounds.size, turn, random);
    const int spells = SpellsFor(family, bounds.spells, random);
    EditableCase draft = family.start(size, turn, random);
    AddSpells(draft, spells, random);
    if (!draft.IsLegal() || (tries < kTries / 2 && IsDull(draft, family))) continue;
    if (!family.aim || Has(EventsOf(draft, bounds), *family.aim)) return draft;
  }
  return std::nullopt;
}

// A spell at random seldom scores on a small board, so most are the best of a few.
void AddSpells(EditableCase& draft, int count, Random& random) {
  Game game;
  game.Play(draft);
  for (Line before; std::ssize(draft.spells) < count;) {
    int tries = std::ssize(draft.spells) + 1 == count ? 8 : random.Between(1, 3);
    before = game.line;
    draft.spells.emplace_back();
    do {
      game.line = before;
      game.Cast(draft.spells.back() = AnySpell(draft.size, random));
    } while (game.waves == 0 && --tries > 0);
  }
}

}  // namespace blizzard::lab
