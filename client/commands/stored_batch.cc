#include "client/commands/stored_batch.h"

#include <functional>
#include <utility>

#include "client/commands/batch_command.h"
#include "client/commands/solution_flags.h"
#include "client/terminal/batch_table.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/worker/scheduler.h"

namespace blizzard::client {
namespace {

// Returns how many cases the batch already holds. The server does not compare attempts, so this
// checks the labels, or one solution could take over another's results.
absl::StatusOr<int> CountStored(const Connection& connection, const std::string& id,
                                const Labels& solution) {
  const absl::StatusOr<v1::Batch> batch = GetBatch(connection, id);
  if (absl::IsNotFound(batch.status())) return 0;
  RETURN_IF_ERROR(batch.status());
  for (const auto& [key, value] : solution) {
    const auto stored = batch->labels().find(key);
    if (stored != batch->labels().end() && stored->second == value) continue;
    return absl::AlreadyExistsError(
        "the batch " + Quoted(id) +
        " is not of this solution under these limits; choose another --id, or delete that batch");
  }
  return batch->case_count();
}

absl::StatusOr<v1::Submission> MarksOf(const Connection& connection, const v1::Batch& batch) {
  const bool has_points = !batch.groups().empty() || !batch.submission_id().empty();
  if (!has_points || batch.state() != v1::Batch::STATE_COMPLETED) return v1::Submission();
  v1::GetBatchMarksRequest request;
  request.set_batch_id(batch.id());
  ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetBatchMarksResponse>(request));
  return reply.marks();
}

absl::Status AddWantedInputs(const Connection& connection, const v1::Batch& batch,
                             const Results& results, CaseReport& report) {
  for (const v1::CaseResult& result : results) {
    if (!report.WantsInput(result)) continue;
    ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetCaseResultResponse>(
                                           CaseRequest(batch.id(), std::nullopt, result.index())));
    report.AddInput(result, reply.input());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Batch> StoreCases(const Connection& connection, UploadOptions upload,
                                     const ChunkSource& cases,
                                     const std::shared_ptr<service::Solution>& solution, int jobs,
                                     Console& console) {
  upload.progress = &console;
  if (solution == nullptr) return Upload(connection, cases, upload);
  Labels identity = solution->Identify();
  ASSIGN_OR_RETURN(const int stored, CountStored(connection, upload.id, identity));
  if (stored > 0)
    console.Say("not running again the " + Counted(stored, "case") + " already stored");
  RETURN_IF_ERROR(BuildAndShowErrors(*solution, console));
  upload.labels.merge(identity);
  upload.omitted_attempts = stored;
  service::Scheduler scheduler(jobs);
  const ChunkSource attempts = scheduler.Start(solution, cases, /*skip=*/stored);
  ASSIGN_OR_RETURN(v1::Batch batch, Upload(connection, attempts, upload));
  if (stored == 0) console.SayEach(solution->Notes());
  return batch;
}

absl::StatusOr<v1::Diagnosis> Diagnose(const Connection& connection, const v1::Batch& batch) {
  if (SummaryOf(batch).failed() == 0) return v1::Diagnosis();
  v1::DiagnoseBatchRequest request;
  request.set_batch_id(batch.id());
  const absl::StatusOr<v1::DiagnoseBatchResponse> reply =
      connection.Call<v1::DiagnoseBatchResponse>(request);
  if (absl::IsUnimplemented(reply.status())) return v1::Diagnosis();
  RETURN_IF_ERROR(reply.status());
  return reply->diagnosis();
}

absl::StatusOr<ExitCode> ReportBatch(const Connection& connection, const v1::Batch& batch,
                                     const std::vector<v1::Verdict>& verdicts, bool wait,
                                     CaseReport& report, Console& console) {
  absl::StatusOr<v1::Submission> marks = MarksOf(connection, batch);
  RETURN_IF_ERROR(marks.status());
  if (!batch.groups().empty() || !marks->groups().empty()) report.ExpectGroups();
  const auto add = [&](const Results& results, double progress) {
    RETURN_IF_ERROR(AddWantedInputs(connection, batch, results, report));
    return report.Add(results, progress);
  };
  const absl::StatusOr<v1::Batch> reported =
      (wait ? AwaitResults : ListResults)(connection, batch, verdicts, add);
  if (!reported.ok()) return report.Finish(reported.status());

  // Without a filter the report has counted what it showed.
  if (!verdicts.empty()) report.summary() = SummaryOf(*reported);
  if (wait && !batch.has_end_time()) marks = MarksOf(connection, *reported);
  if (!marks.ok()) return report.Finish(marks.status());
  report.summary().SetMarks(*std::move(marks));
  absl::StatusOr<v1::Diagnosis> diagnosis = Diagnose(connection, *reported);
  if (!diagnosis.ok()) return report.Finish(diagnosis.status());
  report.summary().SetBatchId(batch.id());
  report.summary().SetDiagnosis(*std::move(diagnosis));
  const std::string why = WhyIncomplete(wait ? *reported : batch);
  if (!why.empty()) report.summary().SetIncomplete();
  const absl::Status finished = report.Finish(absl::OkStatus());
  if (!why.empty()) console.Say(why);
  RETURN_IF_ERROR(finished);
  return ExitCodeFor(report.summary());
}

}  // namespace blizzard::client
