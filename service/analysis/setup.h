#ifndef BLIZZARD_SERVICE_ANALYSIS_SETUP_H_
#define BLIZZARD_SERVICE_ANALYSIS_SETUP_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"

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

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_SETUP_H_
