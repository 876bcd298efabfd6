#ifndef BLIZZARD_CLIENT_LAB_HINTS_H_
#define BLIZZARD_CLIENT_LAB_HINTS_H_

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "client/cases/chunk.h"
#include "engine/lab/evidence.h"

// Naming a likely mistake from the results that a run already has.
namespace blizzard::client {

using Mistakes = std::vector<const lab::Mistake*>;

lab::Sighting SightingOf(size_t index, const v1::CaseResult& result);

// Watches a run of any length in bounded memory, by keeping only its first cases.
class HintCollector {
 public:
  explicit HintCollector(Rules rules) : rules_(rules) {}

  // Each case is seen before its result, perhaps on another thread.
  void SeeCases(const service::Cases& cases);
  void SeeResults(const service::Results& results);

  // Those that would have given every result that was kept.
  Mistakes Conclude() const;

 private:
  struct Kept {
    std::string text;
    lab::Sighting sighting;
  };

  struct Shelf {
    std::vector<Kept> cases;
    size_t bytes = 0;
  };

  const Rules rules_;
  std::mutex mutex_;
  std::deque<std::string> unanswered_;
  Shelf passed_;
  Shelf failed_;
};

// The same for many solutions on one set of cases.
class ClassHints {
 public:
  ClassHints(const std::vector<Chunk>& tests, Rules rules);

  Mistakes Conclude(const service::Results& results);

 private:
  lab::Evidence evidence_;
  std::vector<std::optional<size_t>> indices_;  // Of each case in the evidence.
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_LAB_HINTS_H_
