#include <absl/strings/str_cat.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "service/base/status_macros.h"
#include "service/store/batch_row.h"
#include "service/store/chunk_row.h"
#include "service/store/store.h"

namespace blizzard::store {
namespace {

// A longer name makes its case invalid, and is too long for an index.
constexpr size_t kMaxIndexedName = 512;

std::string_view IndexedName(const v1::Case& test) {
  return test.name().size() <= kMaxIndexedName ? test.name() : std::string_view();
}

// Not by the message, which a newer client may have reworded.
bool SameCause(const v1::Diagnostic& a, const v1::Diagnostic& b) {
  return a.code() == b.code() && a.line() == b.line();
}

// How `sent` differs from `stored`, or nothing. Serialized bytes are not canonical,
// so fields are compared.
std::string Difference(const v1::Case& stored, const v1::Case& sent) {
  using google::protobuf::util::MessageDifferencer;
  if (stored.name() != sent.name())
    return "the name " + ('"' + std::string(IndexedName(stored))) + '"';
  if (std::max(stored.rules(), v1::RULES_BOJ) != std::max(sent.rules(), v1::RULES_BOJ)) {
    return "other rules";
  }
  if (stored.input_case() != sent.input_case() || stored.text() != sent.text() ||
      !SameCause(stored.input_error(), sent.input_error()) ||
      (stored.has_puzzle() && !MessageDifferencer::Equals(stored.puzzle(), sent.puzzle()))) {
    return "another input";
  }
  if (stored.answer_case() != sent.answer_case() ||
      stored.expected_score() != sent.expected_score() ||
      !SameCause(stored.answer_error(), sent.answer_error())) {
    return "another answer";
  }
  // What attempts hold is not compared: no two runs take the same time.
  if (stored.has_attempt() != sent.has_attempt()) {
    return stored.has_attempt() ? "a solution's attempt" : "no attempt";
  }
  return stored.strict() != sent.strict() ? "another strictness" : "";
}

bool SameLabels(const v1::Batch& batch, const v1::SubmitCasesRequest& request) {
  return batch.labels().size() == request.labels().size() &&
         std::ranges::all_of(request.labels(), [&batch](const auto& label) {
           const auto stored = batch.labels().find(label.first);
           return stored != batch.labels().end() && stored->second == label.second;
         });
}

// One call of Submit, inside its transaction.
class SubmitCall {
 public:
  SubmitCall(Transaction& transaction, const BatchName& name, const v1::SubmitCasesRequest& request,
             BatchRow& row)
      : transaction_(transaction),
        name_(name),
        request_(request),
        row_(row),
        stored_(row.batch.case_count()),
        end_(request.first_index() + request.cases_size()) {}

  absl::Status Check() {
    if (request_.first_index() > stored_) {
      return absl::FailedPreconditionError(
          absl::StrCat("the next index of ", Mention(name_), " is ", stored_,
                       ", so cases from index ", request_.first_index(), " would leave a gap"));
    }
    if (!request_.labels().empty() && !SameLabels(row_.batch, request_)) {
      return absl::AlreadyExistsError(Mention(name_) + " already exists with other labels");
    }
    RETURN_IF_ERROR(CompareWithStored());
    if (end_ < stored_ && !request_.keep_open()) {
      return absl::AlreadyExistsError(
          absl::StrCat(Mention(name_), " already holds more cases: ", stored_, ", and not ", end_));
    }
    if (end_ > stored_ && row_.batch.state() != v1::Batch::STATE_OPEN) {
      const bool cancelled = row_.batch.state() == v1::Batch::STATE_CANCELLED;
      return absl::FailedPreconditionError(
          absl::StrCat(Mention(name_), cancelled ? " was cancelled" : " was closed",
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
        "SELECT SUM(waiting) FROM batches WHERE owner = ?1 AND waiting > 0", {name_.owner});
    const int64_t waiting = sum.empty() ? 0 : sum[0][0].number;
    if (waiting == 0 || waiting + end_ - stored_ <= limit) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat("you have ", waiting,
                                                     " cases waiting, and the limit is ", limit,
                                                     "; try again once some are judged"));
  }

  // Says whether the batch has changed.
  bool Apply(absl::Time now) {
    const bool closes = !request_.keep_open() && row_.batch.state() == v1::Batch::STATE_OPEN;
    if (end_ > stored_) Append(now);
    if (closes) row_.batch.set_state(v1::Batch::STATE_RUNNING);
    return closes || end_ > stored_;
  }

 private:
  absl::Status CompareWithStored() {
    const int overlap_end = std::min(end_, stored_);
    for (int index = request_.first_index(); index < overlap_end;) {
      ASSIGN_OR_RETURN(const Cases chunk,
                       ReadChunkFrom(transaction_, row_.key, index, overlap_end - index));
      for (int i = 0; i < chunk.size(); ++i, ++index) {
        const v1::Case& sent = request_.cases(index - request_.first_index());
        const std::string difference = Difference(chunk[i], sent);
        if (difference.empty()) continue;
        return absl::AlreadyExistsError(absl::StrCat(
            Mention(name_), " already holds other cases: where \"", std::string(IndexedName(sent)),
            "\" would go, at index ", index, ", it has ", difference));
      }
    }
    return absl::OkStatus();
  }

  void Append(absl::Time now) {
    const int skip = stored_ - request_.first_index();
    transaction_.RequireRoom();
    InsertChunk(transaction_, row_.key, stored_, request_.cases(), skip);
    std::vector<Value> values;
    for (int i = skip; i < request_.cases_size(); ++i) {
      values.insert(values.end(),
                    {row_.key, request_.first_index() + i, Blob{IndexedName(request_.cases(i))},
                     int64_t{v1::VERDICT_PENDING}});
    }
    transaction_.InsertRows("INSERT INTO cases (batch, case_index, name, verdict)", 4, values);
    // queue.cc explains turns.
    transaction_.Run(
        "INSERT INTO queue (batch, first_index, case_count, queued, turn) VALUES (?1, ?2, ?3, ?4, "
        "1 + COALESCE((SELECT turn FROM queue WHERE batch = ?1 ORDER BY first_index DESC LIMIT 1), "
        "(SELECT MIN(turn) FROM queue), 0))",
        {row_.key, stored_, end_ - stored_, absl::ToUnixMillis(now)});
    row_.batch.set_case_count(end_);
    row_.AddToCount(v1::VERDICT_PENDING, end_ - stored_);
  }

  Transaction& transaction_;
  const BatchName& name_;
  const v1::SubmitCasesRequest& request_;
  BatchRow& row_;
  const int stored_;  // The batch's cases before this call.
  const int end_;     // The index after the request's last case.
};

}  // namespace

absl::StatusOr<v1::Batch> Store::Submit(const BatchName& name,
                                        const v1::SubmitCasesRequest& request) {
  return Change([&](Transaction& transaction) -> absl::StatusOr<v1::Batch> {
    std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row && request.first_index() > 0) {
      return absl::FailedPreconditionError("there is no " + Mention(name) +
                                           " to continue; a batch starts at index 0");
    }
    const absl::Time now = clock_();
    if (!row) row = BatchRow::Insert(transaction, name, now);
    if (!row) return absl::UnavailableError(Mention(name) + " was deleted just now; try again");
    const bool is_new = row->saved_state == v1::Batch::STATE_UNSPECIFIED;
    if (is_new) *row->batch.mutable_labels() = request.labels();
    SubmitCall call(transaction, name, request, *row);
    RETURN_IF_ERROR(call.Check());
    RETURN_IF_ERROR(call.CheckBacklog(max_waiting_));
    if (call.Apply(now) || is_new) row->Save(transaction, now);
    return std::move(row->batch);
  });
}

}  // namespace blizzard::store
