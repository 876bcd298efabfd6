#include "service/store/jobs/trials.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "service/store/disk_use.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/job_queue.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// Short enough for any notification. Two students who share one only wake each other.
std::string TopicOfTrial(const AssignmentName& name, const std::string& student) {
  return absl::StrCat(TopicOfAllSubmissions(name), "trial", RowChecksum({}, student));
}

// 0 if the student has none.
int NumberOfTrial(Transaction& transaction, AssignmentKey key, const std::string& student) {
  const Rows rows = transaction.Run(
      "SELECT number FROM trials WHERE assignment = ?1 AND student = ?2", {key, Blob{student}});
  return rows.empty() ? 0 : rows[0].Int("number");
}

// Also deletes the runs that it has so far. It charges the owner, and so comes last.
void SaveTrial(Transaction& transaction, const AssignmentRow& row, int number,
               const marks::Trial& trial) {
  const std::string program = ProgramOfTrial(number);
  transaction.Run(
      "DELETE FROM runs WHERE assignment = ?1 AND program IN "
      "(SELECT program || run_set FROM run_sets WHERE assignment = ?1 AND program = ?2)",
      {row.key, program});
  transaction.Run("DELETE FROM run_sets WHERE assignment = ?1 AND program = ?2",
                  {row.key, program});
  const int64_t freed = BytesIn(transaction.Run(
      "DELETE FROM trials WHERE assignment = ?1 AND number = ?2 RETURNING length(record) AS bytes",
      {row.key, number}));
  const std::string record = MakeRecord({row.key, number}, trial);
  transaction.Run(
      "INSERT INTO trials (assignment, number, student, record) VALUES (?1, ?2, ?3, ?4)",
      {row.key, number, Blob{trial.student()}, Blob{record}});
  transaction.Announce(TopicOfTrial(row.name, trial.student()));
  ChargeAssignment(transaction, row, std::ssize(record) - freed);
}

// Behind every hand-in that is first in its student's line, and behind all of this student's jobs.
void QueueTrial(Transaction& transaction, const AssignmentRow& row, int number,
                const std::string& student, int64_t least_turn) {
  const int64_t ahead = std::ssize(
      transaction.Run("SELECT 1 FROM jobs WHERE student = ?1 AND owner = ?2 AND " + IsNoHunt(),
                      {Blob{student}, row.name.owner}));
  transaction.Run(
      "INSERT INTO jobs (assignment, submission, owner, student, version, regrade, queued, queue, "
      "turn, since, workers_queue) VALUES (?1, ?2, ?3, ?4, 0, 0, ?5, ?6, ?7, ?5, ?8)",
      {row.key, number, row.name.owner, Blob{student}, absl::ToUnixMicros(transaction.now()),
       kServersQueue, std::max(ahead + 1, least_turn), kWorkersQueue});
  transaction.Announce(kServersQueue);
}

}  // namespace

std::optional<marks::Trial> ReadTrial(Transaction& transaction, AssignmentKey key, int number) {
  const Rows rows = transaction.Run(
      "SELECT record FROM trials WHERE assignment = ?1 AND number = ?2", {key, number});
  if (rows.empty()) return std::nullopt;
  return ParseRecord<marks::Trial>({key, number}, rows[0].String("record"));
}

ChangeSignal::Subscription GradingStore::WatchTrial(const AssignmentName& name,
                                                    const std::string& student) {
  return store_.Watch(TopicOfTrial(name, student));
}

absl::Status GradingStore::CreateTrial(const AssignmentName& name, const marks::Trial& trial) {
  return store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    int number = NumberOfTrial(transaction, row.key, trial.student());
    const Rows earlier = transaction.Run(
        "DELETE FROM jobs WHERE assignment = ?1 AND submission = ?2 "
        "RETURNING turn, queue, lease, leased_until",
        {row.key, number});
    // Its worker would go on for a while, so a loop of trials could hold every worker.
    if (!earlier.empty() && earlier[0].String("queue") != kServersQueue &&
        earlier[0].Int64("lease") != 0 &&
        earlier[0].Int64("leased_until") > absl::ToUnixMicros(transaction.now()))
      return absl::ResourceExhaustedError("the earlier trial is still running");
    if (number == 0) {
      const Rows last = transaction.Run(
          "SELECT number FROM trials WHERE assignment = ?1 ORDER BY number LIMIT 1", {row.key});
      number = (last.empty() ? 0 : last[0].Int("number")) - 1;
    }
    RETURN_IF_ERROR(RequireRoom(transaction, static_cast<int64_t>(trial.ByteSizeLong())));
    QueueTrial(transaction, row, number, trial.student(),
               earlier.empty() ? 0 : earlier[0].Int64("turn"));
    SaveTrial(transaction, row, number, trial);
    return CheckOwnersQuota(transaction, store_.quotas(), name.owner);
  });
}

absl::StatusOr<TrialView> GradingStore::GetTrial(const AssignmentName& name,
                                                 const std::string& student) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<TrialView> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    const int number = NumberOfTrial(transaction, row.key, student);
    const std::optional<marks::Trial> trial = ReadTrial(transaction, row.key, number);
    if (!trial) return absl::NotFoundError("you have tried no program here");
    return TrialView{
        *trial, row.assignment,
        ReadProgress(transaction, row.key, Blob{student}, Blob{student})[number].lacks_worker};
  });
}

absl::Status JobQueue::EndTrial(const Job& job, const v1::GetTrialResponse& result) {
  return store_.Write([&](Transaction& transaction) {
    const auto& [key, number, token] = job.lease;
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, key));
    if (!RemoveJob(transaction, row, number, "lease = ?3", token)) return LeaseLost();
    std::optional<marks::Trial> trial = ReadTrial(transaction, key, number);
    if (!trial) return absl::OkStatus();
    trial->mutable_request()->clear_files();
    trial->set_revision(job.revision);
    *trial->mutable_result() = result;
    SaveTrial(transaction, row, number, *trial);
    return absl::OkStatus();
  });
}

}  // namespace blizzard::store
