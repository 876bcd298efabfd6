// The methods of GradingService that take files.

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/api/parts.h"
#include "service/batch/request_checks.h"
#include "service/course/class_import.h"
#include "service/course/download.h"
#include "service/course/hand_in.h"
#include "service/course/roster.h"
#include "service/course/whole_class.h"
#include "service/files/composed_name.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"
#include "service/grading/test_files.h"
#include "service/input/case_stream.h"
#include "service/input/settings.h"
#include "service/input/test_source.h"
#include "service/rpc/call.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxSettingsFileBytes = 1 << 20;

// A PutAssignmentRequest whose files have been read into its tests and settings.
struct ReadAssignment {
  v1::PutAssignmentRequest request;
  Settings settings;
  TestKit kit;  // It keeps the files for as long as the tests need them.

  static absl::StatusOr<ReadAssignment> From(const v1::PutAssignmentRequest& asked,
                                             const FileAccess& access, const MessageSink& say) {
    ASSIGN_OR_RETURN(const std::optional<absl::TimeZone> zone, ReadZone(asked.time_zone()));
    ReadAssignment read = {asked, {asked.settings(), asked.marking(), zone}};
    if (asked.files().empty() && !asked.has_settings_file()) return read;
    RETURN_IF_ERROR(FirstError({CheckAssignmentId(asked.assignment_id()), Check(asked.reading()),
                                Require(asked.tests().empty() && asked.tests_batch_id().empty(),
                                        "give only one of tests, tests_batch_id and files")}));
    ASSIGN_OR_RETURN(SentFiles sent, SentFiles::From(asked.files(), access));
    TestSource::Options options = {.reading = asked.reading(), .zone = zone};
    if (asked.has_settings_file()) {
      ASSIGN_OR_RETURN(std::string yaml,
                       ContentOf(asked.settings_file(), access, kMaxSettingsFileBytes));
      options.settings_file = MakeFile(asked.settings_file().name(), std::move(yaml));
    }
    ASSIGN_OR_RETURN(TestSource tests, TestSource::Open(std::move(sent), options, say));
    RETURN_IF_ERROR(CheckContentsFit(tests.content_bytes()));
    ASSIGN_OR_RETURN(read.settings, tests.SettingsForRuns(asked.settings(), say));
    if (asked.marking().groups().empty()) {
      RETURN_IF_ERROR(read.settings.unscorable);
    } else {
      read.settings.marking.clear_groups();
    }
    read.settings.marking.MergeFrom(asked.marking());
    read.request.clear_files();
    *read.request.mutable_settings() = read.settings.run;
    *read.request.mutable_marking() = read.settings.marking;
    if (read.settings.checker && !asked.has_checker())
      *read.request.mutable_checker() = read.settings.checker->checker;
    if (asked.title().empty()) read.request.set_title(read.settings.title);
    RETURN_IF_ERROR(read.TakeStatement(say));
    if (read.settings.package && !ProblemOf(tests.rules()).engine() &&
        read.settings.run.cpu_seconds() == 0)
      say("the package has no time limit, so the usual ones hold; blizzard audit works one out");
    tests.files().needs_answers = false;
    ASSIGN_OR_RETURN(*read.request.mutable_tests(), AllCases(tests.Cases()));
    read.kit = tests.Kit();
    return read;
  }

  // A package's own statement is worth having, but must not keep its tests from being graded.
  absl::Status TakeStatement(const MessageSink& say) {
    if (!settings.statement || !request.statement().empty()) return absl::OkStatus();
    absl::StatusOr<Files> files = ReadStatement(*settings.statement);
    if (files.ok()) request.mutable_statement()->Swap(&*files);
    if (!absl::IsInvalidArgument(files.status()) || !settings.statement->origin.empty())
      return files.status();
    say(absl::StrCat("warning: students will see no statement: ", files.status().message()));
    return absl::OkStatus();
  }

  // `to_come` will hand in at once.
  absl::StatusOr<v1::PutAssignmentResponse> Put(const CourseParts& parts, Call& call,
                                                const std::vector<Student>& to_come = {}) {
    ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
    std::set<std::string> known;
    for (const Student& student : to_come) known.insert(student.name);
    auto& students = *request.mutable_marking()->mutable_students();
    for (const auto& [name, own] : std::exchange(students, {})) {
      const auto row = FindStudent(parts, AssignmentOf(call, request), name);
      const People::Places found = roster->people.Called(ComposedName(name));
      // The assignment may not exist yet.
      const std::string student =
          row.value_or(found.size() == 1 ? roster->people.all()[found[0]].student() : name);
      if (found.size() == 1) known.insert(student);
      students[student] = own;
    }
    ASSIGN_OR_RETURN(v1::PutAssignmentResponse reply, PutAssignment(parts, call, request, kit));
    for (const std::string& name : reply.unknown_students()) {
      const auto origin = settings.student_origins.find(name);
      if (origin == settings.student_origins.end() || known.contains(name)) continue;
      reply.add_notes(absl::StrCat("warning: ", origin->second, ": no submission or link is from ",
                                   name, "; check the spelling"));
    }
    return reply;
  }
};

absl::StatusOr<v1::PutAssignmentResponse> PutFiles(const ApiParts& parts, Call& call,
                                                   const v1::PutAssignmentRequest& request) {
  return WithNotes<v1::PutAssignmentResponse>(
      [&](const MessageSink& say) -> absl::StatusOr<v1::PutAssignmentResponse> {
        ASSIGN_OR_RETURN(
            ReadAssignment read,
            ReadAssignment::From(request, parts.files.For(call, "", request.assignment_id()), say));
        return read.Put(parts.grading, call);
      });
}

class Importer {
 public:
  Importer(const ApiParts& parts, Call& call, const v1::ImportSubmissionsRequest& request)
      : parts_(parts.grading),
        call_(call),
        request_(request),
        access_(parts.files.For(call, "", request.assignment_id())) {}

  absl::StatusOr<v1::ImportSubmissionsResponse> Run(const MessageSink& say) {
    const std::string& site = request_.site();
    RETURN_IF_ERROR(FirstError(
        {CheckAssignmentId(request_.assignment_id()),
         Require(site.empty() || site == "none" || std::ranges::count(CourseSites(), site) > 0,
                 "the site ", Quoted(site), " is unknown"),
         Require(!request_.assignment().validate_only(),
                 "the assignment may not be validate_only")}));
    ASSIGN_OR_RETURN(const Settings settings, ReadAllSettings(say));
    ASSIGN_OR_RETURN(const auto stored, parts_.rosters.Get(call_.owner()));
    std::optional<Roster> roster;
    if (request_.has_roster()) {
      ASSIGN_OR_RETURN(roster, ReadRoster(request_.roster(), request_.roster_columns(), access_));
    }
    ASSIGN_OR_RETURN(const SentFiles sent, SentFiles::From(request_.files(), access_));
    ClassNames existing;  // Only a roster has a use for them.
    if (roster || stored->is_stored()) {
      ASSIGN_OR_RETURN(existing, ExistingRows());
    }
    ASSIGN_OR_RETURN(const ClassImport import,
                     ClassImport::Read(sent, request_, settings, roster ? &*roster : nullptr,
                                       *stored, existing, say));
    if (assignment_) {
      ASSIGN_OR_RETURN(*reply_.mutable_assignment(),
                       assignment_->Put(parts_, call_, import.students()));
      if (reply_.assignment().invalid_count() > 0) return reply_;
    }
    if (settings.zone) reply_.set_time_zone(ZoneText(*settings.zone));
    for (const std::string& name : import.Others(roster ? roster->people : stored->people, existing,
                                                 /*with_missing=*/!roster))
      reply_.add_others(name);
    for (const Student& student : import.students()) {
      if (!request_.has_only() || std::ranges::count(request_.only().names(), student.name) > 0)
        RETURN_IF_ERROR(HandInFor(import, student, say));
    }
    return reply_;
  }

 private:
  absl::StatusOr<Settings> ReadAllSettings(const MessageSink& say) {
    const absl::StatusOr<v1::Assignment> stored =
        parts_.store.GetAssignment(AssignmentOf(call_, request_));
    if (!request_.has_assignment() || !absl::IsNotFound(stored.status()))
      RETURN_IF_ERROR(stored.status());
    ASSIGN_OR_RETURN(const std::optional<absl::TimeZone> zone, ReadZone(request_.time_zone()));
    if (!request_.has_assignment()) return Settings{stored->settings(), stored->marking(), zone};

    v1::PutAssignmentRequest put = request_.assignment();
    put.set_assignment_id(request_.assignment_id());
    put.set_count_invalid(true);
    if (put.time_zone().empty()) put.set_time_zone(request_.time_zone());
    ASSIGN_OR_RETURN(ReadAssignment read, ReadAssignment::From(put, access_, say));
    Settings settings = assignment_.emplace(std::move(read)).settings;
    // Which of a student's uploads is read depends on these, and the settings may be an older copy.
    if (stored.ok())
      settings.marking.mutable_students()->insert(stored->marking().students().begin(),
                                                  stored->marking().students().end());
    return settings;
  }

  absl::StatusOr<ClassNames> ExistingRows() const {
    absl::StatusOr<ClassNames> names = ReadClassNames(parts_, AssignmentOf(call_, request_));
    if (absl::IsNotFound(names.status())) return ClassNames{request_.assignment_id()};
    return names;
  }

  absl::Status HandInFor(const ClassImport& import, const Student& student,
                         const MessageSink& say) {
    if (call_.cancelled() || call_.draining())
      return absl::UnavailableError("the call was stopped");
    ASSIGN_OR_RETURN(v1::CreateSubmissionRequest hand_in, import.RequestFor(student, say));
    hand_in.set_assignment_id(request_.assignment_id());
    hand_in.set_worker(request_.worker());
    hand_in.set_find_failing_board(request_.find_failing_board());
    ASSIGN_OR_RETURN(const auto taken, CreateSubmission(parts_, call_, hand_in));
    v1::ImportSubmissionsResponse::Entry& entry = *reply_.add_entries();
    entry.set_student(taken.submission().student());
    entry.set_submission_id(taken.submission().id());
    entry.set_replaces(!taken.unchanged() && !taken.submission().replaced_id().empty());
    return absl::OkStatus();
  }

  const CourseParts& parts_;
  Call& call_;
  const v1::ImportSubmissionsRequest& request_;
  const FileAccess access_;
  std::optional<ReadAssignment> assignment_;
  v1::ImportSubmissionsResponse reply_;
};

}  // namespace

void AddCourseFiles(Service& grading_service, const ApiParts& parts) {
  auto& methods = grading_service.methods;
  methods["PutAssignment"] =
      Unary<v1::PutAssignmentRequest, v1::PutAssignmentResponse>(std::bind_front(PutFiles, parts));
  methods["CreateSubmission"] = Unary<v1::CreateSubmissionRequest, v1::CreateSubmissionResponse>(
      [parts](Call& call,
              v1::CreateSubmissionRequest request) -> absl::StatusOr<v1::CreateSubmissionResponse> {
        ASSIGN_OR_RETURN(
            *request.mutable_student(),
            FindStudent(parts.grading, AssignmentOf(call, request), request.student()));
        return HandIn(parts.grading, parts.files.For(call, "", request.assignment_id()), call,
                      request);
      });
  methods["ImportSubmissions"] = Unary<v1::ImportSubmissionsRequest, v1::ImportSubmissionsResponse>(
      [parts](Call& call, const v1::ImportSubmissionsRequest& request) {
        Importer importer(parts, call, request);
        return WithNotes<v1::ImportSubmissionsResponse>(std::bind_front(&Importer::Run, &importer));
      });
}

}  // namespace blizzard::service
