#include "client/commands/autograder.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "service/base/status_macros.h"
#include "service/grading/feedback.h"
#include "service/grading/scheduler.h"

namespace blizzard::client {

bool Autograder::SavesToFile(const Console& console) const {
  std::error_code error;
  return report_.output && *report_.output != "-" && !console.WritesTo(*report_.output) &&
         !std::filesystem::is_other(*report_.output, error);
}

absl::Status Autograder::SaveUnfinished(Console& console) const {
  if (!SavesToFile(console)) return absl::OkStatus();
  // The cause goes only to the staff's output, since it may name a hidden test.
  return SaveFile(*report_.output, service::GradescopeNotice(
                                       "The autograder did not finish, so this is not your score. "
                                       "Please tell the course staff.",
                                       {}));
}

absl::Status Autograder::Prepare(const SolutionOptions& options, Settings& settings,
                                 Console& console) const {
  // Past the container's own limit the kernel would end a program before it earns its verdict.
  if (const std::optional<int> container = service::MemoryQuotaMib();
      container && settings.run.memory_mib() == 0)
    settings.run.set_memory_mib(
        std::clamp(*container / 3 * 2, 1, service::RunOptions().memory_mib));
  const absl::Status program =
      options.source ? ReadProgram(options, settings.run).status() : absl::OkStatus();
  if (program.ok()) return program;
  const std::string notice = service::GradescopeNotice(
      absl::StrCat("Nothing was run: ", program.message(), ".\nHand in the source of one program."),
      settings.marking);
  RETURN_IF_ERROR(report_.output && *report_.output != "-" ? SaveFile(*report_.output, notice)
                                                           : console.Print(notice));
  return absl::InvalidArgumentError(
      absl::StrCat("--source ", *options.source, ": ", program.message()));
}

void Autograder::Add(const v1::Case& test, const v1::CaseResult& result) {
  input_ids_.insert(service::InputIdOf(test));
  calls_for_boards_ = calls_for_boards_ || service::CallsForSmallBoards(result.verdict());
}

void Autograder::AddFeedback(const service::Solution& solution, bool sandboxed,
                             CaseReport& report) const {
  service::FeedbackBuilder feedback(rules_);
  for (v1::Case& board : calls_for_boards_ ? service::SmallBoards(rules_, input_ids_) : Cases()) {
    // The marks stand without a board, so a fault of the machine only ends the search.
    if (!service::AddAttempt(solution, board).ok()) break;
    // Outside a sandbox, the program could have kept a hidden test's input to print here.
    if (!sandboxed) board.mutable_attempt()->mutable_run()->clear_standard_error();
    if (feedback.AddSmallBoard(board)) break;
  }
  v1::Submission marks = report.Marks();
  *marks.mutable_diagnosis() = report.summary().diagnosis();
  report.summary().SetFeedback(feedback.Finish(marks, solution.build_failure()));
}

}  // namespace blizzard::client
