#ifndef BLIZZARD_SERVICE_ANALYSIS_DIAGNOSIS_H_
#define BLIZZARD_SERVICE_ANALYSIS_DIAGNOSIS_H_

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "engine/lab/evidence.h"
#include "proto/chunk.h"
#include "proto/print/words.h"

// Naming a solution's likely mistake from results that it already has, with no further runs.
namespace blizzard::service {

// Whether `score` is the first or the last number in `output`.
bool ShowsScore(std::string_view output, int32_t score);

// Recognises a beginner's mistakes in reading and printing, from one solution's results.
class SetupCheck {
 public:
  void Add(const v1::Attempt& attempt, const v1::CaseResult& result);

  // Its `setup` is set if there is such a mistake. The advice repeats nothing of any case or
  // output.
  v1::Diagnosis Result() const;

 private:
  v1::RunFigures::Reading reading_ = v1::RunFigures::READING_UNSPECIFIED;
  std::optional<int32_t> first_claimed_;
  bool answers_vary_ = false;

  // Of the cases that score and whose output is not one integer: those that show it, and the rest.
  int with_score_ = 0;
  int without_score_ = 0;
};

v1::Mistake MistakeMessage(const lab::Mistake& known);

// The known mistakes that explain all the observations, or else most of them.
v1::Diagnosis NameMistakes(lab::Evidence& evidence,
                           const std::vector<lab::Observation>& observations);

// What `result` shows of the program's behaviour. `index` is the case's place in a lab::Evidence.
lab::Observation ObservationOf(size_t index, const v1::CaseResult& result);

// The most passed cases, and separately failed cases, that are kept for one solution. This bounds
// the memory and the time for any number of cases.
inline constexpr size_t kSampleCases = 1000;
inline constexpr size_t kSampleBytes = 2 << 20;

// Matches a solution's results against the known mistakes. Reuse it across solutions: what a
// mistake does on a case is worked out once, so a class costs little more than one student. Not
// thread-safe.
class Diagnoser {
 public:
  explicit Diagnoser(Rules rules) : rules_(rules), evidence_(rules) {}

  // False if it has no room for a case that passed, or failed, as this one did.
  bool Add(const v1::Case& test, const v1::CaseResult& result);

  // Returns a set-up mistake, or what NameMistakes makes of the results that were kept. The next
  // call of Add starts on a new solution.
  v1::Diagnosis Finish();

 private:
  struct CaseState {
    bool parsed = false;
    std::optional<size_t> index;  // In `evidence_`. Nothing if the case is not legal.
  };
  using CasesByText = absl::node_hash_map<std::string, CaseState>;

  struct CaseSample {
    std::vector<std::pair<CasesByText::value_type*, lab::Observation>> cases;
    size_t bytes = 0;
  };

  void AddObservations(const CaseSample& sample, std::vector<lab::Observation>& observations);

  const Rules rules_;

  lab::Evidence evidence_;
  CasesByText cases_;
  CaseSample passed_;
  CaseSample failed_;
  SetupCheck setup_;
};

// "consistent with stale-tail", or the name of a set-up mistake. Empty if there is no finding.
std::string ShortHint(const v1::Diagnosis& diagnosis);

// "The answers are consistent with stale-tail: When the transform...". For several, how to tell
// them apart. Empty if there is no finding.
std::string Hint(const v1::Diagnosis& diagnosis);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_DIAGNOSIS_H_
