#ifndef BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_

#include <absl/status/status.h>
#include <google/protobuf/timestamp.pb.h>

#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/rpc/connect.h"
#include "client/terminal/report.h"
#include "service/input/case_stream.h"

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

// --server, --db and the flags that go with them. `without` says what happens when no server is
// named.
void DeclareServer(Flags& flags, ConnectionOptions& options, const std::string& without);

// For a folder's path, which an unset shell variable would leave empty.
absl::Status CheckNotEmpty(const std::string& path);

// Refuses an output path that would replace a source file, or a file that the shell command `run`
// names.
absl::Status CheckNotProgram(const std::string& path, const std::optional<std::string>& run = {});

// The same for a report's path, which must not replace a test file either.
absl::Status CheckReportPath(const ReportOptions& report,
                             const std::optional<std::string>& run = {},
                             const CaseFiles& tests = {});

// For a command that has results only with --wait.
absl::Status CheckReportNeedsWait(const ReportOptions& report, bool wait);

// For --id.
absl::Status CheckNewId(const std::string& id);

// --label, its check of form, and what it gave.
absl::Status CheckLabel(const std::string& label);
void DeclareLabels(Flags& flags, std::vector<std::string>& labels);
Labels ParseLabels(const std::vector<std::string>& labels);

// A flag whose value is a time, as in RFC 3339 or else in the local time zone.
void DeclareTime(Flags& flags, const std::string& name, const std::string& help,
                 std::optional<std::string>& text);
google::protobuf::Timestamp ParseTime(const std::string& text);

// Refuses a source file that stands alone where tests belong, and warns of one among tests.
// `command` is the one that was typed.
absl::Status CheckNotSource(const std::string& command, const std::vector<std::string>& paths,
                            Console& console);

// Finds the cases in `paths`, and calls CheckReportPath.
absl::StatusOr<CaseFiles> FindCases(const std::vector<std::string>& paths,
                                    const ReportOptions& report, Console& console,
                                    const std::optional<std::string>& run = {});

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
