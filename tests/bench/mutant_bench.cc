// Measures the default set and `hunt` against mutants of the rules, or searches for a better
// corpus.
//
//   mutant_bench catch SEEDS          what the default set catches
//   mutant_bench hunt COUNT           what hunt says of that many mutants, and of pairs of mistakes
//   mutant_bench search SEED EFFORT   prints the next engine/lab/corpus.inc

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "blizzard/text.h"
#include "engine/lab/boundary_search.h"
#include "engine/lab/mutants.h"
#include "engine/lab/variation.h"
#include "service/analysis/hunter.h"

namespace blizzard::lab {
namespace {

// For each mutant, the smallest N at which one of `cases` catches it, or 0.
std::vector<int> CaughtAt(std::vector<EditableCase> cases, const std::vector<Mutant>& mutants) {
  std::ranges::sort(cases, {}, &EditableCase::size);
  std::vector<int> sizes(mutants.size());
  Game game;
  for (const EditableCase& draft : cases) {
    const Steps steps = StepsOf(draft);
    const Ending right = game.Play(draft);
    for (size_t i = 0; i < mutants.size(); ++i) {
      const auto& [mutation, flaw] = mutants[i];
      if (sizes[i] == 0 && steps.Meet(mutation->phase, flaw.when.value_or(0)) &&
          game.Play(draft, flaw) != right)
        sizes[i] = draft.size;
    }
  }
  return sizes;
}

std::vector<EditableCase> CasesOf(const Recipe& recipe) {
  std::vector<EditableCase> drafts;
  for (Generated& made : Generator(recipe).Take(100)) drafts.push_back(std::move(made.draft));
  return drafts;
}

std::vector<EditableCase> RandomCases(int count, uint64_t seed) {
  Random random(seed);
  std::vector<EditableCase> cases(count);
  for (EditableCase& draft : cases) draft = RandomCase({{3, 9}, {1, 16}}, random);
  return cases;
}

// `runs` are results of CaughtAt, and `counted` are places in them.
void PrintMisses(const std::string& title, const std::vector<std::vector<int>>& runs,
                 const std::vector<size_t>& counted) {
  std::vector<ptrdiff_t> missed;
  ptrdiff_t large = 0;
  for (const std::vector<int>& sizes : runs) {
    missed.push_back(std::ranges::count_if(counted, [&sizes](size_t i) { return sizes[i] == 0; }));
    large += std::ranges::count_if(counted, [&sizes](size_t i) { return sizes[i] > 7; });
  }
  std::ranges::sort(missed);
  absl::PrintF("%s: of %d mutants, misses %d to %d, median %d; needs N > 7 for %.1f\n", title,
               counted.size(), missed.front(), missed.back(), missed[missed.size() / 2],
               static_cast<double>(large) / static_cast<double>(runs.size()));
}

// A mutant can be caught if any of the sets does so, or one of many more random cases.
void MeasureCatching(int seeds) {
  constexpr int kReferenceCases = 20'000;
  const std::vector<Mutant> mutants = Mutants();
  std::map<std::string, std::vector<std::vector<int>>> sets;
  for (uint64_t seed = 1; std::cmp_less_equal(seed, seeds); ++seed) {
    sets["default set"].push_back(CaughtAt(CasesOf({seed}), mutants));
    sets["100 small cases with no search"].push_back(CaughtAt(RandomCases(100, seed), mutants));
  }
  std::vector<int> possible = CaughtAt(RandomCases(kReferenceCases, 0), mutants);
  for (const auto& [name, runs] : sets) {
    for (const std::vector<int>& sizes : runs)
      std::ranges::transform(possible, sizes, possible.begin(), std::plus());
  }
  for (const auto& [name, runs] : sets) {
    for (const bool held_out : {false, true}) {
      std::vector<size_t> counted;
      for (size_t i = 0; i < mutants.size(); ++i) {
        if (possible[i] != 0 && mutants[i].mutation->held_out == held_out) counted.push_back(i);
      }
      PrintMisses(name + (held_out ? ", held out" : ", searched"), runs, counted);
    }
  }
}

class Simulated final : public service::Solution {
 public:
  explicit Simulated(std::vector<Flaw> flaws) : flaws_(std::move(flaws)) {}

  Labels Identify() const override { return {}; }

  Ending Play(const EditableCase& draft) const { return Game().Play(draft, flaws_); }

  absl::StatusOr<service::Execution> Attempt(const v1::Case& /*test*/,
                                             const service::Bytes& input) const override {
    const Ending ending = Play(EditableCase::Of(ParseCase(input.Start().value())->puzzle));
    service::Execution run = {.output = std::to_string(ending.score)};
    if (ending.crashed) run.attempt.set_end(v1::Attempt::END_RUNTIME_ERROR);
    return run;
  }

 private:
  const std::vector<Flaw> flaws_;
};

// Judges what hunts say by cases that they have not seen.
class HuntTally {
 public:
  void Add(const Simulated& program) {
    service::Hunter hunter(program, {.search_seconds = 1});
    hunter.Run().IgnoreError();
    const service::Hunt hunt = hunter.state();
    ++counts_["programs"];
    if (!hunt.failed()) return;
    ++counts_["found"];
    counts_["shrunk to N <= 7"] += hunt.origins[0].shrunk.size <= 7 ? 1 : 0;
    if (!Findings(hunt.diagnosis).empty())
      ++counts_[NameFits(program, hunt.diagnosis) ? "name true" : "name false"];
    for (const service::Hunt::Origin& origin : hunt.origins) {
      if (origin.when) ++counts_[PatternHolds(program, *origin.when) ? "when true" : "when false"];
    }
  }

  void Print(const std::string& title) {
    std::cout << title << ':';
    for (const auto& [name, count] : std::exchange(counts_, {}))
      std::cout << ' ' << name << ' ' << count << ';';
    std::cout << std::endl;  // NOLINT(performance-avoid-endl): the next line takes minutes.
  }

 private:
  // Whether `holds` is true of 19 in 20 of the fresh cases that `counts`.
  bool Mostly(const auto& counts, const auto& holds) const {
    int counted = 0;
    int held = 0;
    for (const EditableCase& draft : fresh_) {
      if (!counts(draft)) continue;
      ++counted;
      held += holds(draft) ? 1 : 0;
    }
    return 20 * held >= 19 * counted;
  }

  bool NameFits(const Simulated& program, const v1::Diagnosis& diagnosis) const {
    const auto known = [](const v1::Mistake& mistake) {
      return MistakeNamed(mistake.name(), Rules::kBoj);
    };
    const Suspect suspect = diagnosis.together().empty() ? Suspect{known(diagnosis.mistakes(0))}
                                                         : Suspect{known(diagnosis.together(0)),
                                                                   known(diagnosis.together(1))};
    return Mostly(
        [&](const EditableCase& draft) {
          const Ending right = Play(draft, Rules::kBoj);
          return program.Play(draft) != right || suspect.Play(draft, Rules::kBoj) != right;
        },
        [&](const EditableCase& draft) {
          return program.Play(draft) == suspect.Play(draft, Rules::kBoj);
        });
  }

  bool PatternHolds(const Simulated& program, const Guess& guess) const {
    return Mostly(
        [&](const EditableCase& draft) { return program.Play(draft) != Play(draft, Rules::kBoj); },
        [&](const EditableCase& draft) {
          return guess.HoldsFor(draft, StepsOf(draft), Play(draft, Rules::kBoj).score);
        });
  }

  const std::vector<EditableCase> fresh_ = RandomCases(5000, 77);
  std::map<std::string, int> counts_;
};

void MeasureHunting(int count) {
  std::vector<Mutant> mutants = Mutants();
  const std::vector<int> sizes = CaughtAt(Corpus(), mutants);
  std::erase_if(mutants,
                [&](const Mutant& mutant) { return sizes[&mutant - mutants.data()] == 0; });
  HuntTally tally;
  Random random(5);
  for (int i = 0; i < count; ++i)
    tally.Add(Simulated({mutants[random.Next() % mutants.size()].flaw}));
  tally.Print("mutants");
  const std::vector<const Mistake*>& known = KnownMistakes(Rules::kBoj);
  for (int i = 0; i < count / 4; ++i) {
    std::set<size_t> two;
    while (two.size() < 2) two.insert(random.Next() % known.size());
    tally.Add(Simulated({known[*two.begin()]->flaw, known[*two.rbegin()]->flaw}));
  }
  tally.Print("pairs of known mistakes");
}

void PrintCorpus(uint64_t seed, double effort) {
  for (const EditableCase& draft : BoundaryCases({.seed = seed, .effort = effort})) {
    std::cout << '"' << draft.size << " 0";
    for (const int marble : draft.line) std::cout << marble;
    std::cout << ' ';
    for (const Spell& spell : draft.spells)
      std::cout << static_cast<int>(spell.direction) << spell.distance;
    std::cout << "\\n\"\n";
  }
}

}  // namespace
}  // namespace blizzard::lab

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (argc == 3 && words[0] == "catch") {
    blizzard::lab::MeasureCatching(std::stoi(words[1]));
  } else if (argc == 3 && words[0] == "hunt") {
    blizzard::lab::MeasureHunting(std::stoi(words[1]));
  } else if (argc == 4 && words[0] == "search") {
    blizzard::lab::PrintCorpus(std::stoull(words[1]), std::stod(words[2]));
  } else {
    std::cerr << "usage: mutant_bench catch SEEDS | hunt COUNT | search SEED EFFORT\n";
    return 2;
  }
}
