// BatchService.ExportBatch and StreamBatchReport.

#include <absl/status/statusor.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/print/summary.h"
#include "proto/print/words.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/analysis/batch_diagnosis.h"
#include "service/api/parts.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/grading/grading_service.h"
#include "service/report/case_report.h"
#include "service/report/report_writer.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"
#include "service/store/sql/change_signal.h"

namespace blizzard::service {
namespace {

class BatchExport {
 public:
  BatchExport(const GradingParts& parts, Call& call, const v1::ExportBatchRequest& request,
              const ReportSink& sink)
      : parts_(parts),
        call_(call),
        request_(request),
        name_{call.owner(), request.batch_id()},
        say_(NotesTo(sink)),
        report_(request.format(), request.options(), sink) {}

  absl::Status Run() {
    if (request_.wait()) RETURN_IF_ERROR(call_.StartWaiting());
    ASSIGN_OR_RETURN(const v1::Batch batch, parts_.batches.GetBatch(name_));
    ASSIGN_OR_RETURN(const std::optional<std::string> current,
                     parts_.batches.SupersededBy(name_.owner, batch));
    if (current) {
      say_("this is no longer the result that counts for the student: " +
           (current->empty() ? "their latest submission has no results yet"
                             : "that is the batch " + *current));
    }
    if (request_.has_name() || request_.has_index()) return OneCase();
    if (request_.wait() && batch.state() == v1::Batch::STATE_OPEN) say_(WhyIncomplete(batch));
    return AllCases(batch);
  }

 private:
  absl::StatusOr<v1::GetCaseResultResponse> WithInput(v1::GetCaseResultRequest request) const {
    request.set_include_input(true);
    return parts_.batches.GetResult(name_, request);
  }

  absl::Status OneCase() {
    v1::GetCaseResultRequest key;
    request_.has_name() ? key.set_name(CaseName(request_.name())) : key.set_index(request_.index());
    while (true) {
      // Get the batch first. If it was already closed, a case that is then not found will never
      // come.
      ASSIGN_OR_RETURN(const v1::Batch batch, parts_.batches.GetBatch(name_));
      const absl::StatusOr<v1::GetCaseResultResponse> found = WithInput(key);
      const bool is_missing = absl::IsNotFound(found.status());
      if (is_missing && batch.state() != v1::Batch::STATE_OPEN)
        return absl::InvalidArgumentError(found.status().message());
      if (!request_.wait() ||
          !(found.ok() ? found->result().verdict() == v1::VERDICT_PENDING : is_missing)) {
        RETURN_IF_ERROR(found.status());
        report_.AddInFull(found->result(), found->input());
        return report_.Finish();
      }
      RETURN_IF_ERROR(AwaitChange(changes_, call_));
    }
  }

  absl::StatusOr<v1::Submission> MarksOf(const v1::Batch& batch) const {
    const bool has_points = !batch.groups().empty() || !batch.submission_id().empty();
    if (!has_points || batch.state() != v1::Batch::STATE_COMPLETED) return v1::Submission();
    v1::GetBatchMarksRequest request;
    request.set_batch_id(batch.id());
    ASSIGN_OR_RETURN(const auto reply, GetBatchMarks(parts_, call_, request));
    return reply.marks();
  }

  absl::Status AddPage(const store::ResultPage& page) {
    for (const v1::CaseResult& result : page.results) {
      if (!report_.WantsInput(result)) continue;
      v1::GetCaseResultRequest key;
      key.set_index(result.index());
      ASSIGN_OR_RETURN(const auto found, WithInput(key));
      report_.AddInput(result, found.input());
    }
    return report_.Add(page.results,
                       page.next_index / std::max<double>(page.batch.case_count(), 1));
  }

  // Returns the batch as of the last page.
  absl::StatusOr<v1::Batch> AddPages(const v1::Batch& batch) {
    store::ResultQuery query = {.limit = kMaxCasesPerMessage, .include_pending = !request_.wait()};
    for (const int verdict : request_.verdicts())
      query.verdicts.insert(static_cast<v1::Verdict>(verdict));
    while (true) {
      ASSIGN_OR_RETURN(const store::ResultPage page, parts_.batches.ListResults(name_, query));
      if (MicrosOf(page.batch.create_time()) != MicrosOf(batch.create_time()))
        return absl::NotFoundError("batch \"" + batch.id() + "\" was deleted and submitted anew");
      const bool has_moved = page.next_index > query.first_index;
      if (has_moved || !query.key) RETURN_IF_ERROR(AddPage(page));
      if (page.last) return page.batch;
      if (!has_moved) RETURN_IF_ERROR(AwaitChange(changes_, call_));
      query.key = page.key;
      query.first_index = page.next_index;
    }
  }

  absl::Status AllCases(const v1::Batch& before) {
    ASSIGN_OR_RETURN(v1::Submission marks, MarksOf(before));
    if (!before.groups().empty() || !marks.groups().empty()) report_.ExpectGroups();
    ASSIGN_OR_RETURN(const v1::Batch after, AddPages(before));
    // Only if it had ended, or was waited for, is the listing sure to be complete.
    const v1::Batch& batch = request_.wait() ? after : before;

    Summary& summary = report_.summary();
    if (!request_.verdicts().empty()) summary = Summary(after);
    if (batch.has_end_time() && summary.total() != batch.case_count())
      return absl::DataLossError("the batch lacks some of its results");
    if (!before.has_end_time()) {
      ASSIGN_OR_RETURN(marks, MarksOf(batch));
    }
    summary.SetMarks(std::move(marks));
    summary.SetBatchId(batch.id());
    if (summary.failed() > 0) {
      ASSIGN_OR_RETURN(v1::Diagnosis diagnosis, DiagnoseBatch(parts_.batches, call_, batch.id()));
      summary.SetDiagnosis(std::move(diagnosis));
    }
    if (const std::string why = WhyIncomplete(batch); !why.empty()) {
      summary.SetIncomplete();
      say_(why);
    }
    return report_.Finish();
  }

  const GradingParts& parts_;
  Call& call_;
  const v1::ExportBatchRequest& request_;
  const store::BatchName name_;
  const MessageSink say_;
  store::ChangeSignal::Subscription changes_ = parts_.batches.WatchBatch(name_);
  CaseReport report_;
};

}  // namespace

void AddBatchReports(Service& batch_service, const ApiParts& parts) {
  const auto method = [parts](Call& call, const v1::ExportBatchRequest& request,
                              const ReportSink& sink) {
    RETURN_IF_ERROR(FirstError(
        {Check(request), CheckFormats(request.format(), request.options(), CaseFormats())}));
    return BatchExport(parts.grading, call, request, sink).Run();
  };
  batch_service.methods["ExportBatch"] = Whole<v1::ExportBatchRequest>(method);
  batch_service.methods["StreamBatchReport"] = InParts<v1::ExportBatchRequest>(method);
  batch_service.for_readers.insert({"ExportBatch", "StreamBatchReport"});
}

}  // namespace blizzard::service
