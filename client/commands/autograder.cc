#include "client/commands/autograder.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>

#include "service/base/status_macros.h"
#include "service/grading/scheduler.h"
#include "service/grading/second_look.h"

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
  if (program.ok()) return absl::OkStatus();
  const std::string notice = service::GradescopeNotice(
      absl::StrCat("Nothing was run: ", program.message(), ".\nHand in the source of one program."),
      settings.marking);
  RETURN_IF_ERROR(report_.output && *report_.output != "-" ? SaveFile(*report_.output, notice)
                                                           : console.Print(notice));
  return absl::InvalidArgumentError(
      absl::StrCat("--source ", *options.source, ": ", program.message()));
}

absl::Status Autograder::RunWhatIsShown(const service::Solution& solution, Cases& tests,
                                        double seconds) {
  std::set<std::string> taken;
  service::SecondLook second_look;
  for (v1::Case& test : tests) {
    taken.insert(service::InputIdOf(test));
    if (!test.source().sample()) continue;
    RETURN_IF_ERROR(service::AddAttempt(solution, test));
    second_look.Take(solution, test);
  }
  if (!solution.build_failure().empty()) return absl::OkStatus();
  Cases boards = service::SmallBoards(rules_, taken);
  const absl::Time end = absl::Now() + absl::Seconds(seconds);
  for (v1::Case& board : boards) {
    RETURN_IF_ERROR(service::AddAttempt(solution, board));
    service::SecondLook().Take(solution, board);
    if (feedback_.AddSmallBoard(board) || absl::Now() > end) break;
  }
  return absl::OkStatus();
}

void Autograder::AddFeedback(const service::Solution& solution, CaseReport& report) const {
  v1::Submission marks = report.Marks();
  *marks.mutable_diagnosis() = report.summary().diagnosis();
  report.summary().SetFeedback(feedback_.Finish(marks, solution.build_failure()));
}

}  // namespace blizzard::client
