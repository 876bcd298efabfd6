#include "service/store/grading/assignment_row.h"

#include <absl/strings/str_cat.h>

#include "proto/times.h"
#include "service/base/log.h"
#include "service/store/disk_use.h"
#include "service/store/sql/checksum.h"
#include "service/store/uploads.h"

namespace blizzard::store {

AssignmentRow AssignmentRow::From(Transaction& transaction, const Row& selected) {
  AssignmentRow row = {.key = selected.Int64("key"),
                       .name = {selected.String("owner"), selected.String("id")}};
  row.assignment = RequireRecord<v1::Assignment>(transaction, {row.key}, selected.String("record"),
                                                 Mention(row.name));
  return row;
}

absl::StatusOr<AssignmentRow> AssignmentRow::Find(Transaction& transaction,
                                                  const AssignmentName& name) {
  // BETWEEN pins the index, as transaction.h explains.
  const Rows rows = transaction.SelectForUpdate(
      absl::StrCat(kSelect, " WHERE owner = ?1 AND id BETWEEN ?2 AND ?2 ORDER BY id"),
      {name.owner, name.id});
  if (rows.empty()) return absl::NotFoundError("there is no " + Mention(name));
  if (name.key != 0 && name.key != rows[0].Int64("key"))
    return absl::NotFoundError("the assignment has been deleted");
  AssignmentRow row = From(transaction, rows[0]);
  row.name.person = name.person;
  return row;
}

absl::StatusOr<AssignmentRow> AssignmentRow::Find(Transaction& transaction, AssignmentKey key) {
  const Rows rows = transaction.SelectForUpdate(
      absl::StrCat(kSelect, " WHERE key = ?1 AND id IS NOT NULL"), {key});
  if (rows.empty()) return absl::NotFoundError("the assignment has been deleted");
  return From(transaction, rows[0]);
}

std::optional<AssignmentRow> AssignmentRow::FindIfIntact(Transaction& transaction,
                                                         AssignmentKey key) {
  const Rows rows = transaction.SelectForUpdate(
      absl::StrCat(kSelect, " WHERE key = ?1 AND id IS NOT NULL"), {key});
  if (rows.empty() || !StripChecksum({key}, rows[0].String("record"))) return std::nullopt;
  return From(transaction, rows[0]);
}

int64_t AssignmentRow::Touch(absl::Time now) {
  *assignment.mutable_update_time() =
      ToTimestamp(std::max(now, ToTime(assignment.update_time()) + absl::Microseconds(1)));
  return MicrosOf(assignment.update_time());
}

v1::Event AssignmentRow::Record(Transaction& transaction, v1::Event event) {
  *event.mutable_time() = assignment.update_time();
  event.set_author(name.person.empty() ? name.owner : name.person);
  Append(transaction, event);
  return event;
}

void AssignmentRow::Append(Transaction& transaction, const v1::Event& event) {
  assignment.set_event_count(assignment.event_count() + 1);
  transaction.Run("INSERT INTO events (assignment, event, student, record) VALUES (?1, ?2, ?3, ?4)",
                  {key, assignment.event_count(), Blob{event.student()},
                   Blob{MakeRecord({key, assignment.event_count()}, event)}});
}

void AssignmentRow::Save(Transaction& transaction) {
  const int64_t updated = MicrosOf(assignment.update_time());
  if (assignment.regrading_count() == 0 && assignment.marks_revision() < assignment.revision()) {
    assignment.set_marks_revision(assignment.revision());
    transaction.Run("UPDATE revisions SET published = ?3 WHERE assignment = ?1 AND revision = ?2",
                    {key, assignment.revision(), updated});
  }
  const int64_t idle_since = std::max(
      {updated, MicrosOf(assignment.marking().opens()), MicrosOf(assignment.marking().due()),
       MicrosOf(assignment.marking().close()), MicrosOf(assignment.extended_until())});
  transaction.Run(
      "UPDATE assignments SET idle_since = ?2, record = ?3 WHERE key = ?1",
      {key, assignment.waiting_count() > 0 ? std::numeric_limits<int64_t>::max() : idle_since,
       Blob{MakeRecord({key}, assignment)}});
  transaction.Announce(TopicOf(name));
}

v1::PutAssignmentRequest ReadRevision(Transaction& transaction, const AssignmentRow& row,
                                      int revision) {
  const Rows rows = transaction.Run(
      "SELECT record FROM revisions WHERE assignment = ?1 AND revision = ?2", {row.key, revision});
  return RequireRecord<v1::PutAssignmentRequest>(
      transaction, {row.key, revision}, rows.empty() ? "" : rows[0].String("record"),
      absl::StrCat("revision ", revision, " of ", Mention(row.name)));
}

v1::CreateSubmissionRequest ReadSource(Transaction& transaction, AssignmentKey key, int number) {
  const Rows rows = transaction.Run(
      "SELECT record FROM sources WHERE assignment = ?1 AND submission = ?2", {key, number});
  return RequireRecord<v1::CreateSubmissionRequest>(
      transaction, {key, number}, rows.empty() ? "" : rows[0].String("record"),
      absl::StrCat("the source of submission ", number));
}

// A batch's topic has a space there, and an owner's name has neither.
std::string TopicOf(const AssignmentName& name) { return name.owner + '\t' + name.id; }

std::string TopicOf(const AssignmentName& name, int submission) {
  return absl::StrCat(TopicOfAllSubmissions(name), submission);
}

std::string TopicOfAllSubmissions(const AssignmentName& name) {
  return TopicOf(name) + ChangeSignal::kAllBelow;
}

std::string Mention(const AssignmentName& name) { return "assignment \"" + name.id + '"'; }

v1::Assignment MarkAssignmentDeleted(Transaction& transaction, const Row& selected,
                                     const char* cause) {
  const AssignmentKey key = selected.Int64("key");
  const AssignmentName name = {selected.String("owner"), selected.String("id")};
  v1::Assignment held;
  if (StripChecksum({key}, selected.String("record")))
    held = AssignmentRow::From(transaction, selected).assignment;
  transaction.Run("DELETE FROM jobs WHERE assignment = ?1", {key});
  transaction.Run("DELETE FROM failed_jobs WHERE assignment = ?1", {key});
  const Rows batches = transaction.Run(
      "UPDATE batches SET id = NULL, state = 0 WHERE assignment = ?1 AND id IS NOT NULL RETURNING "
      "bytes",
      {key});
  transaction.Run("UPDATE assignments SET id = NULL, idle_since = 0 WHERE key = ?1", {key});
  transaction.Announce(TopicOf(name));
  transaction.Announce(TopicOfAllSubmissions(name));
  int64_t bytes = BytesOfAssignment(transaction, key) + BytesIn(batches);
  ReleaseUploads(transaction, key, name.id);
  bytes += DeleteUploadsOfAssignment(transaction, name.owner, name.id);
  Refund(transaction, name.owner, bytes);
  transaction.OnCommit([name, held, cause, batches = batches.size()] {
    service::Log(service::Level::kInfo, "assignment deleted",
                 {{"assignment", name.id},
                  {"owner", name.owner},
                  {"by", cause},
                  {"tests", held.test_count()},
                  {"students", held.student_count()},
                  {"submissions", held.submission_count()},
                  {"batches", batches}});
  });
  return held;
}

bool ExpireAssignment(Transaction& transaction, absl::Time limit) {
  const Rows old = transaction.SelectSkipLocked(
      absl::StrCat(AssignmentRow::kSelect, " WHERE idle_since > 0 AND idle_since < ?1 LIMIT 1"),
      {absl::ToUnixMicros(limit)});
  if (!old.empty()) MarkAssignmentDeleted(transaction, old[0], "retention");
  return !old.empty();
}

bool PurgeAssignment(Transaction& transaction, int rows) {
  const Rows deleted =
      transaction.SelectSkipLocked("SELECT key FROM assignments WHERE idle_since = 0 LIMIT 1");
  if (deleted.empty()) return false;
  const AssignmentKey key = deleted[0].Int64("key");
  struct Table {
    const char* name;
    const char* column;  // The second of its key.
    int weight;          // How many small rows one of its rows may be worth.
  };
  for (const auto& [name, column, weight] : {Table{"sources", "submission", 250},
                                             {"trials", "student", 250},
                                             {"builds", "program", 250},
                                             {"tests", "digest", 30},
                                             {"test_files", "digest", 1},
                                             {"revisions", "revision", 1000},
                                             {"runs", "program", 1},
                                             {"run_sets", "program", 1},
                                             {"results", "submission", 8},
                                             {"events", "event", 8},
                                             {"submissions", "submission", 1},
                                             {"requests", "student", 1},
                                             {"links", "student", 1},
                                             {"students", "student", 1}}) {
    const std::string of_it = absl::StrCat(" FROM ", name, " WHERE assignment = ?1");
    if (!transaction.Any("SELECT 1" + of_it + " LIMIT 1", {key})) continue;
    transaction.Run(absl::StrCat("DELETE", of_it, " AND ", column, " IN (SELECT ", column, of_it,
                                 " ORDER BY ", column, " LIMIT ?2)"),
                    {key, std::max(1, rows / weight)});
    return true;
  }
  transaction.Run("DELETE FROM assignments WHERE key = ?1", {key});
  return true;
}

absl::Status RequireRoom(Transaction& transaction, int64_t bytes) {
  if (transaction.Room().value_or(bytes) >= bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      "the database's disk is too full; delete batches or assignments, or free some space");
}

}  // namespace blizzard::store
