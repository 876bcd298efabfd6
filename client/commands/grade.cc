#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/gradebook_flags.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/files/send.h"
#include "client/files/snapshot.h"
#include "client/rpc/connect.h"
#include "client/rpc/grading_calls.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/batch_id.h"
#include "proto/local.h"
#include "proto/print/text.h"
#include "proto/report.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Grade final : public Command {
 public:
  Help help() const override {
    return {"grade", "Build, run and judge a whole class, and print a gradebook", R"(
  blizzard grade submissions/ --tests tests/
  blizzard grade submissions/ --tests tests.zip --output grades.csv --output junit.xml
  blizzard grade submissions.zip --tests tests/ --feedback pages/ \
      --roster export.csv --format canvas --output upload.csv
  blizzard grade submissions/ --tests tests/ --db course.db --id week-3
  blizzard grade submissions/ --tests tests/ --server 127.0.0.1:50051 --id week-3 --remote)"};
  }

  void Declare(Flags& flags) override {
    flags.Required(
        {"SUBMISSIONS", "", "A folder or zip with a source file, folder or zip a student"},
        submissions_);
    std::vector<std::string> sites = CourseSites();
    sites.emplace_back("none");
    flags.Choice(
        {"--names", "SITE", "The course site that named the files, if their names do not tell"},
        sites, *import_.mutable_site());
    DeclareAssignment(flags, assignment_);
    DeclareRunning(flags, assignment_.run, place_);
    flags.Switch("--no-sandbox", "Run the submissions unconfined, with all of your rights",
                 place_.no_sandbox);
    flags.Switch("--remote", "Leave the runs to the server's workers", remote_);
    flags.AtMostOne({"--no-sandbox", "--sandbox-read", "--remote"});
    DeclareGradebook(flags, gradebook_);
    DeclareServer(flags, connection_options_, "nothing is stored");
    flags.Text({"--id", "ID", "The assignment to store; with the same ID, only changes are run"},
               id_);
    flags.Check("--id", CheckNewAssignmentId);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (!connection_options_.named() && (id_ || !assignment_.labels.empty())) {
      return absl::InvalidArgumentError("--id and --label need --server or --db");
    }
    if (remote_ && (!connection_options_.server || connection_options_.database)) {
      return absl::InvalidArgumentError("--remote needs --server");
    }
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kGrading, console));
    wanted_.set_assignment_id(id_.value_or(NewId()));
    wanted_.set_title(id_.value_or(""));
    wanted_.set_omit_batches(!connection_options_.named());
    wanted_.set_wait(v1::ExportGradebookRequest::WAIT_WHILE_WORKERS);
    ASSIGN_OR_RETURN(ReportOutput output, gradebook_.Open(connection, wanted_, console));
    // So that a class is not graded for a report that cannot be made.
    v1::ExportGradebookRequest trial = wanted_;
    trial.set_validate_only(true);
    RETURN_IF_ERROR(connection.Call(&GradingStub::ExportGradebook, trial).status());

    ASSIGN_OR_RETURN(const std::unique_ptr<OwnWorker> worker, StartWorker(connection));
    if (worker) import_.set_worker(worker->name());
    ASSIGN_OR_RETURN(const v1::ImportSubmissionsResponse imported, Import(connection, console));
    if (const int invalid = imported.assignment().invalid_count(); invalid > 0) {
      console.Say("graded nobody, because of " + Counted(invalid, "invalid test"));
      return ExitCode::kFailed;
    }
    SayWhatIsStored(imported.assignment(), console);
    RETURN_IF_ERROR(AwaitAll(imported, {connection, worker.get(), console,
                                        std::bind_front(&Grade::TakeBack, this, connection)}));
    WarnOfPendingRegrades(connection, console);

    for (const auto& entry : imported.entries()) wanted_.mutable_only()->add_names(entry.student());
    wanted_.mutable_only()->mutable_names()->MergeFrom(imported.others());
    return WriteGradebook(connection, wanted_, worker.get(), output);
  }

 private:
  const std::string& id() const { return wanted_.assignment_id(); }

  // What may lie among the submissions, and is none of them.
  std::vector<std::string> StaffPaths() const {
    std::vector<std::string> paths = assignment_.test_paths;
    for (const auto& path :
         {gradebook_.roster, gradebook_.feedback, gradebook_.sources, assignment_.settings_file}) {
      if (path) paths.push_back(*path);
    }
    for (const std::string& path : connection_options_.secrets()) paths.push_back(path);
    return paths;
  }

  // Null if the runs are left to others.
  absl::StatusOr<std::unique_ptr<OwnWorker>> StartWorker(const Connection& connection) {
    if (remote_) return nullptr;
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    place_.secrets = StaffPaths();
    place_.secrets.push_back(submissions_);
    place_.secrets.insert(place_.secrets.end(), gradebook_.outputs.begin(),
                          gradebook_.outputs.end());
    return local->start_worker(connection,
                               {place_, assignment_.test_paths, connection_options_.named()});
  }

  absl::StatusOr<v1::ImportSubmissionsResponse> Import(const Connection& connection,
                                                       Console& console) {
    import_.set_assignment_id(id());
    import_.set_find_failing_board(gradebook_.feedback.has_value());
    *import_.mutable_roster_columns() = wanted_.roster_columns();
    if (wanted_.has_roster()) *import_.mutable_roster() = wanted_.roster();
    ASSIGN_OR_RETURN(*import_.mutable_assignment(),
                     assignment_.Request(connection, id(), console, gradebook_.outputs));
    import_.mutable_assignment()->mutable_settings()->set_no_sandbox(place_.no_sandbox);
    ASSIGN_OR_RETURN(
        *import_.mutable_files(),
        SendFiles(connection, {Arguments::Kind::kClass, {submissions_}, StaffPaths()}, console));
    ASSIGN_OR_RETURN(auto imported, connection.Call(&GradingStub::ImportSubmissions, import_));
    import_.set_time_zone(imported.time_zone());
    console.SayEach(imported.notes());
    console.SayEach(imported.assignment().notes());
    return imported;
  }

  absl::Status TakeBack(const Connection& connection, const std::string& student) const {
    v1::ImportSubmissionsRequest again = import_;
    again.clear_assignment();  // It may have been revised since.
    again.mutable_only()->add_names(student);
    return connection.Call(&GradingStub::ImportSubmissions, again).status();
  }

  void SayWhatIsStored(const v1::PutAssignmentResponse& put, Console& console) const {
    if (connection_options_.named())
      console.Say(absl::StrCat("storing the assignment ", id(),
                               ", and each student's results as the batch ", id(), "/STUDENT"));
    if (put.changed() && put.assignment().revision() > 1)
      console.Say(absl::StrCat(
          "the tests, settings or labels differ from the stored ones, so this is revision ",
          put.assignment().revision()));
    for (const std::string& change : put.changes()) console.Say("  " + change);
  }

  absl::Status AwaitAll(const v1::ImportSubmissionsResponse& imported,
                        const GradingWait& wait) const {
    Console& console = wait.console;
    std::vector<std::string> replacing;
    for (int done = 0; const auto& entry : imported.entries()) {
      console.ShowProgress(static_cast<double>(done) / imported.entries_size(), done, "graded");
      ++done;
      RETURN_IF_ERROR(wait.ForSubmission(id(), entry.submission_id()).status());
      ASSIGN_OR_RETURN(const v1::Submission row, wait.ForRow(id(), entry.student()));
      if (row.student().empty()) {
        console.Say(entry.student() + " is withdrawn, and has no row");
      } else if (row.id() != entry.submission_id()) {
        console.Say(absl::StrCat("for ", entry.student(), ", submission ", row.id(),
                                 " counts, and not these files, which are submission ",
                                 entry.submission_id()));
      } else if (entry.replaces()) {
        replacing.push_back(entry.student());
      }
    }
    if (!replacing.empty())
      console.Say("these files now count in place of what was stored for " +
                  absl::StrJoin(replacing, ", "));
    return absl::OkStatus();
  }

  // Students who are not in this folder keep their submissions, which this command does not run.
  void WarnOfPendingRegrades(const Connection& connection, Console& console) const {
    const absl::StatusOr<v1::Assignment> stored = GetAssignment(connection, id());
    if (!stored.ok() || stored->regrading_count() == 0) return;
    console.Say(
        absl::StrCat("the stored gradebook keeps its earlier marks until a worker has regraded ",
                     Counted(stored->regrading_count(), "other submission"),
                     "; see blizzard gradebook ", id(), " --wait"));
  }

  std::string submissions_;
  AssignmentFlags assignment_;
  RunPlace place_;
  bool remote_ = false;
  GradebookFlags gradebook_;
  ServiceOptions connection_options_;
  std::optional<std::string> id_;
  v1::ImportSubmissionsRequest import_;
  v1::ExportGradebookRequest wanted_;
};

}  // namespace

std::unique_ptr<Command> GradeCommand() { return std::make_unique<Grade>(); }

}  // namespace blizzard::client
