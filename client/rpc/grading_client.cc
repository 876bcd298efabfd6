#include "client/rpc/grading_client.h"

#include "client/rpc/transfer.h"
#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {

AssignmentUpload::~AssignmentUpload() {
  if (request_.tests_batch_id().empty()) return;
  v1::DeleteBatchRequest request;
  request.set_batch_id(request_.tests_batch_id());
  connection_.Call<v1::DeleteBatchResponse>(request).IgnoreError();
}

absl::StatusOr<int> AssignmentUpload::Validate(const ChunkSource& tests, Console& console) {
  ASSIGN_OR_RETURN(Chunk first, tests());
  if (first.last) {
    *request_.mutable_tests() = std::move(first.cases);
  } else {
    request_.set_tests_batch_id("tests-" + NewBatchId());
    bool is_first = true;
    const ChunkSource all = [&]() -> absl::StatusOr<Chunk> {
      return std::exchange(is_first, false) ? std::move(first) : tests();
    };
    RETURN_IF_ERROR(Upload(connection_, all, {.id = request_.tests_batch_id()}).status());
  }
  request_.set_validate_only(true);
  ASSIGN_OR_RETURN(const auto reply, connection_.Call<v1::PutAssignmentResponse>(request_));
  console.SayEach({reply.notes().begin(), reply.notes().end()});
  return reply.invalid_count();
}

absl::StatusOr<v1::PutAssignmentResponse> AssignmentUpload::Put() {
  request_.set_validate_only(false);
  return connection_.Call<v1::PutAssignmentResponse>(request_);
}

absl::StatusOr<v1::Assignment> GetAssignment(const Connection& connection, const std::string& id) {
  v1::GetAssignmentRequest request;
  request.set_assignment_id(id);
  ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetAssignmentResponse>(request));
  return reply.assignment();
}

bool IsAssignment(const Connection& connection, const std::string& id) {
  const absl::Status status = GetAssignment(connection, id).status();
  return status.ok() || absl::IsDataLoss(status);
}

absl::StatusOr<v1::GetStudentResponse> GetStudent(const Connection& connection,
                                                  const std::string& id, const std::string& student,
                                                  int wait_seconds, const std::stop_token& stop) {
  v1::GetStudentRequest request;
  request.set_assignment_id(id);
  request.set_student(student);
  request.mutable_wait()->set_seconds(wait_seconds);
  return connection.Call<v1::GetStudentResponse>(request, stop);
}

service::GradebookSource GradebookAt(const Connection& connection) {
  return {.get_gradebook =
              [connection](const auto& request) {
                return connection.Call<v1::GetGradebookResponse>(request);
              },
          .get_submission =
              [connection](const auto& request) {
                return connection.Call<v1::GetSubmissionResponse>(request);
              },
          .list_case_results =
              [connection](const auto& request) {
                return connection.Call<v1::ListCaseResultsResponse>(request);
              }};
}

}  // namespace blizzard::client
