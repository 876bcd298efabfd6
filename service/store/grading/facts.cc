// Every way of reading marks. Each reads a student's facts, and passes them to marks::MarkStudent.

#include "service/store/grading/facts.h"

#include <absl/strings/str_cat.h>

#include <ranges>

#include "proto/times.h"
#include "service/store/jobs/job_row.h"
#include "service/store/jobs/trials.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// `selected` has a `record` whose checksum covers the column `what`: "event" or "submission".
template <typename Message>
absl::StatusOr<Message> RecordOf(const AssignmentRow& row, const Row& selected, const char* what) {
  std::optional<Message> record =
      ParseRecord<Message>({row.key, selected.Int64(what)}, selected.String("record"));
  if (!record) {
    return ChangedSinceStored(
        absl::StrCat(what, " ", selected.Int64(what), " of ", Mention(row.name)));
  }
  record->DiscardUnknownFields();  // Such as the points that formats before 5 stored.
  return *std::move(record);
}

Rows SelectEvents(Transaction& transaction, AssignmentKey key, const std::string& first,
                  const std::string& last) {
  return transaction.Run(
      "SELECT event, record, student FROM events WHERE assignment = ?1 "
      "AND student BETWEEN ?2 AND ?3 ORDER BY student, event",
      {key, Blob{first}, Blob{last}});
}

marks::Progress ProgressOf(const Row& job, absl::Time now) {
  const std::string& queue = job.String("queue");
  const bool leased = job.Int64("lease") != 0;
  if (queue == kServersQueue) return {};
  if (leased && job.Int64("leased_until") > absl::ToUnixMicros(now)) return {.running = true};
  if (queue == kWorkersQueue && !job.Optional<int64_t>("has_worker")) {
    return {.lacks_worker = true,
            .note = "no worker that runs " + job.String("language") +
                    " is connected; start a blizzard-worker that does"};
  }
  if (leased) return {.note = "its worker has stopped answering, so it waits for another"};
  if (job.String("fault").empty()) return {};
  return {.note = "a worker could not run it, so it will be tried again: " + job.String("fault")};
}

// Adds to each of `submissions` its gradings and its progress.
absl::Status AddGradings(Transaction& transaction, const AssignmentRow& row, const Blob& first,
                         const Blob& last, std::map<int64_t, marks::SubmissionFacts>& submissions) {
  for (const Row& result :
       transaction.Run("SELECT submission, record, run_set FROM results WHERE assignment = ?1 "
                       "AND student BETWEEN ?2 AND ?3 ORDER BY student, ended",
                       {row.key, first, last})) {
    ASSIGN_OR_RETURN(marks::Outcome outcome, RecordOf<marks::Outcome>(row, result, "submission"));
    submissions[result.Int64("submission")].gradings.push_back(
        {std::move(outcome), result.String("run_set")});
  }
  for (auto& [number, progress] : ReadProgress(transaction, row.key, first, last)) {
    if (number > 0) submissions[number].progress = std::move(progress);
  }
  return transaction.status();
}

// How many students or results one statement reads.
constexpr int kRowsTogether = 100;

StudentView ViewOf(AssignmentRow row, StudentRecord record) {
  marks::Standing standing = record.Mark();
  return {row.key, std::move(row.assignment), std::move(record.student), std::move(standing)};
}

// Adds a submission to the page. False, with `more` set instead, if the page is full.
bool AddToPage(const marks::MarkedSubmission& submission, int limit, size_t& bytes,
               SubmissionPage& page) {
  page.more = std::ssize(page.submissions) == limit || bytes > kPageOfEntriesBytes;
  if (page.more) return false;
  bytes += page.submissions.emplace_back(ToWire(submission)).ByteSizeLong();
  return true;
}

// A submission as it stood with the last of its outcomes that `is_wanted`.
absl::StatusOr<marks::MarkedSubmission> FindGraded(
    const marks::AssignmentFacts& assignment, const marks::StudentFacts& student,
    const std::string& id, const std::function<bool(const marks::Outcome&)>& is_wanted) {
  const marks::SubmissionFacts* const facts = student.Find(id);
  if (facts == nullptr) return absl::NotFoundError("the submission has been deleted");
  for (const auto& [outcome, run_set] : std::views::reverse(facts->gradings)) {
    if (is_wanted(outcome)) return marks::AsGraded(assignment, student, facts->hand_in, outcome);
  }
  return absl::NotFoundError("the submission has no such result");
}

}  // namespace

std::map<int64_t, marks::Progress> ReadProgress(Transaction& transaction, AssignmentKey key,
                                                const Blob& first, const Blob& last) {
  std::map<int64_t, marks::Progress> progress;
  for (const Row& job : transaction.Run(
           absl::StrCat("SELECT submission, queue, lease, leased_until, fault, (",
                        SelectWorkers("?2"),
                        " LIMIT 1) AS has_worker, language FROM jobs WHERE +assignment = ?1 "
                        "AND student BETWEEN ?3 AND ?4 ORDER BY student"),
           {key, absl::ToUnixMicros(transaction.now()), first, last})) {
    progress[job.Int64("submission")] = ProgressOf(job, transaction.now());
  }
  return progress;
}

absl::StatusOr<marks::AssignmentFacts> ReadAssignmentFacts(Transaction& transaction,
                                                           const AssignmentRow& row) {
  marks::AssignmentFacts facts = {.id = row.name.id};
  for (const Row& selected : SelectEvents(transaction, row.key, "", "")) {
    ASSIGN_OR_RETURN(v1::Event event, RecordOf<v1::Event>(row, selected, "event"));
    if (event.kind() == v1::Event::KIND_REVISION) {
      const double max_points = marks::MaxPoints(event.marking(), event.test_count());
      facts.revisions[event.revision()] = {std::move(*event.mutable_marking()), max_points};
    }
    facts.events.push_back(std::move(event));
  }
  const Rows published = transaction.Run(
      "SELECT revision, published FROM revisions WHERE assignment = ?1 AND published IS NOT NULL",
      {row.key});
  RETURN_IF_ERROR(transaction.status());
  if (std::ssize(facts.revisions) != row.assignment.revision() || facts.revisions.empty())
    return Damaged(Mention(row.name) + " has lost a revision");
  for (const Row& each : published)
    facts.revisions[each.Int("revision")].published = each.Int64("published");
  return facts;
}

absl::StatusOr<std::map<std::string, marks::StudentFacts>> ReadStudentFacts(
    Transaction& transaction, const AssignmentRow& row, const std::string& first,
    const std::string& last) {
  std::map<int64_t, marks::SubmissionFacts> submissions;
  for (const Row& selected :
       transaction.Run("SELECT submission, record FROM submissions WHERE assignment = ?1 "
                       "AND student BETWEEN ?2 AND ?3 ORDER BY student, submission",
                       {row.key, Blob{first}, Blob{last}})) {
    ASSIGN_OR_RETURN(submissions[selected.Int64("submission")].hand_in,
                     RecordOf<marks::HandIn>(row, selected, "submission"));
  }
  RETURN_IF_ERROR(AddGradings(transaction, row, Blob{first}, Blob{last}, submissions));
  std::map<std::string, marks::StudentFacts> students;
  for (auto& [number, facts] : submissions) {
    if (facts.hand_in.id().empty() || (facts.gradings.empty() && !facts.progress))
      return Damaged(absl::StrCat("submission ", number, " has lost its record or its result"));
    students[facts.hand_in.student()].submissions.push_back(std::move(facts));
  }
  for (const Row& selected : SelectEvents(transaction, row.key, first, last)) {
    ASSIGN_OR_RETURN(students[selected.String("student")].events.emplace_back(),
                     RecordOf<v1::Event>(row, selected, "event"));
  }
  RETURN_IF_ERROR(transaction.status());
  for (auto& [name, facts] : students) facts.student = name;
  return students;
}

std::optional<Row> SelectSubmission(Transaction& transaction, AssignmentKey key, int number) {
  // BETWEEN pins the index, as transaction.h explains.
  const Rows rows = transaction.Run(
      "SELECT student, files_digest, record FROM submissions WHERE assignment = ?1 "
      "AND submission BETWEEN ?2 AND ?2 ORDER BY submission",
      {key, number});
  return rows.empty() ? std::nullopt : std::optional(rows[0]);
}

int LastImported(Transaction& transaction, AssignmentKey key, const std::string& student) {
  const Rows rows = transaction.Run(
      "SELECT imported FROM students WHERE assignment = ?1 AND student = ?2", {key, Blob{student}});
  return rows.empty() ? 0 : rows[0].Int("imported");
}

absl::StatusOr<StudentRecord> StudentRecord::Read(Transaction& transaction,
                                                  const AssignmentRow& row,
                                                  const std::string& student) {
  ASSIGN_OR_RETURN(marks::AssignmentFacts assignment, ReadAssignmentFacts(transaction, row));
  ASSIGN_OR_RETURN(auto students, ReadStudentFacts(transaction, row, student, student));
  students[student].student = student;
  return StudentRecord{std::move(assignment), std::move(students[student])};
}

absl::StatusOr<StudentRecord> StudentRecord::ReadAuthorOf(Transaction& transaction,
                                                          const AssignmentRow& row, int number) {
  const std::optional<Row> stored = SelectSubmission(transaction, row.key, number);
  if (!stored) return absl::NotFoundError(Mention(row.name) + " has no such submission");
  ASSIGN_OR_RETURN(StudentRecord record, Read(transaction, row, stored->String("student")));
  if (record.student.Find(std::to_string(number)) != nullptr) return record;
  return ChangedSinceStored(absl::StrCat("submission ", number));
}

absl::StatusOr<StudentView> GradingStore::GetStudent(const AssignmentName& name,
                                                     const std::string& student) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<StudentView> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(StudentRecord record, StudentRecord::Read(transaction, row, student));
    return ViewOf(std::move(row), std::move(record));
  });
}

absl::StatusOr<StudentView> GradingStore::GetAuthorOf(const AssignmentName& name, int number) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<StudentView> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(StudentRecord record, StudentRecord::ReadAuthorOf(transaction, row, number));
    return ViewOf(std::move(row), std::move(record));
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ListSubmissions(const AssignmentName& name,
                                                             const std::string& student, int before,
                                                             int limit) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    const std::string select =
        "SELECT submission, student FROM submissions WHERE assignment = ?1 AND submission < ?2 ";
    // BETWEEN pins the index, as transaction.h explains.
    const Rows listed = student.empty()
                            ? transaction.Run(select + "ORDER BY submission DESC LIMIT ?3",
                                              {row.key, before, limit + 1})
                            : transaction.Run(select +
                                                  "AND student BETWEEN ?4 AND ?4 "
                                                  "ORDER BY student DESC, submission DESC LIMIT ?3",
                                              {row.key, before, limit + 1, Blob{student}});
    std::map<std::string, marks::Standing> standings;
    const auto standing_of = [&](const std::string& whose) -> absl::StatusOr<marks::Standing*> {
      if (standings.contains(whose)) return &standings[whose];
      ASSIGN_OR_RETURN(auto found, ReadStudentFacts(transaction, row, whose, whose));
      return &(standings[whose] = marks::MarkStudent(assignment, found[whose]));
    };
    SubmissionPage page = {row.key, row.assignment};
    size_t bytes = 0;
    for (const Row& each : listed) {
      ASSIGN_OR_RETURN(const marks::Standing* const standing, standing_of(each.String("student")));
      const marks::MarkedSubmission* const submission =
          standing->Find(std::to_string(each.Int64("submission")));
      if (submission == nullptr) return ChangedSinceStored("a submission");
      if (!AddToPage(*submission, limit, bytes, page)) break;
    }
    if (student.empty()) return page;
    ASSIGN_OR_RETURN(const marks::Standing* const own, standing_of(student));
    if (own->row) page.row = ToWire(*own->row);
    if (const auto* const better = marks::BetterThanTheMark(*own)) page.better_id = better->id();
    return page;
  });
}

absl::StatusOr<GradebookHead> GradingStore::FindGradebook(const AssignmentName& name,
                                                          std::optional<absl::Time> at) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<GradebookHead> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    if (!at) return GradebookHead{row.key, row.assignment, row.assignment.marks_revision()};
    ASSIGN_OR_RETURN(const auto facts, ReadAssignmentFacts(transaction, row));
    return GradebookHead{row.key, row.assignment, facts.RevisionShownAt(absl::ToUnixMicros(*at))};
  });
}

absl::Status GradingStore::ScanGradebook(
    const GradebookQuery& query,
    const std::function<bool(const std::string& student, const marks::Standing&)>& visit) {
  return store_.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, query.key));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    for (std::string last = query.after_student;;) {
      const Rows names = transaction.Run(
          "SELECT student FROM students WHERE assignment = ?1 AND student > ?2 "
          "ORDER BY student LIMIT ?3",
          {row.key, Blob{last}, kRowsTogether});
      if (names.empty()) return absl::OkStatus();
      last = names.back().String("student");
      ASSIGN_OR_RETURN(const auto students,
                       ReadStudentFacts(transaction, row, names[0].String("student"), last));
      for (const auto& [student, facts] : students) {
        if (!visit(student, marks::MarkStudent(assignment, facts, query.viewpoint)))
          return absl::OkStatus();
      }
    }
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ResultsAfter(const AssignmentName& name,
                                                          int64_t position) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    SubmissionPage page = {row.key, row.assignment};
    size_t bytes = 0;
    for (const Row& each : transaction.Run("SELECT submission, student, ended FROM results WHERE "
                                           "assignment = ?1 AND ended > ?2 ORDER BY ended LIMIT ?3",
                                           {page.key, position, kRowsTogether + 1})) {
      const std::string& student = each.String("student");
      ASSIGN_OR_RETURN(auto found, ReadStudentFacts(transaction, row, student, student));
      const auto is_this = [&each](const marks::Outcome& outcome) {
        return MicrosOf(outcome.end_time()) == each.Int64("ended");
      };
      const std::string id = std::to_string(each.Int64("submission"));
      ASSIGN_OR_RETURN(const auto result, FindGraded(assignment, found[student], id, is_this));
      if (!AddToPage(result, kRowsTogether, bytes, page)) break;
    }
    return page;
  });
}

absl::StatusOr<marks::Mark> GradingStore::MarksOfBatch(const std::string& owner,
                                                       const v1::Batch& batch) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<marks::Mark> {
    ASSIGN_OR_RETURN(const AssignmentRow row,
                     AssignmentRow::Find(transaction, {owner, batch.assignment_id()}));
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::Read(transaction, row, batch.student()));
    const auto has_it = [&batch](const marks::Outcome& each) {
      return each.batch_id() == batch.id();
    };
    const marks::Standing standing = record.Mark();
    const marks::MarkedSubmission* const current = standing.Find(batch.submission_id());
    if (current != nullptr && has_it(current->outcome)) return current->mark;
    ASSIGN_OR_RETURN(const auto then,
                     FindGraded(record.assignment, record.student, batch.submission_id(), has_it));
    return then.mark;
  });
}

absl::StatusOr<std::optional<std::string>> Store::SupersededBy(const std::string& owner,
                                                               const v1::Batch& batch) {
  if (batch.student().empty()) return std::nullopt;
  // One from before assignments is superseded by the assignment that its id starts with.
  const AssignmentName name = {owner, batch.assignment_id().empty()
                                          ? batch.id().substr(0, batch.id().rfind('/'))
                                          : batch.assignment_id()};
  return Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<std::string>> {
    const absl::StatusOr<AssignmentRow> row = AssignmentRow::Find(transaction, name);
    if (!row.ok()) return std::nullopt;
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::Read(transaction, *row, batch.student()));
    const std::optional<marks::GradebookRow> now = record.Mark().row;
    if (!now || now->counted.outcome.batch_id() == batch.id()) return std::nullopt;
    return now->counted.outcome.batch_id();
  });
}

}  // namespace blizzard::store
