#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <memory>
#include <string>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/files/send.h"
#include "client/files/snapshot.h"
#include "client/rpc/connect.h"
#include "client/rpc/grading_calls.h"
#include "client/rpc/reports.h"
#include "client/terminal/assignment_table.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/batch_id.h"
#include "proto/local.h"
#include "proto/print/words.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class HandIn final : public ServerCommand {
 public:
  Help help() const override {
    return {"handin", "Send one student's source to an assignment, and print the submission's id",
            R"(
  blizzard handin week-3 main.cpp --student kim
  blizzard handin week-3 main.c spiral.c spiral.h --student kim --wait)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, id_);
    flags.Required({"FILE", "", "Source files, or one folder or archive"}, paths_);
    flags.Required({"--student", "NAME", "Whose it is"}, student_);
    flags.Switch("--wait", "Wait for the marks, and report as judge does", wait_);
    DeclareReport(flags, report_options_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    RETURN_IF_ERROR(report_options_.CheckNeedsWait(wait_));
    v1::ExportBatchRequest results;
    ASSIGN_OR_RETURN(ReportOutput output, report_options_.Open(results, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    v1::CreateSubmissionRequest request;
    request.set_assignment_id(id_);
    request.set_student(StudentName(student_));
    request.set_request_id(NewId());
    request.set_require_program(true);
    ASSIGN_OR_RETURN(*request.mutable_files(),
                     SendFiles(connection, {Arguments::Kind::kHandIn, paths_}, console));
    ASSIGN_OR_RETURN(const std::unique_ptr<OwnWorker> worker,
                     wait_ ? WorkerForDatabase(connection, connection_options()) : nullptr);
    if (worker) request.set_worker(worker->name());
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&GradingStub::CreateSubmission, request));
    if (!reply.note().empty()) console.Say("taken from the staff, although " + reply.note());
    if (!wait_) {
      console.Say("handed in; this is the submission's id, and gradebook " + id_ +
                  " --wait gives its marks");
      return PrintAndExit(console, reply.submission().id() + '\n', ExitCode::kPassed);
    }

    const auto take_back = [&](const std::string& /*student*/) {
      return connection.Call(&GradingStub::CreateSubmission, request).status();
    };
    const GradingWait wait = {connection, worker.get(), console, take_back};
    ASSIGN_OR_RETURN(const v1::Submission graded, wait.ForSubmission(id_, reply.submission().id()));
    // Nobody else would run the earlier submissions that this one's result has called for.
    if (worker) RETURN_IF_ERROR(wait.ForRow(id_, graded.student()).status());
    const std::string it = "submission " + graded.id();
    if (!graded.has_points()) {
      const std::string why = it + " could not be graded: " + graded.note();
      return worker && worker->lacked_a_toolchain() ? absl::FailedPreconditionError(why)
                                                    : absl::AbortedError(why);
    }
    results.set_batch_id(graded.batch_id());
    ASSIGN_OR_RETURN(const ExitCode code, output.Finish(FetchReport(connection, results, output)));
    console.Say(absl::StrCat(it, " has ", PointsText(graded.points()), " of ",
                             PointsText(graded.max_points()), " points; its results are the batch ",
                             graded.batch_id()));
    ASSIGN_OR_RETURN(const auto student, GetStudent(connection, id_, graded.student()));
    if (!graded.counts() || student.row().overridden()) console.Say(StandingText(student));
    return code;
  }

 private:
  std::string id_;
  std::vector<std::string> paths_;
  std::string student_;
  bool wait_ = false;
  ReportFlags report_options_;
};

}  // namespace

std::unique_ptr<Command> HandInCommand() { return std::make_unique<HandIn>(); }

}  // namespace blizzard::client
