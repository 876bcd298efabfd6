#include "engine/lab/watch/blamer.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <tuple>

namespace blizzard::lab {

Blamer::Blamer(const Progress& progress, const Holders& holders, const Roles& roles)
    : progress_(progress),
      run_(*progress.run),
      recording_(run_.recording),
      holders_(holders),
      roles_(roles),
      reached_(run_.milestones[progress.reached]),
      last_right_(progress.last_right < 0 ? nullptr : &progress.rests[progress.last_right]) {}

bool Blamer::ReachedTheEnd() const {
  const int left = static_cast<int>(run_.milestones.size()) - progress_.Next();
  return last_right_ != nullptr && left <= 1 && FirstWrong() == nullptr;
}

std::optional<Divergence> Blamer::Find() const {
  const Rest* const wrong = FirstWrong();
  if (wrong == nullptr)
    return progress_.reached > 0 || roles_.IsDone(Stage::kStrike) ? Skipped(nullptr) : std::nullopt;
  // A function that crashes has no result.
  if (!run_.printed &&
      recording_.calls[wrong->call].ended >= std::ssize(recording_.steps) - StackDepth())
    return std::nullopt;
  if (IsWrongFromTheStart(*wrong)) return At(0, Stage::kStart, *wrong);
  const Rest& result = ResultOf(*wrong);
  if (auto found = KeptBeyond(result)) return found;
  if (auto found = GapsLeft(result)) return found;
  if (WasSkipped(result)) return Skipped(&result);
  if (auto found = ResultLost(result)) return found;
  const auto [milestone, stage] = AimOf(result);
  Divergence found = At(milestone, stage, result);
  AddSuspects(result, found);
  BlameCallee(result, found);
  // A helper that several functions use does only as it is told.
  if (OwnerOf(result) != result.call && roles_.IsShared(FunctionOf(result.call)))
    found.sightings[0].place = found.place =
        recording_.PlaceOf(recording_.calls[result.call].began - 1);
  if (stage == Stage::kStrike) {
    AddStrikeSources(result, found);
  } else {
    AddTableMakers(result, found);
  }
  return found;
}

std::vector<Divergence::Sighting> Blamer::RightSightings() const {
  std::map<int, Divergence::Sighting> by_step;
  for (const Rest& rest : progress_.rests) {
    if (rest.milestone < 0) continue;
    const Milestone& right = run_.milestones[rest.milestone];
    const bool removes = right.removes();
    const bool closed_up = removes && rest.cells == right.marbles;
    if (!closed_up && rest.cells != right.cells) continue;
    const int step = right.step + (closed_up ? 1 : 0);
    by_step.try_emplace(step, SightingOf(rest, step));
  }
  const auto all = std::views::values(by_step);
  return {all.begin(), all.end()};
}

// The calls that a crash has ended each take a step to return.
int Blamer::StackDepth() const {
  int depth = 0;
  while (depth + 1 < std::ssize(recording_.steps) && recording_.steps.rbegin()[depth].returned >= 0)
    ++depth;
  return depth;
}

Divergence::Sighting Blamer::SightingOf(const Rest& rest, int step) const {
  return {step, recording_.variables[rest.variable].name, rest.cells,
          recording_.PlaceOf(rest.written)};
}

Divergence Blamer::At(int milestone, Stage stage, const Rest& rest) const {
  const Milestone& right = run_.milestones[milestone];
  const bool removes = right.removes();
  const bool as_gaps = removes && stage != Stage::kCloseUp && rest.cells != rest.marbles;
  const Divergence::Sighting seen = SightingOf(rest, right.step + (removes && !as_gaps ? 1 : 0));
  return {Divergence::Kind::kWrong,
          right.spell,
          stage,
          seen.variable,
          as_gaps ? right.cells : right.marbles,
          rest.cells,
          seen.place,
          {seen.place.function},
          {seen}};
}

// Whether it may be a result: no later holding puts it right or outlives it, and it is not a list
// that its own function is known to leave half used.
bool Blamer::IsWrong(const Rest& rest) const {
  if (rest.milestone >= 0 || rest.used_up || rest.step < progress_.reached_at) return false;
  const Recording::Variable& variable = recording_.variables[rest.variable];
  if (recording_.calls[variable.call].ended <= LastRightStep()) return false;
  // A second name for a list shows only once the first has been given another.
  const auto has_marbles = [&rest](const Milestone& right) {
    return right.marbles == rest.marbles;
  };
  const auto is_right_then = [&rest](const Rest& other) {
    return other.step == rest.step && other.milestone >= 0;
  };
  if (std::ranges::any_of(progress_.rests, is_right_then) &&
      std::ranges::any_of(run_.milestones, has_marbles))
    return false;
  for (const Rest* later = &rest; last_right_ != nullptr && later <= last_right_; ++later) {
    if (later->variable == rest.variable && later->milestone >= 0) return false;
  }
  return variable.call != rest.call || !roles_.LeavesUnfinished(FunctionOf(rest.call), KeyOf(rest));
}

// One of two views of the marbles may be a little wrong from the start, and the other right.
bool Blamer::IsWrongFromTheStart(const Rest& rest) const {
  const Line& right = run_.milestones[0].marbles;
  const auto goes_on = [&](const Rest& later) {
    return later.variable == rest.variable && !roles_.SetsUp(FunctionOf(later.call)) &&
           Distance(later.marbles, rest.marbles) == 1;
  };
  const auto is_right = [&](const Rest& other) {
    return other.variable == rest.variable && other.milestone == 0;
  };
  return rest.milestone < 0 && right.size() > 3 && roles_.SetsUp(FunctionOf(rest.call)) &&
         progress_.IsResult(rest) && Distance(rest.marbles, right) == 1 &&
         std::ranges::any_of(progress_.rests, goes_on) &&
         std::ranges::none_of(progress_.rests, is_right);
}

// An empty list is most often one that has been used up, or is about to be filled.
const Blamer::Rest* Blamer::FirstWrong() const {
  const auto set_up = std::ranges::find_if(
      progress_.rests, [this](const Rest& rest) { return IsWrongFromTheStart(rest); });
  if (set_up != progress_.rests.end()) return &*set_up;
  for (const Rest& rest : progress_.rests) {
    if (IsWrong(rest) && !rest.marbles.empty()) return &rest;
  }
  for (const Rest& rest : progress_.rests) {
    const bool has_moved = last_right_ != nullptr && last_right_->call == rest.call &&
                           last_right_->variable != rest.variable;
    if (IsWrong(rest) && !has_moved && rest.step > LastRightStep() &&
        progress_.Next() < std::ssize(run_.milestones) && progress_.IsResult(rest))
      return &rest;
  }
  return nullptr;
}

int Blamer::DistanceFromRight(const Rest& rest) const {
  int least = INT32_MAX;
  for (int i = progress_.reached; i <= progress_.SpellEnd(); ++i)
    least = std::min(least, Distance(rest.marbles, run_.milestones[i].marbles));
  return least;
}

// The call whose result it is. A helper that does only a piece of a stage has none of its own.
int Blamer::OwnerOf(const Rest& rest) const {
  const int parent = recording_.calls[rest.call].parent;
  return parent > 0 && roles_.LeavesUnfinished(FunctionOf(rest.call), KeyOf(rest)) ? parent
                                                                                   : rest.call;
}

// What the work that began with `wrong` comes to. A call that may do several stages has no end to
// wait for, so there it is that holding, or one that comes straight after and is nearer to right.
const Blamer::Rest& Blamer::ResultOf(const Rest& wrong) const {
  const int call = OwnerOf(wrong);
  const std::string& function = FunctionOf(call);
  const bool does_one_stage = call > 1 && !roles_.HasSeveralStages(function) &&
                              (roles_.HasStage(function) || roles_.Copies(function));
  const Rest* best = &wrong;
  const auto rank = [&](const Rest& rest) {
    return std::tuple(rest.marbles.empty(), does_one_stage && !progress_.IsResult(rest),
                      DistanceFromRight(rest));
  };
  for (const Rest& rest : std::span(&wrong, std::to_address(progress_.rests.end())).subspan(1)) {
    if (rest.step > recording_.calls[call].ended) break;
    const bool is_own = (rest.call == call || OwnerOf(rest) == call) && IsWrong(rest);
    // A helper's every call has a result, and the last one counts.
    if (is_own &&
        (rank(rest) < rank(*best) || (rest.call != call && rest.variable == best->variable))) {
      best = &rest;
    } else if (!does_one_stage) {
      break;
    }
  }
  return *best;
}

// 0 if the line that wrote it is known to do that stage, 1 if its function is, and otherwise 2.
int Blamer::DoubtOf(const Rest& result, Stage stage) const {
  if (roles_.StagesOf(recording_.PlaceOf(result.written)).contains(stage)) return 0;
  const std::string& function = FunctionOf(OwnerOf(result));
  const bool does_it =
      roles_.Does(function, stage) || (stage == Stage::kCloseUp && roles_.Copies(function));
  return does_it && !roles_.HasSeveralStages(function) ? 1 : 2;
}

// Its doubt and its distance, as a spoilt copy or close-up of the marbles that were last right.
std::pair<int, int> Blamer::RankAsReached(const Rest& result) const {
  const bool removed = reached_.removes();
  const int away = Distance(result.marbles, reached_.marbles);
  const int doubt = std::min(DoubtOf(result, removed ? Stage::kCloseUp : reached_.stage),
                             DoubtOf(result, Stage::kCloseUp));
  const bool is_in_place = last_right_ != nullptr && last_right_->variable == result.variable;
  // A wrong strike is always near to what it struck, and a wrong transform may be too.
  const bool may_be_struck = !removed && OnlyRemoves(result) && last_right_->beyond == 0;
  if (may_be_struck && is_in_place && roles_.StagesOf(recording_.PlaceOf(result.written)).empty())
    return {2, INT32_MAX};
  if (reached_.stage == Stage::kStart && is_in_place) return {3, INT32_MAX};
  return {doubt, doubt == 2 && (removed ? away > 2 : may_be_struck) ? INT32_MAX : away};
}

bool Blamer::OnlyRemoves(const Rest& result) const {
  return Distance(result.marbles, reached_.marbles) ==
         std::ssize(reached_.marbles) - std::ssize(result.marbles);
}

// The milestone that `result` should have been, and the stage that it was to finish. That goes by
// what its line or else its function is known to do, and then by which is nearest.
std::pair<int, Stage> Blamer::AimOf(const Rest& result) const {
  std::pair aim(progress_.reached, reached_.removes() ? Stage::kCloseUp : reached_.stage);
  const int away = Distance(result.marbles, reached_.marbles);
  if (away == 0 || (last_right_ == nullptr && !reached_.marbles.empty())) return aim;
  std::pair best = RankAsReached(result);
  for (int i = progress_.reached + 1; i <= progress_.SpellEnd(); ++i) {
    const Milestone& right = run_.milestones[i];
    // A transform may have the right numbers in the wrong order.
    const bool is_shuffled = right.stage == Stage::kTransform &&
                             std::ranges::is_permutation(result.marbles, right.marbles);
    const std::pair each(DoubtOf(result, right.stage),
                         is_shuffled ? 0 : Distance(result.marbles, right.marbles));
    const bool loses_tie =
        aim.first > progress_.reached || (right.marbles == reached_.marbles && each.first == 2);
    if (each > best || (each == best && loses_tie)) continue;
    best = each;
    aim = {i, right.stage};
  }
  // It has taken marbles where no more should explode.
  const bool explodes =
      DoubtOf(result, Stage::kExplosion) < 2 || (reached_.removes() && best.first == 2 && away > 2);
  if (explodes && OnlyRemoves(result) && run_.milestones[aim.first].stage != Stage::kExplosion)
    return {progress_.Next() - 1, Stage::kExplosion};
  return aim;
}

}  // namespace blizzard::lab
