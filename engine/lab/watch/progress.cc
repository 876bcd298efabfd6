#include "engine/lab/watch/progress.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <ranges>

namespace blizzard::lab {
namespace {

bool HasGap(const Holding& held) { return held.cells.size() != held.marbles.size(); }

bool IsSmallEdit(const Line& a, const Line& b) {
  constexpr int kMostCells = 3;
  const auto shorter = static_cast<ptrdiff_t>(std::min(a.size(), b.size()));
  const ptrdiff_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const ptrdiff_t end =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  int changed = 0;
  for (size_t i = 0; i < std::max(a.size(), b.size()); ++i)
    changed += (i < a.size() ? a[i] : 0) != (i < b.size() ? b[i] : 0) ? 1 : 0;
  return changed <= kMostCells ||
         std::max(std::ssize(a), std::ssize(b)) - std::min(start + end, shorter) <= kMostCells;
}

// `history` is one variable's, from the holding in question on. That is on its way if the same call
// goes on to add to it, or if the same line soon makes another small change.
bool IsOnItsWay(const Recording& recording, std::span<const Holding* const> history) {
  constexpr size_t kSoon = 4;
  constexpr int kNearLines = 8;
  const Recording::Step& own = recording.steps[history[0]->written];
  for (size_t i = 1; i < std::min(history.size(), kSoon + 1); ++i) {
    const Recording::Step& later = recording.steps[history[i]->written];
    const Line& before = history[i - 1]->cells;
    const Line& after = history[i]->cells;
    if (later.call != own.call || std::abs(later.line - own.line) > kNearLines) return false;
    if (i == 1 && after.size() > before.size() &&
        std::ranges::mismatch(before, after).in1 == before.end())
      return true;
    if (!IsSmallEdit(before, after)) return false;
    if (later.line == own.line) return true;
  }
  return false;
}

// Whether `after` is what is left once one marble has been taken from an end. Another may have come
// into view from beyond the last cell.
bool IsOneTaken(const Holding& before, const Holding& after) {
  const Line& a = before.cells;
  const Line& b = after.cells;
  if (a.empty() || b.size() + 1 < a.size() || b.size() > a.size()) return false;
  return std::equal(a.begin() + 1, a.end(), b.begin()) ||
         (b.size() < a.size() && std::equal(b.begin(), b.end(), a.begin()));
}

// Whether holding `index` of one variable is in a series of those that ends with nothing, or that
// goes on while other holders change.
bool IsUsedUp(std::span<const Holding* const> history, size_t index) {
  size_t first = index;
  size_t last = index;
  while (first > 0 && IsOneTaken(*history[first - 1], *history[first])) --first;
  while (last + 1 < history.size() && IsOneTaken(*history[last], *history[last + 1])) ++last;
  const bool others_change =
      last > first + 2 && history[last] - history[first + 1] > static_cast<ptrdiff_t>(last - first);
  return first < index && (history[last]->cells.empty() || others_change);
}

std::vector<Progress::Rest> RestsOf(const WatchedRun& run, const Holders& holders) {
  const std::vector<Holding> all = HoldingsOf(run, holders);
  std::map<int, std::vector<const Holding*>> histories;
  for (const Holding& held : all) histories[held.variable].push_back(&held);
  std::map<int, size_t> seen;
  std::vector<Progress::Rest> rests;
  for (const Holding& held : all) {
    const std::span<const Holding* const> history = histories[held.variable];
    const size_t index = seen[held.variable]++;
    if (IsOnItsWay(run.recording, history.subspan(index))) continue;
    rests.push_back({held, run.recording.steps[held.written].call});
    rests.back().used_up = IsUsedUp(history, index);
  }
  return rests;
}

// Any list that has been cleared or used up is empty. That counts only if no other holder has the
// marbles instead: one that its call writes, or one that has been given them since.
bool MeansNoMarbles(const Progress& progress, const Progress::Rest& empty) {
  const Recording& recording = progress.run->recording;
  std::map<int, const Progress::Rest*> last;  // Of each variable, by the end of the call.
  for (const Progress::Rest& rest : progress.rests) {
    if (rest.step > recording.calls[empty.call].ended) break;
    if (&rest > &empty && !rest.marbles.empty()) return false;
    last[rest.variable] = &rest;
  }
  const bool has_been_right = std::ranges::any_of(progress.rests, [&](const Progress::Rest& rest) {
    return recording.variables[rest.variable].key == recording.variables[empty.variable].key &&
           rest.milestone >= 0;
  });
  if (progress.last_right < 0 || !has_been_right) return progress.last_right < 0;
  const Progress::Rest& right = progress.rests[progress.last_right];
  const Progress::Rest& newest = *last.try_emplace(right.variable, &right).first->second;
  return newest.marbles.empty() ||
         recording.calls[recording.variables[newest.variable].call].ended <= empty.step;
}

// -1 for none. Gaps are right only where marbles have just gone, though a program may keep earlier
// ones too.
int MilestoneOf(const Progress& progress, size_t index) {
  const Progress::Rest& rest = progress.rests[index];
  const std::vector<Milestone>& milestones = progress.run->milestones;
  for (int i = progress.reached; i <= progress.SpellEnd(); ++i) {
    const Milestone& right = milestones[i];
    if (rest.marbles != right.marbles) continue;
    if (rest.marbles.empty() && !MeansNoMarbles(progress, rest)) return -1;
    const bool as_before =
        progress.last_right >= 0 && rest.cells == progress.rests[progress.last_right].cells;
    if (!HasGap(rest) || rest.cells == right.cells || as_before ||
        (right.removes() && i >= progress.Next()))
      return i;
  }
  return -1;
}

// A wrong result that a call has handed on since the last right one, or null. If the play then
// comes right again, that is luck, and the score may be wrong already.
const Progress::Rest* WrongResultBefore(const Progress& progress, const Progress::Rest& now) {
  const Recording& recording = progress.run->recording;
  for (const Progress::Rest* rest = &progress.rests[progress.last_right]; ++rest < &now;) {
    const Recording::Variable& variable = recording.variables[rest->variable];
    if (!rest->marbles.empty() && !rest->used_up && progress.IsResult(*rest) &&
        recording.calls[rest->call].ended <= now.written &&
        (variable.call != rest->call || variable.is_result()))
      return rest;
  }
  return nullptr;
}

}  // namespace

Progress::Progress(const WatchedRun& watched, const Holders& holders)
    : run(&watched), rests(RestsOf(watched, holders)) {
  for (int i = 0; i < std::ssize(rests); ++i) {
    Rest& rest = rests[i];
    rest.milestone = MilestoneOf(*this, i);
    if (rest.milestone < 0) continue;
    rest.jumps = rest.milestone > Next();
    if (const Rest* const wrong =
            rest.jumps && last_right >= 0 ? WrongResultBefore(*this, rest) : nullptr) {
      wrong_for_a_while = run->recording.variables[wrong->variable].key;
      rest.milestone = -1;
      break;
    }
    rest.first = last_right < 0 || rest.milestone > reached;
    rest.closes_up = !rest.first && !HasGap(rest) && HasGap(rests[last_right]);
    if (rest.first) reached_at = rest.step;
    reached = rest.milestone;
    last_right = i;
  }
}

bool Progress::IsResult(const Rest& rest) const {
  for (const Rest* later = &rest; ++later < std::to_address(rests.end());) {
    if (later->variable == rest.variable) return !run->recording.IsWithin(later->call, rest.call);
  }
  return true;
}

int Progress::Next() const {
  const std::vector<Milestone>& milestones = run->milestones;
  int next = reached;
  while (next < std::ssize(milestones) && milestones[next].marbles == milestones[reached].marbles)
    ++next;
  return next;
}

int Progress::SpellEnd() const {
  const std::vector<Milestone>& milestones = run->milestones;
  int end = std::min(Next(), static_cast<int>(milestones.size()) - 1);
  while (milestones[end].stage != Stage::kTransform) ++end;
  return end;
}

Roles::Roles(std::span<const Progress> runs) {
  for (const Progress& progress : runs) {
    AddStages(progress);
    AddReturns(progress);
    AddLaterCalls(progress);
  }
}

void Roles::AddStages(const Progress& progress) {
  const Recording& recording = progress.run->recording;
  const Progress::Rest* last_wave = nullptr;
  for (int last_milestone = 0; const Progress::Rest& rest : progress.rests) {
    if (rest.milestone < 0) continue;
    const std::string& writer = recording.calls[rest.call].function;
    const std::pair line(writer, recording.steps[rest.written].line);
    if (!rest.first && !rest.closes_up) {
      copiers_.insert(writer);
      lines_[line].insert(Stage::kCloseUp);
      continue;
    }
    const std::vector<Milestone>& milestones = progress.run->milestones;
    const Stage stage = rest.first ? milestones[rest.milestone].stage : Stage::kCloseUp;
    const bool is_later_wave =
        stage == Stage::kExplosion && milestones[rest.milestone - 1].stage == stage;
    lines_[line].insert(stage);
    for (int call = rest.call; call > 0; call = recording.calls[call].parent) {
      const std::string& function = recording.calls[call].function;
      stages_[function].insert(stage);
      if (!is_later_wave) continue;
      const bool made_the_last = last_milestone + 1 < rest.milestone || last_wave == nullptr ||
                                 recording.IsWithin(last_wave->call, call);
      (made_the_last ? wave_makers_ : repeated_).insert(function);
    }
    if (stage == Stage::kExplosion) last_wave = &rest;
    last_milestone = rest.milestone;
  }
}

void Roles::AddReturns(const Progress& progress) {
  const Recording& recording = progress.run->recording;
  for (const Recording::Call& call : recording.calls) {
    callers_[call.function].insert(recording.calls[std::max(call.parent, 0)].function);
    if (call.ended <= progress.reached_at) helpers_.insert(call.function);
  }
  // Between two holdings that are right, with no milestone missed.
  constexpr int kFar = 8;
  const Progress::Rest* right = nullptr;
  for (const Progress::Rest& rest : std::views::reverse(progress.rests)) {
    if (rest.milestone >= 0) right = &rest;
    if (right == nullptr || right == &rest || right->jumps || rest.marbles.empty() ||
        !progress.IsResult(rest))
      continue;
    const Recording::Variable& variable = recording.variables[rest.variable];
    const Recording::Call& call = recording.calls[rest.call];
    const bool is_finished_later =
        right->variable == rest.variable && recording.IsWithin(right->call, call.parent) &&
        (right->call == call.parent || recording.calls[right->call].function == call.function);
    // A result that is far from right and does no harm is a list of something else.
    const bool is_other =
        Distance(rest.marbles, progress.run->milestones[right->milestone].marbles) > kFar;
    if (is_finished_later || (variable.call == rest.call && (!variable.is_result() || is_other)))
      unfinished_.emplace(call.function, variable.key);
  }
}

// Whatever runs for each spell also runs after the first change to the marbles, if there are two.
void Roles::AddLaterCalls(const Progress& progress) {
  const auto start = std::ranges::find(progress.rests, 0, &Progress::Rest::milestone);
  const auto change = std::find_if(start, progress.rests.end(), [&](const Progress::Rest& rest) {
    const auto first = std::ranges::find(progress.rests, rest.variable, &Progress::Rest::variable);
    return rest.milestone > 0 || (rest.milestone < 0 && !rest.marbles.empty() && &*first != &rest);
  });
  if (progress.run->draft.spells.size() < 2 || change == progress.rests.end()) return;
  for (const Recording::Call& call : progress.run->recording.calls) {
    if (call.ended > change->step) in_spells_.insert(call.function);
  }
}

bool Roles::IsDone(Stage stage) const {
  return std::ranges::any_of(stages_,
                             [stage](const auto& each) { return each.second.contains(stage); });
}

void Roles::Add(const Place& place, Stage stage) {
  if (IsDone(stage)) return;
  stages_[place.function].insert(stage);
  lines_[{place.function, place.line}].insert(stage);
}

std::set<Stage> Roles::StagesOf(const Place& place) const {
  const auto found = lines_.find({place.function, place.line});
  return found == lines_.end() ? std::set<Stage>() : found->second;
}

int Roles::LineOf(const std::string& function, Stage stage) const {
  for (const auto& [line, stages] : lines_) {
    if (line.first == function && stages.contains(stage)) return line.second;
  }
  return 0;
}

bool Roles::HasSeveralStages(const std::string& function) const {
  const auto does = [&](Stage stage) { return Does(function, stage); };
  return std::ranges::count_if(
             std::array{Stage::kStart, Stage::kStrike, Stage::kExplosion, Stage::kTransform},
             does) > 1;
}

bool Roles::Does(const std::string& function, Stage stage) const {
  const auto found = stages_.find(function);
  return found != stages_.end() && found->second.contains(stage);
}

bool Roles::DoesOnly(const std::string& function, Stage stage) const {
  for (const Stage other : {Stage::kStrike, Stage::kExplosion, Stage::kTransform}) {
    if (other != stage && Does(function, other)) return false;
  }
  return Does(function, stage);
}

}  // namespace blizzard::lab
