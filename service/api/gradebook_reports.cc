// GradingService.ExportGradebook and StreamGradebookReport.

#include <absl/status/statusor.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/report.pb.h"
#include "engine/text/counted.h"
#include "proto/chunk.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/api/parts.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/course/roster.h"
#include "service/course/whole_class.h"
#include "service/grading/gradebook.h"
#include "service/grading/grading_service.h"
#include "service/report/class_report.h"
#include "service/report/report_writer.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"
#include "service/store/sql/change_signal.h"

namespace blizzard::service {
namespace {

class GradebookExport {
 public:
  GradebookExport(const ApiParts& parts, Call& call, const v1::ExportGradebookRequest& request,
                  const ReportSink& sink)
      : parts_(parts.grading),
        files_(parts.files),
        call_(call),
        request_(request),
        sink_(sink),
        say_(NotesTo(sink)) {}

  absl::Status Run() {
    RETURN_IF_ERROR(FirstError(
        {CheckFormats(request_.format(), request_.options(), GradebookFormats()),
         Require(v1::ExportGradebookRequest::Wait_IsValid(request_.wait()), "wait is unknown"),
         InRange("fail_under", request_.fail_under(), 100),
         Require(!request_.has_at() || !request_.feedback(),
                 "feedback is only of the newest results, so it takes no at")}));
    ASSIGN_OR_RETURN(const auto stored, parts_.rosters.Get(call_.owner()));
    std::optional<Roster> roster;
    if (request_.has_roster()) {
      ASSIGN_OR_RETURN(roster,
                       ReadRoster(request_.roster(), request_.roster_columns(), files_.For(call_)));
    }
    ASSIGN_OR_RETURN(ClassReport report,
                     ClassReport::Open(request_, std::move(roster), stored->people, sink_));
    if (request_.validate_only()) return sink_(LastPart(v1::OUTCOME_PASSED));

    ASSIGN_OR_RETURN(const v1::GetGradebookResponse book, SettledBook());
    SayWhatIsMissing(book);
    RETURN_IF_ERROR(report.Begin(book));
    for (const v1::Submission& row : book.rows()) RETURN_IF_ERROR(AddRow(row, report));
    return report.Finish();
  }

 private:
  bool MustWaitFor(const v1::Submission& row) const {
    return IsWaiting(row) &&
           (request_.wait() == v1::ExportGradebookRequest::WAIT_ALL || !row.lacks_worker());
  }

  absl::StatusOr<v1::GetGradebookResponse> SettledBook() const {
    v1::GetGradebookRequest wanted;
    wanted.set_assignment_id(request_.assignment_id());
    if (request_.has_at()) *wanted.mutable_at() = request_.at();
    if (request_.has_only()) *wanted.mutable_only() = request_.only();
    if (request_.wait() == v1::ExportGradebookRequest::WAIT_UNSPECIFIED)
      return ReadGradebook(parts_, call_, wanted);

    RETURN_IF_ERROR(call_.StartWaiting());
    store::ChangeSignal::Subscription changes =
        parts_.store.WatchAssignment(AssignmentOf(call_, request_));
    while (true) {
      ASSIGN_OR_RETURN(v1::GetGradebookResponse book, ReadGradebook(parts_, call_, wanted));
      const auto must_wait = std::bind_front(&GradebookExport::MustWaitFor, this);
      // A regrade may end while the rows are read, and then none of them is waiting.
      const bool is_old = !request_.has_at() &&
                          request_.wait() == v1::ExportGradebookRequest::WAIT_ALL &&
                          book.summary().revision() < book.assignment().revision();
      if (!is_old && std::ranges::none_of(book.rows(), must_wait)) return book;
      for (int i = 0; i < book.rows_size(); ++i) {
        if (!must_wait(book.rows(i))) continue;
        RETURN_IF_ERROR(
            sink_(ProgressPart(static_cast<double>(i) / book.rows_size(), i, "graded")));
        RETURN_IF_ERROR(AwaitRow(book.rows(i), changes));
      }
      // What is left may be a submission that no row shows.
      if (request_.has_at() || std::ranges::none_of(book.rows(), must_wait))
        RETURN_IF_ERROR(AwaitChange(changes, call_, absl::Milliseconds(100)));
    }
  }

  absl::Status AwaitRow(const v1::Submission& row,
                        store::ChangeSignal::Subscription& changes) const {
    for (std::string told;;) {
      ASSIGN_OR_RETURN(const v1::Submission now,
                       request_.has_at() ? SubmissionNow(row) : RowNow(row));
      if (!MustWaitFor(now)) return absl::OkStatus();
      if (std::exchange(told, now.note()) != now.note() && !told.empty())
        say_("waiting for " + now.student() + "'s submission: " + told);
      RETURN_IF_ERROR(AwaitChange(changes, call_, absl::Seconds(1)));
    }
  }

  absl::StatusOr<v1::Submission> RowNow(const v1::Submission& row) const {
    v1::GetStudentRequest request;
    request.set_assignment_id(row.assignment_id());
    request.set_student(row.student());
    ASSIGN_OR_RETURN(const auto reply, GetStudent(parts_, call_, request));
    return reply.row();
  }

  absl::StatusOr<v1::Submission> SubmissionNow(const v1::Submission& row,
                                               Files* files = nullptr) const {
    v1::GetSubmissionRequest request;
    request.set_assignment_id(row.assignment_id());
    request.set_submission_id(row.id());
    request.set_include_files(files != nullptr);
    ASSIGN_OR_RETURN(auto reply, GetSubmission(parts_, call_, request));
    if (files != nullptr) files->Swap(reply.mutable_files());
    return reply.submission();
  }

  void SayWhatIsMissing(const v1::GetGradebookResponse& book) const {
    if (request_.has_only()) return;
    const bool has_waited = request_.wait() != v1::ExportGradebookRequest::WAIT_UNSPECIFIED;
    if (const int left = book.assignment().regrading_count();
        left > 0 && !request_.has_at() && !has_waited)
      say_("these are the marks from before the last change: " + Counted(left, "submission") +
           " left to regrade");
    if (std::ranges::any_of(book.rows(), IsWaiting)) {
      say_(files_.disk ? "some submissions have not been run; with --db there is no worker, but "
                         "--wait runs them here"
                       : "the class is still being graded; --wait waits for it");
    }
    if (request_.feedback() && !book.assignment().marking().find_failing_board() &&
        ProblemOf(book.assignment().rules()).engine())
      say_("for a failing board on every page, set find_failing_board in assignment.yaml");
  }

  // None if the row has no batch, or that has been deleted.
  absl::StatusOr<Results> CasesOf(const v1::Submission& row) const {
    Results cases;
    while (cases.size() < row.verdicts_size()) {
      absl::StatusOr<store::ResultPage> page =
          parts_.batches.ListResults({call_.owner(), row.batch_id()},
                                     {.first_index = cases.size(), .limit = kMaxCasesPerMessage});
      if (absl::IsNotFound(page.status())) return Results();
      RETURN_IF_ERROR(page.status());
      // The id of a deleted batch may have been used again.
      if (page->batch.submission_id() != row.id() ||
          page->batch.case_count() != row.verdicts_size())
        return Results();
      if (page->results.empty()) return absl::DataLossError("a batch lacks some of its results");
      for (v1::CaseResult& result : page->results) *cases.Add() = std::move(result);
    }
    return cases;
  }

  absl::Status AddRow(const v1::Submission& row, ClassReport& report) const {
    ReportRow mark = {row};
    if (request_.omit_batches()) mark.submission.clear_batch_id();
    if (report.ShowsCases()) {
      ASSIGN_OR_RETURN(mark.cases, CasesOf(row));
    }
    if (report.ShowsFiles() && !row.id().empty())
      RETURN_IF_ERROR(SubmissionNow(row, &mark.files).status());
    if (!request_.feedback() || row.id().empty()) return report.Add(std::move(mark), nullptr);
    v1::GetFeedbackRequest request;
    request.set_assignment_id(row.assignment_id());
    request.set_submission_id(row.id());
    // A class's hunts take their turns, after all of its grading.
    request.mutable_wait()->set_seconds(absl::ToInt64Seconds(absl::Hours(1)));
    ASSIGN_OR_RETURN(const auto feedback, GetFeedback(parts_, call_, request));
    return report.Add(std::move(mark), &feedback);
  }

  const CourseParts& parts_;
  const FileSources& files_;
  Call& call_;
  const v1::ExportGradebookRequest& request_;
  const ReportSink& sink_;
  const MessageSink say_;
};

absl::Status AwaitGrading(const CourseParts& parts, Call& call) {
  ASSIGN_OR_RETURN(const auto heads, parts.store.AssignmentsOf(call.owner()));
  for (const store::GradebookHead& head : heads) {
    const store::AssignmentName name = {call.owner(), head.assignment.id(), head.key};
    const absl::Status waited =
        ReadUntil(
            parts.store.WatchAssignment(name), call,
            head.assignment.waiting_count() > 0 ? absl::InfiniteDuration() : absl::ZeroDuration(),
            [&] { return parts.store.GetAssignment(name); },
            [](const v1::Assignment& now) { return now.waiting_count() == 0; })
            .status();
    if (!absl::IsNotFound(waited)) RETURN_IF_ERROR(waited);
  }
  return absl::OkStatus();
}

absl::Status ExportCourse(const CourseParts& parts, Call& call,
                          const v1::ExportGradebookRequest& request, const ReportSink& sink) {
  const bool is_of_class = request.has_at() || request.has_only() || request.has_roster() ||
                           !request.column().empty() || request.fail_under() > 0 ||
                           request.feedback() || request.sources() || request.deduct_late() ||
                           request.no_scaling();
  RETURN_IF_ERROR(FirstError(
      {Require(!is_of_class,
               "without an assignment's id, a gradebook takes only its formats and --wait"),
       CheckFormats(request.format(), request.options(), CourseFormats())}));
  if (request.wait() != v1::ExportGradebookRequest::WAIT_UNSPECIFIED)
    RETURN_IF_ERROR(AwaitGrading(parts, call));
  ASSIGN_OR_RETURN(const v1::GetCourseResponse course, GetCourse(parts, call, {}));
  v1::Report report = LastPart(course.complete() ? v1::OUTCOME_PASSED : v1::OUTCOME_UNFINISHED,
                               CourseReport(course, request.format(), request.options().colour()));
  for (const std::string& format : request.options().file_formats())
    report.add_file_texts(CourseReport(course, format, /*colour=*/false));
  return sink(report);
}

}  // namespace

void AddGradebookReports(Service& grading_service, const ApiParts& parts) {
  using Request = v1::ExportGradebookRequest;
  const ReportMethod<Request> method = [parts](Call& call, const Request& request,
                                               const ReportSink& sink) {
    if (request.assignment_id().empty()) return ExportCourse(parts.grading, call, request, sink);
    return GradebookExport(parts, call, request, sink).Run();
  };
  grading_service.methods["StreamGradebookReport"] = InParts(method);
  grading_service.methods["ExportGradebook"] = Unary<Request, v1::ExportGradebookResponse>(
      [method](Call& call, const Request& request) -> absl::StatusOr<v1::ExportGradebookResponse> {
        ASSIGN_OR_RETURN(v1::Report report, CallForReport(method, call, request));
        v1::ExportGradebookResponse reply;
        reply.mutable_text()->swap(*report.mutable_text());
        reply.mutable_notes()->Swap(report.mutable_notes());
        reply.mutable_files()->Swap(report.mutable_files());
        reply.mutable_file_texts()->Swap(report.mutable_file_texts());
        reply.set_outcome(report.outcome());
        return reply;
      });
  grading_service.for_readers.insert({"ExportGradebook", "StreamGradebookReport"});
}

}  // namespace blizzard::service
