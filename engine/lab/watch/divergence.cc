#include "engine/lab/watch/divergence.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/lab/watch/blamer.h"

namespace blizzard::lab {
namespace {

// A holder that is wrong for a while in nearly every run is being misread, and is dropped.
std::vector<Progress> FollowAll(std::span<const WatchedRun> runs, Holders& holders) {
  while (true) {
    std::vector<Progress> all;
    std::map<std::string, size_t> doubts;
    for (const WatchedRun& run : runs) ++doubts[all.emplace_back(run, holders).wrong_for_a_while];
    const auto misread = std::ranges::find_if(doubts, [&](const auto& each) {
      return !each.first.empty() && 4 * each.second > 3 * runs.size();
    });
    if (misread == doubts.end()) return all;
    holders.layouts.erase(misread->first);
  }
}

// A short line changes so little that a right step can pass unnoticed. Then what looks wrong is
// right for a later spell.
bool HasLostTrack(const Progress& progress, const Divergence& found) {
  const auto later = std::span(progress.run->milestones).subspan(progress.SpellEnd() + 1);
  return found.kind == Divergence::Kind::kWrong && !found.got.empty() &&
         std::ranges::count(later, found.got, &Milestone::cells) > 0;
}

std::optional<Divergence> DivergenceOf(const Progress& progress, std::span<const Progress> all,
                                       const Holders& holders, const Roles& roles) {
  const Blamer blamer(progress, holders, roles);
  std::optional<Divergence> found;
  if (!blamer.ReachedTheEnd()) {
    found = WrongSpiralTable(progress, holders);
    if (!found) found = blamer.Find();
  } else if (progress.run->printed != progress.run->score) {
    found = WrongScore(progress, all, roles);
  }
  if (!found || HasLostTrack(progress, *found)) return std::nullopt;
  std::vector<Divergence::Sighting> right = blamer.RightSightings();
  if (!found->sightings.empty())
    std::erase_if(right, [&](const auto& seen) { return seen.step >= found->sightings[0].step; });
  found->sightings.insert(found->sightings.begin(), right.begin(), right.end());
  return found;
}

// The first of a failing run among those that the most runs agree on.
std::optional<Divergence> Consensus(std::span<const Divergence> all,
                                    std::span<const WatchedRun> runs) {
  struct Support {
    int votes = 0;
    int failures = 0;
    const Divergence* first = nullptr;
  };
  std::map<std::pair<std::string, bool>, Support> by_function;
  for (const Divergence& found : all) {
    const WatchedRun& run = runs[found.run];
    const bool in_scoring = found.stage == Stage::kScore;
    Support& support = by_function[{found.place.function, in_scoring}];
    // On the smallest board much is right by chance, and wrong marbles say more than right ones.
    support.votes += (run.draft.size > kMinSize ? 2 : 1) * (in_scoring ? 1 : 2);
    if (run.printed != run.score && support.failures++ == 0) support.first = &found;
  }
  const auto rank = [](const auto& each) {
    return std::pair(each.second.votes,
                     each.second.first != nullptr && each.second.first->run == 0);
  };
  const auto most = std::ranges::max_element(by_function, {}, rank);
  if (most == by_function.end() || most->second.failures < 2) return std::nullopt;
  Divergence found = *most->second.first;
  // The line that does a step wrongly in one run is the one that misses it in another.
  for (const Divergence& other : all) {
    if (found.kind == Divergence::Kind::kSkipped && other.kind == Divergence::Kind::kWrong &&
        other.stage == found.stage && other.place.function == found.place.function) {
      found.place = other.place;
      found.suspects.insert(other.suspects.begin(), other.suspects.end());
    }
  }
  for (const auto& [key, support] : by_function) {
    const bool is_near = 2 * support.votes >= most->second.votes && support.failures > 0;
    const bool stands_alone = support.failures > 1 && !key.second;
    if ((is_near || stands_alone) && !key.first.empty()) found.suspects.insert(key.first);
  }
  return found;
}

}  // namespace

std::optional<Divergence> FindDivergence(std::span<const WatchedRun> runs) {
  Holders holders = FindHolders(runs);
  if (holders.layouts.empty()) return std::nullopt;
  const std::vector<Progress> all = FollowAll(runs, holders);
  // If it earns the right points and is never seen to play, its real line has not been found.
  const auto earns = [](const WatchedRun& run) {
    return run.score > 0 && run.printed == run.score;
  };
  if (std::ranges::count_if(runs, earns) > 1 &&
      std::ranges::max(all, {}, &Progress::reached).reached == 0)
    return std::nullopt;
  Roles roles(all);
  for (const Progress& progress : all) {
    const std::optional<Divergence> found = DivergenceOf(progress, all, holders, roles);
    if (found && found->kind == Divergence::Kind::kWrong && found->suspects.size() == 1)
      roles.Add(found->place, found->stage);
  }
  std::vector<Divergence> each;
  for (size_t i = 0; i < all.size(); ++i) {
    if (auto found = DivergenceOf(all[i], all, holders, roles)) {
      found->run = i;
      each.push_back(*std::move(found));
    }
  }
  return Consensus(each, runs);
}

}  // namespace blizzard::lab
