#include "client/commands/assignment_flags.h"

#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"

namespace blizzard::client {

v1::PutAssignmentRequest AssignmentOptions::Request(const std::string& id) const {
  v1::PutAssignmentRequest request;
  request.set_assignment_id(id);
  *request.mutable_settings() = run.ToSettings();
  for (const auto& [key, value] : ParseLabels(labels)) (*request.mutable_labels())[key] = value;
  return request;
}

void DeclareAssignment(Flags& flags, AssignmentOptions& options) {
  flags.Required({"--tests", "PATH", "Test files, folders or archives"}, options.test_paths);
  DeclareReading(flags, options.reading);
  DeclareLabels(flags, options.labels);
}

absl::Status CheckNewAssignmentId(const std::string& id) {
  RETURN_IF_ERROR(CheckAssignmentId(id));
  return CheckNewId(id);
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
