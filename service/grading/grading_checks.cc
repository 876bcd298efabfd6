#include "service/grading/grading_checks.h"

#include <algorithm>
#include <string>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "service/batch/request_checks.h"
#include "service/program/run_options.h"

namespace blizzard::service {
namespace {

constexpr int kMaxCommands = 16;
constexpr size_t kMaxCommandBytes = 2000;
constexpr size_t kMaxRequestIdBytes = 128;
constexpr size_t kMaxWorkerNameBytes = 128;
constexpr int kMaxLanguages = 64;

// Written so that NaN is out of range too.
absl::Status InRange(const char* field, double value, int most) {
  return Require(value >= 0 && value <= most, field, " is not from 0 to ", most);
}

absl::Status CheckCommands(const google::protobuf::RepeatedPtrField<std::string>& commands) {
  absl::Status status = Require(commands.size() <= kMaxCommands, "there are over ", kMaxCommands,
                                " commands of one kind");
  for (const std::string& command : commands) {
    status.Update(
        Require(command.size() <= kMaxCommandBytes && command.find('\0') == std::string::npos,
                "a command has a NUL, or over ", kMaxCommandBytes, " bytes"));
    status.Update(CheckCommandOverride(command));
  }
  return status;
}

absl::Status CheckSettings(const v1::RunSettings& settings) {
  return FirstError({InRange("cpu_seconds", settings.cpu_seconds(), 86'400),
                     InRange("wall_seconds", settings.wall_seconds(), 86'400),
                     InRange("memory_mib", settings.memory_mib(), 1 << 20),
                     InRange("output_mib", settings.output_mib(), 1024),
                     InRange("program_mib", settings.program_mib(), 256),
                     CheckCommands(settings.build_commands()),
                     CheckCommands(settings.run_commands())});
}

absl::Status CheckStudent(const std::string& student) {
  return Require(!student.empty() && student.size() <= kMaxStudentBytes &&
                     student.find('\0') == std::string::npos,
                 "the student's name is not 1 to ", kMaxStudentBytes, " bytes without a NUL");
}

absl::Status CheckWorkerName(const std::string& name) {
  return Require(!name.empty() && name.size() <= kMaxWorkerNameBytes && Printable(name) == name,
                 "the worker's name is not 1 to ", kMaxWorkerNameBytes, " bytes of printable text");
}

}  // namespace

absl::Status Check(const v1::PutAssignmentRequest& request) {
  const auto is_reserved = [](const auto& label) {
    return label.first == "student" || label.first.starts_with("blizzard.");
  };
  return FirstError(
      {CheckAssignmentId(request.assignment_id()),
       Require(request.tests().empty() != request.tests_batch_id().empty(),
               "give either tests or tests_batch_id"),
       request.tests_batch_id().empty() ? absl::OkStatus() : CheckBatchId(request.tests_batch_id()),
       CheckSettings(request.settings()),
       Require(request.labels().size() <= kMaxAssignmentLabels, "an assignment has at most ",
               kMaxAssignmentLabels, " labels"),
       CheckLabels(request.labels()),
       Require(std::ranges::none_of(request.labels(), is_reserved),
               "the label student, and those that start with \"blizzard.\", are the judge's own")});
}

absl::Status Check(const v1::GetAssignmentRequest& request) {
  return CheckAssignmentId(request.assignment_id());
}

absl::Status Check(const v1::ListAssignmentsRequest& request) {
  return NotNegative("page_size", request.page_size());
}

absl::Status Check(const v1::DeleteAssignmentRequest& request) {
  return CheckAssignmentId(request.assignment_id());
}

absl::Status Check(const v1::CreateSubmissionRequest& request) {
  return FirstError(
      {CheckAssignmentId(request.assignment_id()), CheckStudent(request.student()),
       Require(request.request_id().size() <= kMaxRequestIdBytes, "request_id is over ",
               kMaxRequestIdBytes, " bytes"),
       request.read_error().empty()
           ? CheckFiles(request.files())
           : Require(request.files().empty() && request.read_error().size() <= kMaxReadErrorBytes,
                     "read_error comes with files, or is over ", kMaxReadErrorBytes, " bytes"),
       request.worker().empty() ? absl::OkStatus() : CheckWorkerName(request.worker())});
}

absl::Status Check(const v1::GetSubmissionRequest& request) {
  return FirstError({CheckAssignmentId(request.assignment_id()),
                     Require(!request.submission_id().empty(), "submission_id is empty"),
                     CheckWait(request.wait())});
}

absl::Status Check(const v1::ListSubmissionsRequest& request) {
  return FirstError({CheckAssignmentId(request.assignment_id()),
                     request.student().empty() ? absl::OkStatus() : CheckStudent(request.student()),
                     NotNegative("page_size", request.page_size())});
}

absl::Status Check(const v1::GetGradebookRequest& request) {
  return FirstError(
      {CheckAssignmentId(request.assignment_id()), NotNegative("page_size", request.page_size())});
}

absl::Status Check(const v1::WatchAssignmentRequest& request) {
  return FirstError(
      {CheckAssignmentId(request.assignment_id()), NotNegative("position", request.position())});
}

absl::Status Check(const v1::ClaimSubmissionRequest& request) {
  const auto is_word = [](const std::string& name) {
    return !name.empty() && name.size() <= 32 && name.find(',') == std::string::npos &&
           Printable(name) == name;
  };
  return FirstError({CheckWorkerName(request.worker()),
                     request.assignment_id().empty() ? absl::OkStatus()
                                                     : CheckAssignmentId(request.assignment_id()),
                     Require(request.languages_size() <= kMaxLanguages &&
                                 std::ranges::all_of(request.languages(), is_word),
                             "languages is not a list of at most ", kMaxLanguages, " names"),
                     CheckWait(request.wait())});
}

absl::Status Check(const v1::ReportAttemptsRequest& request) {
  const auto has_known_end = [](const auto& run) {
    return run.has_attempt() && v1::Attempt::End_IsValid(run.attempt().end());
  };
  return FirstError({Require(v1::ReportAttemptsRequest::Outcome_IsValid(request.outcome()),
                             "the outcome is unknown"),
                     Require(std::ranges::all_of(request.runs(), has_known_end),
                             "an attempt is missing, or has an unknown end")});
}

}  // namespace blizzard::service
