#ifndef BLIZZARD_ENGINE_KERNEL_CHAIN_REACTION_H_
#define BLIZZARD_ENGINE_KERNEL_CHAIN_REACTION_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "blizzard/puzzle.h"

namespace blizzard::kernel {

// Plays explosions on a line. It cuts the line into pieces at the seams and trims those,
// so that no marble moves until the end, however many rounds there are.
class ChainReaction {
 public:
  // The marbles [begin, end), as a node of a doubly linked list in an array. Node 0 is the
  // first, and a `next` of 0 marks the last. The first piece includes the 0 before the line and
  // the last the 0 after it, so that no piece is ever empty and every run ends inside some piece.
  struct Piece {
    int begin;
    int end;
    int previous;
    int next;
  };

  // `line` has a 0 before its first marble and after its last, and kMargin. `pieces` has room for
  // one more than the most seams.
  ChainReaction(uint8_t* line, Piece* pieces) : line_(line), pieces_(pieces) {}

  // Brings the line to rest, and adds the exploded marbles to `exploded`. Every run of four must
  // span one of `seams`, so no piece has one. Seams are rising positions, each of the marble after
  // it, and are overwritten. The cost is linear in the seams and explosions. Returns how many
  // marbles at the end lie after all of those.
  int Play(int length, std::span<int> seams, std::array<int32_t, kMaxMarble>& exploded);

  // After Play, moves the pieces together, and returns the new length.
  int CloseUp();

 private:
  // One end of a run: the boundary between two positions of a piece.
  struct Edge {
    int piece;
    int position;
  };

  // `suspects` are the seams that may explode, in line order, each named by the piece after
  // it. Returns those of the next round.
  std::span<int> PlayRound(std::span<int> suspects, std::array<int32_t, kMaxMarble>& exploded);

  // Each finds one end of the run of `marble` at the seam before piece `seam`,
  // and adds the marbles that it passes to `length`. RunStart does not cross the
  // seam before piece `barrier`.
  Edge RunStart(int seam, uint8_t marble, int barrier, int& length) const;
  Edge RunEnd(int seam, uint8_t marble, int& length) const;

  void Remove(Edge start, Edge end);

  uint8_t* line_;
  Piece* pieces_;
};

}  // namespace blizzard::kernel

#endif  // BLIZZARD_ENGINE_KERNEL_CHAIN_REACTION_H_
