#ifndef BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_
#define BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_

#include <absl/status/status.h>

#include <string>

#include "blizzard/v1/grading_service.pb.h"

// INVALID_ARGUMENT for a request of GradingService that breaks the schema's rules,
// whatever is stored.
namespace blizzard::service {

absl::Status Check(const v1::PutAssignmentRequest& request);
absl::Status Check(const v1::GetAssignmentRequest& request);
absl::Status Check(const v1::ListAssignmentsRequest& request);
absl::Status Check(const v1::DeleteAssignmentRequest& request);
absl::Status Check(const v1::CreateSubmissionRequest& request);
absl::Status Check(const v1::GetSubmissionRequest& request);
absl::Status Check(const v1::GetFeedbackRequest& request);
absl::Status Check(const v1::ListSubmissionsRequest& request);
absl::Status Check(const v1::GetGradebookRequest& request);
absl::Status Check(const v1::GetStudentRequest& request);
absl::Status Check(const v1::UpdateStudentRequest& request);
absl::Status Check(const v1::FreeSpaceRequest& request);
absl::Status Check(const v1::RejudgeRequest& request);
absl::Status Check(const v1::ListEventsRequest& request);
absl::Status Check(const v1::WatchAssignmentRequest& request);
absl::Status Check(const v1::CreateLinksRequest& request);
absl::Status Check(const v1::RevokeLinksRequest& request);

absl::Status CheckWorkerName(const std::string& name);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GRADING_CHECKS_H_
