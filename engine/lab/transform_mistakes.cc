#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

void LayOnBoard(Game& game, Line marbles) { Lay(game, std::move(marbles), Capacity(game.size)); }

void LayOver(Game& game, const Line& old) {
  Line marbles = Pairs(game.line);
  if (marbles.size() < old.size()) {
    marbles.insert(marbles.end(), old.begin() + std::ssize(marbles), old.end());
  }
  LayOnBoard(game, std::move(marbles));
}

// Which old marbles show depends on what the program writes its pairs over.
void LayOverLine(Game& game) { LayOver(game, game.line); }

void LayOverLeftover(Game& game) {
  LayOver(game, game.leftover);
  game.leftover = game.line;
}

// The board stays as it is while a copy explodes.
template <bool ClosedUp>
void SettleACopy(Game& game) {
  game.leftover = game.line;
  if (ClosedUp) std::erase(game.leftover, 0);
  Settle(game);
}

void NumberFirst(Game& game) {
  Transform(game);
  for (size_t i = 0; i + 1 < game.line.size(); i += 2) std::swap(game.line[i], game.line[i + 1]);
}

void DropLastGroup(Game& game) {
  Line marbles = Pairs(game.line);
  if (!marbles.empty()) marbles.resize(marbles.size() - 2);
  LayOnBoard(game, std::move(marbles));
}

template <int Extra>
void WithRoom(Game& game) {
  Lay(game, Pairs(game.line), Capacity(game.size) + Extra);
}

// Such a line doubles with every spell. Only marbles that slide onto the board can matter, so
// a few boards' worth stand for all of it.
void KeepAll(Game& game) { Lay(game, Pairs(game.line), 4 * Capacity(game.size) + 256); }

void Overrun(Game& game) {
  game.crashed = std::ssize(Pairs(game.line)) > Capacity(game.size);
  if (!game.crashed) Transform(game);
}

template <int Marbles>
void CrashAt(Game& game) {
  game.crashed = std::ssize(game.line) == Marbles;
  if (!game.crashed) Transform(game);
}

void DropLoneMarble(Game& game) {
  if (game.line.size() == 1) game.line.clear();
  Transform(game);
}

// The pair is a count of 1 and the number 0.
void AddPhantom(Game& game) {
  Transform(game);
  if (game.line.empty()) game.line = {1};
}

void GroupEmptyCells(Game& game) {
  const int empty = Capacity(game.size) - static_cast<int>(game.line.size());
  Line marbles = Pairs(game.line);
  if (empty > 0) marbles.push_back(empty);
  LayOnBoard(game, std::move(marbles));
}

constexpr auto kTransformMistakes = std::to_array<Mistake>({
    {"stale-tail",
     "When the transform makes the line shorter, the old marbles after it stay; clear the rest of "
     "the board, or build a new one.",
     {.transform = LayOverLine}},
    {"stale-tail-after-strike",
     "The new line is written back over the board as the strike left it, and old marbles after it "
     "stay; clear the board first.",
     {.settle = SettleACopy<false>, .transform = LayOverLeftover}},
    {"stale-tail-after-close-up",
     "The new line is written back over the board as it was before the explosions, and old marbles "
     "after it stay; clear the board first.",
     {.settle = SettleACopy<true>, .transform = LayOverLeftover}},
    {"stale-tail-in-buffer",
     "The transform's own array still holds the end of the last spell's line; clear it for each "
     "spell.",
     {.transform = LayOverLeftover}},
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
});

}  // namespace

std::span<const Mistake> TransformMistakes() { return kTransformMistakes; }

}  // namespace blizzard::lab
