#include "engine/lab/game.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/spiral.h"

namespace blizzard::lab {

std::vector<MarbleRun> RunsOf(const Line& line) {
  std::vector<MarbleRun> runs;
  runs.reserve(line.size());
  for (int first = 0, end = 0; first < std::ssize(line); first = end) {
    while (end < std::ssize(line) && line[end] == line[first]) ++end;
    if (line[first] != 0) runs.push_back({line[first], first, end - first});
  }
  return runs;
}

int Game::Remove(int position) {
  if (position >= std::ssize(line) || line[position] == 0) return 0;
  removed.push_back(position);
  return std::exchange(line[position], 0);
}

void Game::Hit(int position) {
  const int marble = Remove(position);
  if (rules == Rules::kCodeTree) score += marble;
}

void Game::Explode(const MarbleRun& run) {
  for (int i = 0; i < run.length; ++i) score += Remove(run.first + i);
}

void Game::Report(Phase phase) {
  if (observer) observer(*this, phase);
  removed.clear();
}

void Game::CloseUp() {
  std::erase(line, 0);
  Report(Phase::kCloseUp);
}

bool Game::EndWave() {
  if (removed.empty()) return false;
  Report(Phase::kExplode);
  CloseUp();
  return true;
}

std::vector<int> Targets(const Game& game, Spell spell) {
  std::vector<int> positions;
  for (int distance = 1; distance <= std::min(spell.distance, game.size / 2); ++distance) {
    positions.push_back(PositionToward(spell.direction, distance));
  }
  return positions;
}

void Strike(Game& game, Spell spell) {
  for (const int position : Targets(game, spell)) game.Hit(position);
}

void Settle(Game& game) {
  game.CloseUp();
  do {
    for (const MarbleRun& run : RunsOf(game.line)) {
      if (run.length >= kExplodingRun) game.Explode(run);
    }
  } while (game.EndWave());
}

Line Pairs(const Line& line) {
  Line pairs;
  pairs.reserve(2 * line.size());
  for (const MarbleRun& run : RunsOf(line)) {
    pairs.push_back(run.length);
    pairs.push_back(run.marble);
  }
  return pairs;
}

void Lay(Game& game, Line marbles, int room) {
  marbles.resize(std::min<size_t>(marbles.size(), room));
  game.line = std::move(marbles);
}

void Transform(Game& game) { Lay(game, Pairs(game.line), Capacity(game.size)); }

void Cast(Game& game, Spell spell, const Phases& phases) {
  ++game.spell;
  phases.strike(game, spell);
  game.Report(Phase::kStrike);
  if (game.crashed) return;
  phases.settle(game);
  phases.transform(game);
  game.Report(Phase::kTransform);
}

Ending Play(const Draft& draft, Rules rules, const Phases& phases, Game::Observer observer) {
  Game game = {draft.size, rules, draft.line, std::move(observer)};
  for (const Spell& spell : draft.spells) {
    Cast(game, spell, phases);
    if (game.crashed) return {.crashed = true};
  }
  return {.score = game.score};
}

}  // namespace blizzard::lab
