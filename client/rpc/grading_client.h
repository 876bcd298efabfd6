#ifndef BLIZZARD_CLIENT_RPC_GRADING_CLIENT_H_
#define BLIZZARD_CLIENT_RPC_GRADING_CLIENT_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <functional>
#include <stop_token>
#include <string>
#include <utility>

#include "blizzard/v1/grading_service.pb.h"
#include "client/rpc/connect.h"
#include "proto/chunk.h"
#include "service/grading/whole_gradebook.h"

// The uses of GradingService that take more than one call.
namespace blizzard::client {

// A request of PutAssignment with its tests. Those that do not fit it go through a batch, which
// lasts for as long as this object.
class AssignmentUpload {
 public:
  // `connection` must outlive it.
  AssignmentUpload(const Connection& connection, v1::PutAssignmentRequest request)
      : connection_(connection), request_(std::move(request)) {}
  AssignmentUpload(const AssignmentUpload&) = delete;
  AssignmentUpload& operator=(const AssignmentUpload&) = delete;
  ~AssignmentUpload();

  // Has the service check `tests`, and tells the user of each fault. Returns how many are invalid.
  absl::StatusOr<int> Validate(const ChunkSource& tests, Console& console);

  // After Validate.
  absl::StatusOr<v1::PutAssignmentResponse> Put();

 private:
  const Connection& connection_;
  v1::PutAssignmentRequest request_;
};

absl::StatusOr<v1::Assignment> GetAssignment(const Connection& connection, const std::string& id);

// False too if the server cannot tell.
bool IsAssignment(const Connection& connection, const std::string& id);

// NOT_FOUND if nobody of that name has a submission or a decision. Waits up to `wait_seconds` for
// their mark to be settled.
absl::StatusOr<v1::GetStudentResponse> GetStudent(const Connection& connection,
                                                  const std::string& id, const std::string& student,
                                                  int wait_seconds = 0,
                                                  const std::stop_token& stop = {});

service::GradebookSource GradebookAt(const Connection& connection);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_GRADING_CLIENT_H_
