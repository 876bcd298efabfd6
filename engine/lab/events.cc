#include "engine/lab/events.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <utility>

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

class EventWatcher {
 public:
  EventWatcher(const EditableCase& draft, const Bounds& bounds)
      : bounds_(bounds), marbles_(std::ssize(draft.line)) {
    const bool largest = draft.size >= bounds.size.most;
    const bool most = std::ssize(draft.spells) >= bounds.spells.most;
    Note(Event::kSmallestBoard, draft.size <= bounds.size.least);
    Note(Event::kLargestBoard, largest);
    Note(Event::kOneSpell, std::ssize(draft.spells) <= bounds.spells.least);
    Note(Event::kMostSpells, most);
    Note(Event::kLargestCase, largest && most && marbles_ == Capacity(draft.size));
    Note(Event::kEmptyBoard, draft.line.empty());
  }

  void See(const Game& game, Phase phase) {
    if (phase == Phase::kTransform) marbles_ = std::ssize(game.line);
    if (phase == Phase::kStrike) {
      const int first = static_cast<int>(Event::kFarthestUp);
      Note(static_cast<Event>(first + static_cast<int>(game.spell.direction) - 1),
           std::ranges::count(game.line, 0) >= bounds_.size.most / 2);
    }
    if (phase != Phase::kExplode) return;
    Note(Event::kLastSpellScores, game.spells_cast >= bounds_.spells.most);
    Note(Event::kLastCellExplodes, marbles_ == Capacity(game.size) && game.line.back() == 0);
  }

  Events Finish(const Steps& steps) {
    const auto explosion = std::bind_front(&Steps::Meet, &steps, Phase::kExplode);
    const auto transform = std::bind_front(&Steps::Meet, &steps, Phase::kTransform);
    Note(Event::kStrikeMisses, steps.Meet(Phase::kStrike, when::kPastEnd));
    Note(Event::kOneMarble, transform(when::kOneMarble));
    Note(Event::kBoardEmpties, transform(when::kEmpty | when::kAfterExplosion));
    Note(Event::kLineShrinks, transform(when::kShrinks));
    Note(Event::kOverflow, transform(when::kOverflow));
    Note(Event::kEveryMarbleExplodes, explosion(when::kMarbleOne) && explosion(when::kMarbleTwo) &&
                                          explosion(when::kMarbleThree));
    Note(Event::kLongRun, explosion(when::kSevenOrMore));
    Note(Event::kDeepChain, explosion(when::kFifthWave));
    Note(Event::kChainsMeet, explosion(when::kNeighbourBefore) || explosion(when::kOneRunBetween));
    return events_;
  }

 private:
  void Note(Event event, bool happens) {
    if (happens) events_.set(static_cast<int>(event));
  }

  const Bounds& bounds_;
  ptrdiff_t marbles_;  // At the start of the spell.
  Events events_;
};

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
  EventWatcher watcher(draft, bounds);
  Steps steps;
  Game{Rules::kBoj, std::bind_front(&EventWatcher::See, &watcher), &steps}.Play(draft);
  return watcher.Finish(steps);
}

}  // namespace blizzard::lab
