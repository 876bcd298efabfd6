#include "service/store/jobs/hunts.h"

#include <absl/strings/str_cat.h>

#include "service/store/disk_use.h"
#include "service/store/jobs/job_queue.h"
#include "service/store/jobs/job_row.h"

namespace blizzard::store {
namespace {

constexpr int64_t kLastTurn = 1'000'000;

// Where a hunt that has failed stays, so that reading the feedback does not queue it again.
constexpr const char* kNoQueue = "none";

}  // namespace

void QueueHunt(Transaction& transaction, const AssignmentRow& row, const std::string& student,
               int submission, const std::string& language, const std::string& queue) {
  const int number = kHuntJobs - submission;
  transaction.Run("DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2", {row.key, number});
  transaction.Run(
      "INSERT INTO jobs (assignment, submission, owner, student, version, regrade, queued, queue, "
      "turn, since, workers_queue, language) VALUES (?1, ?2, ?3, ?4, 0, 0, ?5, ?6, ?7, ?5, ?6, ?8)",
      {row.key, number, row.name.owner, Blob{student}, absl::ToUnixMicros(transaction.now()), queue,
       kLastTurn, language});
  transaction.Announce(kWorkersQueue);
}

absl::StatusOr<HuntState> JobQueue::StateOfHunt(AssignmentKey key, int submission) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<HuntState> {
    const Rows jobs = transaction.Run(
        absl::StrCat("SELECT queue, (", SelectWorkers("?3"),
                     " LIMIT 1) AS has_worker FROM jobs WHERE assignment = ?1 AND submission = ?2"),
        {key, kHuntJobs - submission, absl::ToUnixMicros(transaction.now())});
    if (jobs.empty()) return HuntState::kNone;
    if (jobs[0].String("queue") == kNoQueue) return HuntState::kFailed;
    const bool lacks_worker =
        jobs[0].String("queue") == kWorkersQueue && !jobs[0].Optional<int64_t>("has_worker");
    return lacks_worker ? HuntState::kLacksWorker : HuntState::kUnderWay;
  });
}

absl::Status JobQueue::AskForHunt(AssignmentKey key, const std::string& student, int submission,
                                  const std::string& language) {
  return store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, key));
    if (!transaction.Any("SELECT 1 FROM jobs WHERE assignment = ?1 AND submission = ?2",
                         {key, kHuntJobs - submission}))
      QueueHunt(transaction, row, student, submission, language, kWorkersQueue);
    return absl::OkStatus();
  });
}

absl::Status JobQueue::EndHunt(const Job& job, std::optional<int64_t> stored_bytes) {
  return store_.Write([&](Transaction& transaction) {
    const auto& [key, number, token] = job.lease;
    const std::optional<AssignmentRow> row = AssignmentRow::FindIfIntact(transaction, key);
    const std::string of_it =
        " WHERE assignment = ?1 AND submission = ?2 AND lease = ?3 RETURNING 1";
    const bool ended = stored_bytes
                           ? transaction.Any("DELETE FROM jobs" + of_it, {key, number, token})
                           : transaction.Any("UPDATE jobs SET lease = 0, queue = ?4" + of_it,
                                             {key, number, token, kNoQueue});
    if (!ended) return LeaseLost();
    if (!row) return absl::OkStatus();
    transaction.Announce(TopicOf(row->name, job.lease.submission_number()));
    if (stored_bytes > 0)
      ChargeSubmission(transaction, key, job.lease.submission_number(), job.owner, *stored_bytes);
    return absl::OkStatus();
  });
}

}  // namespace blizzard::store
