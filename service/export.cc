#include "service/export.h"

#include <absl/strings/str_cat.h>

#include <memory>
#include <string>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/batch/batch_service.h"
#include "service/grading/marks_service.h"
#include "service/grading/whole_gradebook.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

absl::StatusOr<v1::ExportGradebookResponse> ExportGradebook(
    const GradingParts& parts, Call& call, const v1::ExportGradebookRequest& request) {
  const std::unique_ptr<GradebookFormat> format = GradebookFormatNamed(request.format());
  if (format == nullptr) {
    return absl::InvalidArgumentError("format is " + Quoted(request.format()) +
                                      ", and not csv, json, jsonl, junit or html");
  }
  const GradebookSource source = {
      .get_gradebook = [&](const auto& asked) { return GetGradebook(parts, call, asked); },
      .get_submission = [&](const auto& asked) { return GetSubmission(parts, call, asked); },
      .list_case_results =
          [&](const auto& asked) { return ListCaseResults(parts.batches, call, asked); }};
  v1::GetGradebookRequest wanted;
  wanted.set_assignment_id(request.assignment_id());
  ASSIGN_OR_RETURN(const v1::GetGradebookResponse book, source.ReadGradebook(wanted));

  v1::ExportGradebookResponse reply;
  std::string& text = *reply.mutable_text();
  format->Begin(book.assignment());
  for (const v1::Submission& row : book.rows()) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    if (text.size() > kMaxExportBytes) break;
    ASSIGN_OR_RETURN(const Mark mark,
                     source.ReadMark(row, format->ShowsCases(), format->ShowsFiles()));
    format->Add(mark, text);
  }
  format->Finish(book.summary(), text);
  if (text.size() <= kMaxExportBytes) return reply;
  return absl::FailedPreconditionError(
      absl::StrCat("the gradebook is over ", kMaxExportBytes >> 20,
                   " MiB in this format; blizzard gradebook writes any size"));
}

}  // namespace

void AddExportGradebook(Service& grading_service, GradingParts parts) {
  grading_service.methods["ExportGradebook"] = Handle(parts, ExportGradebook);
  grading_service.for_readers.insert("ExportGradebook");
}

}  // namespace blizzard::service
