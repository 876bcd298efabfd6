#include "engine/lab/watch/holders.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "engine/lab/replay.h"
#include "engine/lab/watch/layout_reading.h"

namespace blizzard::lab {
namespace {

using Kind = Layout::Kind;
using Shape = Recording::Value::Shape;
using Value = Recording::Value;
using Variable = Recording::Variable;

// Fewer marbles than this may be right by chance.
constexpr size_t kTellingLength = 7;

// Of a function that does a whole stage.
constexpr size_t kMostCallsASpell = 5;

// A program can print any recording, so the work on one is bounded: in calls of one function that
// are read, in holdings that are tried in all, and in those of one run.
constexpr int kMaxInstances = 200;
constexpr int64_t kMaxTries = 3'000'000;
constexpr size_t kMaxHoldings = 10'000;

// A variable in every call and every run.
struct Instances {
  std::vector<std::pair<const WatchedRun*, const Variable*>> all;
  Shape shape = Shape::kNumber;
};

// How well a layout reads a variable.
struct Fit {
  int milestones = 0;  // That it then holds, of the telling ones, over all runs.
  int lengths = 0;     // How many of those differ in length.
  int64_t steps = 0;   // For how long.
  int starts = 0;      // How many of them are the start of a case.
};

// What comes before the first cell may be the shark, but not a marble.
bool SkipsMarble(const Variable& list, const Layout& layout, int step) {
  if (layout.kind != Kind::kList && layout.kind != Kind::kTerminated) return false;
  const Value& value = *ValueAt(list.values, step);
  const auto is_marble = [&value](int i) {
    return value.At(0, i) >= 1 && value.At(0, i) <= kMaxMarble;
  };
  return (layout.padding > 0 && is_marble(0)) || (layout.padding > 1 && is_marble(1));
}

Fit FitOf(const Instances& instances, const Layout& layout, int64_t& tries) {
  std::set<const Milestone*> held_ones;
  std::set<size_t> lengths;
  int64_t steps = 0;
  for (const auto& [run, variable] : instances.all | std::views::take(kMaxInstances)) {
    if (tries > kMaxTries) break;
    const std::vector<Holding> history = History(*run, *variable, layout, tries);
    const int64_t last = std::min<int64_t>(run->recording.calls[variable->call].ended,
                                           std::ssize(run->recording.steps));
    for (size_t i = 0; i < history.size(); ++i) {
      const Holding& held = history[i];
      const auto right = std::ranges::find_if(run->milestones, [&held](const Milestone& each) {
        return held.cells == each.cells || held.cells == each.marbles;
      });
      if (right == run->milestones.end() || held.marbles.size() < kTellingLength ||
          SkipsMarble(*variable, layout, held.step))
        continue;
      held_ones.insert(&*right);
      lengths.insert(held.marbles.size());
      steps += (i + 1 < history.size() ? history[i + 1].step : last) - held.step + 1;
    }
  }
  return {static_cast<int>(held_ones.size()), static_cast<int>(lengths.size()), steps,
          static_cast<int>(std::ranges::count(held_ones, Stage::kStart, &Milestone::stage))};
}

// Whether `test` is true of some value as a loose list, and some telling milestone.
bool AnyValue(const Instances& instances,
              const std::function<bool(const Line& held, const Line& right)>& test) {
  for (const auto& [run, variable] : instances.all) {
    for (const Value& value : variable->values) {
      const Line held = ReadAs(value, {Kind::kLoose}, run->draft.size).marbles;
      for (const Milestone& right : run->milestones) {
        if (right.marbles.size() >= kTellingLength && test(held, right.marbles)) return true;
      }
    }
  }
  return false;
}

bool StartsAs(const Line& held, const Line& right) {
  return held.size() >= right.size() && std::equal(right.begin(), right.end(), held.begin());
}

bool HasNearlyTheSameMarbles(const Line& held, const Line& right) {
  constexpr size_t kLongEnough = 16;
  std::array<int, kMaxMarble + 2> surplus = {};
  for (const int marble : held) ++surplus[std::min(marble, kMaxMarble + 1)];
  for (const int marble : right) --surplus[marble];
  int odd = 0;
  for (const int count : surplus) odd += std::abs(count);
  return right.size() >= kLongEnough && odd <= 2;
}

// The plainer ones first.
std::vector<Layout> LayoutsFor(const Instances& instances) {
  std::vector<Layout> layouts;
  for (int padding = 0; padding < 3; ++padding) {
    if (instances.shape == Shape::kList) {
      for (const Kind kind : {Kind::kList, Kind::kTerminated, Kind::kRowByRow, Kind::kInward})
        layouts.push_back({kind, padding});
      continue;
    }
    layouts.push_back({Kind::kGrid, padding});
    for (int column = 0; column < 4; ++column) layouts.push_back({Kind::kColumn, padding, column});
  }
  if (instances.shape == Shape::kList) layouts.push_back({Kind::kStack});
  // A flat list of runs is also the line after a transform, which it has already been read as.
  if (instances.shape == Shape::kRows) layouts.push_back({Kind::kLengthsFirst});
  if (instances.shape == Shape::kRows) layouts.push_back({Kind::kNumbersFirst});
  return layouts;
}

// The keys of the numbers that last as long as the list, and are at some time about a milestone's
// length.
std::set<std::string> LengthsBeside(const Instances& instances) {
  std::set<std::string> keys;
  std::set<const Variable*> looked_at;
  for (const auto& [run, list] : instances.all | std::views::take(kMaxInstances)) {
    const auto is_length = [run](const Value& value) {
      return value.shape == Shape::kNumber &&
             std::ranges::any_of(run->milestones, [&value](const Milestone& right) {
               return right.marbles.size() >= kTellingLength &&
                      std::abs(value.At(0, 0) - std::ssize(right.marbles)) <= 1;
             });
    };
    for (const Variable* each : VariablesBeside(run->recording, *list)) {
      if (looked_at.insert(each).second && std::ranges::any_of(each->values, is_length))
        keys.insert(each->key);
    }
  }
  return keys;
}

std::optional<Layout> BestLayout(const Instances& instances, int64_t& tries) {
  std::optional<Layout> best;
  Fit most;
  const auto consider = [&](const Layout& layout) {
    const Fit fit = FitOf(instances, layout, tries);
    // Any counter is at some time the right length. And an end can hide marbles that the program
    // does use. So an end must show more, and for longer.
    const bool has_end = !layout.end.empty() || layout.kind == Kind::kTerminated;
    const bool replaces_end = best && !best->end.empty() && layout.front.empty();
    // A queue is always on the move, so it must only show much more.
    const bool is_queue = !layout.front.empty() && fit.milestones > 2 * most.milestones;
    if ((has_end && !is_queue && (fit.lengths < 2 || fit.steps <= most.steps)) ||
        (!replaces_end && fit.milestones <= most.milestones))
      return;
    best = layout;
    most = fit;
  };
  std::ranges::for_each(LayoutsFor(instances), consider);
  const bool may_have_end = instances.shape == Shape::kList && AnyValue(instances, StartsAs);
  const std::set<std::string> keys =
      may_have_end ? LengthsBeside(instances) : std::set<std::string>();
  for (const std::string& key : keys) {
    for (int i = 0; i < 4; ++i)
      consider({Kind::kList, /*padding=*/i / 2, 0, key, /*past_end=*/i % 2});
  }
  // A queue that is never moved back holds only the first milestone at its start.
  const bool is_only_first = best && best->end.empty() && most.milestones == most.starts;
  for (const std::string& end : keys) {
    Layout queue = is_only_first ? Layout{.end = end} : best.value_or(Layout());
    if (queue.end != end) continue;
    for (const std::string& front : keys) {
      queue.front = front;
      consider(queue);
    }
  }
  if (!best && instances.shape == Shape::kList && AnyValue(instances, HasNearlyTheSameMarbles))
    return Layout{Kind::kLoose};
  return best;
}

size_t SpellsIn(std::span<const WatchedRun> runs) {
  size_t spells = 0;
  for (const WatchedRun& run : runs) spells += run.draft.spells.size();
  return spells;
}

void FindSetters(std::span<const WatchedRun> runs, Holders& holders) {
  std::map<std::string, size_t> writing_calls;
  for (const WatchedRun& run : runs) {
    std::set<int> calls;
    for (const Holding& held : HoldingsOf(run, holders)) {
      const int call = run.recording.steps[held.written].call;
      if (calls.insert(call).second) ++writing_calls[run.recording.calls[call].function];
    }
  }
  for (const auto& [function, count] : writing_calls) {
    if (count > kMostCallsASpell * SpellsIn(runs)) holders.setters.insert(function);
  }
}

// The step itself, or the one from which the setter that has it was called.
int StepOfCaller(const Recording& recording, const std::set<std::string>& setters, int step) {
  for (const Recording::Call* call = &recording.calls[recording.steps[step].call];
       setters.contains(call->function) && call->parent > 0; call = &recording.calls[call->parent])
    step = call->began - 1;
  return step;
}

}  // namespace

WatchedRun::WatchedRun(EditableCase played, Rules under, Recording recorded,
                       std::optional<int64_t> answer)
    : draft(std::move(played)), rules(under), recording(std::move(recorded)), printed(answer) {
  constexpr std::array kStages = {Stage::kStrike, Stage::kCloseUp, Stage::kExplosion,
                                  Stage::kTransform};
  const std::vector<Frame> frames = RecordReplay(draft.ToPuzzle(rules), nullptr)->right;
  for (int step = 0; step < std::ssize(frames); ++step) {
    const Frame& frame = frames[step];
    if (frame.phase == Phase::kCloseUp) continue;
    Milestone& right = milestones.emplace_back(Milestone{
        step, frame.spell, step == 0 ? Stage::kStart : kStages[static_cast<int>(frame.phase)],
        Line(frame.line.begin(), frame.line.end())});
    TrimEnd(right.cells);
    std::ranges::remove_copy(right.cells, std::back_inserter(right.marbles), 0);
  }
  score = frames.back().score;
}

Holders FindHolders(std::span<const WatchedRun> runs) {
  std::map<std::string, Instances> by_key;
  for (const WatchedRun& run : runs) {
    for (const Variable& variable : run.recording.variables) {
      Instances& instances = by_key[variable.key];
      instances.all.emplace_back(&run, &variable);
      for (const Value& value : variable.values)
        instances.shape = std::max(instances.shape, value.shape);
    }
  }
  Holders holders;
  int64_t tries = 0;
  for (const auto& [key, instances] : by_key) {
    if (tries > kMaxTries) return {};
    // What a function has for a moment, once for each marble, is a view of some other holder.
    const bool is_fleeting = instances.all.size() > 2 * kMostCallsASpell * SpellsIn(runs);
    if (instances.shape == Shape::kNumber || is_fleeting) continue;
    if (const std::optional<Layout> layout = BestLayout(instances, tries))
      holders.layouts[key] = *layout;
  }
  FindSetters(runs, holders);
  return holders;
}

std::vector<Holding> HoldingsOf(const WatchedRun& run, const Holders& holders) {
  std::vector<Holding> all;
  int64_t tries = 0;
  for (int i = 0; i < std::ssize(run.recording.variables); ++i) {
    const Variable& variable = run.recording.variables[i];
    const auto holder = holders.layouts.find(variable.key);
    if (holder == holders.layouts.end()) continue;
    for (Holding& held : History(run, variable, holder->second, tries)) {
      held.variable = i;
      held.written = StepOfCaller(run.recording, holders.setters, held.written);
      all.push_back(std::move(held));
    }
    if (all.size() > kMaxHoldings || tries > kMaxTries) return {};
  }
  std::ranges::stable_sort(all, {}, &Holding::step);
  return all;
}

int Distance(const Line& a, const Line& b) {
  // The longest common subsequence, a row at a time.
  std::vector<int> common(b.size() + 1);
  for (const int marble : a) {
    for (size_t i = 1, diagonal = 0; i <= b.size(); ++i) {
      const int best =
          marble == b[i - 1] ? static_cast<int>(diagonal) + 1 : std::max(common[i], common[i - 1]);
      diagonal = std::exchange(common[i], best);
    }
  }
  return static_cast<int>(a.size() + b.size()) - 2 * common.back();
}

}  // namespace blizzard::lab
