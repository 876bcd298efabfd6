#include "engine/lab/events.h"

#include <functional>
#include <iterator>

#include "engine/lab/game.h"

namespace blizzard::lab {
namespace {

// In a meaning, $n and $N stand for the least and the most N, $m and $M for those of M, and $s for
// the longest strike.
constexpr std::array<std::pair<std::string_view, std::string_view>, kEventCount> kEventTexts = {{
    {"smallest-board", "N is $n"},
    {"largest-board", "N is $N"},
    {"one-spell", "M is $m"},
    {"most-spells", "M is $M"},
    {"largest-case", "N is $N, M is $M and the board is full"},
    {"farthest-up", "a strike hits a marble $s cells up"},
    {"farthest-down", "a strike hits a marble $s cells down"},
    {"farthest-left", "a strike hits a marble $s cells to the left"},
    {"farthest-right", "a strike hits a marble $s cells to the right"},
    {"empty-board", "the board starts empty"},
    {"one-marble", "a single marble is transformed"},
    {"board-empties", "the last marbles explode"},
    {"strike-misses", "a strike reaches past the last marble"},
    {"line-shrinks", "a transform makes the line shorter"},
    {"overflow", "a transform makes more marbles than fit"},
    {"last-cell-explodes", "the marble from the last cell of a full board explodes"},
    {"last-spell-scores", "spell $M sets off an explosion"},
    {"every-marble-explodes", "marbles 1, 2 and 3 all explode"},
    {"long-run", "a run of 7 or more explodes"},
    {"deep-chain", "one spell sets off 5 or more waves"},
    {"chains-meet", "two runs explode together, with at most one run between them"},
}};

}  // namespace

std::string_view NameOf(Event event) { return kEventTexts[static_cast<int>(event)].first; }

std::string MeaningOf(Event event, const Bounds& bounds) {
  std::string text(kEventTexts[static_cast<int>(event)].second);
  for (const auto& [mark, value] : {std::pair{"$n", bounds.size.least},
                                    {"$N", bounds.size.most},
                                    {"$m", bounds.spells.least},
                                    {"$M", bounds.spells.most},
                                    {"$s", bounds.size.most / 2}}) {
    if (const size_t at = text.find(mark); at != text.npos)
      text.replace(at, 2, std::to_string(value));
  }
  return text;
}

Events EventsOf(const EditableCase& draft, const Bounds& bounds) {
  Events events;
  const auto note = [&events](Event event, bool happens) {
    if (happens) events.set(static_cast<int>(event));
  };
  ptrdiff_t marbles = std::ssize(draft.line);  // At the start of the spell.
  const bool largest = draft.size >= bounds.size.most;
  const bool most = std::ssize(draft.spells) >= bounds.spells.most;
  note(Event::kSmallestBoard, draft.size <= bounds.size.least);
  note(Event::kLargestBoard, largest);
  note(Event::kOneSpell, std::ssize(draft.spells) <= bounds.spells.least);
  note(Event::kMostSpells, most);
  note(Event::kLargestCase, largest && most && marbles == Capacity(draft.size));
  note(Event::kEmptyBoard, draft.line.empty());

  const auto watch = [&](const Game& game, Phase phase) {
    if (phase == Phase::kTransform) marbles = std::ssize(game.line);
    if (phase == Phase::kStrike) {
      const int first = static_cast<int>(Event::kFarthestUp);
      note(static_cast<Event>(first + static_cast<int>(game.spell.direction) - 1),
           std::ranges::count(game.line, 0) >= bounds.size.most / 2);
    }
    if (phase != Phase::kExplode) return;
    note(Event::kLastSpellScores, game.spells_cast >= bounds.spells.most);
    note(Event::kLastCellExplodes, marbles == Capacity(game.size) && game.line.back() == 0);
  };
  Steps steps;
  Game{Rules::kBoj, watch, &steps}.Play(draft);

  const auto explosion = std::bind_front(&Steps::Meet, &steps, Phase::kExplode);
  const auto transform = std::bind_front(&Steps::Meet, &steps, Phase::kTransform);
  note(Event::kStrikeMisses, steps.Meet(Phase::kStrike, when::kPastEnd));
  note(Event::kOneMarble, transform(when::kOneMarble));
  note(Event::kBoardEmpties, transform(when::kEmpty | when::kAfterExplosion));
  note(Event::kLineShrinks, transform(when::kShrinks));
  note(Event::kOverflow, transform(when::kOverflow));
  note(Event::kEveryMarbleExplodes,
       explosion(when::kMarbleOne) && explosion(when::kMarbleTwo) && explosion(when::kMarbleThree));
  note(Event::kLongRun, explosion(when::kSevenOrMore));
  note(Event::kDeepChain, explosion(when::kFifthWave));
  note(Event::kChainsMeet, explosion(when::kNeighbourBefore) || explosion(when::kOneRunBetween));
  return events;
}

}  // namespace blizzard::lab
