// How the solver works. The marbles are a line of bytes in spiral order. A spell has
// three steps:
//
//  1. The kernel copies the line without the struck marbles. A line at rest has no run of
//     four, so one can only have formed at a seam, and the kernel notes where one has.
//  2. If there is any, ChainReaction plays the explosions from there, and closes up.
//  3. The kernel transforms the copy back into the line, which is then at rest again:
//     in "length, marble, length, marble" the two marbles differ.
//
// Steps 1 and 3 touch every marble, so they have a form for each instruction set.
//
// Most far marbles never matter: the transform pushes them off the board before a
// strike or a chain reaction comes near. So the solver first tries with only the
// start of each line, up to a horizon that is a guess. It knows exactly when it
// would need a marble that it has dropped, and then starts again with whole lines.
// A bad guess at most doubles the time, and never changes the outcome.

#include "engine/kernel/line_solver.h"

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "engine/kernel/chain_reaction.h"
#include "engine/spiral.h"

namespace blizzard::kernel {
namespace {

constexpr int kContestCells = kContestMaxSize * kContestMaxSize;

// Uninitialized space, which is on the stack for up to `kUsual` elements: a legal case needs no
// heap.
template <typename T, size_t kUsual>
class Scratch : public std::span<T> {
 public:
  explicit Scratch(size_t size) {
    if (size > kUsual) large_.resize(size);
    std::span<T>::operator=({size > kUsual ? large_.data() : usual_.data(), size});
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

 private:
  std::array<T, kUsual> usual_;
  std::vector<T> large_;
};

class Solver {
 public:
  Solver(const Puzzle& puzzle, const Loops& loops)
      : puzzle_(puzzle),
        loops_(loops),
        capacity_(static_cast<int>(puzzle.line().size())),
        buffers_(2 * puzzle.line().size() + 3 * size_t{kMargin}),
        line_(buffers_.data() + kMargin),
        closed_(line_ + capacity_ + kMargin),
        seams_(puzzle.starts_at_rest() ? puzzle.size() / 2 : capacity_ / 2),
        pieces_(seams_.size() + 1),
        chain_(closed_, pieces_.data()) {
    std::ranges::fill(buffers_, 0);
    std::ranges::copy(puzzle.line(), line_);
  }

  std::optional<Outcome> Run(std::span<const int> horizons) {
    const std::span<const Spell> spells = puzzle_.spells();
    const std::span<const uint8_t> line = puzzle_.line();
    length_ =
        puzzle_.starts_at_rest()
            ? static_cast<int>(std::ranges::partition_point(line, std::identity()) - line.begin())
            : capacity_;
    for (size_t i = 0; i < spells.size(); ++i) {
      const Spell& spell = spells[i];
      const bool restless = i == 0 && !puzzle_.starts_at_rest();
      if (length_ == 0 && whole_) break;
      if (!whole_ && !IsInSight(spell)) return std::nullopt;
      if (puzzle_.rules() == Rules::kCodeTree) outcome_.score += SumInTheWay(spell);
      const Struck struck = restless ? StrikeRestless(spell) : Strike(spell);
      const bool explodes = struck.seam_count > 0;
      if (explodes) {
        closed_[struck.length] = 0;
        const int untouched =
            chain_.Play(struck.length, seams_.first(struck.seam_count), outcome_.exploded);
        // Four marbles at rest are not one run, so no run at a seam has reached the horizon.
        if (!whole_ && untouched < kExplodingRun) return std::nullopt;
      }
      if (i + 1 == spells.size()) break;
      Transform(explodes ? chain_.CloseUp() : struck.length,
                horizons.empty() ? capacity_ : horizons[i]);
    }
    const auto [ones, twos, threes] = outcome_.exploded;
    return Outcome{outcome_.score + ones + 2 * twos + 3 * threes, {ones, twos, threes}};
  }

 private:
  // Whether the line still has the last struck marble, and the three that decide its seam.
  bool IsInSight(const Spell& spell) const {
    const int distance = std::min(spell.distance, puzzle_.size() / 2);
    return PositionToward(spell.direction, distance) + 3 < length_;
  }

  int SumInTheWay(const Spell& spell) const {
    int sum = 0;
    for (int distance = 1; distance <= spell.distance; ++distance) {
      const int position = PositionToward(spell.direction, distance);
      if (position >= length_) break;
      sum += line_[position];
    }
    return sum;
  }

  // A distance past the edge needs no check: its position is past the line's end.
  Struck Strike(const Spell& spell) {
    return loops_.strike(line_, length_, PositionToward(spell.direction, 1), spell.distance,
                         closed_, seams_.data());
  }

  // The first strike on a board with gaps or runs of four. Such a board can explode
  // anywhere, so every third marble of a long run gets a seam after it.
  Struck StrikeRestless(const Spell& spell) {
    Struck struck = {};
    for (int distance = std::min(spell.distance, puzzle_.size() / 2); distance > 0; --distance) {
      line_[PositionToward(spell.direction, distance)] = 0;
    }
    struck.length =
        static_cast<int>(std::remove_copy(line_, line_ + capacity_, closed_, 0) - closed_);
    for (int position = 0, run = 0; position < struck.length; ++position) {
      run = closed_[position] == closed_[position - 1] ? run + 1 : 1;
      if (run < kExplodingRun) continue;
      seams_[struck.seam_count++] = position;
      run = 1;
    }
    return struck;
  }

  void Transform(int kept, int horizon) {
    std::fill_n(closed_ + kept, kStep, 0);
    // One run past the horizon shows whether the line goes on.
    int known = loops_.transform(closed_, kept, line_, horizon + 2);
    if (!whole_) known -= 2;  // The last run may have gone on in the dropped part.
    length_ = std::min(known, horizon);
    whole_ = length_ == capacity_ || (whole_ && known <= horizon);
    line_[length_] = 0;
  }

  const Puzzle& puzzle_;
  const Loops& loops_;
  const int capacity_;
  Scratch<uint8_t, 2 * kContestCells + 3 * kMargin>
      buffers_;  // Margin, line, margin, closed-up copy, margin.
  uint8_t* const line_;
  uint8_t* const closed_;
  Scratch<int, kContestMaxSize / 2> seams_;
  Scratch<ChainReaction::Piece, kContestMaxSize / 2 + 1> pieces_;
  ChainReaction chain_;
  int length_ = 0;
  bool whole_ = true;  // Or else marbles after `length_` have been dropped.
  Outcome outcome_;
};

}  // namespace

std::optional<Outcome> SolveWithin(const Puzzle& puzzle, std::span<const int> horizons,
                                   const Loops& loops) {
  return Solver(puzzle, loops).Run(horizons);
}

}  // namespace blizzard::kernel
