#include <absl/strings/str_cat.h>

#include "proto/differences.h"
#include "proto/times.h"
#include "service/base/log.h"
#include "service/store/batches/stored_cases.h"
#include "service/store/disk_use.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"
#include "service/store/uploads.h"

namespace blizzard::store {
namespace {

// One with no revision yet, unless another server has just inserted it.
absl::StatusOr<AssignmentRow> FindOrInsert(Transaction& transaction, const AssignmentName& name) {
  if (absl::StatusOr<AssignmentRow> found = AssignmentRow::Find(transaction, name); found.ok())
    return found;
  const Rows inserted = transaction.Run(
      "INSERT INTO assignments (owner, id, idle_since, record) VALUES (?1, ?2, ?3, ?4) ON CONFLICT "
      "DO NOTHING RETURNING key",
      {name.owner, name.id, absl::ToUnixMicros(transaction.now()), Blob()});
  if (inserted.empty()) return AssignmentRow::Find(transaction, name);
  AssignmentRow row = {.key = inserted[0].Int64("key"), .name = name};
  row.assignment.set_id(name.id);
  *row.assignment.mutable_create_time() = ToTimestamp(transaction.now());
  return row;
}

v1::PutAssignmentRequest RecordOfRevision(v1::PutAssignmentRequest revision) {
  ReferToTexts(*revision.mutable_tests());
  revision.mutable_marking()->clear_students();
  return revision;
}

// `revision` is as it is stored.
void AddRevision(Transaction& transaction, AssignmentRow& row,
                 const v1::PutAssignmentRequest& revision,
                 const std::vector<std::string>& changes) {
  v1::Assignment& assignment = row.assignment;
  const bool has_same_runs =
      assignment.settings().SerializeAsString() == revision.settings().SerializeAsString() &&
      TestsDigestOf(assignment) == TestsDigestOf(revision);
  assignment.set_revision(assignment.revision() + 1);
  *assignment.mutable_settings() = revision.settings();
  *assignment.mutable_labels() = revision.labels();
  assignment.set_title(revision.title());
  assignment.set_test_count(revision.tests_size());
  assignment.set_rules(revision.tests().empty() ? v1::RULES_UNSPECIFIED
                                                : revision.tests(0).rules());
  v1::Marking marking = revision.marking();
  marking.mutable_students()->swap(*assignment.mutable_marking()->mutable_students());
  *assignment.mutable_marking() = std::move(marking);
  assignment.set_max_points(marks::MaxPoints(revision.marking(), revision.tests_size()));
  transaction.Run("INSERT INTO revisions (assignment, revision, record) VALUES (?1, ?2, ?3)",
                  {row.key, assignment.revision(),
                   Blob{MakeRecord({row.key, assignment.revision()}, revision)}});
  row.Touch(transaction.now());
  row.Record(transaction, RevisionEvent(assignment.revision(), revision, changes));

  // What a job needs has changed, so a server must look at each again. A worker goes on
  // only if its runs are still wanted.
  transaction.Run(
      "UPDATE jobs SET queue = ?2, lease = 0, leased_until = 0 "
      "WHERE assignment = ?1 AND (queue = ?2 OR lease = 0 OR ?3 = 0)",
      {row.key, kServersQueue, has_same_runs ? 1 : 0});
  QueueLatest(transaction, row);
  transaction.OnCommit([name = row.name, number = assignment.revision(),
                        tests = assignment.test_count()] {
    service::Log(
        service::Level::kInfo, "assignment",
        {{"assignment", name.id}, {"owner", name.owner}, {"revision", number}, {"tests", tests}});
  });
}

absl::Status RetryFailedCandidates(Transaction& transaction, AssignmentRow& row) {
  for (const Row& failed : transaction.Run(
           "SELECT DISTINCT student FROM failed_jobs WHERE assignment = ?1", {row.key})) {
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::Read(transaction, row, failed.String("student")));
    QueueCandidates(transaction, row, record, {}, /*retry_failed=*/true);
  }
  return absl::OkStatus();
}

// Records as a decision whatever is new in each entry of `marking.students`. So an older copy of
// the settings undoes nothing, not even where the staff have since decided otherwise.
absl::Status TakeStudentSettings(Transaction& transaction, AssignmentRow& row,
                                 const v1::Marking& marking, v1::PutAssignmentResponse& reply) {
  for (const auto& [student, given] : std::map<std::string, v1::StudentSettings>(
           marking.students().begin(), marking.students().end())) {
    if (!IsKnownStudent(transaction, row, student)) reply.add_unknown_students(student);
    v1::StudentSettings& taken = (*row.assignment.mutable_marking()->mutable_students())[student];
    v1::Decision decision;
    v1::StudentSettings& fresh = *decision.mutable_settings();
    if (given.has_late() && (!taken.has_late() || taken.late() != given.late()))
      fresh.set_late(given.late());
    if (fresh.late()) {
      ASSIGN_OR_RETURN(const auto record, StudentRecord::Read(transaction, row, student));
      if (marks::HasExtension(marks::DecisionsAt(record.student))) {
        fresh.clear_late();
        reply.add_changes(
            absl::StrCat("student ", student,
                         ": keeps their extension in spite of late: true, until they are reset"));
      }
    }
    if (!given.file().empty() &&
        (taken.file() != given.file() || taken.language() != given.language())) {
      fresh.set_file(given.file());
      fresh.set_language(given.language());
      taken.clear_language();
    }
    if (fresh.ByteSizeLong() == 0) continue;
    taken.MergeFrom(fresh);
    ASSIGN_OR_RETURN(const std::optional<v1::Event> event,
                     RecordDecision(transaction, row, student, decision, kFromSettings));
    if (!event) continue;
    for (const std::string& change : event->changes())
      reply.add_changes(absl::StrCat("student ", student, ": ", change));
  }
  if (row.assignment.marking().ByteSizeLong() <= kMaxSettingsBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("with the students that were named earlier, the settings have over ",
                   kMaxSettingsBytes, " bytes"));
}

}  // namespace

ChangeSignal::Subscription GradingStore::WatchAssignment(const AssignmentName& name) {
  return store_.Watch(TopicOf(name));
}

ChangeSignal::Subscription GradingStore::WatchSubmission(const AssignmentName& name, int number) {
  return store_.Watch(TopicOf(name, number));
}

absl::StatusOr<v1::PutAssignmentResponse> GradingStore::Put(
    const AssignmentName& name, const v1::PutAssignmentRequest& revision, int tests_left_out) {
  const v1::PutAssignmentRequest stored = RecordOfRevision(revision);
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<v1::PutAssignmentResponse> {
    ASSIGN_OR_RETURN(AssignmentRow row, FindOrInsert(transaction, name));
    const int current = row.assignment.revision();
    std::vector<std::string> changes;
    if (current > 0) changes = RevisionDifference(ReadRevision(transaction, row, current), stored);
    v1::PutAssignmentResponse reply;
    int64_t new_tests = 0;
    reply.set_changed(current == 0 || !changes.empty());
    reply.mutable_changes()->Add(changes.begin(), changes.end());
    if (reply.changed()) {
      RETURN_IF_ERROR(RequireRoom(transaction, static_cast<int64_t>(revision.ByteSizeLong())));
      new_tests = InsertTexts(transaction, row.key, revision.tests());
      RETURN_IF_ERROR(KeepUploads(transaction, name.owner, row.key, revision.tests()));
      AddRevision(transaction, row, stored, changes);
    } else {
      RETURN_IF_ERROR(RetryFailedCandidates(transaction, row));
    }
    RETURN_IF_ERROR(TakeStudentSettings(transaction, row, revision.marking(), reply));
    row.assignment.set_tests_left_out(tests_left_out);
    row.Save(transaction);
    if (reply.changed())
      ChargeAssignment(transaction, row, new_tests + static_cast<int64_t>(stored.ByteSizeLong()));
    // Settings can always be changed, since they may be showing a test that should be hidden.
    if (new_tests > 0) RETURN_IF_ERROR(CheckOwnersQuota(transaction, store_.quotas(), name.owner));
    *reply.mutable_assignment() = std::move(row.assignment);
    return reply;
  });
}

absl::StatusOr<std::vector<std::string>> GradingStore::Changes(
    const AssignmentName& name, const v1::PutAssignmentRequest& revision) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<std::string>> {
    const absl::StatusOr<AssignmentRow> row = AssignmentRow::Find(transaction, name);
    if (!row.ok()) return std::vector<std::string>();
    return RevisionDifference(ReadRevision(transaction, *row, row->assignment.revision()),
                              RecordOfRevision(revision));
  });
}

absl::StatusOr<v1::PutAssignmentRequest> GradingStore::LoadRevision(AssignmentKey key,
                                                                    int revision) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::PutAssignmentRequest> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, key));
    v1::PutAssignmentRequest stored = ReadRevision(transaction, row, revision);
    ResolveTexts(transaction, key, *stored.mutable_tests());
    return stored;
  });
}

absl::StatusOr<v1::Assignment> GradingStore::GetAssignment(const AssignmentName& name) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::Assignment> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    return std::move(row.assignment);
  });
}

absl::StatusOr<AssignmentPage> GradingStore::ListAssignments(const std::string& owner,
                                                             std::optional<AssignmentKey> before,
                                                             int limit) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<AssignmentPage> {
    Rows rows = transaction.Run(
        absl::StrCat(
            AssignmentRow::kSelect,
            " WHERE owner = ?1 AND key < ?2 AND id IS NOT NULL ORDER BY key DESC LIMIT ?3"),
        {owner, before.value_or(std::numeric_limits<AssignmentKey>::max()), limit + 1});
    AssignmentPage page;
    if (std::ssize(rows) > limit) {
      rows.pop_back();
      page.next = rows.back().Int64("key");
    }
    for (const Row& row : rows)
      page.assignments.push_back(AssignmentRow::From(transaction, row).assignment);
    return page;
  });
}

absl::StatusOr<std::vector<GradebookHead>> GradingStore::AssignmentsOf(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<GradebookHead>> {
    std::vector<GradebookHead> heads;
    for (const Row& selected :
         transaction.Run(absl::StrCat(AssignmentRow::kSelect,
                                      " WHERE owner = ?1 AND id IS NOT NULL ORDER BY key"),
                         {owner})) {
      const AssignmentRow row = AssignmentRow::From(transaction, selected);
      heads.push_back({row.key, row.assignment, row.assignment.marks_revision()});
    }
    return heads;
  });
}

absl::StatusOr<std::optional<v1::Assignment>> GradingStore::Delete(const AssignmentName& name,
                                                                   bool only_if_empty) {
  return store_.WriteUsingReserve(
      [&](Transaction& transaction) -> absl::StatusOr<std::optional<v1::Assignment>> {
        const Rows rows = transaction.SelectForUpdate(
            absl::StrCat(AssignmentRow::kSelect, " WHERE owner = ?1 AND id = ?2"),
            {name.owner, name.id});
        if (rows.empty()) return std::nullopt;
        const std::string any = "SELECT 1 FROM submissions WHERE assignment = ?1 LIMIT 1";
        if (only_if_empty && transaction.Any(any, {rows[0].Int64("key")}))
          return absl::FailedPreconditionError(Mention(name) + " has submissions");
        return MarkAssignmentDeleted(transaction, rows[0], "request");
      });
}

}  // namespace blizzard::store
