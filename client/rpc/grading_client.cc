#include "client/rpc/grading_client.h"

#include "client/rpc/transfer.h"
#include "proto/batch_id.h"
#include "proto/hand_in.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"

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
    RETURN_IF_ERROR(Upload(connection_, request_.tests_batch_id(), {}, all).status());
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

absl::StatusOr<v1::Submission> AwaitGrading(
    const Connection& connection, v1::Submission submission, const std::stop_token& stop,
    const std::function<absl::Status(const std::string&)>& on_note) {
  v1::GetSubmissionRequest request;
  request.set_assignment_id(submission.assignment_id());
  request.set_submission_id(submission.id());
  request.mutable_wait()->set_seconds(1);
  for (std::string note; IsWaiting(submission);) {
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetSubmissionResponse>(request, stop));
    submission = reply.submission();
    if (IsWaiting(submission) && std::exchange(note, submission.note()) != submission.note() &&
        !note.empty()) {
      RETURN_IF_ERROR(on_note(note));
    }
  }
  return submission;
}

absl::StatusOr<v1::GetGradebookResponse> FetchGradebook(const Connection& connection,
                                                        v1::GetGradebookRequest request) {
  ASSIGN_OR_RETURN(auto book, connection.Call<v1::GetGradebookResponse>(request));
  while (!book.next_page_token().empty()) {
    request.set_page_token(book.next_page_token());
    ASSIGN_OR_RETURN(const auto page, connection.Call<v1::GetGradebookResponse>(request));
    book.mutable_rows()->MergeFrom(page.rows());
    book.set_next_page_token(page.next_page_token());
  }
  std::sort(
      book.mutable_rows()->pointer_begin(), book.mutable_rows()->pointer_end(),
      [](const auto* a, const auto* b) { return NaturallyBefore(a->student(), b->student()); });
  return book;
}

absl::StatusOr<Results> FetchCases(const Connection& connection, const v1::Submission& submission) {
  Results cases;
  v1::ListCaseResultsRequest request;
  request.set_batch_id(submission.batch_id());
  while (cases.size() < submission.verdicts_size()) {
    absl::StatusOr<v1::ListCaseResultsResponse> page =
        connection.Call<v1::ListCaseResultsResponse>(request);
    if (absl::IsNotFound(page.status())) return Results();
    RETURN_IF_ERROR(page.status());
    // The id of a deleted batch may have been used again.
    if (page->batch().submission_id() != submission.id() ||
        page->batch().case_count() != submission.verdicts_size())
      return Results();
    if (page->results().empty())
      return absl::DataLossError("the server stopped with results missing");
    for (v1::CaseResult& result : *page->mutable_results()) *cases.Add() = std::move(result);
    request.set_page_token(page->next_page_token());
  }
  return cases;
}

}  // namespace blizzard::client
