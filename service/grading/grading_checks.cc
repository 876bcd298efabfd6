#include "service/grading/grading_checks.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "service/batch/request_checks.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxRequestIdBytes = 128;
constexpr size_t kMaxWorkerNameBytes = 128;

absl::Status CheckTime(const char* field, const google::protobuf::Timestamp& time) {
  using google::protobuf::util::TimeUtil;
  return Require(time.seconds() >= TimeUtil::kTimestampMinSeconds &&
                     time.seconds() <= TimeUtil::kTimestampMaxSeconds && time.nanos() >= 0 &&
                     time.nanos() < 1'000'000'000,
                 field, " is not a valid time");
}

// For v1::RunSettings and v1::Language.
absl::Status CheckLimits(const auto& limits) {
  return FirstError({InRange("cpu_seconds", limits.cpu_seconds(), kMaxSeconds),
                     InRange("wall_seconds", limits.wall_seconds(), kMaxSeconds),
                     InRange("memory_mib", limits.memory_mib(), kMaxMemoryMib)});
}

// For v1::CreateSubmissionRequest and v1::LinkHolder.
absl::Status CheckSite(const auto& named) {
  return Require(named.site().size() + named.site_id().size() <= kMaxSiteIdBytes,
                 "site and site_id are over ", kMaxSiteIdBytes, " bytes");
}

absl::Status CheckAssignmentOrCourse(const std::string& id) {
  return id.empty() ? absl::OkStatus() : CheckAssignmentId(id);
}

absl::Status CheckSettings(const v1::RunSettings& settings) {
  absl::Status status = FirstError(
      {CheckLimits(settings), InRange("output_mib", settings.output_mib(), kMaxOutputMib),
       InRange("program_mib", settings.program_mib(), kMaxProgramMib)});
  std::set<std::string_view> names;
  for (const v1::Language& language : settings.languages()) {
    status.Update(FirstError({CheckLanguage(language), CheckLimits(language),
                              Require(names.insert(language.name()).second, "the language ",
                                      Quoted(language.name()), " occurs twice")}));
  }
  return status;
}

absl::Status CheckMarking(const v1::Marking& marking) {
  absl::Status status = FirstError(
      {InRange("late_penalty", marking.late_penalty(), 100), CheckTime("due", marking.due()),
       CheckTime("close", marking.close()), CheckTime("opens", marking.opens()),
       Require(!OpensTooLate(marking), "opens is after due or close"),
       Require(!marking.has_close() || marking.close().seconds() >= marking.due().seconds(),
               "close is before due"),
       InRange("max_attempts", marking.max_attempts(), kMaxSubmissionsOfStudent),
       Require(v1::Marking::Counts_IsValid(marking.counts()), "counts is unknown"),
       CheckGroups(marking.groups())});
  for (const v1::Group& group : marking.groups())
    status.Update(
        Require(!group.tests().empty(), "the group ", Quoted(group.name()), " has no tests"));
  for (const auto& [student, settings] : marking.students()) status.Update(CheckStudent(student));
  return status;
}

}  // namespace

absl::Status CheckReason(const std::string& reason) {
  return Require(reason.size() <= kMaxReasonBytes, "the reason is over ", kMaxReasonBytes,
                 " bytes");
}

absl::Status CheckRequestId(const std::string& id) {
  return Require(id.size() <= kMaxRequestIdBytes, "request_id is over ", kMaxRequestIdBytes,
                 " bytes");
}

absl::Status CheckStudent(const std::string& student) {
  return Require(!student.empty() && student.size() <= kMaxStudentBytes &&
                     student.find('\0') == std::string::npos,
                 "the student's name is not 1 to ", kMaxStudentBytes, " bytes without a NUL");
}

absl::Status Check(const v1::PutAssignmentRequest& request) {
  const auto is_reserved = [](const auto& label) {
    return label.first == "student" || label.first.starts_with("blizzard.");
  };
  return FirstError(
      {CheckAssignmentId(request.assignment_id()),
       Require(request.tests().empty() != request.tests_batch_id().empty(),
               "give either tests or tests_batch_id"),
       request.tests_batch_id().empty() ? absl::OkStatus() : CheckBatchId(request.tests_batch_id()),
       Require(request.settings().ByteSizeLong() + request.marking().ByteSizeLong() <=
                   kMaxSettingsBytes,
               "the settings have over ", kMaxSettingsBytes, " bytes"),
       CheckSettings(request.settings()), CheckMarking(request.marking()),
       Require(request.labels().size() <= kMaxAssignmentLabels, "an assignment has at most ",
               kMaxAssignmentLabels, " labels"),
       CheckLabels(request.labels()), CheckTitle(request.title()),
       Require(std::ranges::none_of(request.labels(), is_reserved),
               "the label student, and those that start with \"blizzard.\", are the judge's own")});
}

absl::Status Check(const v1::CreateSubmissionRequest& request) {
  return FirstError(
      {CheckAssignmentId(request.assignment_id()), CheckStudent(request.student()),
       CheckRequestId(request.request_id()),
       request.has_review()
           ? FirstError(
                 {CheckId("review", request.review().code(), kMaxCodeBytes),
                  Require(request.files().empty() &&
                              request.review().message().size() <= kMaxReviewBytes,
                          "review comes with files, or is over ", kMaxReviewBytes, " bytes")})
           : CheckFiles(request.files()),
       Require(request.site_time().size() <= 64, "site_time is over 64 bytes"), CheckSite(request),
       CheckTime("hand_in_time", request.hand_in_time()),
       request.worker().empty() ? absl::OkStatus() : CheckWorkerName(request.worker())});
}

absl::Status Check(const v1::UpdateStudentRequest& request) {
  const v1::Decision& decision = request.decision();
  const v1::StudentSettings& settings = decision.settings();
  return FirstError(
      {CheckAssignmentId(request.assignment_id()), CheckStudent(request.student()),
       CheckReason(request.reason()), Require(decision.ByteSizeLong() > 0, "the decision is empty"),
       Require(!decision.withdraw() || !decision.reinstate(), "give either withdraw or reinstate"),
       CheckTime("due", decision.due()), InRange("points", decision.points(), kMaxGroupPoints),
       Require(decision.submission_id().empty() || SubmissionNumber(decision.submission_id()) > 0,
               Quoted(decision.submission_id()), " is not a submission's id"),
       Require(settings.file().size() + settings.language().size() <= kMaxSubmittedNameBytes,
               "the file and its language are over ", kMaxSubmittedNameBytes, " bytes")});
}

absl::Status Check(const v1::CreateLinksRequest& request) {
  absl::Status status = CheckAssignmentOrCourse(request.assignment_id());
  for (const v1::LinkHolder& holder : request.holders())
    status.Update(FirstError({CheckStudent(holder.student()), CheckSite(holder)}));
  return status;
}

absl::Status Check(const v1::RevokeLinksRequest& request) {
  absl::Status status = FirstError(
      {CheckAssignmentOrCourse(request.assignment_id()),
       Require(request.students().empty() == request.all(), "give either students or all")});
  for (const std::string& student : request.students()) status.Update(CheckStudent(student));
  return status;
}

absl::Status CheckWorkerName(const std::string& name) {
  return Require(!name.empty() && name.size() <= kMaxWorkerNameBytes && Printable(name) == name,
                 "the worker's name is not 1 to ", kMaxWorkerNameBytes, " bytes of printable text");
}

}  // namespace blizzard::service
