// The commands that manage assignments: assign, gradebook and assignments.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/gradebook_output.h"
#include "client/commands/solution_flags.h"
#include "client/rpc/grading_client.h"
#include "client/terminal/assignment_table.h"
#include "engine/text/counted.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Assign final : public BatchCommand {
 public:
  Help help() const override {
    return {"assign", "Create an assignment, or update it and regrade what that affects", R"(
  blizzard assign week-3 --tests tests/
  blizzard assign week-3 --tests tests.zip --time-limit 2 --wait)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"ID", "", "The assignment's id, of up to 64 bytes"}, id_);
    flags.Check("ID", CheckNewAssignmentId);
    DeclareAssignment(flags, assignment_);
    DeclareRunSettings(flags, assignment_.run);
    flags.Switch("--wait", "Wait for the regrade, and print the gradebook with who moved", wait_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(CaseFiles files, FindCases(assignment_.test_paths, {}, console));
    ASSIGN_OR_RETURN(const Settings settings, assignment_.ReadAllSettings(files, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console, Need::kNewData));
    AssignmentUpload upload(connection, assignment_.Request(id_, settings));
    files.needs_answers = false;
    ASSIGN_OR_RETURN(const int invalid,
                     upload.Validate(ReadCases(std::move(files), assignment_.reading), console));
    if (invalid > 0) {
      console.Say("stored nothing, because of " + Counted(invalid, "invalid test"));
      return ExitCode::kFailed;
    }
    ASSIGN_OR_RETURN(const v1::PutAssignmentResponse put, upload.Put());
    RETURN_IF_ERROR(console.Print(DescribePut(put)));
    for (const std::string& name : put.unknown_students())
      console.Say(UnknownStudentWarning(name, settings));
    if (!wait_) return ExitCode::kPassed;
    return ShowGradebook(connection, connection_options(), {.id = id_, .wait = true}, {}, console);
  }

 private:
  std::string id_;
  AssignmentOptions assignment_;
  bool wait_ = false;
};

class Gradebook final : public BatchCommand {
 public:
  Help help() const override {
    return {"gradebook", "Show an assignment's marks: a row for each student", R"(
  blizzard gradebook week-3 --wait --output grades.csv
  blizzard gradebook week-3 --roster export.csv --format canvas --output upload.csv
  blizzard gradebook week-3 --at '2026-03-03 18:00' --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, wanted_.id);
    flags.Switch("--wait", "Wait for submissions that are not graded yet", wanted_.wait);
    DeclareTime(flags, "--at", "The gradebook as it was then", at_);
    DeclareGradebook(flags, options_);
    flags.AtMostOne({"--at", "--feedback"});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (at_) wanted_.at = ParseTime(*at_);
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    return ShowGradebook(connection, connection_options(), wanted_, options_, console);
  }

 private:
  StoredGradebook wanted_;
  std::optional<std::string> at_;
  GradebookOptions options_;
};

class Assignments final : public BatchCommand {
 public:
  Help help() const override {
    return {"assignments", "List the assignments, the newest first", R"(
  blizzard assignments --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    DeclareBatchFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    std::vector<v1::Assignment> all;
    v1::ListAssignmentsRequest request;
    do {
      ASSIGN_OR_RETURN(const auto page, connection.Call<v1::ListAssignmentsResponse>(request));
      all.insert(all.end(), page.assignments().begin(), page.assignments().end());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return PrintAndExit(console, AssignmentList(all, format_, console.colour()), ExitCode::kPassed);
  }

 private:
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> AssignCommand() { return std::make_unique<Assign>(); }
std::unique_ptr<Command> GradebookCommand() { return std::make_unique<Gradebook>(); }
std::unique_ptr<Command> AssignmentsCommand() { return std::make_unique<Assignments>(); }

}  // namespace blizzard::client
