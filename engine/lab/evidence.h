#ifndef BLIZZARD_ENGINE_LAB_EVIDENCE_H_
#define BLIZZARD_ENGINE_LAB_EVIDENCE_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "engine/lab/mistakes.h"

namespace blizzard::lab {

// What a program did on one case.
struct Observation {
  enum class Kind : uint8_t {
    kScore,
    kCrash,
    kNoScore,  // It printed no score, which no known mistake does.
    kUnknown,  // It was stopped at a limit, which says nothing about its answer.
  };

  size_t index;  // Of the case in an Evidence.
  Kind kind;
  int64_t score = 0;
};

// Legal cases, and what each known mistake does on them, which is worked out only when needed.
class Evidence {
 public:
  explicit Evidence(Rules rules) : rules_(rules) {}

  // Returns its index.
  size_t Add(Draft draft);
  size_t size() const { return cases_.size(); }

  // The mistakes that would have done just this on every case. None if no answer is wrong.
  std::vector<const Mistake*> Explain(std::vector<Observation> observations);

  // The same for cases that were not chosen to tell mistakes apart: none if a match would be
  // little more than chance.
  std::vector<const Mistake*> Suggest(const std::vector<Observation>& observations);

 private:
  bool Matches(const Observation& observation, const Mistake* mistake);

  const Rules rules_;
  std::vector<Draft> cases_;
  std::map<std::pair<size_t, const Mistake*>, Ending> endings_;  // Null stands for no mistake.
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_EVIDENCE_H_
