#ifndef BLIZZARD_SERVICE_COURSE_HAND_IN_H_
#define BLIZZARD_SERVICE_COURSE_HAND_IN_H_

#include <absl/status/statusor.h>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/hand_in.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"
#include "service/rpc/call.h"

namespace blizzard::service {

// GradingService.CreateSubmission, for files as the student has them.
absl::StatusOr<v1::CreateSubmissionResponse> HandIn(const GradingParts& parts,
                                                    const FileAccess& access, Call& call,
                                                    v1::CreateSubmissionRequest request);

// The source code among a student's files and archives. INVALID_ARGUMENT unless it makes one
// program.
absl::StatusOr<Files> ProgramFiles(const Files& files, const Languages& languages);

// Gives the request these files, or else the reason for a person to look. Only a fault of the
// machine is an error.
absl::Status SetFilesOrReview(absl::StatusOr<Files> files, v1::CreateSubmissionRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_HAND_IN_H_
