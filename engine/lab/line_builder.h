#ifndef BLIZZARD_ENGINE_LAB_LINE_BUILDER_H_
#define BLIZZARD_ENGINE_LAB_LINE_BUILDER_H_

#include "engine/lab/editable_case.h"
#include "engine/lab/random.h"

namespace blizzard::lab {

int OtherMarble(int marble, Random& random);
Spell AnySpell(int size, Random& random);

// Designs the line as it is after the first strike has closed up, where it is easy to say what
// will explode. The marbles for the strike to hit are put in last.
class LineBuilder {
 public:
  // The board is full until it is Cut.
  LineBuilder(int size, Spell first, Random& random);

  int length() const { return static_cast<int>(line_.size()); }

  // Where the marbles on both sides of the one struck at `distance` meet: the outer one's place.
  int Junction(int distance) const;

  // Lays runs round `junction`, within [begin, end), that explode one after another from the
  // inside. Returns where they end.
  int Wrap(int junction, int begin, int end);

  // The same with exactly `depth` layers, of marbles 1 and 2, that cover these many cells on
  // either side: from 2 to 3 times the depth.
  void WrapExactly(int junction, int depth, int inward, int outward);

  // Cells outside the line are ignored.
  void Paint(int first, int count, int marble);

  void Cut(int length) { line_.resize(length); }

  // Cells not painted are filled at random. The result may be illegal.
  EditableCase Finish();

 private:
  const int size_;
  const Spell first_;
  Random& random_;
  Line line_;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_LINE_BUILDER_H_
