// The commands by which the staff change marks, and see who has: student, rejudge and history.

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <memory>
#include <optional>
#include <string>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/gradebook_flags.h"
#include "client/commands/server_command.h"
#include "client/rpc/connect.h"
#include "client/rpc/grading_calls.h"
#include "client/terminal/assignment_table.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/listing.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "proto/print/text.h"
#include "proto/rpc/connection.h"
#include "proto/sizes.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"

namespace blizzard::client {
namespace {

void DeclareReason(Flags& flags, std::optional<std::string>& reason) {
  flags.Text({"--reason", "TEXT", "Why, for the history"}, reason);
}

absl::Status CheckDeadline(const std::string& text) {
  if (ReadDeadline(text)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Quoted(text) +
      " is not a date with a time, like '2026-03-01 23:59' or 2026-03-01T23:59:00+09:00");
}

class DecideOnStudent final : public ServerCommand {
 public:
  Help help() const override {
    return {"student", "Show one student's mark, or extend, override or withdraw", R"(
  blizzard student week-3 kim
  blizzard student week-3 kim --due '2026-03-04 23:59' --reason 'ill'
  blizzard student week-3 kim --points 85 --reason 'appeal upheld'
  blizzard student week-3 kim --count 12
  blizzard student week-3 kim --free-space
  blizzard student week-3 kim --reset)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, id_);
    flags.Required({"NAME", "", "The student, as the gradebook or the roster has them"}, name_);
    flags.Text({"--due", "TIME", "An extension; they may hand in until then"}, due_);
    flags.Check("--due", CheckDeadline);
    flags.Number({"--points", "P", "Their mark, whatever the tests say"}, kMaxGroupPoints, points_);
    flags.Text({"--count", "SUBMISSION", "The id of the submission that counts"}, submission_);
    flags.Switch("--withdraw", "Take them out of the gradebook; their work stays", withdraw_);
    flags.Switch("--reinstate", "Undo only that", reinstate_);
    flags.Switch("--reset", "First undo all decisions about them", reset_);
    flags.Switch("--free-space", "Delete for good their submissions that do not count",
                 free_space_);
    DeclareReason(flags, reason_);
    flags.Switch("--wait", "Wait for any grading that their mark depends on", wait_);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    const std::string name = StudentName(name_);
    v1::UpdateStudentRequest request;
    request.set_assignment_id(id_);
    request.set_student(name);
    request.set_reason(EscapeNonUtf8(reason_.value_or("")));
    *request.mutable_decision() = Decided();
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    if (request.decision().ByteSizeLong() > 0 || submission_ || (reason_ && !free_space_)) {
      ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::UpdateStudent, request));
      for (const std::string& warning : reply.warnings()) console.Say("warning: " + warning);
      if (!reply.has_event()) console.Say("that changes nothing, so it is not recorded");
    }
    if (free_space_) RETURN_IF_ERROR(FreeSpace(connection, request, console));
    if (wait_) {
      ASSIGN_OR_RETURN(const auto worker, WorkerForDatabase(connection, connection_options(), id_));
      RETURN_IF_ERROR(GradingWait{connection, worker.get(), console}.ForRow(id_, name).status());
    }
    ASSIGN_OR_RETURN(const auto student, GetStudent(connection, id_, name));
    return PrintAndExit(console, ShowStudent(student, format_), ExitCode::kPassed);
  }

 private:
  static absl::Status FreeSpace(const Connection& connection, const v1::UpdateStudentRequest& whose,
                                Console& console) {
    v1::FreeSpaceRequest request;
    request.set_assignment_id(whose.assignment_id());
    request.set_student(whose.student());
    request.set_reason(whose.reason());
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::FreeSpace, request));
    console.Say(absl::StrCat("deleted ", Counted(reply.deleted_ids_size(), "submission"),
                             ", and freed ", SizeText(reply.freed_bytes())));
    return absl::OkStatus();
  }

  v1::Decision Decided() const {
    v1::Decision decision;
    if (due_) *decision.mutable_due() = ToTimestamp(*ReadDeadline(*due_));
    if (points_) decision.set_points(*points_);
    decision.set_submission_id(EscapeNonUtf8(submission_.value_or("")));
    decision.set_withdraw(withdraw_);
    decision.set_reinstate(reinstate_);
    decision.set_reset(reset_);
    return decision;
  }

  std::string id_;
  std::string name_;
  std::optional<std::string> due_;
  std::optional<double> points_;
  std::optional<std::string> submission_;
  bool withdraw_ = false;
  bool reinstate_ = false;
  bool reset_ = false;
  bool free_space_ = false;
  std::optional<std::string> reason_;
  bool wait_ = false;
  std::string format_ = "table";
};

class Rejudge final : public ServerCommand {
 public:
  Help help() const override {
    return {"rejudge", "Build and run a class's programs afresh, and list who moved", R"(
  blizzard rejudge week-3 --wait --reason 'new compiler'
  blizzard rejudge week-3 --student kim --wait)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, id_);
    flags.Text({"--student", "NAME", "Only this student's"}, name_);
    flags.Check("--student", [](const std::string& name) {
      return StudentName(name).empty() ? absl::InvalidArgumentError("the name is empty")
                                       : absl::OkStatus();
    });
    DeclareReason(flags, reason_);
    flags.Switch("--wait", "Wait for the new marks, and print them with who moved", wait_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    v1::RejudgeRequest request;
    request.set_assignment_id(id_);
    request.set_student(StudentName(name_.value_or("")));
    request.set_reason(EscapeNonUtf8(reason_.value_or("")));
    request.set_request_id(NewId());
    RETURN_IF_ERROR(connection.Call(&GradingStub::Rejudge, request).status());
    if (wait_) {
      v1::ExportGradebookRequest wanted = GradebookOf(id_, /*wait=*/true);
      if (name_) {
        ASSIGN_OR_RETURN(const auto own, GetStudent(connection, id_, request.student()));
        wanted.mutable_only()->add_names(own.student());
      }
      return ShowGradebook(connection, connection_options(), wanted, {}, console);
    }
    console.Say("rejudging; gradebook " + id_ + " --wait gives the new marks");
    return ExitCode::kPassed;
  }

 private:
  std::string id_;
  std::optional<std::string> name_;
  std::optional<std::string> reason_;
  bool wait_ = false;
};

class History final : public ServerCommand {
 public:
  Help help() const override {
    return {"history", "List an assignment's revisions, decisions and rejudgings", R"(
  blizzard history week-3
  blizzard history week-3 --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, id_);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    Listing listing = EventListing(format_, console);
    v1::ListEventsRequest request;
    request.set_assignment_id(id_);
    RETURN_IF_ERROR(
        ForEachPage(connection, &GradingStub::ListEvents, request, [&](const auto& page) {
          for (const v1::Event& event : page.events()) AddTo(listing, event);
          return absl::OkStatus();
        }));
    RETURN_IF_ERROR(listing.Finish());
    return ExitCode::kPassed;
  }

 private:
  std::string id_;
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> StudentCommand() { return std::make_unique<DecideOnStudent>(); }
std::unique_ptr<Command> RejudgeCommand() { return std::make_unique<Rejudge>(); }
std::unique_ptr<Command> HistoryCommand() { return std::make_unique<History>(); }

}  // namespace blizzard::client
