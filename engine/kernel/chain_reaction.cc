#include "engine/kernel/chain_reaction.h"

#include <cstring>
#include <iterator>

#include "engine/kernel/word.h"

namespace blizzard::kernel {

int ChainReaction::Play(int length, std::span<int> seams,
                        std::array<int32_t, kMaxMarble>& exploded) {
  int last = 0;
  int begin = -1;
  for (int& seam : seams) {
    pieces_[last] = {begin, seam, last - 1, last + 1};
    begin = seam;
    seam = ++last;
  }
  pieces_[last] = {begin, length + 1, last - 1, 0};
  while (!seams.empty()) seams = PlayRound(seams, exploded);
  return length - pieces_[last].begin;
}

// The runs of one round explode at the same moment, but are removed from left to right.
// So the seam that a removal leaves is a barrier for this round: the marbles on its two
// sides meet only in the next.
inline std::span<int> ChainReaction::PlayRound(std::span<int> suspects,
                                               std::array<int32_t, kMaxMarble>& exploded) {
  int barrier = 0;
  int new_seams = 0;
  for (const int seam : suspects) {
    if (seam <= barrier) continue;  // It lay in the run just removed.
    const uint8_t marble = line_[pieces_[seam].begin];
    if (marble == 0) continue;
    int length = 0;
    const Edge start = RunStart(seam, marble, barrier, length);
    const Edge end = RunEnd(seam, marble, length);
    if (length < kExplodingRun) continue;
    exploded[marble - 1] += length;
    Remove(start, end);
    // Two runs that touch leave a single seam.
    if (new_seams > 0 && pieces_[end.piece].previous < barrier) --new_seams;
    suspects[new_seams++] = barrier = end.piece;
  }
  return suspects.first(new_seams);
}

inline ChainReaction::Edge ChainReaction::RunStart(int seam, uint8_t marble, int barrier,
                                                   int& length) const {
  for (int at = pieces_[seam].previous;; at = pieces_[at].previous) {
    const Piece& piece = pieces_[at];
    const uint64_t backwards = __builtin_bswap64(LoadWord(line_ + piece.end - 8));
    const int position = std::max(piece.begin, piece.end - Repeats(backwards, marble));
    length += piece.end - position;
    if (position > piece.begin || at == barrier) return {at, position};
  }
}

inline ChainReaction::Edge ChainReaction::RunEnd(int seam, uint8_t marble, int& length) const {
  for (int at = seam;; at = pieces_[at].next) {
    const Piece& piece = pieces_[at];
    const uint64_t forwards = LoadWord(line_ + piece.begin);
    const int position = std::min(piece.end, piece.begin + Repeats(forwards, marble));
    length += position - piece.begin;
    if (position < piece.end) return {at, position};
  }
}

inline void ChainReaction::Remove(Edge start, Edge end) {
  Piece& first = pieces_[start.piece];
  first.end = start.position;
  const int before = first.begin == first.end ? first.previous : start.piece;
  pieces_[before].next = end.piece;
  pieces_[end.piece].previous = before;
  pieces_[end.piece].begin = end.position;
}

int ChainReaction::CloseUp() {
  int end = pieces_[0].end;
  for (int at = pieces_[0].next; at != 0; at = pieces_[at].next) {
    const Piece& piece = pieces_[at];
    std::memmove(line_ + end, line_ + piece.begin, piece.end - piece.begin);
    end += piece.end - piece.begin;
  }
  return end - 1;
}

}  // namespace blizzard::kernel
