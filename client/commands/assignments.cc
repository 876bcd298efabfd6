// The commands that manage assignments: assign, gradebook and assignments.

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/gradebook_flags.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/rpc/connect.h"
#include "client/terminal/assignment_table.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/listing.h"
#include "proto/print/text.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Assign final : public ServerCommand {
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
    ASSIGN_OR_RETURN(const Connection connection, Connect(console, Need::kNewData));
    ASSIGN_OR_RETURN(const auto request, assignment_.Request(connection, id_, console));
    ASSIGN_OR_RETURN(const auto put, connection.Call(&GradingStub::PutAssignment, request));
    console.SayEach(put.notes());
    if (put.invalid_count() > 0) {
      console.Say("stored nothing, because of " + Counted(put.invalid_count(), "invalid test"));
      return ExitCode::kFailed;
    }
    RETURN_IF_ERROR(console.Print(DescribePut(put)));
    if (!wait_) return ExitCode::kPassed;
    return ShowGradebook(connection, connection_options(), GradebookOf(id_, /*wait=*/true), {},
                         console);
  }

 private:
  std::string id_;
  AssignmentFlags assignment_;
  bool wait_ = false;
};

class Gradebook final : public ServerCommand {
 public:
  Help help() const override {
    return {"gradebook", "Show an assignment's marks, or the whole course's totals", R"(
  blizzard gradebook --output totals.csv
  blizzard gradebook week-3 --wait --output grades.csv
  blizzard gradebook week-3 --roster export.csv --format canvas --output upload.csv
  blizzard gradebook week-3 --at '2026-03-03 18:00' --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentOrCourse(flags, id_);
    flags.Switch("--wait", "Wait for submissions that are not graded yet", wait_);
    DeclareTime(flags, "--at", "The gradebook as it was then", at_);
    DeclareGradebook(flags, options_);
    flags.AtMostOne({"--at", "--feedback"});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    v1::ExportGradebookRequest request = GradebookOf(id_.value_or(""), wait_);
    if (at_) *request.mutable_at() = ParseTime(*at_);
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    return ShowGradebook(connection, connection_options(), request, options_, console);
  }

 private:
  std::optional<std::string> id_;
  bool wait_ = false;
  std::optional<std::string> at_;
  GradebookFlags options_;
};

class Assignments final : public ServerCommand {
 public:
  Help help() const override {
    return {"assignments", "List the assignments, the newest first", R"(
  blizzard assignments --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    Listing listing = AssignmentListing(format_, console);
    RETURN_IF_ERROR(
        ForEachPage(connection, &GradingStub::ListAssignments, {}, [&](const auto& page) {
          for (const v1::Assignment& assignment : page.assignments()) AddTo(listing, assignment);
          return absl::OkStatus();
        }));
    RETURN_IF_ERROR(listing.Finish());
    return ExitCode::kPassed;
  }

 private:
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> AssignCommand() { return std::make_unique<Assign>(); }
std::unique_ptr<Command> GradebookCommand() { return std::make_unique<Gradebook>(); }
std::unique_ptr<Command> AssignmentsCommand() { return std::make_unique<Assignments>(); }

}  // namespace blizzard::client
