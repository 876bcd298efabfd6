#include "engine/lab/mistakes.h"

#include <iterator>

namespace blizzard::lab {
namespace {

// Mistakes in the strike.

using enum Direction;

// The arguments are what the program takes up, down, left and right for.
template <Direction... Taken>
void Misdirect(Game& game) {
  game.Aim({std::array{Taken...}[static_cast<int>(game.spell.direction) - 1], game.spell.distance});
}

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

// Mistakes in closing up and in the explosions.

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

void LastRunWaits(Game& game) {
  if (game.blasts.size() > 1) AllButTheLast(game);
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
    {"last-run-late",
     "The last run explodes only after all other explosions have ended, so it may merge first; "
     "remove it in the same pass as the others.",
     {.explode = LastRunWaits}},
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

// Mistakes in the transform.

void LayOver(Game& game, const Line& old) {
  if (game.next.size() < old.size())
    game.next.insert(game.next.end(), old.begin() + std::ssize(game.next), old.end());
}

// Which old marbles show depends on what the program writes its pairs over.
void LayOverLine(Game& game) { LayOver(game, game.line); }

void LayOverLeftover(Game& game) {
  LayOver(game, game.leftover);
  game.leftover = game.next;
  game.leftover.resize(std::min<size_t>(game.next.size(), game.room));
}

// The board stays as it is while a copy explodes.
template <bool ClosedUp>
void SettleACopy(Game& game) {
  if (game.waves == 0) game.leftover = ClosedUp ? game.next : game.line;
}

void KeepBoardIfEmptied(Game& game) {
  if (game.line.empty()) game.next = game.leftover;
}

void NumberFirst(Game& game) {
  for (size_t i = 0; i + 1 < game.next.size(); i += 2) std::swap(game.next[i], game.next[i + 1]);
}

// Such a line doubles with every spell. Only marbles that slide onto the board can matter, so
// a few boards' worth stand for all of it.
void KeepAll(Game& game) { game.room = 4 * Capacity(game.size) + 256; }

void Overrun(Game& game) { game.crashed |= std::ssize(game.next) > Capacity(game.size); }

template <int Marbles>
void CrashAt(Game& game) {
  game.crashed |= std::ssize(game.line) == Marbles;
}

void DropLoneMarble(Game& game) {
  if (game.line.size() == 1) game.next.clear();
}

// The pair is a count of 1 and the number 0.
void AddPhantom(Game& game) {
  if (game.line.empty()) game.next = {1};
}

void GroupEmptyCells(Game& game) {
  const int empty = Capacity(game.size) - static_cast<int>(game.line.size());
  if (empty > 0) game.next.push_back(empty);
}

constexpr auto kTransformMistakes = std::to_array<Mistake>({
    {"length-number-swapped",
     "A run becomes its number and then its length; put the length first.",
     {.transform = NumberFirst}},
    {"last-group-dropped",
     "The transform loses the last run; write out the run in hand once more after the loop.",
     {.transform = DropLastGroup}},
    {"overflow-pair-short",
     "A full board loses its last pair; let the transform fill all N * N - 1 cells.",
     {.transform = WithRoom<-2>}},
    {"overflow-one-short",
     "A full board loses its last marble; let the transform fill all N * N - 1 cells.",
     {.transform = WithRoom<-1>}},
    {"overflow-one-long",
     "A full board keeps one marble too many; the shark has a cell, so keep N * N - 1.",
     {.transform = WithRoom<1>}},
    {"overflow-pair-long",
     "A full board keeps one pair too many; stop before a pair that would pass N * N - 1 marbles.",
     {.transform = WithRoom<2>}},
    {"overflow-kept",
     "Marbles that do not fit the board are kept, and slide in later; cut the line to N * N - 1.",
     {.transform = KeepAll}},
    {"overflow-crash",
     "The transform writes past the end of its array; it can double the line, so stop at N * N - "
     "1.",
     {.transform = Overrun}},
    {"lone-marble-dropped",
     "A single marble is lost in the transform; treat it as a run of length 1.",
     {.transform = DropLoneMarble}},
    {"lone-marble-crash",
     "The program crashes when one marble is left; do not assume that a second one follows.",
     {.transform = CrashAt<1>}},
    {"empty-board-crash",
     "The program crashes when no marble is left; check for that before reading the first.",
     {.transform = CrashAt<0>}},
    {"phantom-marble",
     "An empty board gains a marble in the transform; write the last run only if there is one.",
     {.transform = AddPhantom}},
    {"empty-cells-as-group",
     "The transform takes the empty cells for one more run; stop at the first 0.",
     {.transform = GroupEmptyCells}},
    {"stale-tail",
     "When the transform makes the line shorter, the old marbles after it stay; clear the rest of "
     "the board, or build a new one.",
     {.transform = LayOverLine}},
    {"stale-tail-after-strike",
     "The new line is written back over the board as the strike left it, and old marbles after it "
     "stay; clear the board first.",
     {.close_up = SettleACopy<false>, .transform = LayOverLeftover}},
    {"stale-tail-after-close-up",
     "The new line is written back over the board as it was before the explosions, and old marbles "
     "after it stay; clear the board first.",
     {.close_up = SettleACopy<true>, .transform = LayOverLeftover}},
    {"emptied-line",
     "When the line becomes empty the board is not written back, so the exploded marbles score "
     "again; clear the board even if no marble is left.",
     {.close_up = SettleACopy<false>, .transform = KeepBoardIfEmptied}},
    {"stale-tail-in-buffer",
     "The transform's own array still holds the end of the last spell's line; clear it for each "
     "spell.",
     {.transform = LayOverLeftover}},
});

std::vector<const Mistake*> MistakesUnder(Rules rules) {
  std::vector<const Mistake*> all;
  for (const auto part : std::to_array<std::span<const Mistake>>(
           {kStrikeMistakes, kExplosionMistakes, kTransformMistakes})) {
    for (const Mistake& mistake : part) {
      if (mistake.only_under.value_or(rules) == rules) all.push_back(&mistake);
    }
  }
  return all;
}

}  // namespace

const std::vector<const Mistake*>& KnownMistakes(Rules rules) {
  static const std::vector<const Mistake*> kBoj = MistakesUnder(Rules::kBoj);
  static const std::vector<const Mistake*> kCodeTree = MistakesUnder(Rules::kCodeTree);
  return rules == Rules::kBoj ? kBoj : kCodeTree;
}

const Mistake* MistakeNamed(std::string_view name, Rules rules) {
  const auto found = std::ranges::find(KnownMistakes(rules), name, &Mistake::name);
  return found == KnownMistakes(rules).end() ? nullptr : *found;
}

}  // namespace blizzard::lab
