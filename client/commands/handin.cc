#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/own_worker.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/grading_client.h"
#include "client/terminal/assignment_table.h"
#include "proto/support/status_macros.h"
#include "service/input/source_reader.h"

namespace blizzard::client {
namespace {

// Several files keep their places below the nearest folder that holds them all.
absl::StatusOr<Files> ReadNamedFiles(const std::vector<std::string>& paths,
                                     const service::Languages& languages) {
  namespace fs = std::filesystem;
  if (paths.size() == 1) return ReadFiles(paths[0], languages);
  std::error_code error;
  const auto full = [&error](const std::string& path) {
    return fs::absolute(path, error).lexically_normal();
  };
  fs::path top = full(paths[0]).parent_path();
  for (const std::string& path : paths) {
    if (!fs::is_regular_file(path, error))
      return absl::InvalidArgumentError(path +
                                        " is not a file; a folder or an archive must come alone");
    while (*full(path).lexically_relative(top).begin() == "..") top = top.parent_path();
  }
  std::vector<UploadedFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back({path, full(path).lexically_relative(top)});
  return ReadUploads(Disk(), files, languages);
}

class HandIn final : public BatchCommand {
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
    RETURN_IF_ERROR(CheckReportNeedsWait(report_options_, wait_));
    RETURN_IF_ERROR(CheckReportPath(report_options_));
    v1::CreateSubmissionRequest request = HandInRequest(id_, StudentName(student_));
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    ASSIGN_OR_RETURN(*request.mutable_files(), ReadSubmission(connection, request.student()));
    ASSIGN_OR_RETURN(const std::unique_ptr<OwnWorker> worker,
                     wait_ ? OwnWorker::ForDatabase(connection, connection_options()) : nullptr);
    if (worker) request.set_worker(worker->name());
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::CreateSubmissionResponse>(request));
    if (!reply.note().empty()) console.Say("taken from the staff, although " + reply.note());
    if (!wait_) {
      console.Say("handed in; this is the submission's id, and gradebook " + id_ +
                  " --wait gives its marks");
      return PrintAndExit(console, reply.submission().id() + '\n', ExitCode::kPassed);
    }

    const GradingWait wait(connection, worker.get(), console, &request);
    ASSIGN_OR_RETURN(const v1::Submission graded, wait.ForSubmission(reply.submission()));
    // Nobody else would run the earlier submissions that this one's result has called for.
    if (worker) RETURN_IF_ERROR(wait.ForRow(id_, graded.student()).status());
    const std::string it = "submission " + graded.id();
    if (!graded.has_points()) {
      const std::string why = it + " could not be graded: " + graded.note();
      return worker && worker->lacked_a_toolchain() ? absl::FailedPreconditionError(why)
                                                    : absl::AbortedError(why);
    }
    ASSIGN_OR_RETURN(const v1::Batch batch, GetBatch(connection, graded.batch_id()));
    ASSIGN_OR_RETURN(const ExitCode code,
                     ReportBatch(connection, batch, {}, /*wait=*/false, report, console));
    console.Say(absl::StrCat(it, " has ", service::PointsText(graded.points()), " of ",
                             service::PointsText(graded.max_points()),
                             " points; its results are the batch ", graded.batch_id()));
    ASSIGN_OR_RETURN(const auto student, GetStudent(connection, id_, graded.student()));
    if (!graded.counts() || student.row().overridden())
      console.Say(StandingText(graded.student(), student));
    return code;
  }

 private:
  absl::StatusOr<Files> ReadSubmission(const Connection& connection,
                                       const std::string& student) const {
    ASSIGN_OR_RETURN(const v1::Assignment assignment, GetAssignment(connection, id_));
    const service::Languages languages(assignment.settings());
    absl::StatusOr<Files> files = ReadNamedFiles(paths_, languages);
    absl::Status fault = files.status();
    if (fault.ok())
      fault =
          service::CheckHoldsProgram(*files, languages, SettingsOf(student, assignment.marking()));
    if (fault.ok()) fault = CheckFiles(*files);
    if (fault.ok()) return files;
    return absl::InvalidArgumentError(
        absl::StrCat("cannot hand in ", absl::StrJoin(paths_, ", "), ": ", fault.message()));
  }

  std::string id_;
  std::vector<std::string> paths_;
  std::string student_;
  bool wait_ = false;
  ReportOptions report_options_;
};

}  // namespace

std::unique_ptr<Command> HandInCommand() { return std::make_unique<HandIn>(); }

}  // namespace blizzard::client
