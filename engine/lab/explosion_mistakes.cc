#include <algorithm>
#include <array>
#include <iterator>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

bool LastRunExplodes(const Game& game) {
  return !game.blasts.empty() && game.blasts.back().index + 1 == std::ssize(game.runs);
}

void SkipOutermostCell(Game& game) {
  if (std::ssize(game.line) == Capacity(game.size) && game.line.back() != 0) game.next.pop_back();
}

template <int Least>
void FromLength(Game& game) {
  game.blasts = game.runs;
  std::erase_if(game.blasts, [](const MarbleRun& run) { return run.length < Least; });
}

void OneWave(Game& game) { game.last_wave = true; }

void AllButTheLast(Game& game) {
  if (LastRunExplodes(game)) game.blasts.pop_back();
}

// A stack lets a run meet its neighbour before that has had its own turn.
void InnermostOnly(Game& game) {
  if (!game.blasts.empty()) game.blasts = {game.blasts.front()};
}

void OutermostOnly(Game& game) {
  std::ranges::reverse(game.blasts);
  InnermostOnly(game);
}

void NextRunOneShort(Game& game) {
  for (size_t i = 1; i < game.blasts.size(); ++i) {
    MarbleRun& run = game.blasts[i];
    const MarbleRun& before = game.blasts[i - 1];
    if (before.length == 0 || before.index + 1 != run.index) continue;
    ++run.first;
    run.length = run.length > kExplodingRun ? run.length - 1 : 0;
  }
}

// The loop that clears a run leaves the scan's index at that run's start.
void ClearNeighbourInPlace(Game& game) {
  for (size_t i = game.blasts.size(); i-- > 1;) {
    if (game.blasts[i - 1].index + 1 == game.blasts[i].index)
      game.blasts[i].first = game.blasts[i - 1].first;
  }
}

void FourAtATime(Game& game) {
  for (MarbleRun& run : game.blasts) run.length -= run.length % kExplodingRun;
}

void OnePointEach(Game& game) {
  for (const MarbleRun& run : game.blasts) game.score -= (run.marble - 1) * run.length;
}

void LeaveOneOfLastRun(Game& game) {
  if (!LastRunExplodes(game) || game.blasts.back().length == 0) return;
  --game.blasts.back().length;
  game.score += game.blasts.back().marble;
}

void LoseLastIfOneShort(Game& game) {
  const int marbles = static_cast<int>(game.line.size());
  if (marbles + 1 == Capacity(game.size) && !game.blasts.empty() && !LastRunExplodes(game))
    game.Remove(marbles - 1);
}

constexpr auto kExplosionMistakes = std::to_array<Mistake>({
    {"outermost-cell",
     "Closing up never reads the outermost cell, so that marble is lost; let the loop cover all N "
     "* N - 1 cells.",
     {.close_up = SkipOutermostCell}},
    {"three-explode", "Runs of three explode; require at least four.", {.explode = FromLength<3>}},
    {"four-stay",
     "Runs of exactly four do not explode; test for at least four, not more than four.",
     {.explode = FromLength<5>}},
    {"no-chain-reaction",
     "Explosions are checked only once a spell; close up and check again until nothing explodes.",
     {.explode = OneWave}},
    {"last-run-stays",
     "The last run of the line never explodes; check the run in hand once more after the loop.",
     {.explode = AllButTheLast}},
    {"stack-cascade",
     "Runs explode one after another from the centre, as with a stack; remove all runs of four or "
     "more together, and only then close up.",
     {.explode = InnermostOnly}},
    {"stack-cascade-inward",
     "Runs explode one after another from the far end; remove all runs of four or more together, "
     "and only then close up.",
     {.explode = OutermostOnly}},
    {"run-after-explosion",
     "The run right after an exploded one is counted one short; start its count with its first "
     "marble.",
     {.explode = NextRunOneShort}},
    {"scan-index-reused",
     "When two runs side by side explode, the wrong cells are cleared for the second; give the "
     "loop that clears a run an index of its own.",
     {.explode = ClearNeighbourInPlace}},
    {"four-at-a-time",
     "A run explodes as soon as four are counted, and its rest stays; find its end first.",
     {.explode = FourAtATime}},
    {"one-point-a-marble",
     "Each exploded marble scores 1; add its number instead.",
     {.explode = OnePointEach}},
    {"last-run-survivor",
     "When the last run explodes it scores in full, but one of its marbles stays; check the bounds "
     "of the clearing that follows the loop.",
     {.explode = LeaveOneOfLastRun}},
    {"one-short-of-full",
     "On a line one short of full, an explosion elsewhere also loses the last marble; check how "
     "the scan and the close-up treat the last two cells.",
     {.explode = LoseLastIfOneShort}},
});

}  // namespace

std::span<const Mistake> ExplosionMistakes() { return kExplosionMistakes; }

}  // namespace blizzard::lab
