#ifndef BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_
#define BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_

#include <absl/status/status.h>

#include <string>

#include "blizzard/v1/grading_service.pb.h"

// INVALID_ARGUMENT for a request of GradingService that breaks the schema's rules,
// whatever is stored.
namespace blizzard::service {

absl::Status Check(const v1::PutAssignmentRequest& request);
absl::Status Check(const v1::CreateSubmissionRequest& request);
absl::Status Check(const v1::UpdateStudentRequest& request);
absl::Status Check(const v1::CreateLinksRequest& request);
absl::Status Check(const v1::RevokeLinksRequest& request);

absl::Status CheckStudent(const std::string& student);
absl::Status CheckRequestId(const std::string& id);
absl::Status CheckReason(const std::string& reason);
absl::Status CheckWorkerName(const std::string& name);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_
