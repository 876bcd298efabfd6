#include "engine/lab/shrinker.h"

#include <iterator>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "engine/lab/game.h"
#include "engine/spiral.h"

namespace blizzard::lab {
namespace {

auto Bulk(const EditableCase& draft) {
  int reach = 0;
  for (const Spell& spell : draft.spells) reach += spell.distance;
  return std::tuple(draft.size, draft.spells.size(), draft.line.size(), reach,
                    std::reduce(draft.line.begin(), draft.line.end()));
}

// A run of the program may take a second, so the moves that cut the most come first.
class Shrinker {
 public:
  Shrinker(EditableCase draft, const std::function<bool(const EditableCase&)>& fails,
           const std::function<bool()>& stop)
      : best_(std::move(draft)), fails_(fails), stop_(stop) {}

  EditableCase Run() {
    for (EditableCase before; best_ != before && !stopped_;) {
      before = best_;
      Bisect(std::ssize(best_.spells) - 1,
             [](EditableCase& draft, int cut) { draft.spells.resize(draft.spells.size() - cut); });
      Bisect(std::ssize(best_.spells) - 1, SkipSpells);
      Bisect(best_.size / 2 - 1,
             [](EditableCase& draft, int cut) { draft = OnBoard(draft, draft.size - 2 * cut); });
      Bisect(std::ssize(best_.line),
             [](EditableCase& draft, int cut) { draft.line.resize(draft.line.size() - cut); });
      if (best_ == before) MoveInward();
      if (best_ == before) ErasePieces(&EditableCase::spells);
      if (best_ == before) ShortenSpells();
      if (best_ == before) ErasePieces(&EditableCase::line);
      if (best_ == before) LowerMarbles();
    }
    return best_;
  }

 private:
  bool Try(EditableCase draft) {
    if (stopped_ || !draft.IsLegal() || Bulk(draft) >= Bulk(best_)) return false;
    if (!tried_.insert(draft.Fingerprint()).second) return false;
    stopped_ = stop_();
    if (stopped_ || !fails_(draft)) return false;
    best_ = std::move(draft);
    return true;
  }

  // Looks for the largest cut, from 1 to `most`, that keeps the failure.
  void Bisect(ptrdiff_t most, void (*apply)(EditableCase&, int)) {
    const EditableCase whole = best_;
    for (int good = 0, bad = static_cast<int>(most) + 1, cut = bad - 1; cut > good;
         cut = (good + bad) / 2) {
      EditableCase draft = whole;
      apply(draft, cut);
      (Try(std::move(draft)) ? good : bad) = cut;
    }
  }

  // The board after any spell is a legal start.
  static void SkipSpells(EditableCase& draft, int count) {
    Game game;
    game.Start(draft);
    for (int i = 0; i < count; ++i) game.Cast(draft.spells[i]);
    draft.line = game.line;
    draft.spells.erase(draft.spells.begin(), draft.spells.begin() + count);
  }

  // Slides the marbles round the first spell's farthest hit to where a shorter spell hits.
  void MoveInward() {
    const EditableCase whole = best_;
    const Spell first = whole.spells.front();
    const int hit = PositionToward(first.direction, first.distance);
    for (int distance = 1; distance <= first.distance; distance += 1 + distance / 4) {
      for (const Direction direction :
           {Direction::kLeft, Direction::kDown, Direction::kRight, Direction::kUp}) {
        const int cut = hit - PositionToward(direction, distance);
        if (cut <= 0 || cut > std::ssize(whole.line)) continue;
        EditableCase draft = whole;
        draft.line.erase(draft.line.begin(), draft.line.begin() + cut);
        draft.spells.front() = {direction, distance};
        int size = 2 * distance + 1;
        while (Capacity(size) < std::ssize(draft.line)) size += 2;
        if (Try(OnBoard(draft, size))) return;
      }
    }
  }

  template <typename Items>
  void ErasePieces(Items EditableCase::* part) {
    for (ptrdiff_t piece = (std::ssize(best_.*part) + 1) / 2; piece > 0 && !stopped_; piece /= 2) {
      for (ptrdiff_t first = 0; first + piece <= std::ssize(best_.*part);) {
        EditableCase draft = best_;
        (draft.*part).erase((draft.*part).begin() + first, (draft.*part).begin() + first + piece);
        if (!Try(std::move(draft))) first += piece;
      }
    }
  }

  void ShortenSpells() {
    for (size_t i = 0; i < best_.spells.size(); ++i) {
      for (const int distance : {1, best_.spells[i].distance / 2, best_.spells[i].distance - 1}) {
        EditableCase draft = best_;
        draft.spells[i].distance = distance;
        if (Try(std::move(draft))) break;
      }
    }
  }

  // Only in a case small enough to be read.
  void LowerMarbles() {
    if (best_.size > 9) return;
    std::vector<MarbleRun> runs;
    FindRuns(best_.line, runs);
    for (const MarbleRun& run : runs) {
      for (int marble = 1; marble < run.marble; ++marble) {
        EditableCase draft = best_;
        std::fill_n(draft.line.begin() + run.first, run.length, marble);
        if (Try(std::move(draft))) break;
      }
    }
  }

  EditableCase best_;
  const std::function<bool(const EditableCase&)>& fails_;
  const std::function<bool()>& stop_;
  bool stopped_ = false;
  std::unordered_set<uint64_t> tried_;
};

}  // namespace

EditableCase Shrink(EditableCase draft, const std::function<bool(const EditableCase&)>& fails,
                    const std::function<bool()>& stop) {
  return Shrinker(std::move(draft), fails, stop).Run();
}

}  // namespace blizzard::lab
