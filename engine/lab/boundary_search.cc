#include "engine/lab/boundary_search.h"

#include <functional>

#include "engine/lab/mistakes.h"
#include "engine/lab/mutants.h"
#include "engine/lab/variation.h"

namespace blizzard::lab {
namespace {

constexpr const char* kCorpusText =
#include "engine/lab/corpus.inc"
    ;

// In cells that are simulated: about half a second.
constexpr double kUsualWork = 50e6;

// So that a constant earns little.
constexpr int kMaxWithOneScore = 3;

// A flaw to be caught.
struct Target {
  Phase phase;
  Flaw flaw;
  int escapes = 0;  // From cases that met its conditions.
};

// A case, and the targets that it must go on catching.
struct Holder {
  EditableCase draft;
  Ending right;
  Steps steps;
  std::vector<Target> duties;  // The last to forbid a step comes first.
};

// A few mutants need this, as to show in the fifth wave of a chain reaction.
Bounds Wider(Bounds bounds) {
  bounds.size.most = bounds.size.Nearest(13);
  bounds.spells.most = bounds.spells.Nearest(16);
  return bounds;
}

class BoundarySearch {
 public:
  explicit BoundarySearch(const SearchOptions& options)
      : small_(SmallEnd(options.bounds)),
        wider_(Wider(options.bounds)),
        random_(options.seed),
        game_{options.rules},
        most_work_(options.effort * kUsualWork) {
    for (EditableCase& draft : Corpus()) {
      if (Allows(options.bounds, draft)) Trace(std::move(draft), holders_.emplace_back());
    }
    for (const Mistake* mistake : KnownMistakes(options.rules)) Assign({{}, mistake->flaw});
    for (const auto& [mutation, flaw] : Mutants()) {
      if (!mutation->held_out) Assign({mutation->phase, flaw});
    }
    holders_.resize(kBoundaryCount);
  }

  std::vector<EditableCase> Run() {
    for (work_ = 0; work_ < most_work_;) {
      for (Holder& holder : holders_) Step(holder);
    }
    std::ranges::stable_sort(holders_, std::greater(),
                             [this](const Holder& holder) { return Weight(holder); });
    std::vector<EditableCase> cases;
    for (Holder& holder : holders_) {
      if (!holder.draft.spells.empty()) cases.push_back(std::move(holder.draft));
    }
    return cases;
  }

 private:
  Ending Play(const EditableCase& draft, const Flaw& flaw) {
    constexpr int kCellsASpellCosts = 24;
    work_ += static_cast<double>((Capacity(draft.size) + kCellsASpellCosts) * draft.spells.size());
    return game_.Play(draft, flaw);
  }

  void Trace(EditableCase draft, Holder& holder) {
    holder.draft = std::move(draft);
    game_.steps = &holder.steps;
    holder.right = Play(holder.draft, {});
    game_.steps = nullptr;
  }

  std::pair<bool, size_t> Weight(const Holder& holder) const {
    return {Allows(small_, holder.draft), holder.duties.size()};
  }

  static bool Meets(const Holder& holder, const Target& target) {
    return holder.steps.Meet(target.phase, target.flaw.when.value_or(0));
  }

  bool Catches(const Holder& holder, Target& target) {
    if (!Meets(holder, target)) return false;
    if (Play(holder.draft, target.flaw) != holder.right) return true;
    ++target.escapes;
    return false;
  }

  // Gives it to the first case that catches it. One that `except` gives up goes only to a small
  // case.
  bool HandOver(Target& target, const Holder* except) {
    for (Holder& holder : holders_) {
      if (&holder == except || (except != nullptr && !Allows(small_, holder.draft)) ||
          !Catches(holder, target))
        continue;
      holder.duties.push_back(target);
      return true;
    }
    return false;
  }

  void Assign(Target target) {
    if (!HandOver(target, nullptr)) uncaught_.push_back(target);
  }

  bool TrialIsWelcome(const Holder& replaced) const {
    int alike = 0;
    for (const Holder& holder : holders_) {
      if (holder.right != trial_.right || holder.draft.spells.empty()) continue;
      if (holder.draft == trial_.draft) return false;
      alike += &holder == &replaced ? 0 : 1;
    }
    return alike < kMaxWithOneScore;
  }

  // Tries one change to a case. One with no duties is free to start afresh.
  void Step(Holder& holder) {
    std::vector<Target>& duties = holder.duties;
    const bool afresh = holder.draft.spells.empty() || (duties.empty() && random_.OneIn(8));
    const bool small = afresh ? !random_.OneIn(4) : Allows(small_, holder.draft);
    const Bounds& bounds = small ? small_ : wider_;
    Trace(afresh ? RandomCase(bounds, random_) : Vary(holder.draft, bounds, random_), trial_);
    if (!TrialIsWelcome(holder)) return;
    const auto lost =
        std::ranges::find_if_not(duties, [this](Target& duty) { return Catches(trial_, duty); });
    if (lost != duties.end()) {
      std::rotate(duties.begin(), lost, lost + 1);
      if (random_.OneIn(16) && HandOver(duties.front(), &holder)) duties.erase(duties.begin());
      return;
    }
    trial_.duties.swap(duties);
    std::swap(trial_, holder);
    TakeUncaught(holder);
    TakeFromOthers(holder);
  }

  // Many mutants never change a score, so those that keep escaping are tried less and less.
  void TakeUncaught(Holder& holder) {
    std::erase_if(uncaught_, [&](Target& target) {
      const bool due =
          work_ < most_work_ && Meets(holder, target) && random_.OneIn(1 + target.escapes / 16);
      if (!due || !Catches(holder, target)) return false;
      holder.duties.push_back(target);
      return true;
    });
  }

  // Duties gather in few cases, which frees the others to explore. A wider case keeps only those
  // that no small one can take.
  void TakeFromOthers(Holder& holder) {
    for (Holder& other : holders_) {
      std::vector<Target>& duties = other.duties;
      while (!duties.empty() && Weight(other) < Weight(holder) && Catches(holder, duties.front())) {
        holder.duties.push_back(duties.front());
        duties.erase(duties.begin());
      }
    }
  }

  const Bounds small_;
  const Bounds wider_;
  Random random_;
  Game game_;
  const double most_work_;
  double work_ = 0;
  std::vector<Holder> holders_;
  Holder trial_;
  std::vector<Target> uncaught_;
};

}  // namespace

std::vector<EditableCase> Corpus() { return CompactCases(kCorpusText); }

std::vector<EditableCase> BoundaryCases(const SearchOptions& options) {
  return BoundarySearch(options).Run();
}

}  // namespace blizzard::lab
