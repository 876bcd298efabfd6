// Taking a hand-in, and reading its files again.

#include <absl/strings/str_cat.h>

#include "proto/times.h"
#include "service/base/digest.h"
#include "service/store/batches/batch_row.h"
#include "service/store/disk_use.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

std::map<std::string_view, std::string_view> ContentsByName(const Files& files) {
  std::map<std::string_view, std::string_view> contents;
  for (const v1::File& file : files) contents[file.name()] = file.content();
  return contents;
}

// Of the files, and of where and when they were handed in.
std::string HandInDigest(const v1::CreateSubmissionRequest& request) {
  Digest digest;
  digest.Add(request.review().message());
  digest.Add(absl::StrCat(request.site(), " ", request.site_id(), " ", request.handed_in_case(),
                          " ", MicrosOf(request.hand_in_time()), " ", request.handed_in_late()));
  for (const auto& [name, content] : ContentsByName(request.files())) {
    digest.Add(name);
    digest.Add(content);
  }
  return digest.Hex();
}

void CopyTimeOfHandIn(const marks::HandIn& from, marks::HandIn& to) {
  if (from.has_handed_in_late()) {
    to.set_handed_in_late(from.handed_in_late());
  } else if (!from.has_time_unknown()) {
    *to.mutable_hand_in_time() = from.has_hand_in_time() ? from.hand_in_time() : from.create_time();
  }
}

// One call of Create, inside its transaction. Submissions go by their numbers, and 0 means none.
class CreateCall {
 public:
  CreateCall(Transaction& transaction, AssignmentRow& row, StudentRecord record,
             const v1::CreateSubmissionRequest& request, marks::HandIn hand_in,
             const Quotas& quotas)
      : transaction_(transaction),
        row_(row),
        record_(std::move(record)),
        student_{record_.student.student},
        request_(request),
        hand_in_(std::move(hand_in)),
        quotas_(quotas),
        digest_(HandInDigest(request)) {
    absl::Time arrived = transaction.now();
    if (hand_in_.has_create_time()) arrived = std::min(ToTime(hand_in_.create_time()), arrived);
    if (!record_.student.submissions.empty()) {
      const marks::HandIn& latest = record_.student.submissions.back().hand_in;
      latest_ = SubmissionNumber(latest.id());
      arrived = std::max(arrived, ToTime(latest.create_time()) + absl::Microseconds(1));
    }
    *hand_in_.mutable_create_time() = ToTimestamp(arrived);
  }

  // The reply's submission has only its id.
  absl::StatusOr<v1::CreateSubmissionResponse> Run() {
    const Blob request_id = {request_.request_id()};
    const Rows repeated = transaction_.Run(
        "SELECT submission FROM requests WHERE assignment = ?1 AND student = ?2 "
        "AND request_id = ?3",
        {row_.key, student_, request_id});
    ASSIGN_OR_RETURN(const int number,
                     repeated.empty() ? Take() : Repeat(repeated[0].Int("submission")));
    if (repeated.empty() && !request_id.bytes.empty()) {
      transaction_.Run(
          "INSERT INTO requests (assignment, student, request_id, submission) "
          "VALUES (?1, ?2, ?3, ?4)",
          {row_.key, student_, request_id, number});
    }
    if (!request_.worker().empty())
      Reserve(transaction_, row_, record_.student, number, OwnQueueOf(request_.worker()));
    if (is_new_) ChargeSubmission(transaction_, row_.key, number, row_.name.owner, Bytes());
    reply_.mutable_submission()->set_id(std::to_string(number));
    return reply_;
  }

 private:
  absl::StatusOr<int> Repeat(int number) {
    if (IsSameHandIn(number) || (request_.unless_unchanged() && HasSameFiles(number)))
      return number;
    return absl::AlreadyExistsError(absl::StrCat(
        "the student has used this request_id for other files, in submission ", number));
  }

  absl::StatusOr<int> Take() {
    const bool from_folder = request_.unless_unchanged() &&
                             hand_in_.handed_in_case() != marks::HandIn::HANDED_IN_NOT_SET;
    int number = request_.unless_unchanged() && IsSameHandIn(latest_) ? latest_ : 0;
    if (from_folder && number == 0) number = MatchFolder();
    reply_.set_unchanged(number != 0);
    if (number != 0) {
      Revisit(number);
    } else {
      ASSIGN_OR_RETURN(number, Insert());
      is_new_ = true;
    }
    if (from_folder) {
      transaction_.Run("UPDATE students SET imported = ?3 WHERE assignment = ?1 AND student = ?2",
                       {row_.key, student_, number});
    }
    row_.Save(transaction_);
    return number;
  }

  const marks::HandIn& HandInOf(int number) const {
    const marks::SubmissionFacts* const facts = record_.student.Find(std::to_string(number));
    return facts != nullptr ? facts->hand_in : marks::HandIn::default_instance();
  }

  bool IsSameHandIn(int number) const {
    const std::optional<Row> stored = SelectSubmission(transaction_, row_.key, number);
    return stored && stored->String("files_digest") == digest_;
  }

  // A lone file is often renamed after its student, so only its language need be the same.
  bool HasSameFiles(int number) const {
    const v1::CreateSubmissionRequest source = ReadSource(transaction_, row_.key, number);
    if (source.files_size() == 1 && request_.files_size() == 1 && !hand_in_.language().empty() &&
        hand_in_.language() == HandInOf(number).language())
      return source.files(0).content() == request_.files(0).content();
    return source.review().message() == request_.review().message() &&
           ContentsByName(source.files()) == ContentsByName(request_.files());
  }

  // A folder is read again and again, and only what has changed in it is a new hand-in. Returns the
  // submission that these files already are, or else 0 with `hand_in_` ready to insert.
  int MatchFolder() {
    const int imported = LastImported(transaction_, row_.key, hand_in_.student());
    if (IsSameHandIn(imported)) return imported;
    if (!hand_in_.has_time_unknown()) {
      if (imported > 0 && HasSameFiles(imported) && !IsLaterUploadThan(imported))
        hand_in_.set_corrects_id(std::to_string(imported));
      return 0;
    }
    // The folder may hold a copy of what the student has handed in by another way, and at a time.
    const marks::HandIn* last_same = nullptr;
    for (const marks::SubmissionFacts& each : record_.student.submissions) {
      if (!HasSameFiles(SubmissionNumber(each.hand_in.id()))) continue;
      if (last_same == nullptr || last_same->id() == each.hand_in.corrects_id())
        CopyTimeOfHandIn(each.hand_in, hand_in_);
      last_same = &each.hand_in;
    }
    if (last_same == nullptr) return 0;
    const bool same_site = hand_in_.site().empty() || (hand_in_.site() == last_same->site() &&
                                                       hand_in_.site_id() == last_same->site_id());
    const int number = SubmissionNumber(last_same->id());
    if (number < imported) return 0;
    if (!same_site) hand_in_.set_corrects_id(last_same->id());
    return same_site ? number : 0;
  }

  // Whether the student has uploaded the same files again. If not, their time is only read anew.
  bool IsLaterUploadThan(int number) const {
    const marks::HandIn& before = HandInOf(number);
    if (hand_in_.handed_in_late()) return !before.has_time_unknown() && !before.handed_in_late();
    if (!hand_in_.has_hand_in_time() || !before.has_hand_in_time()) return false;
    return hand_in_.hand_in_time() > before.hand_in_time() &&
           (request_.site_time().empty() ||
            request_.site_time() != ReadSource(transaction_, row_.key, number).site_time());
  }

  bool HasLostItsBatch(const marks::MarkedSubmission& submission) const {
    const BatchName name = {row_.name.owner, submission.outcome.batch_id()};
    if (name.id.empty() || submission.is_waiting()) return false;
    const std::optional<BatchRow> batch = BatchRow::FindEvenIfDamaged(transaction_, name);
    return !batch || batch->batch.submission_id() != submission.id() ||
           batch->batch.assignment_id() != row_.name.id;
  }

  // The same files have come again. Whatever the student's mark still lacks is queued.
  void Revisit(int number) {
    const marks::Standing standing = record_.Mark();
    JobOptions options = {.wants_hunt = request_.find_failing_board()};
    // Whoever deletes a student's batch wants new runs, under the id that has become free.
    if (!hand_in_.by_link() && HasLostItsBatch(*standing.Find(std::to_string(number)))) {
      RecordRejudging(transaction_, row_, record_, "the student's batch was deleted",
                      /*request_id=*/"");
      options.version = 1;
    }
    QueueCandidates(transaction_, row_, record_, options, /*retry_failed=*/true);
    if (!options.wants_hunt || !standing.row) return;
    options.regrade = true;
    const marks::MarkedSubmission& counted = standing.row->counted;
    if (counted.outcome.has_first_failure() && counted.has_mark())
      QueueOne(transaction_, row_, hand_in_.student(), SubmissionNumber(counted.id()), options);
    // A server may be about to end one of these without the search.
    transaction_.Run(
        "UPDATE jobs SET finds_board = 1, queue = ?3, lease = 0, leased_until = 0 "
        "WHERE student = ?2 AND +assignment = ?1 AND finds_board = 0",
        {row_.key, student_, kServersQueue});
    transaction_.Announce(kServersQueue);
  }

  absl::Status CheckLimits() {
    RETURN_IF_ERROR(
        RequireRoom(transaction_, Bytes() + kRoomForTest * row_.assignment.test_count() *
                                                (row_.assignment.waiting_count() + 1)));
    const marks::Standing standing = record_.Mark();
    absl::Status open = marks::CheckMayHandIn(row_.assignment.marking(), standing,
                                              MicrosOf(hand_in_.create_time()));
    open.Update(CheckStudentsQuota(transaction_, quotas_, row_, hand_in_.student(), Bytes()));
    if (hand_in_.by_link()) RETURN_IF_ERROR(open);
    reply_.set_note(std::string(open.message()));
    if (std::ssize(standing.submissions) >= kMaxSubmissionsOfStudent) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the student has made ", kMaxSubmissionsOfStudent, " submissions, which is the limit"));
    }
    const auto waiting = std::ranges::count_if(standing.submissions, [](const auto& each) {
      return each.is_waiting() && !each.pending.regrading;
    });
    if (waiting >= kMaxWaitingForStudent) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the student has ", waiting,
                       " submissions waiting, which is the limit; try again once one is graded"));
    }
    return CheckOwnersQuota(transaction_, quotas_, row_.name.owner, Bytes());
  }

  int64_t Bytes() const { return static_cast<int64_t>(request_.ByteSizeLong()) + 10 * kBytesOfRow; }

  absl::StatusOr<int> Insert() {
    RETURN_IF_ERROR(CheckLimits());
    // Cancel the regrades of earlier submissions, which may no longer count. Any that still do are
    // queued again when the new one has been graded.
    for (const marks::SubmissionFacts& each : record_.student.submissions) {
      if (each.progress && !each.gradings.empty())
        RemoveJob(transaction_, row_, SubmissionNumber(each.hand_in.id()), "regrade = ?3", 1);
    }
    v1::Assignment& assignment = row_.assignment;
    const int number = assignment.submission_count() + 1;
    QueueOne(transaction_, row_, hand_in_.student(), number,
             {.wants_hunt = request_.find_failing_board()});
    assignment.set_submission_count(number);
    if (latest_ == 0) assignment.set_student_count(assignment.student_count() + 1);

    hand_in_.set_id(std::to_string(number));
    hand_in_.set_assignment_id(row_.name.id);
    if (latest_ > 0) hand_in_.set_replaced_id(std::to_string(latest_));
    v1::CreateSubmissionRequest source;
    *source.mutable_files() = request_.files();
    source.set_site_time(request_.site_time());
    if (request_.has_review()) *source.mutable_review() = request_.review();
    transaction_.Run(
        "INSERT INTO submissions (assignment, submission, student, created, files_digest, record) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        {row_.key, number, student_, MicrosOf(hand_in_.create_time()), digest_,
         Blob{MakeRecord({row_.key, number}, hand_in_)}});
    transaction_.Run("INSERT INTO sources (assignment, submission, record) VALUES (?1, ?2, ?3)",
                     {row_.key, number, Blob{MakeRecord({row_.key, number}, source)}});
    transaction_.Run(
        "INSERT INTO students (assignment, student, latest) VALUES (?1, ?2, ?3) "
        "ON CONFLICT (assignment, student) DO UPDATE SET latest = ?3",
        {row_.key, student_, number});
    return number;
  }

  Transaction& transaction_;
  AssignmentRow& row_;
  StudentRecord record_;  // As it was before the call.
  const Blob student_;
  const v1::CreateSubmissionRequest& request_;
  marks::HandIn hand_in_;
  const Quotas& quotas_;
  const std::string digest_;
  int latest_ = 0;
  bool is_new_ = false;
  v1::CreateSubmissionResponse reply_;
};

}  // namespace

absl::StatusOr<v1::CreateSubmissionResponse> GradingStore::Create(
    const AssignmentName& name, const v1::CreateSubmissionRequest& request,
    const marks::HandIn& hand_in) {
  return store_.Write([&](Transaction& transaction)
                          -> absl::StatusOr<v1::CreateSubmissionResponse> {
    if (!request.worker().empty())
      NoteWorker(transaction, {name.owner, request.worker()}, "", worker_lease_);
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    const auto read = [&] { return StudentRecord::Read(transaction, row, hand_in.student()); };
    ASSIGN_OR_RETURN(StudentRecord before, read());
    ASSIGN_OR_RETURN(
        v1::CreateSubmissionResponse reply,
        CreateCall(transaction, row, std::move(before), request, hand_in, store_.quotas()).Run());
    ASSIGN_OR_RETURN(const StudentRecord after, read());
    *reply.mutable_submission() = ToWire(*after.Mark().Find(reply.submission().id()));
    return reply;
  });
}

absl::StatusOr<Files> GradingStore::LoadFiles(AssignmentKey key, int number) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Files> {
    RETURN_IF_ERROR(AssignmentRow::Find(transaction, key).status());
    return std::move(*ReadSource(transaction, key, number).mutable_files());
  });
}

}  // namespace blizzard::store
