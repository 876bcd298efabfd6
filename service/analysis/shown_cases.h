#ifndef BLIZZARD_SERVICE_ANALYSIS_SHOWN_CASES_H_
#define BLIZZARD_SERVICE_ANALYSIS_SHOWN_CASES_H_

#include <absl/status/statusor.h>

#include "service/grading/feedback.h"
#include "service/runner/solution.h"

namespace blizzard::service {

// Runs the built `solution` on what its author will be shown: the visible `tests`, which get their
// attempts, and for up to `seconds` small boards. With no sandbox a program can keep what it reads,
// so this must come before it meets a hidden test. The builder has the board that it failed.
absl::StatusOr<FeedbackBuilder> RunShownCases(const Solution& solution, Rules rules, Cases& tests,
                                              double seconds);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_SHOWN_CASES_H_
