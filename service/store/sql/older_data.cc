// The steps of migrations that SQL cannot do.

#include <absl/strings/str_cat.h>

#include "proto/differences.h"
#include "proto/times.h"
#include "service/store/batches/batch_row.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"
#include "service/store/sql/schema.h"

namespace blizzard::store {
namespace {

void ForEachBatch(Transaction& transaction, const std::function<void(BatchRow)>& visit) {
  const std::string select =
      absl::StrCat(BatchRow::kSelect, " WHERE key > ?1 AND id IS NOT NULL ORDER BY key LIMIT 1000");
  for (Rows rows = transaction.Run(select, {0}); !rows.empty();
       rows = transaction.Run(select, {rows.back().Int64("key")})) {
    for (const Row& row : rows) visit(BatchRow::From(row));
  }
}

// When each revision was made was not stored. Just before its first trace has the same effect.
std::vector<int64_t> EstimateRevisionTimes(Transaction& transaction, const AssignmentRow& row) {
  std::vector<int64_t> times(row.assignment.revision() + 1, MicrosOf(row.assignment.update_time()));
  for (const Row& trace : transaction.Run("SELECT revision, MIN(ended) AS time FROM results WHERE "
                                          "assignment = ?1 GROUP BY revision "
                                          "UNION ALL SELECT revision, published FROM revisions "
                                          "WHERE assignment = ?1 AND published IS NOT NULL",
                                          {row.key})) {
    for (int64_t i = 1; i <= trace.Int64("revision") && i < std::ssize(times); ++i)
      times[i] = std::min(times[i], trace.Int64("time") - 1);
  }
  return times;
}

// Each revision held all that was decided about the students.
void AppendDecisions(Transaction& transaction, AssignmentRow& row, const v1::Marking& before,
                     const v1::Marking& after, const google::protobuf::Timestamp& time) {
  std::set<std::string> students;
  for (const v1::Marking* marking : {&before, &after}) {
    for (const auto& [student, settings] : marking->students()) students.insert(student);
  }
  for (const std::string& student : students) {
    v1::Decision old;
    *old.mutable_settings() = SettingsOf(student, before);
    v1::Event event;
    *event.mutable_decision()->mutable_settings() = SettingsOf(student, after);
    event.mutable_decision()->set_reset(before.students().contains(student));
    for (std::string& line : DecisionDifference(old, event.decision()))
      event.add_changes(std::move(line));
    if (event.changes().empty()) continue;
    event.set_kind(v1::Event::KIND_DECISION);
    event.set_student(student);
    event.set_reason(kFromSettings);
    *event.mutable_time() = time;
    row.Append(transaction, event);
  }
}

void AppendRevisions(Transaction& transaction, AssignmentRow& row) {
  const std::vector<int64_t> times = EstimateRevisionTimes(transaction, row);
  v1::PutAssignmentRequest before;
  for (int number = 1; number <= row.assignment.revision(); ++number) {
    const Rows stored = transaction.Run(
        "SELECT record FROM revisions WHERE assignment = ?1 AND revision = ?2", {row.key, number});
    std::optional<v1::PutAssignmentRequest> revision = ParseRecord<v1::PutAssignmentRequest>(
        {row.key, number}, stored.empty() ? "" : stored[0].String("record"));
    if (!revision) return;
    v1::Event event = RevisionEvent(
        number, *revision,
        number > 1 ? RevisionDifference(before, *revision) : std::vector<std::string>());
    *event.mutable_time() = number > 1 ? ToTimestamp(absl::FromUnixMicros(times[number]))
                                       : row.assignment.create_time();
    row.Append(transaction, event);
    AppendDecisions(transaction, row, before.marking(), revision->marking(), event.time());
    before = *std::move(revision);
  }
}

// Fills in what the tables now keep about a student. Returns whether their mark may differ
// from the one that was stored.
bool UpgradeStudent(Transaction& transaction, AssignmentRow& row, const std::string& student) {
  const absl::StatusOr<StudentRecord> record = StudentRecord::Read(transaction, row, student);
  if (!record.ok()) return false;
  for (const marks::SubmissionFacts& each : record->student.submissions) {
    const int number = SubmissionNumber(each.hand_in.id());
    if (each.hand_in.handed_in_case() != marks::HandIn::HANDED_IN_NOT_SET) {
      transaction.Run("UPDATE students SET imported = ?3 WHERE assignment = ?1 AND student = ?2",
                      {row.key, Blob{student}, number});
    }
    if (each.progress || each.gradings.back().outcome.state() != v1::Submission::STATE_FAILED)
      continue;
    const std::string& language = each.gradings.back().outcome.language();
    const auto& added = row.assignment.settings().languages();
    const bool is_added = std::ranges::any_of(added, [&language](const v1::Language& entry) {
      return entry.name() == language && !entry.suffixes().empty() && entry.has_run();
    });
    transaction.Run(
        "INSERT INTO failed_jobs (assignment, submission, owner, student, language, retry_after) "
        "VALUES (?1, ?2, ?3, ?4, ?5, -1)",
        {row.key, number, row.name.owner, Blob{student}, is_added ? "other" : language});
  }
  QueueCandidates(transaction, row, *record, {}, /*retry_failed=*/false);
  const std::optional<marks::GradebookRow> counted = record->Mark().row;
  return counted && marks::DiffersFromFormat4(*counted);
}

}  // namespace

void IndexOlderBatches(Transaction& transaction) {
  ForEachBatch(transaction, [&transaction](BatchRow row) {
    row.batch.set_id(row.name.id);  // Even a damaged one must be met by a listing.
    transaction.Run("UPDATE batches SET created = ?2 WHERE key = ?1",
                    {row.key, MicrosOf(row.batch.create_time())});
    IndexBatch(transaction, row.name.owner, row.key, row.batch);
  });
}

void NameStudentsOfOlderBatches(Transaction& transaction) {
  ForEachBatch(transaction, [&transaction](BatchRow row) {
    const auto& labels = row.batch.labels();
    if (!row.batch.student().empty() || !labels.contains(kTestsLabel) ||
        !labels.contains("student"))
      return;
    row.batch.set_student(labels.at("student"));
    row.SaveRecord(transaction);
  });
}

void AddHistoryToOlderAssignments(Transaction& transaction) {
  for (const Row& selected : transaction.Run("SELECT key FROM assignments ORDER BY key")) {
    std::optional<AssignmentRow> row =
        AssignmentRow::FindIfIntact(transaction, selected.Int64("key"));
    if (!row) continue;
    AppendRevisions(transaction, *row);
    bool marks_differ = false;
    for (const Row& student :
         transaction.Run("SELECT student FROM students WHERE assignment = ?1", {row->key})) {
      if (UpgradeStudent(transaction, *row, student.String("student"))) marks_differ = true;
    }
    if (marks_differ) {
      v1::Event event;
      event.set_kind(v1::Event::KIND_UPGRADE);
      event.add_changes("a late, broken or ungraded hand-in no longer lowers a mark");
      row->Touch(transaction.now());
      *event.mutable_time() = row->assignment.update_time();
      row->Append(transaction, event);
    }
    row->Save(transaction);
  }
}

}  // namespace blizzard::store
