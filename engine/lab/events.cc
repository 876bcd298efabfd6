#include "engine/lab/events.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "engine/lab/game.h"

namespace blizzard::lab {
namespace {

// Two runs that a gap kept apart make at most six.
constexpr int kLongRunLength = 7;
constexpr int kDeepChainWaves = 5;

constexpr std::array<EventText, kEventCount> kEventTexts = {{
    {"smallest-board", "N is 3"},
    {"largest-board", "N is 49"},
    {"one-spell", "M is 1"},
    {"most-spells", "M is 100"},
    {"largest-case", "N is 49, M is 100 and the board is full"},
    {"farthest-up", "a strike hits a marble 24 cells up"},
    {"farthest-down", "a strike hits a marble 24 cells down"},
    {"farthest-left", "a strike hits a marble 24 cells to the left"},
    {"farthest-right", "a strike hits a marble 24 cells to the right"},
    {"empty-board", "the board starts empty"},
    {"one-marble", "a single marble is transformed"},
    {"board-empties", "the last marbles explode"},
    {"strike-misses", "a strike reaches past the last marble"},
    {"line-shrinks", "a transform makes the line shorter"},
    {"overflow", "a transform makes more marbles than fit"},
    {"last-cell-explodes", "the marble from the last cell of a full board explodes"},
    {"last-spell-scores", "the 100th spell sets off an explosion"},
    {"every-marble-explodes", "marbles 1, 2 and 3 all explode"},
    {"long-run", "a run of 7 or more explodes"},
    {"deep-chain", "one spell sets off 5 or more waves"},
    {"chains-meet", "two runs explode together, with at most one run between them"},
}};

class EventWatcher {
 public:
  explicit EventWatcher(const Draft& draft) : draft_(draft), before_(draft.line) {
    const bool largest = draft.size == kContestMaxSize;
    const bool most = draft.spells.size() == kContestMaxSpells;
    Note(Event::kSmallestBoard, draft.size == kMinSize);
    Note(Event::kLargestBoard, largest);
    Note(Event::kOneSpell, draft.spells.size() == 1);
    Note(Event::kMostSpells, most);
    Note(Event::kLargestCase, largest && most && std::ssize(before_) == Capacity(draft.size));
    Note(Event::kEmptyBoard, before_.empty());
  }

  void See(const Game& game, Phase phase) {
    if (phase == Phase::kStrike) SeeStrike(game);
    if (phase == Phase::kExplode) SeeWave(game);
    if (phase == Phase::kTransform) {
      Note(Event::kOneMarble, before_.size() == 1);
      Note(Event::kBoardEmpties, before_.empty() && waves_ > 0);
      Note(Event::kLineShrinks, game.line.size() < before_.size());
      Note(Event::kOverflow, 2 * RunsOf(before_).size() > game.line.size());
    }
    before_ = game.line;
  }

  const Events& events() const { return events_; }

 private:
  void Note(Event event, bool happens) {
    if (happens) events_.set(static_cast<int>(event));
  }

  void SeeStrike(const Game& game) {
    const auto [direction, distance] = draft_.spells[game.spell - 1];
    const auto farthest = static_cast<int>(Event::kFarthestUp) + static_cast<int>(direction) - 1;
    Note(static_cast<Event>(farthest), std::ssize(game.removed) == kContestMaxSize / 2);
    Note(Event::kStrikeMisses, std::ssize(game.removed) < distance && !before_.empty());
    waves_ = 0;
    last_cell_in_play_ = std::ssize(before_) == Capacity(game.size);
  }

  void SeeWave(const Game& game) {
    Note(Event::kDeepChain, ++waves_ >= kDeepChainWaves);
    Note(Event::kLastSpellScores, game.spell == kContestMaxSpells);
    Note(Event::kLastCellExplodes, last_cell_in_play_ && game.line.back() == 0);
    int since_explosion = 2;
    for (const MarbleRun& run : RunsOf(before_)) {
      if (run.length < kExplodingRun) {
        ++since_explosion;
        continue;
      }
      Note(Event::kLongRun, run.length >= kLongRunLength);
      Note(Event::kChainsMeet, since_explosion <= 1);
      Note(Event::kEveryMarbleExplodes, exploded_.set(run.marble - 1).all());
      since_explosion = 0;
    }
  }

  const Draft& draft_;
  Line before_;  // The line as the last phase left it.
  Events events_;
  std::bitset<kMaxMarble> exploded_;
  int waves_ = 0;
  bool last_cell_in_play_ = false;
};

}  // namespace

const EventText& Describe(Event event) { return kEventTexts[static_cast<int>(event)]; }

Events EventsOf(const Draft& draft) {
  EventWatcher watcher(draft);
  Play(draft, Rules::kBoj, {}, std::bind_front(&EventWatcher::See, &watcher));
  return watcher.events();
}

}  // namespace blizzard::lab
