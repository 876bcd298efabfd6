#ifndef BLIZZARD_ENGINE_LAB_REPLAY_H_
#define BLIZZARD_ENGINE_LAB_REPLAY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/diagnostic.h"
#include "engine/lab/mistakes.h"

namespace blizzard::lab {

inline constexpr int kMaxReplaySize = 99;

// The board after one phase. The first frame is the start: a transform of spell 0.
struct Frame {
  int spell = 0;
  Phase phase = Phase::kTransform;
  int wave = 0;               // Of the spell's explosions so far.
  std::vector<uint8_t> line;  // Every cell in spiral order. A mistake's number stops at 255.
  std::vector<int> removed;   // Positions in it.
  int64_t score = 0;
  int beyond = 0;        // Marbles that a mistake keeps past the last cell.
  bool crashed = false;  // The program ends here, in this phase.

  // Only for what a program really held: in which variable, and the line that wrote it.
  std::string variable;
  int source_line = 0;
};

// A case phase by phase, as the reference plays it, and perhaps as a mistake does too.
struct Replay {
  // A moment in both. A side with fewer waves, or that has crashed, stays at its last frame.
  struct Step {
    size_t right;
    size_t wrong;
  };

  const Mistake* mistake = nullptr;
  std::vector<Frame> right;
  std::vector<Frame> wrong;
  std::vector<Step> steps;

  // The first step that differs, in the first spell whose result does.
  std::optional<size_t> parting;

  bool recorded = false;  // `wrong` is what a program really held.

  bool has_two_sides() const { return mistake != nullptr || recorded; }
};

// `mistake` may be null. The error is too_large.
Checked<Replay> RecordReplay(const Puzzle& puzzle, const Mistake* mistake);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_REPLAY_H_
