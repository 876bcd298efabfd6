#include "engine/lab/replay.h"

#include <iterator>
#include <limits>
#include <tuple>

#include "blizzard/codes.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

constexpr size_t kMaxReplayCells = 100'000'000;

class Recorder {
 public:
  explicit Recorder(const Puzzle& puzzle)
      : frames_({{.line = {puzzle.line().begin(), puzzle.line().end()}}}) {}

  bool full() const { return frames_.size() * frames_.front().line.size() > kMaxReplayCells; }

  void Add(Frame frame) {
    if (full()) return;
    if (frame.phase != Phase::kStrike) frame.wave = frames_.back().wave;
    if (frame.phase == Phase::kExplode) ++frame.wave;
    const bool removes = frame.phase == Phase::kStrike || frame.phase == Phase::kExplode;
    for (int i = 0; removes && i < std::ssize(frame.line); ++i) {
      if (frame.line[i] != frames_.back().line[i]) frame.removed.push_back(i);
    }
    frames_.push_back(std::move(frame));
  }

  std::vector<Frame> Take() { return std::move(frames_); }

 private:
  std::vector<Frame> frames_;
};

Frame FrameOf(const Game& game, Phase phase) {
  Frame frame = {
      .spell = game.spells_cast, .phase = phase, .score = game.score, .crashed = game.crashed};
  frame.beyond = std::max(0, static_cast<int>(game.line.size()) - Capacity(game.size));
  frame.line.resize(Capacity(game.size));
  for (size_t i = 0; i < std::min(frame.line.size(), game.line.size()); ++i) {
    frame.line[i] = std::min(game.line[i], 255);
  }
  return frame;
}

// Orders frames in time, however many waves each side has.
auto Moment(const Frame& frame) {
  const int wave = frame.phase == Phase::kTransform ? std::numeric_limits<int>::max() : frame.wave;
  return std::tuple(frame.spell, wave, frame.phase == Phase::kCloseUp);
}

void Align(Replay& replay) {
  const std::vector<Frame>& right = replay.right;
  const std::vector<Frame>& wrong = replay.wrong;
  for (Replay::Step step = {0, 0};;) {
    replay.steps.push_back(step);
    const bool right_goes_on = step.right + 1 < right.size();
    const bool wrong_goes_on = step.wrong + 1 < wrong.size();
    if (!right_goes_on && !wrong_goes_on) return;
    const auto order = right_goes_on && wrong_goes_on
                           ? Moment(right[step.right + 1]) <=> Moment(wrong[step.wrong + 1])
                           : wrong_goes_on <=> right_goes_on;
    if (std::is_lteq(order)) ++step.right;
    if (std::is_gteq(order)) ++step.wrong;
  }
}

// Exploding runs one at a time looks different at once, but seldom changes a spell's result.
std::optional<size_t> FindParting(const Replay& replay) {
  std::optional<size_t> first;
  for (size_t i = 0; i < replay.steps.size(); ++i) {
    const Frame& right = replay.right[replay.steps[i].right];
    const Frame& wrong = replay.wrong[replay.steps[i].wrong];
    const bool differs =
        right.line != wrong.line || right.score != wrong.score || wrong.crashed || wrong.beyond > 0;
    if (differs && !first) first = i;
    if (right.phase != Phase::kTransform) continue;
    if (differs) return first;
    first.reset();
  }
  return std::nullopt;
}

Diagnostic TooLarge(const std::string& why) {
  return {.code = codes::kTooLarge, .message = "the case is too large to replay: " + why};
}

}  // namespace

Checked<Replay> RecordReplay(const Puzzle& puzzle, const Mistake* mistake) {
  if (puzzle.size() > kMaxReplaySize) {
    return TooLarge("N is " + std::to_string(puzzle.size()) + ", and at most " +
                    std::to_string(kMaxReplaySize) + " can be shown");
  }
  Recorder right(puzzle);
  Recorder wrong(puzzle);
  Simulate(puzzle, [&](const TraceStep& step) {
    right.Add({.spell = step.spell,
               .phase = step.phase,
               .line = Unwind(puzzle.size(), step.cells),
               .score = step.outcome.score});
  });
  if (mistake != nullptr) {
    const auto record = [&wrong](const Game& game, Phase phase) {
      wrong.Add(FrameOf(game, phase));
    };
    Game{puzzle.rules(), record}.Play(EditableCase::Of(puzzle), mistake->flaw);
  }
  if (right.full() || wrong.full())
    return TooLarge("its boards hold over 100 million cells in all");
  Replay replay = {mistake, right.Take(), wrong.Take()};
  Align(replay);
  if (mistake != nullptr) replay.parting = FindParting(replay);
  return replay;
}

}  // namespace blizzard::lab
