#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

void LayOver(Game& game, const Line& old) {
  if (game.next.size() < old.size())
    game.next.insert(game.next.end(), old.begin() + std::ssize(game.next), old.end());
}

// Which old marbles show depends on what the program writes its pairs over.
void LayOverLine(Game& game) { LayOver(game, game.line); }

void LayOverLeftover(Game& game) {
  LayOver(game, game.leftover);
  game.leftover = game.next;
  game.leftover.resize(std::min<size_t>(game.next.size(), game.room));
}

// The board stays as it is while a copy explodes.
template <bool ClosedUp>
void SettleACopy(Game& game) {
  if (game.waves == 0) game.leftover = ClosedUp ? game.next : game.line;
}

void NumberFirst(Game& game) {
  for (size_t i = 0; i + 1 < game.next.size(); i += 2) std::swap(game.next[i], game.next[i + 1]);
}

// Such a line doubles with every spell. Only marbles that slide onto the board can matter, so
// a few boards' worth stand for all of it.
void KeepAll(Game& game) { game.room = 4 * Capacity(game.size) + 256; }

void Overrun(Game& game) { game.crashed |= std::ssize(game.next) > Capacity(game.size); }

template <int Marbles>
void CrashAt(Game& game) {
  game.crashed |= std::ssize(game.line) == Marbles;
}

void DropLoneMarble(Game& game) {
  if (game.line.size() == 1) game.next.clear();
}

// The pair is a count of 1 and the number 0.
void AddPhantom(Game& game) {
  if (game.line.empty()) game.next = {1};
}

void GroupEmptyCells(Game& game) {
  const int empty = Capacity(game.size) - static_cast<int>(game.line.size());
  if (empty > 0) game.next.push_back(empty);
}

constexpr auto kTransformMistakes = std::to_array<Mistake>({
    {"length-number-swapped",
     "A run becomes its number and then its length; put the length first.",
     {.transform = NumberFirst}},
    {"last-group-dropped",
     "The transform loses the last run; write out the run in hand once more after the loop.",
     {.transform = DropLastGroup}},
    {"overflow-pair-short",
     "A full board loses its last pair; let the transform fill all N * N - 1 cells.",
     {.transform = WithRoom<-2>}},
    {"overflow-one-short",
     "A full board loses its last marble; let the transform fill all N * N - 1 cells.",
     {.transform = WithRoom<-1>}},
    {"overflow-one-long",
     "A full board keeps one marble too many; the shark has a cell, so keep N * N - 1.",
     {.transform = WithRoom<1>}},
    {"overflow-pair-long",
     "A full board keeps one pair too many; stop before a pair that would pass N * N - 1 marbles.",
     {.transform = WithRoom<2>}},
    {"overflow-kept",
     "Marbles that do not fit the board are kept, and slide in later; cut the line to N * N - 1.",
     {.transform = KeepAll}},
    {"overflow-crash",
     "The transform writes past the end of its array; it can double the line, so stop at N * N - "
     "1.",
     {.transform = Overrun}},
    {"lone-marble-dropped",
     "A single marble is lost in the transform; treat it as a run of length 1.",
     {.transform = DropLoneMarble}},
    {"lone-marble-crash",
     "The program crashes when one marble is left; do not assume that a second one follows.",
     {.transform = CrashAt<1>}},
    {"empty-board-crash",
     "The program crashes when no marble is left; check for that before reading the first.",
     {.transform = CrashAt<0>}},
    {"phantom-marble",
     "An empty board gains a marble in the transform; write the last run only if there is one.",
     {.transform = AddPhantom}},
    {"empty-cells-as-group",
     "The transform takes the empty cells for one more run; stop at the first 0.",
     {.transform = GroupEmptyCells}},
    {"stale-tail",
     "When the transform makes the line shorter, the old marbles after it stay; clear the rest of "
     "the board, or build a new one.",
     {.transform = LayOverLine}},
    {"stale-tail-after-strike",
     "The new line is written back over the board as the strike left it, and old marbles after it "
     "stay; clear the board first.",
     {.close_up = SettleACopy<false>, .transform = LayOverLeftover}},
    {"stale-tail-after-close-up",
     "The new line is written back over the board as it was before the explosions, and old marbles "
     "after it stay; clear the board first.",
     {.close_up = SettleACopy<true>, .transform = LayOverLeftover}},
    {"stale-tail-in-buffer",
     "The transform's own array still holds the end of the last spell's line; clear it for each "
     "spell.",
     {.transform = LayOverLeftover}},
});

}  // namespace

std::span<const Mistake> TransformMistakes() { return kTransformMistakes; }

}  // namespace blizzard::lab
