#include "client/commands/gradebook_output.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <memory>

#include "client/commands/own_worker.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "proto/hand_in.h"
#include "service/base/status_macros.h"

namespace blizzard::client {
namespace {

absl::StatusOr<v1::GetGradebookResponse> AwaitGradebook(const Connection& connection,
                                                        const ConnectionOptions& where,
                                                        const v1::GetGradebookRequest& request,
                                                        Console& console) {
  for (std::unique_ptr<OwnWorker> worker;;) {
    ASSIGN_OR_RETURN(v1::GetGradebookResponse book, FetchGradebook(connection, request));
    // A regrade may end while the rows are read, and then none of them is waiting.
    const bool is_old =
        !request.has_at() && book.summary().revision() < book.assignment().revision();
    if (std::ranges::none_of(book.rows(), IsWaiting) && !is_old) return book;
    if (worker == nullptr) {
      ASSIGN_OR_RETURN(worker, OwnWorker::ForDatabase(connection, where));
    }
    int done = 0;
    for (const v1::Submission& row : book.rows()) {
      RETURN_IF_ERROR(AwaitAndTell(connection, row, worker.get(), console).status());
      ++done;
      console.ShowProgress(static_cast<double>(done) / book.rows_size(), done, "graded");
    }
  }
}

}  // namespace

void DeclareGradebook(Flags& flags, GradebookOptions& options) {
  flags.Choice({"--format", "FORMAT", "The form of the gradebook"}, GradebookFormats(),
               options.format);
  flags.Texts({"--output", "FILE",
               "Save it as .json, .jsonl, .csv or .xml, and print the table; may be repeated"},
              options.outputs);
  flags.Integer({"--fail-under", "PERCENT", "Exit with 1 if a student passes less of the tests"}, 0,
                100, options.fail_under);
}

absl::StatusOr<GradebookOutput> GradebookOutput::Open(const GradebookOptions& options,
                                                      const CaseFiles& tests, Console& console) {
  for (const std::string& output : options.outputs) {
    RETURN_IF_ERROR(CheckReportPath({.output = output}, {}, tests));
  }
  ASSIGN_OR_RETURN(GradebookReport report, OpenGradebook(options.format, options.outputs, console));
  return GradebookOutput(std::move(report), options.fail_under, console);
}

absl::Status GradebookOutput::Add(const Connection& connection, v1::Submission row,
                                  bool is_stored) {
  if (100 * service::PassedCount(row) < fail_under_ * row.verdicts_size()) ++students_under_;
  if (row.state() == v1::Submission::STATE_FAILED)
    console_->Say("could not grade " + row.student() + ": " + row.note());
  service::Mark mark = {std::move(row)};
  if (report_.Any(&service::GradebookFormat::ShowsCases)) {
    ASSIGN_OR_RETURN(mark.cases, FetchCases(connection, mark.submission));
  }
  if (!is_stored) mark.submission.clear_batch_id();
  return report_.Write([&mark](auto& format, std::string& text) { format.Add(mark, text); });
}

absl::StatusOr<ExitCode> GradebookOutput::Finish(v1::ClassSummary summary,
                                                 const absl::Status& status) {
  if (!status.ok()) summary.set_complete(false);
  RETURN_IF_ERROR(report_.Finish(summary, status));
  if (!summary.complete()) return ExitCode::kUnfinished;
  if (students_under_ == 0) return ExitCode::kPassed;
  console_->Say(Counted(students_under_, "student") + " passed under " +
                std::to_string(fail_under_) + "% of the tests");
  return ExitCode::kFailed;
}

absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ConnectionOptions& where,
                                       const StoredGradebook& wanted,
                                       const GradebookOptions& options, Console& console) {
  ASSIGN_OR_RETURN(GradebookOutput output, GradebookOutput::Open(options, {}, console));
  v1::GetGradebookRequest request;
  request.set_assignment_id(wanted.id);
  if (wanted.at) *request.mutable_at() = *wanted.at;
  ASSIGN_OR_RETURN(const v1::GetGradebookResponse book,
                   wanted.wait ? AwaitGradebook(connection, where, request, console)
                               : FetchGradebook(connection, request));
  if (const int left = book.assignment().regrading_count(); left > 0 && !wanted.at) {
    console.Say(absl::StrCat("these are the marks from before the last change: ",
                             Counted(left, "submission"), " left to regrade"));
  }
  if (std::ranges::any_of(book.rows(), IsWaiting))
    console.Say("the class is still being graded; --wait waits for it");
  absl::Status written;
  for (const v1::Submission& row : book.rows()) {
    if (written.ok()) written = output.Add(connection, row);
  }
  return output.Finish(book.summary(), written);
}

}  // namespace blizzard::client
