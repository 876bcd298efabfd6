#ifndef BLIZZARD_SERVICE_ANALYSIS_MUTANT_TALLY_H_
#define BLIZZARD_SERVICE_ANALYSIS_MUTANT_TALLY_H_

#include <string>
#include <vector>

#include "engine/lab/mutants.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

// Which mutants a test set catches, of those that the corpus catches within the same bounds.
struct MutantTally {
  // A bug, and how many of its mutants would pass.
  struct Survivors {
    std::string bug;  // "the transform loses the last marble".
    int count = 0;
  };

  // A case of the corpus, and how many of those it would catch.
  struct Catcher {
    lab::EditableCase draft;
    int count = 0;
  };

  int total = 0;
  int caught = 0;

  // If not, its largest cases would have taken too long to try, and may catch more.
  bool complete = true;

  std::vector<Survivors> survivors;  // The most first.
  std::vector<Catcher> catchers;     // Together they catch them all.
};

// `cases` are legal.
MutantTally TallyMutants(std::vector<lab::EditableCase> cases, Rules rules, const Bounds& bounds,
                         ThreadPool& pool);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_MUTANT_TALLY_H_
