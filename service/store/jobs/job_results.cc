// What a job makes: a program's runs and builds, and in the end the outcome of its grading.

#include <absl/strings/str_cat.h>

#include <deque>

#include "blizzard/v1/worker_service.pb.h"
#include "service/base/log.h"
#include "service/store/batches/batch_row.h"
#include "service/store/batches/stored_cases.h"
#include "service/store/disk_use.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// Inserts the first free batch from STEM~version on, and sets `version` to the one that it took. An
// id may be in use by a batch of the caller's own, or by a student whose name is alike.
std::optional<BatchRow> InsertFreeBatch(Transaction& transaction, const BatchName& stem,
                                        int& version) {
  for (; transaction.status().ok(); ++version) {
    const BatchName name = {stem.owner,
                            version > 1 ? absl::StrCat(stem.id, "~", version) : stem.id};
    if (BatchRow::FindEvenIfDamaged(transaction, name)) continue;
    std::optional<BatchRow> row = BatchRow::Insert(transaction, name);
    if (row && row->saved_state == v1::Batch::STATE_UNSPECIFIED) return row;
  }
  return std::nullopt;
}

// `judged` has references in place of its cases' texts.
void FillBatch(Transaction& transaction, const Job& job, const Judged& judged, BatchRow& row) {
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
  transaction.Run("UPDATE batches SET assignment = ?2 WHERE key = ?1",
                  {row.key, job.lease.assignment});
  row.Save(transaction);
}

// Stores the grading of a job that has been removed.
void RecordGrading(Transaction& transaction, AssignmentRow& row, const Job& job,
                   const RemovedJob& removed, const marks::Grading& grading) {
  const int number = job.lease.submission;
  marks::Outcome outcome = marks::BareOutcome(job.hand_in, v1::Submission::STATE_GRADED);
  outcome.MergeFrom(grading.outcome);
  outcome.set_revision(row.assignment.revision());
  const int64_t ended = row.Touch(transaction.now());
  *outcome.mutable_end_time() = row.assignment.update_time();
  transaction.Run(
      "INSERT INTO results (assignment, submission, ended, revision, student, run_set, record) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
      {row.key, number, ended, outcome.revision(), Blob{removed.student}, grading.run_set,
       Blob{MakeRecord({row.key, number}, outcome)}});
  transaction.Run("DELETE FROM failed_jobs WHERE assignment = ?1 AND submission = ?2",
                  {row.key, number});
}

// Removes the job, calls `record`, and queues what could now count: as part of the same regrade,
// and for the same worker. False, with nothing done, if `revision` is set and is not the newest.
absl::StatusOr<bool> EndJob(Transaction& transaction, const Job& job, std::optional<int> revision,
                            const std::function<void(AssignmentRow&, const RemovedJob&)>& record) {
  ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, job.lease.assignment));
  if (revision && revision != row.assignment.revision()) return false;
  const std::optional<RemovedJob> removed =
      RemoveJob(transaction, row, job.lease.submission, "lease = ?3", job.lease.token);
  if (!removed) return LeaseLost();
  record(row, *removed);
  // Damage among the student's other facts must not keep this job from ending.
  if (const auto facts = StudentRecord::Read(transaction, row, removed->student); facts.ok()) {
    QueueCandidates(transaction, row, *facts, {.wants_hunt = job.wants_hunt},
                    /*retry_failed=*/false);
    if (removed->workers_queue != kWorkersQueue)
      Reserve(transaction, row, facts->student, 0, removed->workers_queue);
  }
  row.Save(transaction);
  return true;
}

// The worker of whoever has asked for the hunt is still there, to wait for it.
void FollowWithHunt(Transaction& transaction, const AssignmentRow& row, const Job& job,
                    const RemovedJob& removed, const std::string& language) {
  if (language.empty()) return;
  QueueHunt(transaction, row, removed.student, job.lease.submission, language,
            job.wants_hunt ? removed.workers_queue : kWorkersQueue);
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

// The column `program` holds the name of the run set too, after the program's.

absl::Status JobQueue::AddRuns(const JobLease& lease, const std::string& program,
                               const std::string& run_set, const Runs& runs) {
  const std::string name = program + run_set;
  std::deque<std::string> records;
  std::vector<Value> values;
  for (const auto& [input, attempt] : runs) {
    records.push_back(MakeRecord({lease.assignment, RowChecksum({}, name + input)}, attempt));
    values.insert(values.end(), {lease.assignment, name, input, Blob{records.back()}});
  }
  return store_.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(LeasedRow(transaction, lease, "", /*lock=*/true).status());
    transaction.InsertRows("INSERT INTO runs (assignment, program, input, record)", 4, values,
                           "ON CONFLICT DO NOTHING");
    transaction.Run(
        "INSERT INTO run_sets (assignment, program, run_set) VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO NOTHING",
        {lease.assignment, program, run_set});
    transaction.Run("UPDATE jobs SET run_set = ?3 WHERE assignment = ?1 AND submission = ?2",
                    {lease.assignment, lease.submission, run_set});
    return absl::OkStatus();
  });
}

absl::StatusOr<Runs> JobQueue::LoadRuns(AssignmentKey key, const std::string& program,
                                        const std::string& run_set) {
  const std::string name = program + run_set;
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Runs> {
    Runs runs;
    for (const Row& row :
         transaction.Run("SELECT input, record FROM runs WHERE assignment = ?1 AND program = ?2",
                         {key, name})) {
      runs[row.String("input")] = RequireRecord<v1::Attempt>(
          transaction, {key, RowChecksum({}, name + row.String("input"))}, row.String("record"),
          "a run");
    }
    return runs;
  });
}

absl::StatusOr<std::vector<std::string>> JobQueue::ListRunSets(AssignmentKey key,
                                                               const std::string& program) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<std::string>> {
    std::vector<std::string> names;
    for (const Row& row : transaction.Run(
             "SELECT run_set FROM run_sets WHERE assignment = ?1 AND program = ?2 ORDER BY run_set",
             {key, program})) {
      names.push_back(row.String("run_set"));
    }
    return names;
  });
}

absl::Status JobQueue::AddBuild(const Job& job, const std::string& toolchain, const Files& files) {
  // Far more than the build, so that builds never take the room that results need.
  constexpr int64_t kRoomToSpare = 256 << 20;
  if (job.is_trial() || job.is_hunt()) return absl::OkStatus();
  const std::string& program = job.hand_in.program_digest();
  v1::GetBuildResponse build;
  *build.mutable_files() = files;
  const std::string record = AppendChecksum(
      {job.lease.assignment, RowChecksum({}, program + toolchain)}, build.SerializeAsString());
  return store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row,
                     AssignmentRow::Find(transaction, job.lease.assignment));
    RETURN_IF_ERROR(LeasedRow(transaction, job.lease, "", /*lock=*/true).status());
    // Nor may they take the room that the student's later hand-ins need.
    const v1::DiskUse use = StudentsUse(transaction, store_.quotas(), row, job.hand_in.student());
    if (use.bytes() + std::ssize(record) > use.quota() / 4 ||
        !RequireRoom(transaction, kRoomToSpare).ok() ||
        !CheckOwnersQuota(transaction, store_.quotas(), job.owner, kRoomToSpare).ok())
      return absl::OkStatus();
    const bool added = transaction.Any(
        "INSERT INTO builds (assignment, program, toolchain, record) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO NOTHING RETURNING 1",
        {job.lease.assignment, program, toolchain, Blob{record}});
    if (added)
      ChargeSubmission(transaction, row.key, job.lease.submission, job.owner, std::ssize(record));
    return absl::OkStatus();
  });
}

absl::StatusOr<Files> JobQueue::LoadBuild(const Job& job, const std::string& toolchain) {
  const std::string& program = job.hand_in.program_digest();
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Files> {
    const Rows rows = transaction.Run(
        "SELECT record FROM builds WHERE assignment = ?1 AND program = ?2 AND toolchain = ?3",
        {job.lease.assignment, program, toolchain});
    if (rows.empty()) return Files();
    const auto build = ParseRecord<v1::GetBuildResponse>(
        {job.lease.assignment, RowChecksum({}, program + toolchain)}, rows[0].String("record"));
    return build ? build->files() : Files();
  });
}

absl::Status JobQueue::Complete(const Job& job, Judged judged) {
  const BatchName stem = {job.owner,
                          FirstBatchId(job.hand_in.assignment_id(), job.hand_in.student())};
  ReferToTexts(judged.cases);
  const auto complete = [&](Transaction& transaction) -> absl::StatusOr<bool> {
    std::optional<BatchRow> batch;
    const auto record = [&](AssignmentRow& row, const RemovedJob& removed) {
      int version = removed.version;
      batch = InsertFreeBatch(transaction, stem, version);
      if (!batch) return;
      FillBatch(transaction, job, judged, *batch);
      judged.grading.outcome.set_batch_id(batch->name.id);
      RecordGrading(transaction, row, job, removed, judged.grading);
      FollowWithHunt(transaction, row, job, removed, judged.hunt_language);
      transaction.Run(
          "UPDATE students SET version = ?3 WHERE assignment = ?1 AND student = ?2 AND version < "
          "?3",
          {row.key, Blob{removed.student}, version});
    };
    absl::StatusOr<bool> ended = EndJob(transaction, job, job.revision, record);
    if (batch) Charge(transaction, job, judged, batch->key);
    return ended;
  };
  ASSIGN_OR_RETURN(const bool recorded, store_.Write(complete));
  return recorded ? absl::OkStatus() : Release(job, Next::kJudge);
}

absl::Status JobQueue::Dismiss(const Job& job, const std::string& hunt_language) {
  const auto dismiss = [&](Transaction& transaction) {
    return EndJob(transaction, job, job.revision,
                  [&](AssignmentRow& row, const RemovedJob& removed) {
                    row.Touch(transaction.now());
                    FollowWithHunt(transaction, row, job, removed, hunt_language);
                  });
  };
  ASSIGN_OR_RETURN(const bool ended, store_.Write(dismiss));
  return ended ? absl::OkStatus() : Release(job, Next::kJudge);
}

absl::Status JobQueue::Fail(const Job& job, const std::string& why, RetryWith retry) {
  if (job.is_hunt()) return EndHunt(job, std::nullopt);
  if (job.is_trial()) {
    v1::GetTrialResponse failure;
    failure.set_state(v1::GetTrialResponse::STATE_FAILED);
    return EndTrial(job, failure);
  }
  marks::Outcome outcome;
  outcome.set_state(v1::Submission::STATE_FAILED);
  outcome.set_note(why);
  *outcome.mutable_review() = MakeReview(review::kNotGraded, why);
  absl::Status failed = store_.Write([&](Transaction& transaction) {
    const auto record = [&](AssignmentRow& row, const RemovedJob& removed) {
      RecordGrading(transaction, row, job, removed, {outcome});
      transaction.Run(
          "INSERT INTO failed_jobs (assignment, submission, owner, student, language, retry_after) "
          "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
          {row.key, job.lease.submission, job.owner, Blob{removed.student}, job.required_language,
           RetryAfter(retry, transaction.now())});
      transaction.OnCommit([&job, &why, name = row.name] {
        service::Log(service::Level::kError, "submission failed",
                     {{"assignment", name.id},
                      {"owner", name.owner},
                      {"submission", job.lease.submission},
                      {"error", why}});
      });
    };
    return EndJob(transaction, job, /*revision=*/std::nullopt, record).status();
  });
  if (!absl::IsDataLoss(failed)) return failed;
  // A damaged assignment can only be deleted now, and must not hold up the queue until then.
  return store_.Write([&job](Transaction& transaction) {
    transaction.Run("DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2",
                    {job.lease.assignment, job.lease.submission});
    return absl::OkStatus();
  });
}

// A job that may kill its workers must not be given to each one that is started again.
absl::Status JobQueue::GiveUp(const Job& job) {
  const bool worker_died = job.fault.empty();
  return Fail(
      job,
      absl::StrCat("it was tried ", job.failures, " times; the last time, ",
                   worker_died ? "its worker died or stopped answering, which it may have caused"
                               : "its worker could not run it: " + job.fault),
      worker_died ? RetryWith::kNothing : RetryWith::kNewWorker);
}

}  // namespace blizzard::store
