#ifndef BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/report_output.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

// Flags that mean the same in every command that has them.
namespace blizzard::client {

struct ReadFlags {
  std::string rules_name;
  bool strict = false;
  bool require_answers = false;

  v1::ReadOptions options() const;
};

void DeclareRules(Flags& flags, ReadFlags& options);
void DeclareSeed(Flags& flags, int& seed);

// --rules and --strict.
void DeclareReading(Flags& flags, ReadFlags& options);

// The paths, the flags above and --require-answers.
void DeclareCases(Flags& flags, std::vector<std::string>& paths, ReadFlags& options);

// --size and --spells.
void DeclareSizeLimits(Flags& flags, v1::SizeLimits& limits);

struct ReportFlags {
  std::string format;  // One of CaseFormats(), or empty to go by the suffix of `output`.
  std::optional<std::string> output;
  std::string visibility = "hidden";
  bool all = false;

  std::vector<std::string> paths() const {
    return output ? std::vector{*output} : std::vector<std::string>();
  }

  // Opens the output, and has `request` ask for what it needs. `run` is as in CheckOutputPath.
  absl::StatusOr<ReportOutput> Open(auto& request, Console& console,
                                    const std::optional<std::string>& run = {}) const;

  // For a command that has results only with --wait.
  absl::Status CheckNeedsWait(bool wait) const;
};

// --format, --output, --visibility and --all.
void DeclareReport(Flags& flags, ReportFlags& options);

// --server, --db and the flags that go with them. `without` says what happens when no server is
// named.
void DeclareServer(Flags& flags, ServiceOptions& options, const std::string& without);

// For a folder's path, which an unset shell variable would leave empty.
absl::Status CheckNotEmpty(const std::string& path);

// Refuses an output path that would replace a source file, or a file that the shell command `run`
// names.
absl::Status CheckNotProgram(const std::string& path, const std::optional<std::string>& run = {});

// The same for a report's path, which must not replace a file that is named like a test either: in
// "--output tests/*.in", the shell makes the first input the output.
absl::Status CheckOutputPath(const std::string& path, const std::optional<std::string>& run = {});

// For --id.
absl::Status CheckNewId(const std::string& id);

// --label, its check of form, and what it gave.
absl::Status CheckLabel(const std::string& label);
void DeclareLabels(Flags& flags, std::vector<std::string>& labels);
google::protobuf::Map<std::string, std::string> ParseLabels(const std::vector<std::string>& labels);

// A flag whose value is a time, as in RFC 3339 or else in the local time zone.
void DeclareTime(Flags& flags, const std::string& name, const std::string& help,
                 std::optional<std::string>& text);
google::protobuf::Timestamp ParseTime(const std::string& text);

// Refuses a source file that stands alone where tests belong, and warns of one among tests.
// `command` is the one that was typed.
absl::Status CheckNotSource(const std::string& command, const std::vector<std::string>& paths,
                            Console& console);

absl::StatusOr<ReportOutput> ReportFlags::Open(auto& request, Console& console,
                                               const std::optional<std::string>& run) const {
  if (output) RETURN_IF_ERROR(CheckOutputPath(*output, run));
  ASSIGN_OR_RETURN(ReportOutput opened, ReportOutput::Open(format, paths(), console));
  opened.Fill(request);
  request.mutable_options()->set_all(all);
  request.mutable_options()->set_visibility(visibility);
  return opened;
}

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SHARED_FLAGS_H_
