#ifndef BLIZZARD_SERVICE_GRADING_WHOLE_GRADEBOOK_H_
#define BLIZZARD_SERVICE_GRADING_WHOLE_GRADEBOOK_H_

#include <absl/status/statusor.h>

#include <functional>

#include "blizzard/v1/batch_service.pb.h"
#include "service/grading/gradebook.h"

namespace blizzard::service {

// Reads all that a report on a class needs, through three RPCs. The client makes them as calls, and
// the server runs their handlers.
struct GradebookSource {
  template <typename Request, typename Reply>
  using Method = std::function<absl::StatusOr<Reply>(const Request&)>;

  Method<v1::GetGradebookRequest, v1::GetGradebookResponse> get_gradebook;
  Method<v1::GetSubmissionRequest, v1::GetSubmissionResponse> get_submission;
  Method<v1::ListCaseResultsRequest, v1::ListCaseResultsResponse> list_case_results;

  // The whole gradebook, as one page in natural order.
  absl::StatusOr<v1::GetGradebookResponse> ReadGradebook(v1::GetGradebookRequest request) const;

  // A row has no cases if it has no batch, or that has been deleted.
  absl::StatusOr<Mark> ReadMark(const v1::Submission& row, bool with_cases, bool with_files) const;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_WHOLE_GRADEBOOK_H_
