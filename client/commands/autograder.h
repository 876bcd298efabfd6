#ifndef BLIZZARD_CLIENT_COMMANDS_AUTOGRADER_H_
#define BLIZZARD_CLIENT_COMMANDS_AUTOGRADER_H_

#include <absl/status/status.h>

#include <utility>

#include "client/commands/solution_flags.h"
#include "client/terminal/report.h"
#include "service/grading/feedback.h"

namespace blizzard::client {

// What `judge` adds when it runs a student's program for Gradescope. Whatever happens there is a
// results.json, and it tells the student why nothing ran, or else gives the feedback.
class Autograder {
 public:
  // Of Gradescope's ten minutes, this leaves time for the start and for the last run.
  static constexpr double kUsualTotalSeconds = 510;

  Autograder(ReportOptions report, Rules rules)
      : report_(std::move(report)), rules_(rules), feedback_(rules) {}

  // Saves a report that stands unless a better one replaces it, even if this process is killed.
  absl::Status SaveUnfinished(Console& console) const;

  // Fits the memory limit to the container. If the submission is not one program, it reports that,
  // and returns INVALID_ARGUMENT.
  absl::Status Prepare(const SolutionOptions& options, Settings& settings, Console& console) const;

  // Runs the built `solution` on the visible tests, and for up to `seconds` on small boards. With
  // no sandbox a program can keep what it reads, so this must come before it meets a hidden test.
  absl::Status RunWhatIsShown(const service::Solution& solution, Cases& tests, double seconds);

  // Once `report` has every result.
  void AddFeedback(const service::Solution& solution, CaseReport& report) const;

 private:
  bool SavesToFile(const Console& console) const;

  const ReportOptions report_;
  const Rules rules_;
  service::FeedbackBuilder feedback_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_AUTOGRADER_H_
