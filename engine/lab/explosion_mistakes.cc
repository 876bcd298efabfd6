#include <algorithm>
#include <array>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

using Runs = std::vector<MarbleRun>;

bool IsLong(const MarbleRun& run) { return run.length >= kExplodingRun; }

// Settles as the rules do, but each wave is `Wave`.
template <void (*Wave)(Game&, Runs)>
void InWaves(Game& game) {
  game.CloseUp();
  do {
    Wave(game, RunsOf(game.line));
  } while (game.EndWave());
}

template <int Least>
void FromLength(Game& game, Runs runs) {
  std::erase_if(runs, [](const MarbleRun& run) { return run.length < Least; });
  for (const MarbleRun& run : runs) game.Explode(run);
}

constexpr auto kRightWave = FromLength<kExplodingRun>;

void AllButTheLast(Game& game, Runs runs) {
  if (!runs.empty()) runs.pop_back();
  kRightWave(game, std::move(runs));
}

// A stack lets a run meet its neighbour before that has had its own turn.
void InnermostOnly(Game& game, Runs runs) {
  const auto first = std::ranges::find_if(runs, IsLong);
  if (first != runs.end()) game.Explode(*first);
}

void OutermostOnly(Game& game, Runs runs) {
  std::ranges::reverse(runs);
  InnermostOnly(game, std::move(runs));
}

void NextRunOneShort(Game& game, Runs runs) {
  for (size_t i = 1; i < runs.size(); ++i) {
    if (!IsLong(runs[i - 1])) continue;
    ++runs[i].first;
    --runs[i].length;
  }
  kRightWave(game, std::move(runs));
}

void FourAtATime(Game& game, Runs runs) {
  for (MarbleRun& run : runs) run.length -= run.length % kExplodingRun;
  kRightWave(game, std::move(runs));
}

void OnePointEach(Game& game, Runs runs) {
  const int64_t before = game.score;
  kRightWave(game, std::move(runs));
  game.score = before + static_cast<int64_t>(game.removed.size());
}

void OneWave(Game& game) {
  game.CloseUp();
  kRightWave(game, RunsOf(game.line));
  game.EndWave();
}

constexpr auto kExplosionMistakes = std::to_array<Mistake>({
    {"no-chain-reaction",
     "Explosions are checked only once a spell; close up and check again until nothing explodes.",
     {.settle = OneWave}},
    {"last-run-stays",
     "The last run of the line never explodes; check the run in hand once more after the loop.",
     {.settle = InWaves<AllButTheLast>}},
    {"stack-cascade",
     "Runs explode one after another from the centre, as with a stack; remove all runs of four or "
     "more together, and only then close up.",
     {.settle = InWaves<InnermostOnly>}},
    {"stack-cascade-inward",
     "Runs explode one after another from the far end; remove all runs of four or more together, "
     "and only then close up.",
     {.settle = InWaves<OutermostOnly>}},
    {"run-after-explosion",
     "The run right after an exploded one is counted one short; start its count with its first "
     "marble.",
     {.settle = InWaves<NextRunOneShort>}},
    {"three-explode",
     "Runs of three explode; require at least four.",
     {.settle = InWaves<FromLength<3>>}},
    {"four-stay",
     "Runs of exactly four do not explode; test for at least four, not more than four.",
     {.settle = InWaves<FromLength<5>>}},
    {"four-at-a-time",
     "A run explodes as soon as four are counted, and its rest stays; find its end first.",
     {.settle = InWaves<FourAtATime>}},
    {"one-point-a-marble",
     "Each exploded marble scores 1; add its number instead.",
     {.settle = InWaves<OnePointEach>}},
});

}  // namespace

std::span<const Mistake> ExplosionMistakes() { return kExplosionMistakes; }

}  // namespace blizzard::lab
