#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/assignment_flags.h"
#include "client/commands/class_list.h"
#include "client/commands/commands.h"
#include "client/commands/gradebook_output.h"
#include "client/commands/own_worker.h"
#include "client/commands/solution_flags.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/course/download.h"
#include "service/course/site_names.h"
#include "service/program/sources.h"

namespace blizzard::client {
namespace {

// Files that the service would refuse leave their student to a person, and must not stop the class.
v1::CreateSubmissionRequest RequestFor(const std::string& id, const std::string& site,
                                       const absl::TimeZone& zone, Student student) {
  v1::CreateSubmissionRequest request = HandInRequest(id, student.name);
  request.set_unless_unchanged(true);
  request.set_site(site);
  request.set_site_id(std::string(Utf8Prefix(student.site_id, kMaxSiteIdBytes - site.size())));
  if (student.late) {
    request.set_handed_in_late(*student.late);
  } else if (student.handed_in) {
    *request.mutable_hand_in_time() = ToTimestamp(*student.handed_in);
    request.set_site_time(absl::FormatCivilTime(absl::ToCivilSecond(*student.handed_in, zone)));
  } else {
    // The time of grading, or of a file on disk, says nothing of when it was handed in.
    request.set_time_unknown(true);
  }
  const absl::Status fault =
      student.files.ok() ? CheckFiles(*student.files) : student.files.status();
  if (fault.ok()) {
    request.mutable_files()->Swap(&*student.files);
  } else {
    *request.mutable_review() = ReviewOf(fault);
  }
  return request;
}

// Moodle has the times in its worksheet, and not in its download.
absl::Status AddTimesFrom(const Roster& roster, const Settings& settings, Download& download) {
  const bool has_own_ids = download.site == "canvas" || download.site == "moodle";
  if (has_own_ids && !roster.site.empty() && roster.site != download.site) {
    return absl::InvalidArgumentError(absl::StrCat("the submissions are from ", download.site,
                                                   ", but ", roster.path, " is from ",
                                                   roster.site));
  }
  for (Student& student : download.students) {
    const std::vector<size_t> found = roster.Find(student.name, download.site, student.site_id);
    if (found.empty() || student.late || student.handed_in) continue;
    const Roster::Person& person = roster.people[found.front()];
    student.late = person.late;
    if (person.handed_in) student.handed_in = absl::FromCivil(*person.handed_in, settings.zone);
  }
  return absl::OkStatus();
}

// Refuses settings that name a file which is not there, and warns if a due time can have no effect.
absl::Status CheckSettingsFit(const Settings& settings, const Download& download,
                              Console& console) {
  for (const auto& [name, origin] : settings.student_origins) {
    const auto student = std::ranges::find(download.students, name, &Student::name);
    const std::string file = SettingsOf(name, settings.marking).file();
    if (student != download.students.end() && !file.empty() &&
        (!student->files.ok() || service::FileCalled(*student->files, file) == nullptr)) {
      return absl::InvalidArgumentError(
          absl::StrCat(origin, ": ", name, " has no one source file called ", file));
    }
  }
  const auto untimed = std::ranges::count_if(download.students, [&](const Student& student) {
    return !student.late && !student.handed_in &&
           !SettingsOf(student.name, settings.marking).has_late();
  });
  if (untimed > 0 && (settings.marking.has_due() || settings.marking.late_penalty() > 0)) {
    console.Say(
        absl::StrCat("warning: nothing says when ", Counted(untimed, "student"),
                     " handed in, so they count as on time",
                     download.site == "moodle" ? "; an English worksheet as --roster does" : ""));
  }
  return absl::OkStatus();
}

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
    ASSIGN_OR_RETURN(Settings settings, assignment_.ReadAllSettings(files, console));
    settings.run.set_no_sandbox(no_sandbox_);
    ASSIGN_OR_RETURN(GradebookOutput output,
                     GradebookOutput::Open(gradebook_, id_.value_or(""), files, console));
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kGrading, console));
    RETURN_IF_ERROR(ReadClass(id, WithStoredChoices(connection, settings), output, console));
    RETURN_IF_ERROR(CheckSiteIsNotForgotten(connection, id));
    RETURN_IF_ERROR(MatchRoster(connection, output));
    ASSIGN_OR_RETURN(std::unique_ptr<service::Toolchains> toolchains, OwnToolchains(files));

    std::optional<AssignmentUpload> upload(std::in_place, connection,
                                           assignment_.Request(id, settings));
    files.needs_answers = false;
    ASSIGN_OR_RETURN(const int invalid,
                     upload->Validate(ReadCases(std::move(files), assignment_.reading), console));
    if (invalid > 0) {
      console.Say("graded nobody, because of " + Counted(invalid, "invalid test"));
      return ExitCode::kFailed;
    }
    ASSIGN_OR_RETURN(const v1::PutAssignmentResponse put, upload->Put());
    upload.reset();
    if (connection_options_.named()) {
      console.Say(absl::StrCat("storing the assignment ", id,
                               ", and each student's results as the batch ", id, "/STUDENT"));
    }

    if (put.changed() && put.assignment().revision() > 1) {
      console.Say(absl::StrCat(
          "the tests, settings or labels differ from the stored ones, so this is revision ",
          put.assignment().revision()));
    }
    for (const std::string& change : put.changes()) console.Say("  " + change);
    for (const std::string& name : put.unknown_students()) {
      if (std::ranges::count(hand_ins_, name, &v1::CreateSubmissionRequest::student) == 0)
        console.Say(UnknownStudentWarning(name, settings));
    }

    std::optional<OwnWorker> worker;
    if (toolchains) worker.emplace(connection, std::move(toolchains), connection_options_.named());
    output.Begin(put.assignment());
    service::ClassTally tally(put.assignment().revision(), put.assignment().test_count(),
                              put.assignment().max_points(),
                              {put.test_names().begin(), put.test_names().end()});
    const absl::Status graded =
        GradeAll(connection, worker ? &*worker : nullptr, tally, output, console);
    if (graded.ok()) WarnOfPendingRegrades(connection, id, console);
    v1::ClassSummary summary = tally.Summary();
    summary.set_tests_left_out(put.assignment().tests_left_out());
    const absl::StatusOr<ExitCode> code = output.Finish(summary, graded);
    return code.ok() && worker && worker->lacked_a_toolchain() ? ExitCode::kUsage : code;
  }

 private:
  // Which of a student's uploads is read depends on them, and these settings may be an older copy.
  Settings WithStoredChoices(const Connection& connection, Settings settings) const {
    if (!id_) return settings;
    const v1::Assignment stored = GetAssignment(connection, *id_).value_or(v1::Assignment());
    settings.marking.mutable_students()->insert(stored.marking().students().begin(),
                                                stored.marking().students().end());
    return settings;
  }

  absl::Status ReadClass(const std::string& id, const Settings& settings, GradebookOutput& output,
                         Console& console) {
    std::vector<std::string> not_students = assignment_.test_paths;
    for (const auto& path :
         {gradebook_.roster, gradebook_.feedback, connection_options_.database}) {
      if (path) not_students.push_back(*path);
    }
    ASSIGN_OR_RETURN(Download download, ReadDownload(submissions_, site_, settings, not_students,
                                                     std::bind_front(&Console::Say, &console)));
    if (output.roster()) RETURN_IF_ERROR(AddTimesFrom(*output.roster(), settings, download));
    RETURN_IF_ERROR(CheckSettingsFit(settings, download, console));
    suggested_site_ = download.suggested_site;
    for (Student& student : download.students) {
      hand_ins_.push_back(RequestFor(id, download.site, settings.zone, std::move(student)));
      hand_ins_.back().set_find_failing_board(gradebook_.feedback.has_value());
    }
    return absl::OkStatus();
  }

  // Someone on the roster who is not in the folder may have a stored mark, or be withdrawn.
  absl::Status MatchRoster(const Connection& connection, GradebookOutput& output) {
    std::vector<v1::Submission> names;
    names.reserve(hand_ins_.size());
    for (const v1::CreateSubmissionRequest& hand_in : hand_ins_) names.push_back(NameOnly(hand_in));
    RETURN_IF_ERROR(output.MatchRoster(names));
    if (!output.roster() || !id_) return absl::OkStatus();
    v1::GetGradebookRequest request;
    request.set_assignment_id(*id_);
    const auto book = GradebookAt(connection).ReadGradebook(request);
    if (absl::IsNotFound(book.status())) return absl::OkStatus();
    RETURN_IF_ERROR(book.status());
    for (const v1::Submission& stored : EveryoneIn(*book)) {
      if (std::ranges::count(names, stored.student(), &v1::Submission::student) > 0 ||
          output.roster()->Find(stored.student(), stored.site(), stored.site_id()).empty())
        continue;
      names.push_back(stored);
      not_in_folder_.push_back(stored.student());
    }
    return output.MatchRoster(names);
  }

  // Their programs are left to the server's workers.
  absl::Status AddThoseNotInFolder(const Connection& connection, service::ClassTally& tally,
                                   GradebookOutput& output) const {
    for (const std::string& student : not_in_folder_) {
      v1::GetStudentResponse stored;
      do {
        ASSIGN_OR_RETURN(stored, GetStudent(connection, *id_, student, /*wait_seconds=*/1));
      } while (IsWaiting(stored.row()) && !stored.row().lacks_worker());
      if (!stored.has_row()) continue;
      tally.Add(stored.row());
      RETURN_IF_ERROR(output.Add(connection, stored.row(), /*is_stored=*/true));
    }
    return absl::OkStatus();
  }

  // Each file would become a student.
  absl::Status CheckSiteIsNotForgotten(const Connection& connection, const std::string& id) const {
    if (suggested_site_.empty() || !id_) return absl::OkStatus();
    v1::ListSubmissionsRequest request;
    request.set_assignment_id(id);
    const auto stored = connection.Call<v1::ListSubmissionsResponse>(request);
    if (!stored.ok() ||
        std::ranges::count(stored->submissions(), suggested_site_, &v1::Submission::site) == 0)
      return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat("the students of ", id,
                                                   " were stored with --names ", suggested_site_,
                                                   "; give that again"));
  }

  // Null if the runs are left to others.
  absl::StatusOr<std::unique_ptr<service::Toolchains>> OwnToolchains(const CaseFiles& tests) const {
    if (remote_) return nullptr;
    std::optional<service::Sandbox> sandbox;
    if (!no_sandbox_) {
      std::vector<std::string> secrets = assignment_.test_paths;
      secrets.push_back(submissions_);
      secrets.insert(secrets.end(), gradebook_.outputs.begin(), gradebook_.outputs.end());
      for (const auto& path : {gradebook_.roster, gradebook_.feedback, assignment_.settings_file}) {
        if (path) secrets.push_back(*path);
      }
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
    std::vector<v1::CreateSubmissionResponse> taken;
    for (v1::CreateSubmissionRequest& request : hand_ins_) {
      if (worker != nullptr) request.set_worker(worker->name());
      ASSIGN_OR_RETURN(taken.emplace_back(),
                       connection.Call<v1::CreateSubmissionResponse>(request));
    }
    std::vector<std::string> replacing;
    for (int i = 0; i < std::ssize(taken); ++i) {
      const v1::Submission& own = taken[i].submission();
      const GradingWait wait(connection, worker, console, &hand_ins_[i]);
      if (IsWaiting(own)) RETURN_IF_ERROR(wait.ForSubmission(own).status());
      ASSIGN_OR_RETURN(const auto row, wait.ForRow(own.assignment_id(), own.student()));
      console.ShowProgress((i + 1.0) / static_cast<double>(taken.size()), i + 1, "graded");
      if (!row) {
        console.Say(own.student() + " is withdrawn, and has no row");
        continue;
      }
      if (row->id() != own.id()) {
        console.Say(absl::StrCat("for ", own.student(), ", submission ", row->id(),
                                 " counts, and not these files, which are submission ", own.id()));
      } else if (!taken[i].unchanged() && !own.replaced_id().empty()) {
        replacing.push_back(own.student());
      }
      tally.Add(*row);
      RETURN_IF_ERROR(output.Add(connection, *row, connection_options_.named()));
    }
    if (!replacing.empty())
      console.Say("these files now count in place of what was stored for " +
                  absl::StrJoin(replacing, ", "));
    return AddThoseNotInFolder(connection, tally, output);
  }

  // Students who are not in this folder keep their submissions, which this command does not run.
  static void WarnOfPendingRegrades(const Connection& connection, const std::string& id,
                                    Console& console) {
    const absl::StatusOr<v1::Assignment> stored = GetAssignment(connection, id);
    if (!stored.ok() || stored->regrading_count() == 0) return;
    console.Say(
        absl::StrCat("the stored gradebook keeps its earlier marks until a worker has regraded ",
                     Counted(stored->regrading_count(), "other submission"),
                     "; see blizzard gradebook ", id, " --wait"));
  }

  std::string submissions_;
  std::string site_;
  std::string suggested_site_;
  AssignmentOptions assignment_;
  bool no_sandbox_ = false;
  bool remote_ = false;
  GradebookOptions gradebook_;
  ConnectionOptions connection_options_;
  std::optional<std::string> id_;
  std::vector<v1::CreateSubmissionRequest> hand_ins_;
  std::vector<std::string> not_in_folder_;
};

}  // namespace

std::unique_ptr<Command> GradeCommand() { return std::make_unique<Grade>(); }

}  // namespace blizzard::client
