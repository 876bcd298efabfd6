#ifndef BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/input/case_stream.h"
#include "client/rpc/connection.h"
#include "client/terminal/report.h"

// Flags that mean the same in every command that has them.
namespace blizzard::client {

void DeclareRules(Flags& flags, CaseOptions& options);
void DeclareSeed(Flags& flags, int& seed);

// --rules and --strict.
void DeclareReading(Flags& flags, CaseOptions& options);

// The paths, the flags above and --require-answers.
void DeclareCases(Flags& flags, std::vector<std::string>& paths, CaseOptions& options);

// --format, --output, --visibility and --all.
void DeclareReport(Flags& flags, ReportOptions& options);

// --server and --retry-for. `without` says what happens when no server is named.
void DeclareServer(Flags& flags, ConnectionOptions& options, const std::string& without);

// The server that --server names, or else a service in this process.
absl::StatusOr<Connection> ConnectOrHost(const ConnectionOptions& options, Console& console);

// For a folder's path, which an unset shell variable would leave empty.
absl::Status CheckNotEmpty(const std::string& path);

// Refuses an output path that would replace a source file, or a file that the shell command `run`
// names.
absl::Status CheckNotProgram(const std::string& path, const std::optional<std::string>& run = {});

// The same for a report's path, which must not replace a test file either.
absl::Status CheckReportPath(const ReportOptions& report,
                             const std::optional<std::string>& run = {},
                             const CaseFiles& tests = {});

// For --id.
absl::Status CheckNewId(const std::string& id);

// --label, and what it gave.
void DeclareLabels(Flags& flags, std::vector<std::string>& labels);
Labels ParseLabels(const std::vector<std::string>& labels);

// Finds the cases in `paths`, and calls CheckReportPath.
absl::StatusOr<CaseFiles> FindCases(const std::vector<std::string>& paths,
                                    const ReportOptions& report, Console& console,
                                    const std::optional<std::string>& run = {});

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
