#include "client/commands/gradebook_output.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <future>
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
      ASSIGN_OR_RETURN(worker, OwnWorker::ForDatabase(connection, where, request.assignment_id()));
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

absl::Status GradebookOutput::Add(const Connection& connection, const v1::Submission& row,
                                  bool is_stored) {
  ASSIGN_OR_RETURN(service::Mark mark, MarkOf(connection, row));
  if (!is_stored) mark.submission.clear_batch_id();
  return Write(mark);
}

absl::Status GradebookOutput::AddAll(
    const Connection& connection, const google::protobuf::RepeatedPtrField<v1::Submission>& rows) {
  // The next rows are fetched while these are written.
  constexpr int kRowsTogether = 16;
  const auto fetch = [this, quiet = connection.Telling({}),
                      &rows](int first) -> absl::StatusOr<std::vector<service::Mark>> {
    std::vector<service::Mark> marks;
    for (int i = first; i < std::min(first + kRowsTogether, rows.size()); ++i) {
      ASSIGN_OR_RETURN(marks.emplace_back(), MarkOf(quiet, rows[i]));
    }
    return marks;
  };
  auto next = std::async(std::launch::async, fetch, 0);
  for (int first = 0; first < rows.size(); first += kRowsTogether) {
    ASSIGN_OR_RETURN(const std::vector<service::Mark> marks, next.get());
    next = std::async(std::launch::async, fetch, first + kRowsTogether);
    for (const service::Mark& mark : marks) RETURN_IF_ERROR(Write(mark));
  }
  return absl::OkStatus();
}

absl::StatusOr<service::Mark> GradebookOutput::MarkOf(const Connection& connection,
                                                      const v1::Submission& row) const {
  if (!report_.Any(&service::GradebookFormat::ShowsCases)) return service::Mark{row};
  ASSIGN_OR_RETURN(Results cases, FetchCases(connection, row));
  return service::Mark{row, std::move(cases)};
}

absl::Status GradebookOutput::Write(const service::Mark& mark) {
  const v1::Submission& row = mark.submission;
  if (100 * service::PassedCount(row) < fail_under_ * row.verdicts_size()) ++students_under_;
  if (row.state() == v1::Submission::STATE_FAILED)
    console_->Say("could not grade " + row.student() + ": " + row.note());
  if (row.regrade_failed())
    console_->Say("could not regrade " + row.student() +
                  ", who keeps the earlier marks: " + row.note());
  if (row.disturbed()) {
    console_->Say("warning: a busy machine may have cost " + row.student() +
                  " a test; hand in or grade the same files again to repeat that run");
  }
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
  if (std::ranges::any_of(book.rows(), IsWaiting)) {
    console.Say(where.database ? "some submissions have not been run; with --db there is no "
                                 "worker, but --wait runs them here"
                               : "the class is still being graded; --wait waits for it");
  }
  return output.Finish(book.summary(), output.AddAll(connection, book.rows()));
}

}  // namespace blizzard::client
