#include "service/store/jobs/job_queue.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "proto/times.h"
#include "service/base/log.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// Far longer than judging a submission takes.
constexpr absl::Duration kJudgingLease = absl::Seconds(10);

// After a fault, so that another worker has the first chance.
constexpr absl::Duration kPauseAfterFault = absl::Seconds(1);

// What the column `worker` holds while a server has the lease.
constexpr const char* kServersName = "a server";

JobLease LeaseFrom(const Row& row) {
  return {row.Int64("assignment"), row.Int("submission"), row.Int64("lease")};
}

Job JobFrom(Transaction& transaction, const Row& row) {
  Job job = {.lease = LeaseFrom(row),
             .owner = row.String("owner"),
             .required_language = row.String("language"),
             .revision = row.Int("revision"),
             .regrade = row.Int64("regrade") != 0,
             .wants_hunt = row.Int64("finds_board") != 0,
             .run_set = row.String("run_set"),
             .failures = row.Int("failures"),
             .fault = row.String("fault")};
  // Damage must fail this job alone, later on, and not every claim that comes to it.
  if (job.is_trial()) {
    if (const auto trial = ReadTrial(transaction, job.lease.assignment, job.lease.submission)) {
      job.hand_in.set_id("trial");
      job.hand_in.set_assignment_id(trial->assignment_id());
      job.hand_in.set_student(trial->student());
    }
  } else if (const std::optional<Row> stored = SelectSubmission(transaction, job.lease.assignment,
                                                                job.lease.submission_number())) {
    job.hand_in = ParseRecord<marks::HandIn>({job.lease.assignment, job.lease.submission_number()},
                                             stored->String("record"))
                      .value_or(marks::HandIn());
  }
  return job;
}

absl::StatusOr<JobContext> ContextOfTrial(Transaction& transaction, const JobLease& lease) {
  const auto trial = ReadTrial(transaction, lease.assignment, lease.submission);
  if (!trial) return ChangedSinceStored("the trial");
  JobContext context = {};
  *context.source.mutable_files() = trial->request().files();
  if (trial->request().has_input()) context.own_input = trial->request().input();
  return context;
}

// Records who has claimed a job, and under which revision.
std::optional<Job> BeginLease(Transaction& transaction,
                              const std::optional<Leases::Claimed>& claimed,
                              const std::string& worker) {
  if (!claimed) return std::nullopt;
  Job job = JobFrom(transaction, claimed->row);
  job.lease.token = claimed->token;
  job.failures = claimed->failures;
  if (worker != kServersName) job.run_set.clear();
  if (claimed->taken_over) {
    job.fault.clear();
    transaction.OnCommit([job, lost = claimed->row.String("worker")] {
      service::Log(service::Level::kWarning, "submission taken over",
                   {{"assignment", job.hand_in.assignment_id()},
                    {"owner", job.owner},
                    {"submission", job.lease.submission_number()},
                    {"from", lost}});
    });
  }
  for (const Row& row : transaction.Run(
           "UPDATE jobs SET worker = ?3, fault = ?4, run_set = ?5, revision = "
           "(SELECT COALESCE(MAX(revision), 0) FROM revisions WHERE assignment = ?1) "
           "WHERE assignment = ?1 AND submission = ?2 RETURNING revision",
           {job.lease.assignment, job.lease.submission, worker, job.fault, job.run_set})) {
    job.revision = row.Int("revision");
  }
  return job;
}

// Queues again the failed jobs that a worker, connected `since` then, may do better with.
void RetryFailed(Transaction& transaction, const WorkerName& worker, const std::string& languages,
                 int64_t since, const std::string& assignment_id) {
  constexpr const char* kSuitsIt = " AND retry_after < ?2 AND ?3 LIKE '%,' || language || ',%' ";
  // In the order of their keys, so that two such callers cannot wait for each other's locks.
  for (const Row& failed : transaction.Run(
           absl::StrCat("SELECT DISTINCT assignment FROM failed_jobs WHERE ?1 IN (owner, '')",
                        kSuitsIt, "ORDER BY assignment"),
           {worker.owner, since, languages})) {
    std::optional<AssignmentRow> row =
        AssignmentRow::FindIfIntact(transaction, failed.Int64("assignment"));
    if (!row || (!assignment_id.empty() && assignment_id != row->name.id)) continue;
    for (const Row& job :
         transaction.Run(absl::StrCat("DELETE FROM failed_jobs WHERE assignment = ?1", kSuitsIt,
                                      "RETURNING student, submission"),
                         {row->key, since, languages})) {
      QueueOne(transaction, *row, job.String("student"), job.Int("submission"), {});
    }
    row->Save(transaction);
  }
}

}  // namespace

JobQueue::JobQueue(Store& store, absl::Duration lease)
    : store_(store), lease_(lease), servers_turns_(kJobs), workers_turns_(kJobs) {}

ChangeSignal::Subscription JobQueue::WatchWorkersJobs() { return store_.Watch(kWorkersQueue); }

ChangeSignal::Subscription JobQueue::WatchServersJobs() { return store_.Watch(kServersQueue); }

absl::StatusOr<std::optional<Job>> JobQueue::ClaimToJudge() {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<std::optional<Job>> {
    const auto claimed =
        servers_turns_.Claim(transaction, kJudgingLease, "", " AND queue = ?3", {kServersQueue});
    return BeginLease(transaction, claimed, kServersName);
  });
}

absl::StatusOr<std::optional<Job>> JobQueue::ClaimToRun(const WorkerName& worker,
                                                        const JobFilter& filter) {
  const std::string languages = absl::StrCat(",", absl::StrJoin(filter.languages, ","), ",");
  const std::string queue = filter.reserved_only ? OwnQueueOf(worker.name) : kWorkersQueue;
  std::string condition = " AND queue = ?3 AND ?4 LIKE '%,' || language || ',%'";
  std::vector<Value> parameters = {queue, languages};
  if (!filter.reserved_only) {
    // A broken worker is always idle, and would use up a job's tries while the others are busy.
    absl::StrAppend(&condition, " AND (fault = '' OR worker <> ?5 OR NOT EXISTS (",
                    SelectWorkers("?2"), " AND name <> ?5))",
                    " AND (?6 = '' OR ?6 = (SELECT id FROM assignments WHERE key = assignment))");
    parameters.insert(parameters.end(), {worker.name, filter.assignment_id});
  }
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<std::optional<Job>> {
    const int64_t since =
        NoteWorker(transaction, worker, filter.reserved_only ? "" : languages, lease_);
    if (!filter.reserved_only)
      RetryFailed(transaction, worker, languages, since, filter.assignment_id);
    const auto claimed =
        workers_turns_.Claim(transaction, lease_, worker.owner, condition, parameters);
    return BeginLease(transaction, claimed, worker.name);
  });
}

absl::StatusOr<std::optional<Job>> JobQueue::ClaimUnserved(absl::Duration timeout) {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<std::optional<Job>> {
    const auto claimed = Leases(kJobs).Claim(
        transaction, kJudgingLease, "",
        " AND queue = ?3 AND since <= ?4 AND leased_until <= ?4 AND NOT EXISTS (" +
            SelectWorkers("?4") + ")",
        {kWorkersQueue, absl::ToUnixMicros(transaction.now() - timeout)});
    return BeginLease(transaction, claimed, kServersName);
  });
}

absl::StatusOr<Job> JobQueue::LeasedJob(const JobLease& lease, const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Job> {
    ASSIGN_OR_RETURN(const Row row, LeasedRow(transaction, lease, owner, /*lock=*/false));
    return JobFrom(transaction, row);
  });
}

absl::StatusOr<std::vector<JobLease>> JobQueue::LeasesOf(const WorkerName& worker) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<JobLease>> {
    // It reads the whole queue. A worker asks only when it stops, which earns no index.
    const Rows rows = transaction.Run(
        "SELECT assignment, submission, lease FROM jobs "
        "WHERE ?1 IN (owner, '') AND worker = ?2 AND lease <> 0",
        {worker.owner, worker.name});
    std::vector<JobLease> leases(rows.size());
    std::ranges::transform(rows, leases.begin(), LeaseFrom);
    return leases;
  });
}

absl::StatusOr<JobContext> JobQueue::LoadContext(const JobLease& lease) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<JobContext> {
    if (IsTrial(lease.submission)) return ContextOfTrial(transaction, lease);
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, lease.assignment));
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::ReadAuthorOf(transaction, row, lease.submission_number()));
    const marks::Standing standing = record.Mark();
    const std::string id = std::to_string(lease.submission_number());
    const marks::SubmissionFacts& facts = *record.student.Find(id);
    JobContext context = {
        .source = ReadSource(transaction, row.key, lease.submission_number()),
        .choice = standing.decisions.settings(),
        .may_count = std::ranges::count(standing.candidates, id) > 0,
        .up_to_date = marks::IsUpToDate(facts, record.assignment, record.student) &&
                      facts.gradings.back().outcome.state() == v1::Submission::STATE_GRADED,
        .rejudged = marks::LastRejudging(record.assignment, record.student)};
    for (const marks::Grading& grading : facts.gradings) {
      if (grading.outcome.state() == v1::Submission::STATE_GRADED &&
          MicrosOf(grading.outcome.end_time()) > context.rejudged)
        context.graded = grading;
    }
    return context;
  });
}

absl::Status JobQueue::Renew(const JobLease& lease, const std::string& owner) {
  return store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const Row row, LeasedRow(transaction, lease, owner, /*lock=*/false));
    transaction.Run("UPDATE workers SET alive_until = ?3 WHERE owner = ?1 AND name = ?2",
                    {owner, row.String("worker"), AliveUntil(transaction.now(), lease_)});
    const bool renewed = transaction.Any(
        "UPDATE jobs SET leased_until = ?4 "
        "WHERE assignment = ?1 AND submission = ?2 AND lease = ?3 RETURNING 1",
        {lease.assignment, lease.submission, lease.token,
         absl::ToUnixMicros(transaction.now() + lease_)});
    return renewed ? absl::OkStatus() : LeaseLost();
  });
}

absl::Status JobQueue::Release(const Job& job, Next next, const std::string& fault) {
  return store_.Write([&](Transaction& transaction) {
    const int64_t faults = next == Next::kRunAfterFault ? 1 : 0;
    const bool released = transaction.Any(
        "UPDATE jobs SET queue = CASE WHEN ?4 = '' THEN workers_queue ELSE ?4 END, language = ?5, "
        "lease = 0, leased_until = ?6, failures = failures + ?7, fault = ?8 "
        "WHERE assignment = ?1 AND submission = ?2 AND lease = ?3 RETURNING 1",
        {job.lease.assignment, job.lease.submission, job.lease.token,
         next == Next::kJudge ? kServersQueue : "", job.required_language,
         faults * absl::ToUnixMicros(transaction.now() + kPauseAfterFault), faults, fault});
    transaction.Announce(next == Next::kJudge ? kServersQueue : kWorkersQueue);
    return released ? absl::OkStatus() : LeaseLost();
  });
}

absl::StatusOr<bool> JobQueue::EndTurn(const Job& job, const std::string& owner) {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<bool> {
    const JobLease& lease = job.lease;
    // Whoever changes several of an assignment's jobs locks that first.
    RETURN_IF_ERROR(AssignmentRow::Find(transaction, lease.assignment).status());
    ASSIGN_OR_RETURN(const Row row, LeasedRow(transaction, lease, owner, /*lock=*/true));
    const int64_t now = absl::ToUnixMicros(transaction.now());
    if (!job.is_hunt()) {
      transaction.Run(
          "UPDATE jobs SET turn = turn + 1, since = ?3 WHERE student = ?2 AND +assignment = ?1",
          {lease.assignment, Blob{job.hand_in.student()}, now});
    }
    const bool released = transaction.Any(
        "UPDATE jobs SET lease = 0, leased_until = 0 WHERE assignment = ?1 AND submission = ?2 "
        "AND EXISTS (SELECT 1 FROM jobs AS other, workers WHERE other.queue = jobs.queue AND " +
            IsNoHunt("other") +
            " AND other.leased_until <= ?3 AND other.fault = '' "
            "AND workers.owner = ?4 AND workers.name = ?5 AND workers.owner IN (other.owner, '') "
            "AND workers.languages LIKE '%,' || other.language || ',%' "
            "AND (other.owner <> jobs.owner OR 2 * other.turn < jobs.turn)) RETURNING 1",
        {lease.assignment, lease.submission, now, owner, row.String("worker")});
    if (released) transaction.Announce(kWorkersQueue);
    return released;
  });
}

absl::Status JobQueue::ForgetLostWorkers(absl::Duration timeout) {
  return store_.Write([&](Transaction& transaction) {
    const absl::Time now = transaction.now();
    // A shared worker is remembered for longer, to tell how long its languages have had none.
    const Rows lost = transaction.Run(
        "DELETE FROM workers WHERE alive_until <= CASE WHEN languages = '' THEN ?1 ELSE ?2 END "
        "RETURNING owner, name",
        {absl::ToUnixMicros(now), absl::ToUnixMicros(now - timeout)});
    for (const Row& worker : lost) {
      transaction.Run(
          "UPDATE jobs SET workers_queue = ?3, queue = CASE WHEN queue = ?2 THEN ?3 ELSE queue END "
          "WHERE owner = ?1 AND workers_queue = ?2",
          {worker.String("owner"), OwnQueueOf(worker.String("name")), kWorkersQueue});
    }
    if (!lost.empty()) transaction.Announce(kWorkersQueue);
    return absl::OkStatus();
  });
}

absl::StatusOr<JobCounts> JobQueue::CountJobs() {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<JobCounts> {
    const absl::Time now = transaction.now();
    const Rows sums = transaction.Run(
        "SELECT COUNT(*) AS waiting, COALESCE(MIN(queued), ?1) AS oldest, "
        "COUNT(CASE WHEN queue <> ?2 AND lease <> 0 AND leased_until > ?1 THEN 1 END) AS running, "
        "(SELECT COUNT(*) FROM workers WHERE alive_until > ?1) AS workers FROM jobs WHERE " +
            IsNoHunt(),
        {absl::ToUnixMicros(now), kServersQueue});
    if (sums.empty()) return JobCounts();
    return JobCounts{sums[0].Int64("waiting"), sums[0].Int64("running"),
                     std::max(absl::Microseconds(absl::ToUnixMicros(now) - sums[0].Int64("oldest")),
                              absl::ZeroDuration()),
                     sums[0].Int64("workers")};
  });
}

}  // namespace blizzard::store
