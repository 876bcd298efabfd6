#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "service/base/status_macros.h"
#include "service/log.h"
#include "service/store/batch_row.h"
#include "service/store/case_row.h"
#include "service/store/checksum.h"
#include "service/store/chunk_row.h"
#include "service/store/grading_store.h"
#include "service/store/job_row.h"
#include "service/store/submission_row.h"
#include "service/store/test_row.h"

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
  batch.set_assignment_id(job.submission.assignment_id());
  batch.set_submission_id(job.submission.id());
  batch.set_student(job.submission.student());
  batch.set_state(v1::Batch::STATE_RUNNING);
  transaction.Run("UPDATE batches SET assignment = ?2 WHERE key = ?1", {row.key, assignment});
  row.Save(transaction, now);
}

// Stores `outcome` as the result of a job that has been removed.
void RecordResult(Transaction& transaction, AssignmentRow& row, const Job& job,
                  const v1::Submission& outcome, int version, absl::Time now) {
  const int number = job.lease.submission;
  v1::Submission result = job.submission;
  result.MergeFrom(outcome);
  result.set_revision(row.assignment.revision());
  result.set_max_points(row.assignment.max_points());
  // What the gradebook has shown so far. A failure in between passes on what came before it.
  if (const auto shown =
          NewestResult(transaction, row.key, number, row.assignment.marks_revision())) {
    const bool had_mark = HasMark(*shown);
    if (had_mark || shown->has_previous_points()) {
      result.set_previous_points(had_mark ? shown->points() : shown->previous_points());
      result.set_previous_max_points(had_mark ? shown->max_points() : shown->previous_max_points());
    }
  }
  const int64_t ended = row.Touch(now);
  *result.mutable_end_time() = row.assignment.update_time();
  transaction.Run(
      "INSERT INTO results (assignment, submission, ended, revision, record) VALUES (?1, ?2, ?3, "
      "?4, ?5)",
      {row.key, number, ended, result.revision(),
       Blob{Seal({row.key, number}, result.SerializeAsString())}});
  transaction.Run(
      "UPDATE students SET version = ?3 WHERE assignment = ?1 AND student = ?2 AND version < ?3",
      {row.key, Blob{result.student()}, version});
  transaction.Run(
      "UPDATE students SET batch = ?4, failed = ?5 WHERE assignment = ?1 AND student = ?2 AND "
      "latest = ?3",
      {row.key, Blob{result.student()}, number, result.batch_id(), result.has_points() ? 0 : 1});
  row.Save(transaction);
}

}  // namespace

absl::Status GradingStore::Complete(const Job& job, Judged judged) {
  const BatchName stem = {job.owner, FirstBatchId(job.submission)};
  ReferToTexts(judged.cases);
  ASSIGN_OR_RETURN(
      const bool current, store_.Write([&](Transaction& transaction) -> absl::StatusOr<bool> {
        const absl::Time now = store_.clock_();
        ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, job.lease.assignment));
        if (row.assignment.revision() != job.revision) return false;
        std::optional<int> version =
            RemoveJob(transaction, row, job.lease.submission, "lease = ?3", job.lease.token, now);
        if (!version) return LeaseLost();
        std::optional<BatchRow> batch = InsertFreeBatch(transaction, stem, *version, now);
        if (!batch) return transaction.status();
        FillBatch(transaction, row.key, job, judged, *batch, now);
        judged.marks.set_state(v1::Submission::STATE_GRADED);
        judged.marks.set_batch_id(batch->name.id);
        RecordResult(transaction, row, job, judged.marks, *version, now);
        return true;
      }));
  return current ? absl::OkStatus() : Release(job, Next::kJudge);
}

absl::Status GradingStore::Fail(const Job& job, const std::string& why) {
  v1::Submission outcome;
  outcome.set_id(std::to_string(job.lease.submission));
  outcome.set_state(v1::Submission::STATE_FAILED);
  outcome.set_note(why);
  *outcome.mutable_review() = MakeReview(review::kNotGraded, why);
  absl::Status failed = store_.Write([&](Transaction& transaction) {
    const absl::Time now = store_.clock_();
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, job.lease.assignment));
    if (!RemoveJob(transaction, row, job.lease.submission, "lease = ?3", job.lease.token, now))
      return LeaseLost();
    RecordResult(transaction, row, job, outcome, /*version=*/0, now);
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
