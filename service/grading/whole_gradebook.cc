#include "service/grading/whole_gradebook.h"

#include <algorithm>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/files/file_name.h"

namespace blizzard::service {
namespace {

absl::StatusOr<Results> ReadRowCases(const GradebookSource& source, const v1::Submission& row) {
  Results cases;
  v1::ListCaseResultsRequest request;
  request.set_batch_id(row.batch_id());
  while (cases.size() < row.verdicts_size()) {
    absl::StatusOr<v1::ListCaseResultsResponse> page = source.list_case_results(request);
    if (absl::IsNotFound(page.status())) return Results();
    RETURN_IF_ERROR(page.status());
    // The id of a deleted batch may have been used again.
    if (page->batch().submission_id() != row.id() ||
        page->batch().case_count() != row.verdicts_size())
      return Results();
    if (page->results().empty())
      return absl::DataLossError("the server stopped with results missing");
    for (v1::CaseResult& result : *page->mutable_results()) *cases.Add() = std::move(result);
    request.set_page_token(page->next_page_token());
  }
  return cases;
}

}  // namespace

absl::StatusOr<v1::GetGradebookResponse> GradebookSource::ReadGradebook(
    v1::GetGradebookRequest request) const {
  ASSIGN_OR_RETURN(auto book, get_gradebook(request));
  while (!book.next_page_token().empty()) {
    request.set_page_token(book.next_page_token());
    ASSIGN_OR_RETURN(const auto page, get_gradebook(request));
    book.mutable_rows()->MergeFrom(page.rows());
    book.set_next_page_token(page.next_page_token());
  }
  std::sort(
      book.mutable_rows()->pointer_begin(), book.mutable_rows()->pointer_end(),
      [](const auto* a, const auto* b) { return NaturallyBefore(a->student(), b->student()); });
  return book;
}

absl::StatusOr<Mark> GradebookSource::ReadMark(const v1::Submission& row, bool with_cases,
                                               bool with_files) const {
  Mark mark = {row};
  if (with_cases) {
    ASSIGN_OR_RETURN(mark.cases, ReadRowCases(*this, row));
  }
  if (!with_files || row.id().empty()) return mark;
  v1::GetSubmissionRequest request;
  request.set_assignment_id(row.assignment_id());
  request.set_submission_id(row.id());
  request.set_include_files(true);
  ASSIGN_OR_RETURN(v1::GetSubmissionResponse reply, get_submission(request));
  mark.files.Swap(reply.mutable_files());
  return mark;
}

}  // namespace blizzard::service
