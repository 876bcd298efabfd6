#ifndef BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_
#define BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/command_line.h"
#include "client/input/case_file.h"
#include "client/rpc/connect.h"
#include "client/terminal/report.h"

namespace blizzard::client {

struct GradebookOptions {
  std::string format;
  std::vector<std::string> outputs;
  int fail_under = 0;
};

// --format, --output and --fail-under.
void DeclareGradebook(Flags& flags, GradebookOptions& options);

// Writes a gradebook as its rows come, and chooses the command's exit code.
class GradebookOutput {
 public:
  // No output may replace one of `tests`. `console` must outlive it.
  static absl::StatusOr<GradebookOutput> Open(const GradebookOptions& options,
                                              const CaseFiles& tests, Console& console);

  // Both fetch the rows' cases if a format shows them. Without `is_stored`, the batch is not named.
  absl::Status Add(const Connection& connection, const v1::Submission& row, bool is_stored);
  absl::Status AddAll(const Connection& connection,
                      const google::protobuf::RepeatedPtrField<v1::Submission>& rows);

  // As Report::Finish.
  absl::StatusOr<ExitCode> Finish(v1::ClassSummary summary, const absl::Status& status);

 private:
  GradebookOutput(GradebookReport report, int fail_under, Console& console)
      : report_(std::move(report)), fail_under_(fail_under), console_(&console) {}

  absl::StatusOr<service::Mark> MarkOf(const Connection& connection,
                                       const v1::Submission& row) const;
  absl::Status Write(const service::Mark& mark);

  GradebookReport report_;
  int fail_under_;
  Console* console_;
  int students_under_ = 0;
};

struct StoredGradebook {
  std::string id;
  bool wait = false;
  std::optional<google::protobuf::Timestamp> at;
};

// Fetches an assignment's gradebook, and writes it.
absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ConnectionOptions& where,
                                       const StoredGradebook& wanted,
                                       const GradebookOptions& options, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_
