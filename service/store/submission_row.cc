#include "service/store/submission_row.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "service/store/checksum.h"
#include "service/store/job_row.h"

namespace blizzard::store {

v1::Submission UnsealSubmission(Transaction& transaction, AssignmentKey key, int64_t number,
                                const std::string& record) {
  return UnsealAs<v1::Submission>(transaction, {key, number}, record,
                                  absl::StrCat("submission ", number));
}

v1::Submission QueuedSubmission(Transaction& transaction, AssignmentKey key, int64_t number) {
  const Rows rows = transaction.Run(
      "SELECT record FROM submissions WHERE assignment = ?1 AND submission BETWEEN ?2 AND ?2 ORDER "
      "BY submission",
      {key, number});
  return UnsealSubmission(transaction, key, number, rows.empty() ? "" : rows[0][0].bytes);
}

std::optional<v1::Submission> NewestResult(Transaction& transaction, AssignmentKey key,
                                           int64_t number, int revision) {
  const Rows rows = transaction.Run(
      "SELECT record FROM results WHERE assignment = ?1 AND submission BETWEEN ?2 AND ?2 AND "
      "revision <= ?3 "
      "ORDER BY submission DESC, ended DESC LIMIT 1",
      {key, number, revision});
  if (rows.empty()) return std::nullopt;
  return UnsealSubmission(transaction, key, number, rows[0][0].bytes);
}

v1::Submission CurrentSubmission(Transaction& transaction, AssignmentKey key, int64_t number,
                                 absl::Time now) {
  std::optional<v1::Submission> result = NewestResult(transaction, key, number);
  const Rows jobs = transaction.Run(
      absl::StrCat("SELECT queue, lease, leased_until, fault, (", kSelectWorkers,
                   " LIMIT 1), language FROM jobs WHERE assignment = ?1 AND submission = ?3"),
      {key, absl::ToUnixMicros(now), number});
  if (jobs.empty() && result) return *std::move(result);
  const bool graded = result && result->state() == v1::Submission::STATE_GRADED;
  v1::Submission submission =
      graded ? *std::move(result) : QueuedSubmission(transaction, key, number);
  if (jobs.empty()) {
    transaction.ReportDamage(absl::StrCat("submission ", number, " has lost its result"));
    return submission;
  }
  submission.set_regrading(graded);
  const Row& job = jobs[0];
  if (job[0].bytes == kServersQueue) return submission;
  const bool leased = job[1].number != 0;
  if (leased && job[2].number > absl::ToUnixMicros(now)) {
    if (!graded) submission.set_state(v1::Submission::STATE_RUNNING);
  } else if (job[0].bytes == kWorkersQueue && job[4].number == 0) {
    submission.set_note("no worker that runs " + job[5].bytes +
                        " is connected; start a blizzard-worker that does");
  } else if (leased) {
    submission.set_note("its worker has stopped answering, so it waits for another");
  } else if (!job[3].bytes.empty()) {
    submission.set_note("a worker could not run it, so it will be tried again: " + job[3].bytes);
  }
  return submission;
}

bool AddToPage(v1::Submission submission, int limit, size_t& bytes, SubmissionPage& page) {
  page.more = std::ssize(page.submissions) == limit || bytes > kPageOfEntriesBytes;
  if (page.more) return false;
  bytes += submission.ByteSizeLong();
  page.submissions.push_back(std::move(submission));
  return true;
}

}  // namespace blizzard::store
