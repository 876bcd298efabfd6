#include <absl/strings/str_cat.h>

#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "proto/times.h"
#include "service/base/status_macros.h"
#include "service/log.h"
#include "service/store/assignment_row.h"
#include "service/store/checksum.h"
#include "service/store/grading_store.h"
#include "service/store/job_row.h"
#include "service/store/test_row.h"

namespace blizzard::store {
namespace {

// One with no revision yet, unless another server has just inserted it.
absl::StatusOr<AssignmentRow> FindOrInsert(Transaction& transaction, const AssignmentName& name,
                                           absl::Time now) {
  if (absl::StatusOr<AssignmentRow> found = AssignmentRow::Find(transaction, name); found.ok())
    return found;
  const Rows inserted = transaction.Run(
      "INSERT INTO assignments (owner, id, idle_since, record) VALUES (?1, ?2, ?3, ?4) ON CONFLICT "
      "DO NOTHING RETURNING key",
      {name.owner, name.id, absl::ToUnixMicros(now), Blob()});
  if (inserted.empty()) return AssignmentRow::Find(transaction, name);
  AssignmentRow row = {.key = inserted[0][0].number, .name = name};
  row.assignment.set_id(name.id);
  *row.assignment.mutable_create_time() = ToTimestamp(now);
  return row;
}

void AddRevision(Transaction& transaction, AssignmentRow& row, v1::PutAssignmentRequest revision,
                 const std::string& fingerprint) {
  v1::Assignment& assignment = row.assignment;
  assignment.set_revision(assignment.revision() + 1);
  *assignment.mutable_settings() = revision.settings();
  *assignment.mutable_labels() = revision.labels();
  assignment.set_test_count(revision.tests_size());
  *assignment.mutable_marking() = revision.marking();
  assignment.set_max_points(MaxPoints(revision.marking(), revision.tests_size()));
  InsertTexts(transaction, row.key, revision.tests());
  ReferToTexts(*revision.mutable_tests());
  transaction.Run(
      "INSERT INTO revisions (assignment, revision, fingerprint, record) VALUES (?1, ?2, ?3, ?4)",
      {row.key, assignment.revision(), fingerprint,
       Blob{Seal({row.key, assignment.revision()}, revision.SerializeAsString())}});
  transaction.OnCommit([name = row.name, number = assignment.revision(),
                        tests = assignment.test_count()] {
    service::Log(
        service::Level::kInfo, "assignment",
        {{"assignment", name.id}, {"owner", name.owner}, {"revision", number}, {"tests", tests}});
  });
}

}  // namespace

ChangeSignal::Subscription GradingStore::WatchAssignment(const AssignmentName& name) {
  return {store_.changes_, TopicOf(name)};
}

absl::StatusOr<v1::PutAssignmentResponse> GradingStore::Put(
    const AssignmentName& name, const v1::PutAssignmentRequest& revision,
    const std::string& fingerprint, int tests_left_out) {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<v1::PutAssignmentResponse> {
    const absl::Time now = store_.clock_();
    ASSIGN_OR_RETURN(AssignmentRow row, FindOrInsert(transaction, name, now));
    const Rows current =
        transaction.Run("SELECT fingerprint FROM revisions WHERE assignment = ?1 AND revision = ?2",
                        {row.key, row.assignment.revision()});
    v1::PutAssignmentResponse reply;
    reply.set_changed(current.empty() || current[0][0].bytes != fingerprint);
    if (reply.changed()) {
      RETURN_IF_ERROR(RequireRoom(transaction, static_cast<int64_t>(revision.ByteSizeLong())));
      AddRevision(transaction, row, revision, fingerprint);
      row.Touch(now);
    }
    row.assignment.set_tests_left_out(tests_left_out);
    QueueLatest(transaction, row, /*failed_only=*/!reply.changed(), now);
    row.Save(transaction);
    *reply.mutable_assignment() = std::move(row.assignment);
    return reply;
  });
}

absl::StatusOr<v1::PutAssignmentRequest> GradingStore::LoadRevision(AssignmentKey key,
                                                                    int revision) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::PutAssignmentRequest> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, key));
    const Rows rows = transaction.Run(
        "SELECT record FROM revisions WHERE assignment = ?1 AND revision = ?2", {key, revision});
    auto stored = UnsealAs<v1::PutAssignmentRequest>(
        transaction, {key, revision}, rows.empty() ? "" : rows[0][0].bytes,
        absl::StrCat("revision ", revision, " of ", Mention(row.name)));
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
      page.next = rows.back()[0].number;
    }
    for (const Row& row : rows)
      page.assignments.push_back(AssignmentRow::From(transaction, row).assignment);
    return page;
  });
}

absl::StatusOr<std::optional<v1::Assignment>> GradingStore::Delete(const AssignmentName& name) {
  return store_.Remove(
      [&](Transaction& transaction) -> absl::StatusOr<std::optional<v1::Assignment>> {
        const Rows rows = transaction.SelectForUpdate(
            absl::StrCat(AssignmentRow::kSelect, " WHERE owner = ?1 AND id = ?2"),
            {name.owner, name.id});
        if (rows.empty()) return std::nullopt;
        return HideAssignment(transaction, rows[0], "request");
      });
}

}  // namespace blizzard::store
