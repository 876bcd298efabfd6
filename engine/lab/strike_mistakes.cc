#include <array>
#include <iterator>
#include <utility>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

using enum Direction;

// The arguments are what the program takes up, down, left and right for.
template <Direction... Taken>
void Misdirect(Game& game, Spell spell) {
  spell.direction = std::array{Taken...}[static_cast<int>(spell.direction) - 1];
  Strike(game, spell);
}

void ScoreByOtherRules(Game& game, Spell spell) {
  const Rules rules =
      std::exchange(game.rules, game.rules == Rules::kBoj ? Rules::kCodeTree : Rules::kBoj);
  Strike(game, spell);
  game.rules = rules;
}

void StrikeWhileShifting(Game& game, Spell spell) {
  int erased = 0;
  for (const int position : Targets(game, spell)) game.Hit(position + erased++);
}

void StrikeOneShort(Game& game, Spell spell) {
  Strike(game, {spell.direction, spell.distance - 1});
}

void StrikeOneCell(Game& game, Spell spell) { game.Hit(Targets(game, spell).back()); }

void StrikeUnchecked(Game& game, Spell spell) {
  game.crashed = Targets(game, spell).back() >= std::ssize(game.line);
  if (!game.crashed) Strike(game, spell);
}

constexpr auto kStrikeMistakes = std::to_array<Mistake>({
    {"struck-marbles-scored",
     "Marbles destroyed by the strike are added to the score; count only those that explode.",
     {.strike = ScoreByOtherRules},
     Rules::kBoj},
    {"struck-marbles-unscored",
     "Struck marbles earn nothing; under the CodeTree rules, add their numbers to the score too.",
     {.strike = ScoreByOtherRules},
     Rules::kCodeTree},
    {"strike-while-shifting",
     "Erasing a struck marble shifts the later ones before they are hit; erase from the far end, "
     "or mark them all first.",
     {.strike = StrikeWhileShifting}},
    {"strike-one-short",
     "The strike stops at distance s - 1; let it reach s.",
     {.strike = StrikeOneShort}},
    {"strike-one-cell",
     "Only the cell at distance s is struck; strike every cell from 1 to s.",
     {.strike = StrikeOneCell}},
    {"strike-past-end-crash",
     "The program crashes when a strike reaches past the last marble; skip those cells.",
     {.strike = StrikeUnchecked}},
    {"up-down-swapped",
     "Up and down are swapped; up is toward the first row of the input.",
     {.strike = Misdirect<kDown, kUp, kLeft, kRight>}},
    {"left-right-swapped",
     "Left and right are swapped; left is toward the first column.",
     {.strike = Misdirect<kUp, kDown, kRight, kLeft>}},
    {"directions-in-spiral-order",
     "d is read as left, down, right, up, like the spiral's turns; give spells their own table of "
     "up, down, left, right.",
     {.strike = Misdirect<kLeft, kDown, kRight, kUp>},
     Rules::kBoj},
    {"directions-clockwise",
     "d is read as up, right, down, left; make it up, down, left, right.",
     {.strike = Misdirect<kUp, kRight, kDown, kLeft>},
     Rules::kBoj},
});

}  // namespace

std::span<const Mistake> StrikeMistakes() { return kStrikeMistakes; }

}  // namespace blizzard::lab
