#include "client/commands/assignment_flags.h"

#include <absl/strings/ascii.h>

#include <functional>

#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"
#include "service/files/file_name.h"

namespace blizzard::client {

absl::StatusOr<Settings> AssignmentOptions::ReadAllSettings(const CaseFiles& tests,
                                                            Console& console) const {
  ASSIGN_OR_RETURN(Settings settings, ReadSettings(settings_file, test_paths, tests,
                                                   std::bind_front(&Console::Say, &console)));
  settings.run = run.Over(settings.run);
  return settings;
}

v1::PutAssignmentRequest AssignmentOptions::Request(const std::string& id,
                                                    const Settings& settings) const {
  v1::PutAssignmentRequest request;
  request.set_assignment_id(id);
  *request.mutable_settings() = settings.run;
  *request.mutable_marking() = settings.marking;
  for (const auto& [key, value] : ParseLabels(labels)) (*request.mutable_labels())[key] = value;
  return request;
}

void DeclareAssignment(Flags& flags, AssignmentOptions& options) {
  flags.Required({"--tests", "PATH", "Test files, folders or archives"}, options.test_paths);
  DeclareSettingsFile(flags, options.settings_file);
  DeclareReading(flags, options.reading);
  DeclareLabels(flags, options.labels);
}

void DeclareAssignmentId(Flags& flags, std::string& id) {
  flags.Required({"ID", "", "The assignment's id"}, id);
  flags.Check("ID", CheckAssignmentId);
}

std::string UnknownStudentWarning(const std::string& name, const Settings& settings) {
  const auto origin = settings.student_origins.find(name);
  return "warning: " + (origin != settings.student_origins.end() ? origin->second + ": " : "") +
         "no submission or link is from " + name + "; check the spelling";
}

absl::Status CheckNewAssignmentId(const std::string& id) {
  RETURN_IF_ERROR(CheckAssignmentId(id));
  return CheckNewId(id);
}

std::string StudentName(const std::string& typed) {
  return ComposedName(std::string(absl::StripAsciiWhitespace(typed)));
}

v1::CreateSubmissionRequest HandInRequest(const std::string& assignment,
                                          const std::string& student) {
  v1::CreateSubmissionRequest request;
  request.set_assignment_id(assignment);
  request.set_student(ComposedName(student));
  request.set_request_id(NewBatchId());
  return request;
}

}  // namespace blizzard::client
