#include <absl/strings/str_cat.h>

#include <thread>

#include "proto/differences.h"
#include "service/store/batches/batch_row.h"
#include "service/store/batches/stored_cases.h"
#include "service/store/disk_use.h"

namespace blizzard::store {
namespace {

// How long a call waits for room that judging or purging is about to make.
constexpr std::chrono::seconds kRoomTimeout(10);
constexpr std::chrono::milliseconds kRoomPause(20);

// A longer name makes its case invalid, and is too long for an index.
constexpr size_t kMaxIndexedName = 512;

std::string_view IndexedName(const v1::Case& test) {
  return test.name().size() <= kMaxIndexedName ? test.name() : std::string_view();
}

bool SameLabels(const v1::Batch& batch, const v1::SubmitCasesRequest& request) {
  return batch.labels().size() == request.labels().size() && HasLabels(batch, request.labels());
}

// As a batch keeps them.
google::protobuf::RepeatedPtrField<v1::Group> GroupsOf(const v1::SubmitCasesRequest& request) {
  google::protobuf::RepeatedPtrField<v1::Group> groups;
  for (const v1::Group& given : request.groups()) {
    v1::Group& group = *groups.Add();
    group.set_name(given.name());
    group.set_points(given.points());
    group.set_scoring(given.scoring());
    *group.mutable_needs() = given.needs();
  }
  return groups;
}

bool SameGroups(const v1::Batch& batch, const v1::SubmitCasesRequest& request) {
  return std::ranges::equal(batch.groups(), GroupsOf(request), {}, &v1::Group::SerializeAsString,
                            &v1::Group::SerializeAsString);
}

// One call of Submit, inside its transaction.
class SubmitCall {
 public:
  SubmitCall(Transaction& transaction, const v1::SubmitCasesRequest& request, BatchRow& row)
      : transaction_(transaction),
        request_(request),
        row_(row),
        stored_(row.batch.case_count()),
        end_(request.first_index() + request.cases_size()) {}

  absl::Status Check() {
    if (request_.first_index() > stored_) {
      return absl::FailedPreconditionError(
          absl::StrCat("the next index of ", Mention(row_.name), " is ", stored_,
                       ", so cases from index ", request_.first_index(), " would leave a gap"));
    }
    if (request_.first_index() + request_.omitted_attempts() > stored_) {
      return absl::FailedPreconditionError(
          absl::StrCat(Mention(row_.name), " holds ", stored_,
                       " cases, and not all of those whose attempts were omitted"));
    }
    if (!request_.labels().empty() && !SameLabels(row_.batch, request_)) {
      return absl::AlreadyExistsError(Mention(row_.name) + " already exists with other labels");
    }
    if (!request_.groups().empty() && !row_.batch.groups().empty() &&
        !SameGroups(row_.batch, request_)) {
      return absl::AlreadyExistsError(Mention(row_.name) + " already exists with other points");
    }
    RETURN_IF_ERROR(CompareWithStored());
    if (end_ < stored_ && !request_.keep_open()) {
      return absl::AlreadyExistsError(absl::StrCat(
          Mention(row_.name), " already holds more cases: ", stored_, ", and not ", end_));
    }
    if (end_ > stored_ && row_.batch.state() != v1::Batch::STATE_OPEN) {
      const bool cancelled = row_.batch.state() == v1::Batch::STATE_CANCELLED;
      return absl::FailedPreconditionError(
          absl::StrCat(Mention(row_.name), cancelled ? " was cancelled" : " was closed",
                       " and takes no more cases; it holds ", stored_));
    }
    if (end_ == 0 && !request_.keep_open()) {
      return absl::InvalidArgumentError("a batch cannot be closed with no cases");
    }
    return absl::OkStatus();
  }

  // Calls that race on other batches may each add a chunk past the limit. An owner with
  // nothing waiting may add any chunk, or one that is over the limit could never be stored.
  absl::Status CheckBacklog(int64_t limit) {
    if (end_ <= stored_) return absl::OkStatus();
    const Rows sum = transaction_.Run(
        "SELECT COALESCE(SUM(waiting), 0) AS waiting FROM batches WHERE owner = ?1 AND waiting > 0",
        {row_.name.owner});
    const int64_t waiting = sum.empty() ? 0 : sum[0].Int64("waiting");
    if (waiting == 0 || waiting + end_ - stored_ <= limit) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat("you have ", waiting,
                                                     " cases waiting, and the limit is ", limit,
                                                     "; try again once some are judged"));
  }

  // The disk must hold the new cases, and the results of all that are waiting. After a refusal,
  // `room_is_coming` says whether it would be enough to wait.
  absl::Status CheckRoom(int64_t room_for_result, bool& room_is_coming) {
    const std::optional<int64_t> room = end_ > stored_ ? transaction_.Room() : std::nullopt;
    if (!room) return absl::OkStatus();
    const Rows others = transaction_.Run(
        "SELECT (SELECT COALESCE(SUM(waiting), 0) FROM batches WHERE waiting > 0) AS waiting, "
        "EXISTS (SELECT 1 FROM batches WHERE state = 0) AS purging");
    if (others.empty()) return transaction_.status();
    // A name is stored twice more, in its row and in an index.
    int64_t own =
        static_cast<int64_t>(request_.ByteSizeLong()) + (end_ - stored_) * room_for_result;
    for (const v1::Case& test : request_.cases()) own += 2 * std::ssize(IndexedName(test));
    if (own + others[0].Int64("waiting") * room_for_result <= *room) return absl::OkStatus();
    room_is_coming = own <= *room || others[0].Int64("purging") != 0;
    return absl::ResourceExhaustedError(
        "the database's disk is too full for new cases; delete batches or free some space");
  }

  // After Apply.
  absl::Status Charge(const Quotas& quotas) {
    if (added_bytes_ == 0) return absl::OkStatus();
    ChargeBatch(transaction_, row_.key, row_.name.owner, added_bytes_);
    return CheckOwnersQuota(transaction_, quotas, row_.name.owner);
  }

  // Says whether the batch has changed.
  bool Apply(const Results* results) {
    const bool closes = !request_.keep_open() && row_.batch.state() == v1::Batch::STATE_OPEN;
    if (end_ > stored_) Append(results);
    if (closes) row_.batch.set_state(v1::Batch::STATE_RUNNING);
    return closes || end_ > stored_;
  }

 private:
  absl::Status CompareWithStored() {
    const int overlap_end = std::min(end_, stored_);
    for (int index = request_.first_index(); index < overlap_end;) {
      ASSIGN_OR_RETURN(Cases chunk,
                       ReadChunkFrom(transaction_, row_.key, index, overlap_end - index));
      for (int i = 0; i < chunk.size(); ++i, ++index) {
        const v1::Case& sent = request_.cases(index - request_.first_index());
        if (index - request_.first_index() < request_.omitted_attempts()) chunk[i].clear_attempt();
        const std::string difference = CaseDifference(chunk[i], sent);
        if (difference.empty()) continue;
        return absl::AlreadyExistsError(
            absl::StrCat(Mention(row_.name), " already holds other cases: where \"",
                         std::string(IndexedName(sent)), "\" would go, at index ", index,
                         ", it has ", difference));
      }
    }
    return absl::OkStatus();
  }

  void Append(const Results* results) {
    const int skip = stored_ - request_.first_index();
    added_bytes_ = InsertChunk(transaction_, row_.key, stored_, request_.cases(), skip);
    std::vector<CaseRow> rows;
    for (int i = skip; i < request_.cases_size(); ++i) {
      rows.push_back({request_.first_index() + i, std::string(IndexedName(request_.cases(i)))});
      if (results == nullptr) continue;
      rows.back().verdict = results->Get(i).verdict();
      rows.back().result = results->Get(i).SerializeAsString();
    }
    InsertCases(transaction_, row_.key, rows);
    row_.batch.set_case_count(end_);
    // A result, which is yet to come, has the name too.
    for (const CaseRow& each : rows) added_bytes_ += 2 * kBytesOfRow + 3 * std::ssize(each.name);
    if (results != nullptr) return row_.CountResults(*results, skip);
    // chunk_queue.cc explains turns.
    transaction_.Run(
        "INSERT INTO queue (batch, first_index, case_count, queued, owner, turn) "
        "VALUES (?1, ?2, ?3, ?4, ?5, 1 + COALESCE("
        "(SELECT turn FROM queue WHERE batch = ?1 ORDER BY first_index DESC LIMIT 1), "
        "(SELECT MIN(turn) FROM queue WHERE owner = ?5), 0))",
        {row_.key, stored_, end_ - stored_, absl::ToUnixMillis(transaction_.now()),
         row_.name.owner});
    transaction_.Announce(kQueueTopic);
    row_.AddToCount(v1::VERDICT_PENDING, end_ - stored_);
  }

  Transaction& transaction_;
  const v1::SubmitCasesRequest& request_;
  BatchRow& row_;
  const int stored_;  // The batch's cases before this call.
  const int end_;     // The index after the request's last case.
  int64_t added_bytes_ = 0;
};

}  // namespace

absl::StatusOr<v1::Batch> Store::Submit(const BatchName& name,
                                        const v1::SubmitCasesRequest& request, Results* results) {
  bool room_is_coming = false;
  const auto submit = [&](Transaction& transaction) -> absl::StatusOr<v1::Batch> {
    std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row && request.first_index() > 0) {
      return absl::FailedPreconditionError("there is no " + Mention(name) +
                                           " to continue; a batch starts at index 0");
    }
    if (!row) row = BatchRow::Insert(transaction, name);
    if (!row) return absl::UnavailableError(Mention(name) + " was deleted just now; try again");
    const bool is_new = row->saved_state == v1::Batch::STATE_UNSPECIFIED;
    if (is_new) {
      *row->batch.mutable_labels() = request.labels();
      *row->batch.mutable_groups() = GroupsOf(request);
    }
    SubmitCall call(transaction, request, *row);
    RETURN_IF_ERROR(call.Check());
    RETURN_IF_ERROR(call.CheckBacklog(max_waiting_));
    RETURN_IF_ERROR(call.CheckRoom(kRoomForResult, room_is_coming));
    if (results != nullptr) {
      const int known = std::min(row->batch.case_count() - request.first_index(), results->size());
      transaction.OnCommit([results, known] { results->DeleteSubrange(0, known); });
    }
    if (call.Apply(results) || is_new) row->Save(transaction);
    RETURN_IF_ERROR(call.Charge(quotas_));
    return std::move(row->batch);
  };
  for (const auto limit = std::chrono::steady_clock::now() + kRoomTimeout;;) {
    absl::StatusOr<v1::Batch> batch = Write(submit);
    if (!std::exchange(room_is_coming, false) || std::chrono::steady_clock::now() > limit) {
      return batch;
    }
    std::this_thread::sleep_for(kRoomPause);
  }
}

}  // namespace blizzard::store
