#include <absl/strings/str_cat.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/base/log.h"
#include "service/store/batches/batch_row.h"
#include "service/store/batches/case_row.h"
#include "service/store/batches/chunk_row.h"
#include "service/store/disk_use.h"
#include "service/store/grading/facts.h"
#include "service/store/grading/grading_store.h"
#include "service/store/grading/job_row.h"
#include "service/store/grading/test_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// Inserts the first free batch from STEM~version on, and sets `version` to the one that it took. An
// id may be in use by a batch of the caller's own, or by a student whose name is alike.
std::optional<BatchRow> InsertFreeBatch(Transaction& transaction, const BatchName& stem,
                                        int& version, absl::Time now) {
  for (; transaction.status().ok(); ++version) {
    const BatchName name = {stem.owner,
                            version > 1 ? absl::StrCat(stem.id, "~", version) : stem.id};
    if (BatchRow::FindEvenIfDamaged(transaction, name)) continue;
    std::optional<BatchRow> row = BatchRow::Insert(transaction, name, now);
    if (row && row->saved_state == v1::Batch::STATE_UNSPECIFIED) return row;
  }
  return std::nullopt;
}

// `judged` has references in place of its cases' texts.
void FillBatch(Transaction& transaction, AssignmentKey assignment, const Job& job,
               const Judged& judged, BatchRow& row, absl::Time now) {
  for (int first = 0; first < judged.cases.size(); first += kMaxCasesPerMessage) {
    const int end = std::min(first + kMaxCasesPerMessage, judged.cases.size());
    InsertChunk(transaction, row.key, first,
                {judged.cases.begin() + first, judged.cases.begin() + end}, 0);
  }
  v1::Batch& batch = row.batch;
  std::vector<CaseRow> rows;
  for (const v1::CaseResult& result : judged.results) {
    rows.push_back({result.index(), result.name(), result.verdict(), result.SerializeAsString()});
  }
  row.CountResults(judged.results);
  InsertCases(transaction, row.key, rows);
  batch.set_case_count(judged.results.size());
  batch.mutable_labels()->insert(judged.labels.begin(), judged.labels.end());
  batch.set_assignment_id(job.hand_in.assignment_id());
  batch.set_submission_id(job.hand_in.id());
  batch.set_student(job.hand_in.student());
  batch.set_state(v1::Batch::STATE_RUNNING);
  transaction.Run("UPDATE batches SET assignment = ?2 WHERE key = ?1", {row.key, assignment});
  row.Save(transaction, now);
}

// Stores the grading of a job that has been removed.
void RecordGrading(Transaction& transaction, AssignmentRow& row, const Job& job,
                   const RemovedJob& removed, const marks::Grading& grading, absl::Time now) {
  const int number = job.lease.submission;
  marks::Outcome outcome = marks::BareOutcome(job.hand_in, v1::Submission::STATE_GRADED);
  outcome.MergeFrom(grading.outcome);
  outcome.set_revision(row.assignment.revision());
  const int64_t ended = row.Touch(now);
  *outcome.mutable_end_time() = row.assignment.update_time();
  transaction.Run(
      "INSERT INTO results (assignment, submission, ended, revision, student, run_set, record) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
      {row.key, number, ended, outcome.revision(), Blob{removed.student}, grading.run_set,
       Blob{Seal({row.key, number}, outcome.SerializeAsString())}});
  transaction.Run("DELETE FROM failed_jobs WHERE assignment = ?1 AND submission = ?2",
                  {row.key, number});
}

// The last step in ending a job. What it queues is part of the same regrade, for the same worker.
void QueueSuccessors(Transaction& transaction, AssignmentRow& row, const Job& job,
                     const RemovedJob& removed, absl::Time now) {
  // Damage among the student's other facts must not keep this job from ending.
  if (const auto record = StudentRecord::Read(transaction, row, removed.student, now);
      record.ok()) {
    QueueCandidates(transaction, row, *record, {.finds_board = job.finds_board},
                    /*retry_failed=*/false, now);
    if (removed.workers_queue != kWorkersQueue)
      Reserve(transaction, row, record->student, 0, removed.workers_queue, now);
  }
  row.Save(transaction);
}

// Removes the job, and calls `record`. False, with nothing done, if there is a newer revision.
absl::StatusOr<bool> EndUnlessOutdated(
    Transaction& transaction, const Job& job, absl::Time now,
    const std::function<void(AssignmentRow&, const RemovedJob&)>& record) {
  ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, job.lease.assignment));
  if (row.assignment.revision() != job.revision) return false;
  const std::optional<RemovedJob> removed =
      RemoveJob(transaction, row, job.lease.submission, "lease = ?3", job.lease.token, now);
  if (!removed) return LeaseLost();
  record(row, *removed);
  QueueSuccessors(transaction, row, job, *removed, now);
  return true;
}

// A result is never refused for a quota. A regrade is the staff's doing, so its student is not
// charged. Most of its runs are stored already.
void Charge(Transaction& transaction, const Job& job, const Judged& judged, BatchKey batch) {
  int64_t attempts = 0;
  for (const v1::Case& test : judged.cases)
    attempts += static_cast<int64_t>(test.ByteSizeLong()) + kBytesOfRow;
  int64_t bytes = attempts + static_cast<int64_t>(judged.grading.outcome.ByteSizeLong());
  for (const v1::CaseResult& result : judged.results)
    bytes += static_cast<int64_t>(result.ByteSizeLong());
  if (job.regrade) return ChargeBatch(transaction, batch, job.owner, bytes);
  // Each attempt is stored as a run too.
  ChargeSubmission(transaction, job.lease.assignment, job.lease.submission, job.owner,
                   bytes + attempts);
}

// A worker that has been connected since after this time gets the job again.
int64_t RetryAfter(RetryWith retry, absl::Time now) {
  if (retry == RetryWith::kNothing) return std::numeric_limits<int64_t>::max();
  return retry == RetryWith::kNewWorker ? absl::ToUnixMicros(now) : -1;
}

}  // namespace

absl::Status GradingStore::Complete(const Job& job, Judged judged) {
  const BatchName stem = {job.owner,
                          FirstBatchId(job.hand_in.assignment_id(), job.hand_in.student())};
  ReferToTexts(judged.cases);
  const auto complete = [&](Transaction& transaction) -> absl::StatusOr<bool> {
    const absl::Time now = store_.now();
    std::optional<BatchRow> batch;
    absl::StatusOr<bool> ended = EndUnlessOutdated(
        transaction, job, now, [&](AssignmentRow& row, const RemovedJob& removed) {
          int version = removed.version;
          batch = InsertFreeBatch(transaction, stem, version, now);
          if (!batch) return;
          FillBatch(transaction, row.key, job, judged, *batch, now);
          judged.grading.outcome.set_batch_id(batch->name.id);
          RecordGrading(transaction, row, job, removed, judged.grading, now);
          transaction.Run(
              "UPDATE students SET version = ?3 "
              "WHERE assignment = ?1 AND student = ?2 AND version < ?3",
              {row.key, Blob{removed.student}, version});
        });
    if (batch) Charge(transaction, job, judged, batch->key);
    return ended;
  };
  ASSIGN_OR_RETURN(const bool recorded, store_.Write(complete));
  return recorded ? absl::OkStatus() : Release(job, Next::kJudge);
}

absl::Status GradingStore::Dismiss(const Job& job) {
  const auto dismiss = [&](Transaction& transaction) {
    const absl::Time now = store_.now();
    return EndUnlessOutdated(transaction, job, now,
                             [now](AssignmentRow& row, const RemovedJob&) { row.Touch(now); });
  };
  ASSIGN_OR_RETURN(const bool ended, store_.Write(dismiss));
  return ended ? absl::OkStatus() : Release(job, Next::kJudge);
}

absl::Status GradingStore::Fail(const Job& job, const std::string& why, RetryWith retry) {
  marks::Outcome outcome;
  outcome.set_state(v1::Submission::STATE_FAILED);
  outcome.set_note(why);
  *outcome.mutable_review() = MakeReview(review::kNotGraded, why);
  absl::Status failed = store_.Write([&](Transaction& transaction) {
    const absl::Time now = store_.now();
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, job.lease.assignment));
    const std::optional<RemovedJob> removed =
        RemoveJob(transaction, row, job.lease.submission, "lease = ?3", job.lease.token, now);
    if (!removed) return LeaseLost();
    RecordGrading(transaction, row, job, *removed, {outcome}, now);
    transaction.Run(
        "INSERT INTO failed_jobs (assignment, submission, owner, student, language, retry_after) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        {row.key, job.lease.submission, job.owner, Blob{removed->student}, job.required_language,
         RetryAfter(retry, now)});
    QueueSuccessors(transaction, row, job, *removed, now);
    transaction.OnCommit([&job, &why, name = row.name] {
      service::Log(service::Level::kError, "submission failed",
                   {{"assignment", name.id},
                    {"owner", name.owner},
                    {"submission", job.lease.submission},
                    {"error", why}});
    });
    return absl::OkStatus();
  });
  if (!absl::IsDataLoss(failed)) return failed;
  // A damaged assignment can only be deleted now, and must not hold up the queue until then.
  return store_.Write([&job](Transaction& transaction) {
    transaction.Run("DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2",
                    {job.lease.assignment, job.lease.submission});
    return absl::OkStatus();
  });
}

}  // namespace blizzard::store
