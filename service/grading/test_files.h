#ifndef BLIZZARD_SERVICE_GRADING_TEST_FILES_H_
#define BLIZZARD_SERVICE_GRADING_TEST_FILES_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "service/grading/grading_service.h"
#include "service/problem/problem.h"

// What an assignment has besides its cases, if it is judged by answer files: its checker, and the
// whole of each large input and answer. Those are uploads that the assignment keeps.
namespace blizzard::service {

// INVALID_ARGUMENT if they are more than an assignment may have.
absl::Status CheckContentsFit(int64_t bytes);

// Makes each test name the request's checker. INVALID_ARGUMENT if that makes no program or is for
// the puzzle, or if the tests name one and the request has none.
absl::Status TakeChecker(const v1::PutAssignmentRequest& request, Cases& tests);

// Checks the sizes of the revision's contents, and fits its limit on output to them.
absl::Status FitToContents(v1::PutAssignmentRequest& revision);

// Uploads each content of which `tests` have only the start, unless the owner has it already.
absl::Status UploadContents(const GradingParts& parts, const Call& call, const Cases& tests,
                            const TestKit& kit);

absl::StatusOr<v1::GetTestFileResponse> GetTestFile(const GradingParts& parts, Call& call,
                                                    const v1::GetTestFileRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_TEST_FILES_H_
