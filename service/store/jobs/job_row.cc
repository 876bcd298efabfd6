#include "service/store/jobs/job_row.h"

#include <absl/strings/str_cat.h>

#include "service/store/jobs/trials.h"

namespace blizzard::store {
namespace {

void CountJobs(AssignmentRow& row, int added, bool regrade) {
  row.assignment.set_waiting_count(row.assignment.waiting_count() + added);
  if (regrade) row.assignment.set_regrading_count(row.assignment.regrading_count() + added);
}

}  // namespace

void QueueLatest(Transaction& transaction, AssignmentRow& row) {
  const Rows added = transaction.Run(
      "INSERT INTO jobs (assignment, submission, owner, student, version, regrade, queued, queue, "
      "turn, since, workers_queue) "
      "SELECT assignment, latest, ?2, student, version + 1, 1, ?3, ?4, 1, ?3, ?5 FROM students "
      "WHERE assignment = ?1 AND latest > 0 ON CONFLICT DO NOTHING RETURNING 1",
      {row.key, row.name.owner, absl::ToUnixMicros(transaction.now()), kServersQueue,
       kWorkersQueue});
  CountJobs(row, static_cast<int>(added.size()), /*regrade=*/true);
  transaction.Announce(kServersQueue);
}

void QueueOne(Transaction& transaction, AssignmentRow& row, const std::string& student, int number,
              const JobOptions& options) {
  // BETWEEN pins the index, as transaction.h explains.
  const Rows others = transaction.Run(
      "SELECT version FROM jobs WHERE student BETWEEN ?2 AND ?2 AND +assignment = ?1 AND " +
          IsNoHunt() + " ORDER BY student",
      {row.key, Blob{student}});
  const Rows stored =
      transaction.Run("SELECT version FROM students WHERE assignment = ?1 AND student = ?2",
                      {row.key, Blob{student}});
  int64_t version = stored.empty() ? 0 : stored[0].Int64("version");
  for (const Row& other : others) version = std::max(version, other.Int64("version"));
  const int64_t regrade = options.regrade ? 1 : 0;
  const bool added = transaction.Any(
      "INSERT INTO jobs (assignment, submission, owner, student, version, regrade, finds_board, "
      "queued, queue, turn, since, workers_queue) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?8, ?11) ON CONFLICT DO NOTHING RETURNING "
      "1",
      {row.key, number, row.name.owner, Blob{student},
       options.version > 0 ? options.version : version + 1, regrade, options.wants_hunt ? 1 : 0,
       absl::ToUnixMicros(transaction.now()), kServersQueue, std::ssize(others) + regrade,
       kWorkersQueue});
  if (!added) return;
  CountJobs(row, 1, options.regrade);
  row.Touch(transaction.now());
  transaction.Announce(kServersQueue);
}

void QueueCandidates(Transaction& transaction, AssignmentRow& row, const StudentRecord& record,
                     const JobOptions& options, bool retry_failed) {
  const marks::Standing standing = record.Mark();
  for (const std::string& id : standing.candidates) {
    const marks::SubmissionFacts& facts = *record.student.Find(id);
    if (facts.progress) continue;
    const bool failed = facts.gradings.back().outcome.state() == v1::Submission::STATE_FAILED;
    if (marks::IsUpToDate(facts, record.assignment, record.student) && !(failed && retry_failed))
      continue;
    JobOptions own = options;
    own.regrade = standing.Find(id)->mark.points.has_value();
    QueueOne(transaction, row, record.student.student, SubmissionNumber(id), own);
  }
}

void RestartJobs(Transaction& transaction, AssignmentKey key, const std::string& student) {
  const std::string restart =
      "UPDATE jobs SET queue = ?2, lease = 0, leased_until = 0, failures = 0, fault = '' WHERE ";
  if (student.empty()) {
    transaction.Run(restart + "assignment = ?1", {key, kServersQueue});
  } else {
    transaction.Run(restart + "student = ?3 AND +assignment = ?1",
                    {key, kServersQueue, Blob{student}});
  }
  transaction.Announce(kServersQueue);
}

void Reserve(Transaction& transaction, const AssignmentRow& row, const marks::StudentFacts& student,
             int own_number, const std::string& own_queue) {
  // BETWEEN pins the index, as transaction.h explains.
  for (const Row& job :
       transaction.SelectForUpdate("SELECT submission, queue, leased_until FROM jobs "
                                   "WHERE student BETWEEN ?2 AND ?2 AND +assignment = ?1 AND "
                                   "submission > 0 ORDER BY student",
                                   {row.key, Blob{student.student}})) {
    const int64_t number = job.Int64("submission");
    const marks::SubmissionFacts* const facts = student.Find(std::to_string(number));
    const bool from_folder =
        facts != nullptr && facts->hand_in.handed_in_case() != marks::HandIn::HANDED_IN_NOT_SET;
    if (row.assignment.settings().no_sandbox() && !from_folder && number != own_number) continue;
    transaction.Run("UPDATE jobs SET workers_queue = ?3 WHERE assignment = ?1 AND submission = ?2",
                    {row.key, number, own_queue});
    // A shared worker may finish what it has begun. Another caller's own worker is most likely that
    // of the same command, which was interrupted.
    const std::string& queue = job.String("queue");
    const bool begun =
        queue == kWorkersQueue && job.Int64("leased_until") > absl::ToUnixMicros(transaction.now());
    if (queue == kServersQueue || queue == own_queue || begun) continue;
    transaction.Run(
        "UPDATE jobs SET queue = ?3, lease = 0, leased_until = 0, failures = 0, fault = '' "
        "WHERE assignment = ?1 AND submission = ?2",
        {row.key, number, own_queue});
    transaction.Announce(kWorkersQueue);
  }
}

std::optional<RemovedJob> RemoveJob(Transaction& transaction, AssignmentRow& row, int number,
                                    const char* condition, int64_t parameter) {
  const Rows removed = transaction.Run(
      absl::StrCat("DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2 AND ", condition,
                   " RETURNING version, regrade, student, workers_queue"),
      {row.key, number, parameter});
  if (removed.empty()) return std::nullopt;
  const Row& job = removed[0];
  if (!IsTrial(number)) CountJobs(row, -1, /*regrade=*/job.Int64("regrade") != 0);
  transaction.Announce(TopicOf(row.name, number));
  transaction.Run(
      "UPDATE jobs SET turn = turn - 1, since = ?3 "
      "WHERE student = ?2 AND +assignment = ?1 AND turn > 0",
      {row.key, Blob{job.String("student")}, absl::ToUnixMicros(transaction.now())});
  return RemovedJob{job.Int("version"), job.String("student"), job.String("workers_queue")};
}

int64_t NoteWorker(Transaction& transaction, const WorkerName& worker, const std::string& languages,
                   absl::Duration lease) {
  const Rows noted = transaction.Run(
      "INSERT INTO workers (owner, name, languages, alive_until, since) "
      "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (owner, name) DO UPDATE "
      "SET alive_until = ?4, languages = ?3, "
      "since = CASE WHEN workers.languages = ?3 THEN workers.since ELSE ?5 END RETURNING since",
      {worker.owner, worker.name, languages, AliveUntil(transaction.now(), lease),
       absl::ToUnixMicros(transaction.now())});
  return noted.empty() ? 0 : noted[0].Int64("since");
}

int64_t AliveUntil(absl::Time now, absl::Duration lease) {
  // The longest that an idle worker goes between two claims.
  constexpr absl::Duration kClaimInterval = absl::Seconds(6);
  return absl::ToUnixMicros(now + std::max(lease, kClaimInterval));
}

absl::StatusOr<Row> LeasedRow(Transaction& transaction, const JobLease& lease,
                              const std::string& owner, bool lock) {
  const std::string select = absl::StrCat("SELECT ", kJobs.columns,
                                          " FROM jobs WHERE assignment = ?1 AND submission = ?2");
  Rows rows = lock ? transaction.SelectForUpdate(select, {lease.assignment, lease.submission})
                   : transaction.Run(select, {lease.assignment, lease.submission});
  if (rows.empty() || lease.token == 0 || rows[0].Int64("lease") != lease.token ||
      (!owner.empty() && owner != rows[0].String("owner"))) {
    return LeaseLost();
  }
  return std::move(rows[0]);
}

absl::Status LeaseLost() {
  return absl::AbortedError("the job has been finished, deleted or given to another worker");
}

}  // namespace blizzard::store
