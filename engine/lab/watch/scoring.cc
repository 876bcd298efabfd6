// Where a program whose marbles are all right adds them up wrongly.

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <ranges>
#include <utility>

#include "engine/lab/watch/divergence.h"

namespace blizzard::lab {
namespace {

// A variable's key, and how it makes a score: the index that counts marble 1 in a list, or
// kPlainSum.
using Tally = std::pair<std::string, int>;
constexpr int kPlainSum = -1;

int64_t PointsIn(const Recording::Value& value, int first) {
  int64_t points = 0;
  for (int i = 0; i <= kMaxMarble; ++i)
    points += int64_t{value.At(0, i)} * (first == kPlainSum ? 1 : i + 1 - first);
  return points;
}

// What each comes to, over all the calls of its function.
std::map<Tally, int64_t> Totals(const Recording& recording) {
  std::map<Tally, int64_t> totals;
  for (const Recording::Variable& variable : recording.variables) {
    const Recording::Value& last = variable.values.back();
    totals[{variable.key, kPlainSum}] += PointsIn(last, kPlainSum);
    if (last.shape != Recording::Value::Shape::kList) continue;
    for (const int first : {0, 1}) totals[{variable.key, first}] += PointsIn(last, first);
  }
  return totals;
}

// Those that come to the `wanted` score in every run that has printed one.
std::set<Tally> TalliesOf(std::span<const Progress> runs, const auto& wanted) {
  std::map<Tally, int> agreeing;
  int telling = 0;
  std::set<Tally> refuted;
  for (const Progress& progress : runs) {
    if (!progress.run->printed) continue;
    const int64_t score = wanted(*progress.run);
    telling += score != 0 ? 1 : 0;
    for (const auto& [tally, total] : Totals(progress.run->recording)) {
      if (total != score) refuted.insert(tally);
      if (total == score && score != 0) ++agreeing[tally];
    }
  }
  std::set<Tally> tallies;
  for (const auto& [tally, count] : agreeing) {
    if (count == telling && !refuted.contains(tally)) tallies.insert(tally);
  }
  return tallies;
}

struct Addition {
  int step;
  const Recording::Variable* variable;
};

// The steps at which the first of `tallies` to get any points gets them.
std::vector<Addition> FirstAdditions(const Recording& recording, const std::set<Tally>& tallies) {
  std::map<std::string, std::vector<Addition>> by_key;
  for (const Recording::Variable& variable : recording.variables) {
    const auto tally = tallies.lower_bound({variable.key, kPlainSum});
    if (tally == tallies.end() || tally->first != variable.key) continue;
    for (const Recording::Value& value : variable.values) {
      if (!value.rows.empty()) by_key[variable.key].push_back({value.step, &variable});
    }
  }
  const auto first =
      std::ranges::min_element(by_key, {}, [](const auto& each) { return each.second[0].step; });
  return first == by_key.end() ? std::vector<Addition>() : first->second;
}

// Where a function that only strikes is at that step, if it is under way.
std::optional<Place> PlaceInStrike(const Recording& recording, int step, const Roles& roles) {
  for (; step > 0; step = recording.calls[recording.steps[step].call].began - 1) {
    Place place = recording.PlaceOf(step);
    if (roles.DoesOnly(place.function, Stage::kStrike)) return place;
  }
  return std::nullopt;
}

// Whether some variable or other counts the exploded marbles of each number rightly.
bool CountsEachNumber(std::span<const Progress> runs) {
  const auto is_counted = [runs](int marble) {
    const auto exploded = [marble](const WatchedRun& run) {
      int64_t count = 0;
      for (size_t i = 1; i < run.milestones.size(); ++i) {
        if (run.milestones[i].stage != Stage::kExplosion) continue;
        count += std::ranges::count(run.milestones[i - 1].marbles, marble) -
                 std::ranges::count(run.milestones[i].marbles, marble);
      }
      return count;
    };
    return !TalliesOf(runs, exploded).empty();
  };
  return std::ranges::all_of(std::array{1, 2, 3}, is_counted);
}

// The function that runs last, or one that it calls after the last change to the marbles.
int StepOfLastSum(const Progress& progress, const Roles& roles) {
  const Recording& recording = progress.run->recording;
  int last = static_cast<int>(recording.steps.size()) - 1;
  while (last > 0 && recording.steps[last].returned >= 0) --last;
  const Recording::Call& call = recording.calls.back();
  const bool only_sums = call.began > progress.rests.back().step && !roles.HasHelped(call.function);
  return only_sums ? std::min(call.ended - 1, last) : last;
}

}  // namespace

std::optional<Divergence> WrongScore(const Progress& run, std::span<const Progress> runs,
                                     const Roles& roles) {
  if (!run.run->printed) return std::nullopt;
  const auto narrow = [](int64_t score) {
    return static_cast<int>(std::clamp<int64_t>(score, INT32_MIN, INT32_MAX));
  };
  Divergence found = {.kind = Divergence::Kind::kScore,
                      .spell = run.run->milestones.back().spell,
                      .stage = Stage::kScore,
                      .expected = {narrow(run.run->score)},
                      .got = {narrow(*run.run->printed)}};
  const std::set<Tally> right = TalliesOf(runs, [](const WatchedRun& each) { return each.score; });
  const std::set<Tally> wrong =
      TalliesOf(runs, [](const WatchedRun& each) { return *each.printed; });
  // This run may add nothing at all, so any run can show where points are added.
  std::set<std::string> adders;
  std::optional<Place> in_strike;
  bool elsewhere = false;
  for (const Progress& each : std::views::reverse(runs)) {
    const Recording& recording = each.run->recording;
    for (const auto [step, variable] : FirstAdditions(recording, wrong)) {
      found.place = recording.PlaceOf(step);
      adders.insert(found.place.function);
      const std::optional<Place> striking = PlaceInStrike(recording, step, roles);
      if (striking) in_strike = striking;
      elsewhere |= !striking;
      found.variable = variable->name;
      // In "score += f()", f may be wrong, unless the right points are somewhere.
      const int returned = recording.steps[step].returned;
      if (returned >= 0 && right.empty()) found.suspects.insert(recording.calls[returned].function);
    }
  }
  found.suspects.insert(adders.begin(), adders.end());
  // If the strike scores nothing by the rules, points from there are the fault.
  if (in_strike && elsewhere && run.run->rules == Rules::kBoj) {
    found.place = *in_strike;
    found.suspects = {found.place.function};
  }
  if (adders.empty() && (!right.empty() || CountsEachNumber(runs))) {
    found.place = run.run->recording.PlaceOf(StepOfLastSum(run, roles));
    found.suspects = {found.place.function};
  }
  return found;
}

}  // namespace blizzard::lab
