// Deleting the submissions that a student's mark does not need.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "service/store/batches/batch_row.h"
#include "service/store/disk_use.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/hunts.h"
#include "service/store/sql/checksum.h"
#include "service/store/uploads.h"

namespace blizzard::store {
namespace {

// How much one transaction deletes. It needs as much room in the log, even on a full disk.
constexpr int64_t kBytesTogether = 2 << 20;

// Returns the bytes that it was charged.
int64_t DeleteSubmission(Transaction& transaction, const AssignmentRow& row,
                         const marks::SubmissionFacts& submission) {
  const std::string& id = submission.hand_in.id();
  for (const marks::Grading& grading : submission.gradings) {
    const std::optional<BatchRow> batch = BatchRow::FindEvenIfDamaged(
        transaction, BatchName{row.name.owner, grading.outcome.batch_id()});
    if (batch && batch->batch.submission_id() == id && batch->batch.assignment_id() == row.name.id)
      batch->MarkDeleted(transaction);
  }
  const std::string of_it = " WHERE assignment = ?1 AND submission = ?2";
  for (const char* table : {"sources", "results", "requests", "failed_jobs"})
    transaction.Run(absl::StrCat("DELETE FROM ", table, of_it), {row.key, SubmissionNumber(id)});
  transaction.Run("DELETE FROM jobs" + of_it, {row.key, kHuntJobs - SubmissionNumber(id)});
  return BytesIn(transaction.Run("DELETE FROM submissions" + of_it + " RETURNING bytes",
                                 {row.key, SubmissionNumber(id)}));
}

// Deletes the builds and runs of each of `programs` that no submission uses any more.
void DeleteUnusedPrograms(Transaction& transaction, AssignmentKey key,
                          std::set<std::string> programs) {
  for (const Row& each :
       transaction.Run("SELECT submission, record FROM submissions WHERE assignment = ?1 "
                       "UNION ALL SELECT submission, record FROM results WHERE assignment = ?1",
                       {key})) {
    // A HandIn has its program in the same fields as an Outcome.
    if (const auto used =
            ParseRecord<marks::Outcome>({key, each.Int64("submission")}, each.String("record")))
      programs.erase(used->program_digest());
  }
  programs.erase("");
  for (const std::string& digest : programs) {
    // In a run's `program`, hex digits follow the digest.
    for (const char* table : {"builds", "runs", "run_sets"}) {
      transaction.Run(absl::StrCat("DELETE FROM ", table,
                                   " WHERE assignment = ?1 AND program BETWEEN ?2 AND ?3"),
                      {key, digest, digest + 'z'});
    }
  }
}

void RecordDeletion(Transaction& transaction, AssignmentRow& row,
                    const v1::FreeSpaceRequest& request,
                    const std::vector<marks::SubmissionFacts>& spare) {
  v1::Event event;
  event.set_kind(v1::Event::KIND_DELETION);
  event.set_student(request.student());
  event.set_reason(request.reason());
  event.add_changes("submissions deleted: " +
                    absl::StrJoin(spare, ", ", [](std::string* text, const auto& each) {
                      *text += each.hand_in.id();
                    }));
  row.Record(transaction, std::move(event));
}

}  // namespace

absl::StatusOr<v1::FreeSpaceResponse> GradingStore::FreeSpace(const AssignmentName& name,
                                                              const v1::FreeSpaceRequest& request) {
  const std::string& student = request.student();
  v1::FreeSpaceResponse reply;
  const auto delete_some = [&](Transaction& transaction) -> absl::StatusOr<v1::FreeSpaceResponse> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(StudentRecord record, StudentRecord::Read(transaction, row, student));
    if (record.student.submissions.empty())
      return absl::InvalidArgumentError(student + " has no submission");
    const auto spare = marks::SpareSubmissions(record.assignment, std::move(record.student),
                                               row.assignment.marks_revision(),
                                               LastImported(transaction, row.key, student));
    v1::FreeSpaceResponse step;
    if (spare.empty()) return step;
    row.Touch(transaction.now());
    if (reply.deleted_ids().empty()) RecordDeletion(transaction, row, request, spare);
    // A class's upload may hold the files that are deleted here.
    const int64_t uploads = DeleteUploadsOfAssignment(transaction, name.owner, name.id);
    std::set<std::string> programs;
    for (const marks::SubmissionFacts& each : spare) {
      if (step.freed_bytes() > kBytesTogether) break;
      step.set_freed_bytes(step.freed_bytes() + DeleteSubmission(transaction, row, each));
      step.add_deleted_ids(each.hand_in.id());
      programs.insert(each.hand_in.program_digest());
      for (const auto& grading : each.gradings) programs.insert(grading.outcome.program_digest());
    }
    DeleteUnusedPrograms(transaction, row.key, std::move(programs));
    transaction.Run(
        "UPDATE students SET latest = (SELECT MAX(submission) FROM submissions "
        "WHERE assignment = ?1 AND student = ?2) WHERE assignment = ?1 AND student = ?2",
        {row.key, Blob{student}});
    row.Save(transaction);
    Refund(transaction, name.owner, step.freed_bytes() + uploads);
    return step;
  };
  while (true) {
    ASSIGN_OR_RETURN(const v1::FreeSpaceResponse step, store_.WriteUsingReserve(delete_some));
    store_.NoteRowsDeleted();
    if (step.deleted_ids().empty()) return reply;
    reply.mutable_deleted_ids()->MergeFrom(step.deleted_ids());
    reply.set_freed_bytes(reply.freed_bytes() + step.freed_bytes());
  }
}

}  // namespace blizzard::store
