#include "blizzard/reference.h"

#include <iterator>

namespace blizzard {
namespace {

struct Point {
  int row;
  int column;
};

Point Step(Point from, Direction direction) {
  switch (direction) {
    case Direction::kUp:
      return {from.row - 1, from.column};
    case Direction::kDown:
      return {from.row + 1, from.column};
    case Direction::kLeft:
      return {from.row, from.column - 1};
    case Direction::kRight:
      return {from.row, from.column + 1};
  }
  return from;
}

// Equal marbles that follow each other on the spiral.
struct Run {
  uint8_t marble;
  int first;  // Index into the spiral.
  int length;
};

class Game {
 public:
  Game(const Puzzle& puzzle, const Tracer& trace)
      : puzzle_(puzzle), trace_(trace), board_(puzzle.cells().begin(), puzzle.cells().end()) {
    WalkSpiral();
  }

  Outcome Play() {
    for (const Spell& spell : puzzle_.spells()) {
      ++spell_number_;
      Strike(spell);
      CloseUp();
      while (Explode()) CloseUp();
      Transform();
    }
    return outcome_;
  }

 private:
  // The marbles at distance 1 to s from the centre are destroyed.
  void Strike(const Spell& spell) {
    Point at = Centre();
    for (int64_t distance = 1; distance <= spell.distance; ++distance) {
      at = Step(at, spell.direction);
      if (!OnBoard(at)) break;
      if (puzzle_.rules() == Rules::kCodeTree) outcome_.score += board_[Cell(at)];
      Remove(Cell(at));
    }
    Report(Phase::kStrike);
  }

  // Marbles slide along the spiral toward the centre until no gap is left.
  void CloseUp() {
    std::vector<uint8_t> marbles;
    for (const int cell : spiral_) {
      if (board_[cell] != 0) marbles.push_back(board_[cell]);
    }
    Lay(marbles);
    Report(Phase::kCloseUp);
  }

  // Every run of four or more explodes at the same moment. Says whether any did.
  bool Explode() {
    for (const Run& run : Runs()) {
      if (run.length < kExplodingRun) continue;
      outcome_.exploded[run.marble - 1] += run.length;
      outcome_.score += run.marble * run.length;
      for (int i = 0; i < run.length; ++i) Remove(spiral_[run.first + i]);
    }
    if (removed_.empty()) return false;
    Report(Phase::kExplode);
    return true;
  }

  // Each run becomes two marbles: its length, then its number.
  void Transform() {
    std::vector<uint8_t> marbles;
    for (const Run& run : Runs()) {
      marbles.push_back(static_cast<uint8_t>(run.length));
      marbles.push_back(run.marble);
    }
    Lay(marbles);
    Report(Phase::kTransform);
  }

  // The spiral leaves the centre to the left and turns counter-clockwise. Its
  // legs are 1, 1, 2, 2, 3, 3, ... cells long, until it leaves the board.
  void WalkSpiral() {
    constexpr std::array kTurns = {Direction::kLeft, Direction::kDown, Direction::kRight,
                                   Direction::kUp};
    Point at = Centre();
    for (int leg = 0;; ++leg) {
      for (int i = 0; i < leg / 2 + 1; ++i) {
        at = Step(at, kTurns[leg % 4]);
        if (!OnBoard(at)) return;
        spiral_.push_back(Cell(at));
      }
    }
  }

  // Requires a board without gaps.
  std::vector<Run> Runs() const {
    std::vector<Run> runs;
    for (int i = 0; i < std::ssize(spiral_) && board_[spiral_[i]] != 0; ++i) {
      const uint8_t marble = board_[spiral_[i]];
      if (runs.empty() || runs.back().marble != marble) runs.push_back({marble, i, 0});
      ++runs.back().length;
    }
    return runs;
  }

  // Replaces the board by `marbles` along the spiral. Those that do not fit vanish.
  void Lay(const std::vector<uint8_t>& marbles) {
    for (size_t i = 0; i < spiral_.size(); ++i) {
      board_[spiral_[i]] = i < marbles.size() ? marbles[i] : 0;
    }
  }

  void Remove(int cell) {
    if (board_[cell] != 0) removed_.push_back(cell);
    board_[cell] = 0;
  }

  void Report(Phase phase) {
    if (trace_) trace_({spell_number_, phase, board_, removed_, outcome_});
    removed_.clear();
  }

  Point Centre() const { return {puzzle_.size() / 2, puzzle_.size() / 2}; }
  int Cell(Point at) const { return at.row * puzzle_.size() + at.column; }
  bool OnBoard(Point at) const {
    return at.row >= 0 && at.row < puzzle_.size() && at.column >= 0 && at.column < puzzle_.size();
  }

  const Puzzle& puzzle_;
  const Tracer& trace_;
  std::vector<uint8_t> board_;
  std::vector<int> spiral_;   // The cells in spiral order.
  std::vector<int> removed_;  // The cells emptied in the current phase.
  int spell_number_ = 0;
  Outcome outcome_;
};

}  // namespace

Outcome Simulate(const Puzzle& puzzle, const Tracer& trace) { return Game(puzzle, trace).Play(); }

}  // namespace blizzard
