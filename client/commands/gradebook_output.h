#ifndef BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_
#define BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/class_list.h"
#include "client/commands/command_line.h"
#include "client/rpc/connect.h"
#include "client/terminal/report.h"
#include "service/input/case_file.h"

namespace blizzard::client {

struct GradebookOptions {
  std::string format;
  std::vector<std::string> outputs;
  int fail_under = 0;
  std::optional<std::string> roster;
  std::optional<std::string> column;
  std::optional<std::string> feedback;
};

// --format, --output, --fail-under, --roster, --column and --feedback.
void DeclareGradebook(Flags& flags, GradebookOptions& options);

// Writes a gradebook as its rows come, and chooses the command's exit code.
class GradebookOutput {
 public:
  // No output may replace one of `tests`. `id` is the assignment's, if the user has named it.
  // `console` must outlive it.
  static absl::StatusOr<GradebookOutput> Open(const GradebookOptions& options,
                                              const std::string& id, const CaseFiles& tests,
                                              Console& console);

  const std::optional<Roster>& roster() const { return roster_; }

  // Both come before the first row. `students` need only their names, sites and site ids.
  absl::Status MatchRoster(const std::vector<v1::Submission>& students);
  void Begin(const v1::Assignment& assignment);

  // Both fetch the rows' cases if a format shows them. Without `is_stored`, the batch is not named.
  absl::Status Add(const Connection& connection, const v1::Submission& row, bool is_stored);
  absl::Status AddAll(const Connection& connection,
                      const google::protobuf::RepeatedPtrField<v1::Submission>& rows);

  // As Report::Finish.
  absl::StatusOr<ExitCode> Finish(v1::ClassSummary summary, const absl::Status& status);

 private:
  GradebookOutput(GradebookReport report, GradebookOptions options, Console& console)
      : report_(std::move(report)), options_(std::move(options)), console_(&console) {}

  absl::StatusOr<service::Mark> MarkOf(const Connection& connection,
                                       const v1::Submission& row) const;
  absl::Status Write(service::Mark mark);
  void WarnAbout(const v1::Submission& row) const;
  void ChooseCells(service::Mark& mark) const;
  absl::Status SaveFeedback(const Connection& connection, const v1::Submission& row);

  GradebookReport report_;
  GradebookOptions options_;
  Console* console_;
  std::optional<Roster> roster_;
  std::optional<Roster::MarkColumn> column_;  // Set if the roster is written back.
  std::optional<ClassList> class_list_;
  std::set<std::string> page_names_;
  int students_under_ = 0;
  int to_review_ = 0;
};

struct StoredGradebook {
  std::string id;
  bool wait = false;
  std::optional<google::protobuf::Timestamp> at;
  std::string student;  // With `wait`: only this one's row, if it is set.
};

// Fetches an assignment's gradebook, and writes it.
absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ConnectionOptions& where,
                                       const StoredGradebook& wanted,
                                       const GradebookOptions& options, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_OUTPUT_H_
