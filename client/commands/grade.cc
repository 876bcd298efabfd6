#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/commands.h"
#include "client/commands/gradebook_output.h"
#include "client/commands/own_worker.h"
#include "client/commands/solution_flags.h"
#include "client/input/roster.h"
#include "client/input/site_names.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"
#include "service/program/sources.h"

namespace blizzard::client {
namespace {

// Files that the service would refuse cost their student the marks, and must not stop the class.
v1::CreateSubmissionRequest RequestFor(const std::string& id, Student student) {
  v1::CreateSubmissionRequest request = HandInRequest(id, student.name);
  request.set_unless_unchanged(true);
  absl::Status fault = student.files.status();
  if (fault.ok())
    fault = student.files->empty() ? service::ProgramIn({}).status() : CheckFiles(*student.files);
  if (fault.ok()) {
    request.mutable_files()->Swap(&*student.files);
  } else {
    request.set_read_error(
        std::string(Utf8Prefix(EscapeNonUtf8(std::string(fault.message())), kMaxReadErrorBytes)));
  }
  return request;
}

// Finds the toolchain of every language in the class, so that a missing one stops the command
// before anyone is graded.
absl::Status PrepareFor(const std::vector<v1::CreateSubmissionRequest>& hand_ins,
                        const v1::RunSettings& settings, service::Toolchains& toolchains) {
  for (const v1::CreateSubmissionRequest& request : hand_ins) {
    const absl::StatusOr<service::Sources> program = service::ProgramIn(request.files());
    if (program.ok()) RETURN_IF_ERROR(toolchains.Prepare(*program->language, settings));
  }
  return absl::OkStatus();
}

class Grade final : public Command {
 public:
  Help help() const override {
    return {"grade", "Build, run and judge a whole class, and print a gradebook", R"(
  blizzard grade submissions/ --tests tests/
  blizzard grade submissions/ --tests tests.zip --output grades.csv --output junit.xml
  blizzard grade submissions/ --tests tests/ --db course.db --id week-3
  blizzard grade submissions/ --tests tests/ --server 127.0.0.1:50051 --id week-3 --remote)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"SUBMISSIONS", "", "A folder with a source file, folder or zip a student"},
                   submissions_);
    flags.Choice({"--names", "SITE", "The course site that named the files"}, CourseSites(), site_);
    DeclareAssignment(flags, assignment_);
    DeclareRunning(flags, assignment_.run);
    flags.Switch("--no-sandbox", "Run the submissions unconfined, with all of your rights",
                 no_sandbox_);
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
    const std::string id = id_.value_or(NewBatchId());
    ASSIGN_OR_RETURN(CaseFiles files, FindCases(assignment_.test_paths, {}, console));
    ASSIGN_OR_RETURN(GradebookOutput output, GradebookOutput::Open(gradebook_, files, console));
    ASSIGN_OR_RETURN(std::vector<Student> students,
                     ReadRoster(submissions_, site_, assignment_.test_paths,
                                std::bind_front(&Console::Say, &console)));
    for (Student& student : students) hand_ins_.push_back(RequestFor(id, std::move(student)));
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kGrading, console));
    ASSIGN_OR_RETURN(std::unique_ptr<service::Toolchains> toolchains, OwnToolchains(files));

    v1::PutAssignmentRequest request = assignment_.Request(id);
    request.mutable_settings()->set_no_sandbox(no_sandbox_);
    std::optional<AssignmentUpload> upload(std::in_place, connection, request);
    files.has_answers = false;
    ASSIGN_OR_RETURN(const int invalid,
                     upload->Validate(ReadCases(std::move(files), assignment_.reading), console));
    if (invalid > 0) {
      console.Say("graded nobody, because of " + Counted(invalid, "invalid test"));
      return ExitCode::kFailed;
    }
    if (toolchains) RETURN_IF_ERROR(PrepareFor(hand_ins_, request.settings(), *toolchains));
    ASSIGN_OR_RETURN(const v1::PutAssignmentResponse put, upload->Put());
    upload.reset();
    if (connection_options_.named()) {
      console.Say(absl::StrCat("storing the assignment ", id,
                               ", and each student's results as the batch ", id, "/STUDENT"));
    }

    if (put.changed() && put.assignment().revision() > 1) {
      console.Say(absl::StrCat(
          "the tests, limits or labels differ from the stored ones, so this is revision ",
          put.assignment().revision()));
    }
    stored_before_ = put.assignment().submission_count();

    std::optional<OwnWorker> worker;
    if (toolchains) worker.emplace(connection, std::move(toolchains));
    service::ClassTally tally(put.assignment().revision(), put.assignment().test_count(),
                              {put.test_names().begin(), put.test_names().end()});
    const absl::Status graded =
        GradeAll(connection, worker ? &*worker : nullptr, tally, output, console);
    if (graded.ok()) TellOfOthers(connection, id, console);
    v1::ClassSummary summary = tally.Summary();
    summary.set_tests_left_out(put.assignment().tests_left_out());
    return output.Finish(summary, graded);
  }

 private:
  // Null if the runs are left to others.
  absl::StatusOr<std::unique_ptr<service::Toolchains>> OwnToolchains(const CaseFiles& tests) const {
    if (remote_) return nullptr;
    std::optional<service::Sandbox> sandbox;
    if (!no_sandbox_) {
      std::vector<std::string> secrets = assignment_.test_paths;
      secrets.push_back(submissions_);
      secrets.insert(secrets.end(), gradebook_.outputs.begin(), gradebook_.outputs.end());
      absl::StatusOr<service::Sandbox> made =
          MakeSandbox(assignment_.run, secrets, connection_options_, tests);
      if (!made.ok()) {
        return absl::Status(
            made.status().code(),
            std::string(made.status().message()) +
                "; to run the submissions unconfined, with all of your rights, add --no-sandbox");
      }
      sandbox = *std::move(made);
    }
    return std::make_unique<service::Toolchains>(std::move(sandbox), assignment_.run.jobs,
                                                 /*trusted=*/true);
  }

  absl::Status GradeAll(const Connection& connection, const OwnWorker* worker,
                        service::ClassTally& tally, GradebookOutput& output, Console& console) {
    console.ShowProgress(0, 0, "graded");
    std::vector<v1::Submission> submissions;
    for (v1::CreateSubmissionRequest& request : hand_ins_) {
      if (worker != nullptr) request.set_worker(worker->name());
      ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::CreateSubmissionResponse>(request));
      submissions.push_back(reply.submission());
    }
    TellOfReplaced(submissions, console);
    for (int i = 0; i < std::ssize(submissions); ++i) {
      ASSIGN_OR_RETURN(const v1::Submission row,
                       AwaitAndTell(connection, submissions[i], worker, console,
                                    worker != nullptr ? &hand_ins_[i] : nullptr));
      tally.Add(row);
      RETURN_IF_ERROR(output.Add(connection, row, connection_options_.named()));
      console.ShowProgress((i + 1.0) / static_cast<double>(submissions.size()), i + 1, "graded");
    }
    return absl::OkStatus();
  }

  // An old folder would otherwise undo a later hand-in unnoticed.
  void TellOfReplaced(const std::vector<v1::Submission>& submissions, Console& console) const {
    std::vector<std::string> students;
    for (const v1::Submission& each : submissions) {
      const bool is_new = NaturallyBefore(std::to_string(stored_before_), each.id());
      if (is_new && !each.replaced_id().empty()) students.push_back(each.student());
    }
    if (!students.empty())
      console.Say("these files now count in place of what was stored for " +
                  absl::StrJoin(students, ", "));
  }

  // Students who are not in this folder keep their submissions, which this command does not run.
  static void TellOfOthers(const Connection& connection, const std::string& id, Console& console) {
    v1::GetAssignmentRequest request;
    request.set_assignment_id(id);
    const auto reply = connection.Call<v1::GetAssignmentResponse>(request);
    if (!reply.ok() || reply->assignment().regrading_count() == 0) return;
    console.Say(
        absl::StrCat("the stored gradebook keeps its earlier marks until a worker has regraded ",
                     Counted(reply->assignment().regrading_count(), "other student"),
                     "; see blizzard gradebook ", id, " --wait"));
  }

  std::string submissions_;
  std::string site_;
  AssignmentOptions assignment_;
  bool no_sandbox_ = false;
  bool remote_ = false;
  GradebookOptions gradebook_;
  ConnectionOptions connection_options_;
  std::optional<std::string> id_;
  std::vector<v1::CreateSubmissionRequest> hand_ins_;
  int stored_before_ = 0;  // The assignment's submissions before this command.
};

}  // namespace

std::unique_ptr<Command> GradeCommand() { return std::make_unique<Grade>(); }

}  // namespace blizzard::client
