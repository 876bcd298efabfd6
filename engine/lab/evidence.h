#ifndef BLIZZARD_ENGINE_LAB_EVIDENCE_H_
#define BLIZZARD_ENGINE_LAB_EVIDENCE_H_

#include <cstdint>
#include <map>
#include <optional>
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

  std::optional<Ending> ending() const {
    if (kind == Kind::kCrash) return Ending{.crashed = true};
    return kind == Kind::kScore ? std::optional(Ending{score}) : std::nullopt;
  }
};

// Legal cases, and what each known mistake does on them, which is worked out only when needed.
class Evidence {
 public:
  explicit Evidence(Rules rules) : rules_(rules) {}

  // Returns its index.
  size_t Add(EditableCase draft) {
    cases_.push_back(std::move(draft));
    return cases_.size() - 1;
  }
  size_t size() const { return cases_.size(); }

  const EditableCase& operator[](size_t index) const { return cases_[index]; }

  // The mistakes that would have given exactly these results, or failing that, the pairs of
  // them. None if no answer is wrong.
  std::vector<Suspect> Explain(std::vector<Observation> observations);

  // The same, but none if a match would be little more than chance, and a pair only if no other
  // fits.
  std::vector<Suspect> Suggest(const std::vector<Observation>& observations);

  // For a program that no suspect fits: the mistake that explains most of its crashes, and the one
  // that explains most of its wrong answers, as far as there are such.
  std::vector<const Mistake*> SuggestPartly(const std::vector<Observation>& observations);

  // Whether `suspect` does that. An empty one stands for a right program.
  bool Matches(const Observation& observation, Suspect suspect);

 private:
  // Null if there is none.
  const Mistake* BestFor(const std::vector<Observation>& failures,
                         const std::vector<Observation>& passes);

  const Rules rules_;
  std::vector<EditableCase> cases_;
  std::map<std::pair<size_t, Suspect>, Ending> endings_;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_EVIDENCE_H_
