#include "service/analysis/shown_cases.h"

#include <absl/time/clock.h>

#include <set>
#include <string>

#include "proto/support/status_macros.h"
#include "service/analysis/diagnostic_rerun.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {

absl::StatusOr<FeedbackBuilder> RunShownCases(const Solution& solution, Rules rules, Cases& tests,
                                              double seconds) {
  std::set<std::string> taken;
  DiagnosticRerun rerun;
  for (v1::Case& test : tests) {
    taken.insert(InputIdOf(test));
    if (!test.source().sample()) continue;
    RETURN_IF_ERROR(AddAttempt(solution, test));
    rerun.Run(solution, test);
  }
  FeedbackBuilder feedback(rules);
  if (!solution.build_failure().empty()) return feedback;
  Cases boards = SmallBoards(rules, taken);
  const absl::Time end = absl::Now() + absl::Seconds(seconds);
  for (v1::Case& board : boards) {
    board.mutable_source()->set_sample(true);
    RETURN_IF_ERROR(AddAttempt(solution, board));
    DiagnosticRerun().Run(solution, board);
    if (feedback.AddSmallBoard(board) || absl::Now() > end) break;
  }
  return feedback;
}

}  // namespace blizzard::service
