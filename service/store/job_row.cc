#include "service/store/job_row.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

namespace blizzard::store {

void QueueLatest(Transaction& transaction, AssignmentRow& row, bool failed_only, absl::Time now) {
  const int64_t regrade = failed_only ? 0 : 1;
  if (!failed_only) {
    // What a job needs has changed, so a server must look at each again. A worker's runs stay
    // useful.
    transaction.Run(
        "UPDATE jobs SET queue = ?2, lease = 0, leased_until = 0 WHERE assignment = ?1 AND (queue "
        "= ?2 OR lease = 0)",
        {row.key, kServersQueue});
  }
  const int added = static_cast<int>(
      transaction
          .Run("INSERT INTO jobs (assignment, submission, owner, student, version, regrade, "
               "queued, queue, turn, since, workers_queue) "
               "SELECT assignment, latest, ?2, student, version + 1, ?3, ?4, ?5, ?3, ?4, ?6 FROM "
               "students "
               "WHERE assignment = ?1 AND failed + ?3 > 0 ON CONFLICT DO NOTHING RETURNING 1",
               {row.key, row.name.owner, regrade, absl::ToUnixMicros(now), kServersQueue,
                kWorkersQueue})
          .size());
  if (added > 0) row.Touch(now);
  row.assignment.set_waiting_count(row.assignment.waiting_count() + added);
  if (!failed_only) row.assignment.set_regrading_count(row.assignment.regrading_count() + added);
  transaction.Announce(kServersQueue);
}

absl::Status QueueOne(Transaction& transaction, AssignmentRow& row, const std::string& student,
                      int number, int version, absl::Time now) {
  const Rows others = transaction.Run(
      "SELECT COUNT(*), MAX(version), (SELECT version FROM students WHERE assignment = ?1 AND "
      "student = ?2) "
      "FROM jobs WHERE assignment = ?1 AND student = ?2",
      {row.key, Blob{student}});
  if (others.empty()) return transaction.status();
  const int64_t waiting = others[0][0].number;
  if (waiting >= kMaxWaitingForStudent) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the student has ", waiting,
                     " submissions waiting, which is the limit; try again once one is graded"));
  }
  transaction.Run(
      "INSERT INTO jobs (assignment, submission, owner, student, version, regrade, queued, queue, "
      "turn, since, workers_queue) "
      "VALUES (?1, ?2, ?3, ?4, ?5, 0, ?6, ?7, ?8, ?6, ?9)",
      {row.key, number, row.name.owner, Blob{student},
       version > 0 ? version : std::max(others[0][1].number, others[0][2].number) + 1,
       absl::ToUnixMicros(now), kServersQueue, waiting, kWorkersQueue});
  row.assignment.set_waiting_count(row.assignment.waiting_count() + 1);
  transaction.Announce(kServersQueue);
  return absl::OkStatus();
}

bool Reserve(Transaction& transaction, AssignmentKey key, int number, const std::string& worker,
             absl::Time now) {
  const Rows job = transaction.SelectForUpdate(
      "SELECT queue, leased_until FROM jobs WHERE assignment = ?1 AND submission = ?2",
      {key, number});
  if (job.empty() || worker.empty()) return !job.empty();
  const std::string own = OwnQueueOf(worker);
  transaction.Run("UPDATE jobs SET workers_queue = ?3 WHERE assignment = ?1 AND submission = ?2",
                  {key, number, own});
  // A shared worker may finish what it has begun. Another caller's own worker is most likely that
  // of the same command, which was interrupted.
  const std::string& queue = job[0][0].bytes;
  const bool begun = queue == kWorkersQueue && job[0][1].number > absl::ToUnixMicros(now);
  if (queue == kServersQueue || queue == own || begun) return true;
  transaction.Run(
      "UPDATE jobs SET queue = ?3, lease = 0, leased_until = 0, failures = 0, fault = '' "
      "WHERE assignment = ?1 AND submission = ?2",
      {key, number, own});
  transaction.Announce(kWorkersQueue);
  return true;
}

std::optional<int> RemoveJob(Transaction& transaction, AssignmentRow& row, int number,
                             const char* condition, int64_t parameter, absl::Time now) {
  const Rows removed = transaction.Run(
      absl::StrCat("DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2 AND ", condition,
                   " RETURNING version, regrade, student"),
      {row.key, number, parameter});
  if (removed.empty()) return std::nullopt;
  row.assignment.set_waiting_count(row.assignment.waiting_count() - 1);
  if (removed[0][1].number != 0)
    row.assignment.set_regrading_count(row.assignment.regrading_count() - 1);
  transaction.Run(
      "UPDATE jobs SET turn = turn - 1, since = ?3 WHERE assignment = ?1 AND student = ?2 AND turn "
      "> 0",
      {row.key, Blob{removed[0][2].bytes}, absl::ToUnixMicros(now)});
  return static_cast<int>(removed[0][0].number);
}

void NoteWorker(Transaction& transaction, const WorkerName& worker, const std::string& languages,
                absl::Time alive_until) {
  transaction.Run(
      "INSERT INTO workers (owner, name, languages, alive_until) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (owner, name) DO UPDATE SET alive_until = ?4, languages = ?3",
      {worker.owner, worker.name, languages, absl::ToUnixMicros(alive_until)});
}

absl::StatusOr<Row> LeasedRow(Transaction& transaction, const JobLease& lease,
                              const std::string& owner, bool lock) {
  const std::string select = absl::StrCat(kSelectJob, "WHERE assignment = ?1 AND submission = ?2");
  Rows rows = lock ? transaction.SelectForUpdate(select, {lease.assignment, lease.submission})
                   : transaction.Run(select, {lease.assignment, lease.submission});
  if (rows.empty() || lease.token == 0 || rows[0][2].number != lease.token ||
      (!owner.empty() && owner != rows[0][3].bytes)) {
    return LeaseLost();
  }
  return std::move(rows[0]);
}

absl::Status LeaseLost() {
  return absl::AbortedError("the job has been finished, deleted or given to another worker");
}

}  // namespace blizzard::store
