#ifndef BLIZZARD_ENGINE_LAB_GAME_H_
#define BLIZZARD_ENGINE_LAB_GAME_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "blizzard/reference.h"
#include "engine/lab/conditions.h"
#include "engine/lab/editable_case.h"

// A simulation on the line of marbles that can go wrong as programs do. Each phase first plans
// what the rules say, then lets flaws change the plan, and then carries it out. So any number of
// flaws combine, even within one phase.
namespace blizzard::lab {

inline constexpr std::array kPhases = {Phase::kStrike, Phase::kCloseUp, Phase::kExplode,
                                       Phase::kTransform};

struct MarbleRun {
  int marble;
  int first;
  int length;
  int index;  // Among the line's runs.

  int end() const { return first + length; }
};

// An empty cell ends a run, and is in none.
void FindRuns(const Line& line, std::vector<MarbleRun>& runs);

// What a program does otherwise than the rules.
struct Flaw {
  using Edit = void (*)(Game&);

  Edit strike = nullptr;
  Edit close_up = nullptr;
  Edit explode = nullptr;
  Edit transform = nullptr;

  // If set, it acts only at steps where all of these hold, and in a wave once for each exploding
  // run. Otherwise it acts once in every phase or wave.
  std::optional<Conditions> when;

  Edit In(Phase phase) const {
    return std::array{strike, close_up, explode, transform}[static_cast<size_t>(phase)];
  }
};

// How a program ends.
struct Ending {
  int64_t score = 0;  // 0 after a crash.
  bool crashed = false;

  bool operator==(const Ending&) const = default;
};

// The conditions at the steps of one play, by phase.
class Steps {
 public:
  void Add(Phase phase, Conditions conditions);
  void Clear();

  // Whether all of `conditions` held together at some step of the phase.
  bool Meet(Phase phase, Conditions conditions) const;

  // Without repeats.
  const std::vector<Conditions>& In(Phase phase) const { return held_[static_cast<size_t>(phase)]; }

 private:
  std::array<std::vector<Conditions>, kPhases.size()> held_;
};

// Reusing one for many plays saves allocating its lists again.
struct Game {
  // Sees the game after each phase, as a Tracer does.
  using Observer = std::function<void(const Game&, Phase)>;

  Rules rules = Rules::kBoj;
  Observer observer;
  Steps* steps = nullptr;  // If set, it is told of each step.

  int size = 0;
  Line line;
  int64_t score = 0;
  bool crashed = false;
  Spell spell = {Direction::kUp, 0};
  int spells_cast = 0;  // With this one.
  int spell_count = 0;
  int waves = 0;  // Of this spell's explosions, so far.
  Line leftover;  // What a mistaken program still has in another array.

  // The plan of a strike.
  std::vector<int> targets;
  bool scores_struck = false;

  // Of a wave: `blasts` are the runs that will explode, and `blast` is the one in hand.
  std::vector<MarbleRun> runs;
  std::vector<MarbleRun> blasts;
  int blast = 0;
  bool last_wave = false;

  // Of a close-up or a transform. A transform also has `runs`, and keeps only `room` marbles.
  Line next;
  int room = 0;

  // Sets up the case's board, and casts none of its spells.
  void Start(const EditableCase& draft);
  void Cast(Spell cast, std::span<const Flaw> flaws = {});
  Ending Play(const EditableCase& draft, std::span<const Flaw> flaws = {});
  Ending Play(const EditableCase& draft, const Flaw& flaw) { return Play(draft, {&flaw, 1}); }

  // Sets `targets` to the positions that a spell reaches.
  void Aim(Spell aimed);

  // Returns the marble that was there, or 0.
  int Remove(int position);
};

inline Ending Play(const EditableCase& draft, Rules rules, const Flaw& flaw = {}) {
  return Game{rules}.Play(draft, flaw);
}

Steps StepsOf(const EditableCase& draft);

// Edits that known mistakes and mutants share.
inline void ScoreByOtherRules(Game& game) { game.scores_struck = !game.scores_struck; }

inline void DropLastGroup(Game& game) {
  if (!game.next.empty()) game.next.resize(game.next.size() - 2);
}

template <int Extra>
void WithRoom(Game& game) {
  game.room += Extra;
}

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_GAME_H_
