#include "client/commands/gradescope.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <filesystem>

#include "proto/support/status_macros.h"

namespace blizzard::client {

absl::Status SaveUnfinishedReport(const ReportOptions& report, const Console& console) {
  if (std::error_code error; !report.output || *report.output == "-" ||
                             console.WritesTo(*report.output) ||
                             std::filesystem::is_other(*report.output, error))
    return absl::OkStatus();
  // The cause goes only to the staff's output, since it may name a hidden test.
  return SaveFile(*report.output, service::GradescopeNotice(
                                      "The autograder did not finish, so this is not your score. "
                                      "Please tell the course staff.",
                                      {}));
}

void FitMemoryToContainer(v1::RunSettings& settings) {
  if (const std::optional<int> container = service::MemoryQuotaMib();
      container && settings.memory_mib() == 0)
    settings.set_memory_mib(std::clamp(*container / 3 * 2, 1, service::RunOptions().memory_mib));
}

absl::Status ReportIfNoProgram(const SolutionOptions& options, const Settings& settings,
                               const ReportOptions& report, Console& console) {
  const absl::Status program =
      options.source ? ReadProgram(options, settings.run).status() : absl::OkStatus();
  if (program.ok()) return absl::OkStatus();
  const std::string notice = service::GradescopeNotice(
      absl::StrCat("Nothing was run: ", program.message(), ".\nHand in the source of one program."),
      settings.marking);
  RETURN_IF_ERROR(report.output && *report.output != "-" ? SaveFile(*report.output, notice)
                                                         : console.Print(notice));
  return absl::InvalidArgumentError(
      absl::StrCat("--source ", *options.source, ": ", program.message()));
}

}  // namespace blizzard::client
