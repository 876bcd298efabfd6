#ifndef BLIZZARD_CLIENT_COMMANDS_GRADESCOPE_H_
#define BLIZZARD_CLIENT_COMMANDS_GRADESCOPE_H_

#include "client/commands/solution_flags.h"
#include "client/terminal/report.h"

// What `judge` needs as Gradescope's autograder, where whatever happens must leave a results.json.
namespace blizzard::client {

// Of Gradescope's ten minutes, this leaves time for the start and for the last run.
inline constexpr double kGradescopeSeconds = 510;

// Saves a report that stands unless a better one replaces it, even if this process is killed.
absl::Status SaveUnfinishedReport(const ReportOptions& report, const Console& console);

// Past the container's own limit the kernel would end a program before it earns its verdict.
void FitMemoryToContainer(v1::RunSettings& settings);

// If the submission is not one program, it reports that, and returns INVALID_ARGUMENT.
absl::Status ReportIfNoProgram(const SolutionOptions& options, const Settings& settings,
                               const ReportOptions& report, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_GRADESCOPE_H_
