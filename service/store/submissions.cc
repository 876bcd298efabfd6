#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "proto/times.h"
#include "service/base/digest.h"
#include "service/base/status_macros.h"
#include "service/store/batch_row.h"
#include "service/store/checksum.h"
#include "service/store/grading_store.h"
#include "service/store/job_row.h"
#include "service/store/submission_row.h"

namespace blizzard::store {
namespace {

// What a test's run, input and result usually take on disk, with room to spare.
constexpr int64_t kRoomForTest = 2000;

std::string FilesDigest(const v1::CreateSubmissionRequest& request) {
  std::map<std::string_view, std::string_view> files;
  for (const v1::File& file : request.files()) files[file.name()] = file.content();
  Digest digest;
  digest.Add(request.review().message());
  digest.Add(absl::StrCat(request.site(), " ", request.site_id(), " ", request.handed_in_case(),
                          " ", MicrosOf(request.hand_in_time()), " ", request.handed_in_late()));
  for (const auto& [name, content] : files) {
    digest.Add(name);
    digest.Add(content);
  }
  return digest.Hex();
}

v1::CreateSubmissionRequest ReadSource(Transaction& transaction, AssignmentKey key, int number) {
  const Rows rows = transaction.Run(
      "SELECT record FROM sources WHERE assignment = ?1 AND submission = ?2", {key, number});
  return UnsealAs<v1::CreateSubmissionRequest>(transaction, {key, number},
                                               rows.empty() ? "" : rows[0][0].bytes,
                                               absl::StrCat("the source of submission ", number));
}

// One call of Create, inside its transaction. Each step returns the submission's number.
class CreateCall {
 public:
  CreateCall(Transaction& transaction, AssignmentRow& row,
             const v1::CreateSubmissionRequest& request, const v1::Submission& known,
             absl::Time now)
      : transaction_(transaction),
        row_(row),
        request_(request),
        known_(known),
        now_(now),
        digest_(FilesDigest(request)) {}

  absl::StatusOr<int> Run() {
    const Blob student = {known_.student()};
    const Blob request_id = {request_.request_id()};
    const Rows earlier = transaction_.Run(
        "SELECT submission, files_digest FROM submissions WHERE assignment = ?1 "
        "AND student BETWEEN ?2 AND ?2 ORDER BY student DESC, submission DESC",
        {row_.key, student});
    const Rows repeated = transaction_.Run(
        "SELECT submission FROM requests WHERE assignment = ?1 AND student = ?2 AND request_id = "
        "?3",
        {row_.key, student, request_id});
    if (!repeated.empty()) return Repeat(earlier, static_cast<int>(repeated[0][0].number));

    const int latest = earlier.empty() ? 0 : static_cast<int>(earlier[0][0].number);
    const bool unchanged =
        latest > 0 && request_.unless_unchanged() && earlier[0][1].bytes == digest_;
    if (!unchanged && std::ssize(earlier) >= kMaxSubmissionsOfStudent) {
      return absl::FailedPreconditionError(absl::StrCat("the student has made ", earlier.size(),
                                                        " submissions, which is the limit"));
    }
    ASSIGN_OR_RETURN(const int number, unchanged ? Revisit(latest) : Insert(latest));
    if (!request_id.bytes.empty()) {
      transaction_.Run(
          "INSERT INTO requests (assignment, student, request_id, submission) VALUES (?1, ?2, ?3, "
          "?4)",
          {row_.key, student, request_id, number});
    }
    return number;
  }

 private:
  absl::StatusOr<int> Repeat(const Rows& earlier, int number) {
    const auto is_same = [&](const Row& row) {
      return row[0].number == number && row[1].bytes == digest_;
    };
    if (std::ranges::none_of(earlier, is_same)) {
      return absl::AlreadyExistsError(absl::StrCat(
          "the student has used this request_id for other files, in submission ", number));
    }
    Reserve(transaction_, row_.key, number, request_.worker(), now_);
    return number;
  }

  // The same files have come again. They are graded again if the result that they have will not do.
  absl::StatusOr<int> Revisit(int number) {
    if (Reserve(transaction_, row_.key, number, request_.worker(), now_)) return number;
    const v1::Submission result =
        NewestResult(transaction_, row_.key, number).value_or(v1::Submission());
    const bool graded = result.state() == v1::Submission::STATE_GRADED;
    const std::optional<BatchRow> batch =
        BatchRow::FindEvenIfDamaged(transaction_, BatchName{row_.name.owner, result.batch_id()});
    const bool deleted = graded && (!batch || batch->batch.submission_id() != result.id() ||
                                    batch->batch.assignment_id() != row_.name.id);
    if (graded && !deleted && !result.disturbed()) return number;

    // Whoever deletes a student's batch wants new runs, under the id that has become free.
    if (deleted) {
      transaction_.Run("DELETE FROM runs WHERE assignment = ?1 AND program BETWEEN ?2 AND ?3",
                       {row_.key, result.program_digest() + '0',
                        result.program_digest() + std::string(32, 'f')});
      transaction_.Run("DELETE FROM builds WHERE assignment = ?1 AND program = ?2",
                       {row_.key, result.program_digest()});
    }
    RETURN_IF_ERROR(QueueOne(transaction_, row_, known_.student(), number, deleted ? 1 : 0, now_));
    row_.Touch(now_);
    return Finish(number);
  }

  absl::StatusOr<int> Insert(int latest) {
    v1::Assignment& assignment = row_.assignment;
    RETURN_IF_ERROR(RequireRoom(transaction_, static_cast<int64_t>(request_.ByteSizeLong()) +
                                                  kRoomForTest * assignment.test_count() *
                                                      (assignment.waiting_count() + 1)));
    // The last submission no longer counts, so it need not be regraded.
    RemoveJob(transaction_, row_, latest, "regrade = ?3", 1, now_);
    const int number = assignment.submission_count() + 1;
    RETURN_IF_ERROR(QueueOne(transaction_, row_, known_.student(), number, 0, now_));
    assignment.set_submission_count(number);
    if (latest == 0) assignment.set_student_count(assignment.student_count() + 1);

    const int64_t created = row_.Touch(now_);
    v1::Submission queued = known_;
    queued.set_id(std::to_string(number));
    queued.set_assignment_id(row_.name.id);
    if (latest > 0) queued.set_replaced_id(std::to_string(latest));
    queued.set_state(v1::Submission::STATE_QUEUED);
    *queued.mutable_create_time() = assignment.update_time();
    v1::CreateSubmissionRequest source;
    *source.mutable_files() = request_.files();
    if (request_.has_review()) *source.mutable_review() = request_.review();
    transaction_.Run(
        "INSERT INTO submissions (assignment, submission, student, created, files_digest, record) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        {row_.key, number, Blob{known_.student()}, created, digest_,
         Blob{Seal({row_.key, number}, queued.SerializeAsString())}});
    transaction_.Run(
        "INSERT INTO sources (assignment, submission, record) VALUES (?1, ?2, ?3)",
        {row_.key, number, Blob{Seal({row_.key, number}, source.SerializeAsString())}});
    transaction_.Run(
        "INSERT INTO students (assignment, student, latest) VALUES (?1, ?2, ?3) "
        "ON CONFLICT (assignment, student) DO UPDATE SET latest = ?3, batch = '', failed = 0",
        {row_.key, Blob{known_.student()}, number});
    return Finish(number);
  }

  int Finish(int number) {
    if (!request_.worker().empty())
      Reserve(transaction_, row_.key, number, request_.worker(), now_);
    row_.Save(transaction_);
    return number;
  }

  Transaction& transaction_;
  AssignmentRow& row_;
  const v1::CreateSubmissionRequest& request_;
  const v1::Submission& known_;
  const absl::Time now_;
  const std::string digest_;
};

}  // namespace

absl::StatusOr<v1::Submission> GradingStore::Create(const AssignmentName& name,
                                                    const v1::CreateSubmissionRequest& request,
                                                    const v1::Submission& known) {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<v1::Submission> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    if (!request.worker().empty())
      NoteWorker(transaction, {name.owner, request.worker()}, "", AliveUntil());
    const absl::Time now = store_.clock_();
    ASSIGN_OR_RETURN(const int number, CreateCall(transaction, row, request, known, now).Run());
    return CurrentSubmission(transaction, row.key, number, now);
  });
}

absl::StatusOr<v1::GetSubmissionResponse> GradingStore::GetSubmission(const AssignmentName& name,
                                                                      int number,
                                                                      bool include_files) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetSubmissionResponse> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    if (number < 1 || number > row.assignment.submission_count()) {
      return absl::NotFoundError(Mention(name) + " has no such submission");
    }
    v1::GetSubmissionResponse reply;
    *reply.mutable_submission() = CurrentSubmission(transaction, row.key, number, store_.clock_());
    if (include_files)
      reply.mutable_files()->Swap(ReadSource(transaction, row.key, number).mutable_files());
    return reply;
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ListSubmissions(const AssignmentName& name,
                                                             const std::string& student, int before,
                                                             int limit) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    const std::string select =
        "SELECT submission FROM submissions WHERE assignment = ?1 AND submission < ?2 ";
    const Rows numbers = student.empty()
                             ? transaction.Run(select + "ORDER BY submission DESC LIMIT ?3",
                                               {row.key, before, limit + 1})
                             : transaction.Run(select +
                                                   "AND student BETWEEN ?4 AND ?4 ORDER BY student "
                                                   "DESC, submission DESC LIMIT ?3",
                                               {row.key, before, limit + 1, Blob{student}});
    SubmissionPage page = {row.key, std::move(row.assignment)};
    size_t bytes = 0;
    for (const Row& number : numbers) {
      if (!AddToPage(CurrentSubmission(transaction, page.key, number[0].number, store_.clock_()),
                     limit, bytes, page))
        break;
    }
    return page;
  });
}

absl::StatusOr<v1::CreateSubmissionRequest> GradingStore::LoadSource(const JobLease& lease) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::CreateSubmissionRequest> {
    RETURN_IF_ERROR(AssignmentRow::Find(transaction, lease.assignment).status());
    return ReadSource(transaction, lease.assignment, lease.submission);
  });
}

absl::StatusOr<std::optional<std::string>> Store::SupersededBy(const std::string& owner,
                                                               const v1::Batch& batch) {
  AssignmentName name = {owner, batch.assignment_id()};
  std::string student = batch.student();
  // Release 1.0.0 had no assignments, and named the student in a label.
  if (name.id.empty() && batch.labels().contains("blizzard.tests") &&
      batch.labels().contains("student")) {
    student = batch.labels().at("student");
    name.id = batch.id().substr(0, batch.id().rfind('/'));
  }
  if (name.id.empty()) return std::nullopt;
  return Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<std::string>> {
    const absl::StatusOr<AssignmentRow> row = AssignmentRow::Find(transaction, name);
    if (!row.ok()) return std::nullopt;
    const Rows current =
        transaction.Run("SELECT batch FROM students WHERE assignment = ?1 AND student = ?2",
                        {row->key, Blob{student}});
    if (current.empty() || current[0][0].bytes == batch.id()) return std::nullopt;
    return current[0][0].bytes;
  });
}

}  // namespace blizzard::store
