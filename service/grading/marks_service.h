#ifndef BLIZZARD_SERVICE_GRADING_MARKS_SERVICE_H_
#define BLIZZARD_SERVICE_GRADING_MARKS_SERVICE_H_

#include "service/grading/grading_service.h"

// The methods of GradingService that read marks, and those by which the staff change them.
namespace blizzard::service {

void AddMarks(Service& grading_service, GradingParts parts);

// The handlers that reports build on.
absl::StatusOr<v1::GetStudentResponse> GetStudent(const GradingParts& parts, Call& call,
                                                  const v1::GetStudentRequest& request);
absl::StatusOr<v1::GetBatchMarksResponse> GetBatchMarks(const GradingParts& parts, Call& call,
                                                        const v1::GetBatchMarksRequest& request);
absl::StatusOr<v1::GetGradebookResponse> GetGradebook(const GradingParts& parts, Call& call,
                                                      const v1::GetGradebookRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_MARKS_SERVICE_H_
