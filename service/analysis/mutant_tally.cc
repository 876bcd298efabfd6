#include "service/analysis/mutant_tally.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "engine/lab/boundary_search.h"

namespace blizzard::service {
namespace {

// In cells that are simulated: a few seconds.
constexpr int64_t kMostMutantWork = 1'000'000'000;

// Removes the mutants that `draft` catches, and returns them.
std::vector<lab::Mutant> TakeCaught(const lab::EditableCase& draft, Rules rules,
                                    std::vector<lab::Mutant>& mutants, ThreadPool& pool) {
  const lab::Steps steps = lab::StepsOf(draft);
  const lab::Ending right = lab::Play(draft, rules);
  std::vector<char> is_caught(mutants.size());
  pool.ForEach(
      static_cast<int>(mutants.size()),
      [&](int i) {
        const auto& [mutation, flaw] = mutants[i];
        is_caught[i] =
            steps.Meet(mutation->phase, *flaw.when) && lab::Play(draft, rules, flaw) != right ? 1
                                                                                              : 0;
      },
      [] { return false; });
  std::vector<lab::Mutant> caught;
  for (size_t i = 0; const lab::Mutant& mutant : std::exchange(mutants, {}))
    (is_caught[i++] != 0 ? caught : mutants).push_back(mutant);
  return caught;
}

std::string BugText(const lab::Mutation& mutation) {
  constexpr std::array kPhaseWords = {"the strike ", "the close-up ", "an explosion ",
                                      "the transform "};
  return kPhaseWords[static_cast<size_t>(mutation.phase)] + std::string(mutation.name);
}

}  // namespace

MutantTally TallyMutants(std::vector<lab::EditableCase> cases, Rules rules, const Bounds& bounds,
                         ThreadPool& pool) {
  std::vector<lab::EditableCase> corpus = lab::Corpus();
  std::erase_if(corpus, [&bounds](const auto& draft) { return !lab::Allows(bounds, draft); });
  std::vector<lab::Mutant> all = lab::Mutants();
  std::erase_if(all, [](const lab::Mutant& mutant) { return mutant.mutation->held_out; });
  std::vector<lab::Mutant> left;
  for (const lab::EditableCase& draft : corpus)
    std::ranges::copy(TakeCaught(draft, rules, all, pool), std::back_inserter(left));

  MutantTally tally = {.total = static_cast<int>(left.size())};
  std::ranges::sort(cases, {}, &lab::EditableCase::Cost);
  for (int64_t work = 0; const lab::EditableCase& draft : cases) {
    work += (draft.Cost() + 100) * std::ssize(left);
    tally.complete = work <= kMostMutantWork;
    if (left.empty() || !tally.complete) break;
    TakeCaught(draft, rules, left, pool);
  }
  tally.caught = tally.total - static_cast<int>(left.size());

  std::map<std::string, int> by_bug;
  for (const lab::Mutant& mutant : left) ++by_bug[BugText(*mutant.mutation)];
  for (const auto& [bug, count] : by_bug) tally.survivors.push_back({bug, count});
  std::ranges::sort(tally.survivors, {},
                    [](const auto& each) { return std::pair(-each.count, each.bug); });
  for (const lab::EditableCase& draft : corpus) {
    if (const auto count = std::ssize(TakeCaught(draft, rules, left, pool)); count > 0)
      tally.catchers.push_back({draft, static_cast<int>(count)});
  }
  return tally;
}

}  // namespace blizzard::service
