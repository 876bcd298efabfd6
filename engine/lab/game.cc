#include "engine/lab/game.h"

#include <iterator>

#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

using Flaws = std::span<const Flaw>;

void LetFlawsAct(Game& game, Phase phase, Flaws flaws) {
  const int steps =
      phase == Phase::kExplode ? std::max(static_cast<int>(game.blasts.size()), 1) : 1;
  for (game.blast = 0; game.steps != nullptr && game.blast < steps; ++game.blast)
    game.steps->Add(phase, ConditionsOf(game, phase));
  for (const Flaw& flaw : flaws) {
    const Flaw::Edit edit = flaw.In(phase);
    if (edit == nullptr) continue;
    for (game.blast = 0; game.blast < (flaw.when ? steps : 1); ++game.blast) {
      if (!flaw.when || (*flaw.when & ~ConditionsOf(game, phase)) == 0) edit(game);
    }
  }
}

void Report(const Game& game, Phase phase) {
  if (game.observer) game.observer(game, phase);
}

void Strike(Game& game, Flaws flaws) {
  game.Aim(game.spell);
  game.scores_struck = game.rules == Rules::kCodeTree;
  LetFlawsAct(game, Phase::kStrike, flaws);
  if (game.crashed) game.targets.clear();
  for (const int position : game.targets) {
    const int marble = game.Remove(position);
    if (game.scores_struck) game.score += marble;
  }
  Report(game, Phase::kStrike);
}

void CloseUp(Game& game, Flaws flaws) {
  game.next = game.line;
  std::erase(game.next, 0);
  LetFlawsAct(game, Phase::kCloseUp, flaws);
  game.line.swap(game.next);
  Report(game, Phase::kCloseUp);
}

// Returns whether anything exploded.
bool Explode(Game& game, Flaws flaws) {
  FindRuns(game.line, game.runs);
  game.blasts.clear();
  for (const MarbleRun& run : game.runs) {
    if (run.length >= kExplodingRun) game.blasts.push_back(run);
  }
  LetFlawsAct(game, Phase::kExplode, flaws);
  const int64_t before = game.score;
  for (const MarbleRun& run : game.blasts) {
    for (int position = run.first; position < run.end(); ++position)
      game.score += game.Remove(position);
  }
  if (game.score == before) return false;
  ++game.waves;
  Report(game, Phase::kExplode);
  return true;
}

void Transform(Game& game, Flaws flaws) {
  FindRuns(game.line, game.runs);
  game.next.resize(2 * game.runs.size());
  for (const MarbleRun& run : game.runs) {
    game.next[2 * run.index] = run.length;
    game.next[2 * run.index + 1] = run.marble;
  }
  game.room = Capacity(game.size);
  LetFlawsAct(game, Phase::kTransform, flaws);
  if (!game.crashed) {
    game.next.resize(std::min<size_t>(game.next.size(), game.room));
    game.line.swap(game.next);
  }
  Report(game, Phase::kTransform);
}

}  // namespace

// Free of branches, since where a run ends cannot be predicted.
void FindRuns(const Line& line, std::vector<MarbleRun>& runs) {
  const int cells = static_cast<int>(line.size());
  runs.resize(cells);
  int count = 0;
  for (int i = 0, first = 0; i < cells; ++i) {
    const bool ends = i + 1 == cells || line[i + 1] != line[i];
    runs[count] = {line[i], first, i + 1 - first, count};
    count += static_cast<int>(ends) & static_cast<int>(line[i] != 0);
    first = ends ? i + 1 : first;
  }
  runs.resize(count);
}

void Steps::Add(Phase phase, Conditions conditions) {
  std::vector<Conditions>& held = held_[static_cast<size_t>(phase)];
  if (std::ranges::find(held, conditions) == held.end()) held.push_back(conditions);
}

void Steps::Clear() {
  for (std::vector<Conditions>& held : held_) held.clear();
}

bool Steps::Meet(Phase phase, Conditions conditions) const {
  return std::ranges::any_of(In(phase), [=](Conditions held) { return (conditions & ~held) == 0; });
}

void Game::Start(const EditableCase& draft) {
  size = draft.size;
  line = draft.line;
  score = 0;
  crashed = false;
  spells_cast = 0;
  spell_count = static_cast<int>(draft.spells.size());
  leftover.clear();
  if (steps != nullptr) steps->Clear();
}

void Game::Cast(Spell cast, std::span<const Flaw> flaws) {
  spell = cast;
  ++spells_cast;
  waves = 0;
  last_wave = false;
  Strike(*this, flaws);
  if (crashed) return;
  do {
    CloseUp(*this, flaws);
  } while (!last_wave && Explode(*this, flaws));
  Transform(*this, flaws);
}

Ending Game::Play(const EditableCase& draft, std::span<const Flaw> flaws) {
  Start(draft);
  for (const Spell& each : draft.spells) {
    Cast(each, flaws);
    if (crashed) return {.crashed = true};
  }
  return {.score = score};
}

void Game::Aim(Spell aimed) {
  targets.clear();
  for (int distance = 1; distance <= std::min(aimed.distance, size / 2); ++distance)
    targets.push_back(PositionToward(aimed.direction, distance));
}

int Game::Remove(int position) {
  return position >= 0 && position < std::ssize(line) ? std::exchange(line[position], 0) : 0;
}

Steps StepsOf(const EditableCase& draft) {
  Steps steps;
  Game{.steps = &steps}.Play(draft);
  return steps;
}

}  // namespace blizzard::lab
