#include <array>
#include <iterator>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {
namespace {

using enum Direction;

// The arguments are what the program takes up, down, left and right for.
template <Direction... Taken>
void Misdirect(Game& game) {
  game.Aim({std::array{Taken...}[static_cast<int>(game.spell.direction) - 1], game.spell.distance});
}

void ScoreByOtherRules(Game& game) { game.scores_struck = !game.scores_struck; }

void StrikeWhileShifting(Game& game) {
  for (int erased = 0; int& position : game.targets) position += erased++;
}

void StrikeOneShort(Game& game) {
  if (game.spell.distance <= game.size / 2) game.targets.pop_back();
}

void StrikeOneCell(Game& game) {
  if (!game.targets.empty()) game.targets = {game.targets.back()};
}

void StrikeUnchecked(Game& game) {
  game.crashed = !game.targets.empty() && game.targets.back() >= std::ssize(game.line);
}

constexpr auto kStrikeMistakes = std::to_array<Mistake>({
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
    {"struck-marbles-scored",
     "Marbles destroyed by the strike are added to the score; count only those that explode.",
     {.strike = ScoreByOtherRules},
     Rules::kBoj},
    {"struck-marbles-unscored",
     "Struck marbles earn nothing; under the CodeTree rules, add their numbers to the score too.",
     {.strike = ScoreByOtherRules},
     Rules::kCodeTree},
    {"strike-one-short",
     "The strike stops at distance s - 1; let it reach s.",
     {.strike = StrikeOneShort}},
    {"strike-one-cell",
     "Only the cell at distance s is struck; strike every cell from 1 to s.",
     {.strike = StrikeOneCell}},
    {"strike-while-shifting",
     "Erasing a struck marble shifts the later ones before they are hit; erase from the far end, "
     "or mark them all first.",
     {.strike = StrikeWhileShifting}},
    {"strike-past-end-crash",
     "The program crashes when a strike reaches past the last marble; skip those cells.",
     {.strike = StrikeUnchecked}},
});

}  // namespace

std::span<const Mistake> StrikeMistakes() { return kStrikeMistakes; }

}  // namespace blizzard::lab
