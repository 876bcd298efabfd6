#include "service/batch/batch_service.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <utility>

#include "proto/batch_id.h"
#include "proto/limits.h"
#include "service/base/status_macros.h"
#include "service/batch/page_token.h"
#include "service/batch/request_checks.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;
using std::chrono::steady_clock;
using store::Store;

constexpr int kUsualBatchesPerPage = 100;
constexpr int kMaxBatchesPerPage = 500;  // With the largest labels, these still fit a message.

store::BatchName Named(const Call& call, const std::string& id) { return {call.owner(), id}; }

int PageSize(int asked, int usual, int most) { return asked == 0 ? usual : std::min(asked, most); }

std::set<v1::Verdict> ToSet(const google::protobuf::RepeatedField<int>& verdicts) {
  std::set<v1::Verdict> set;
  for (const int verdict : verdicts) set.insert(static_cast<v1::Verdict>(verdict));
  return set;
}

template <typename Reply>
StatusOr<Reply> ReplyWith(StatusOr<v1::Batch> batch) {
  Reply reply;
  ASSIGN_OR_RETURN(*reply.mutable_batch(), std::move(batch));
  return reply;
}

// Waits for a change to the batch, for up to `limit`, unless the call should end instead.
absl::Status AwaitChange(store::ChangeSignal::Subscription& changes, const Call& call,
                         absl::Duration limit = absl::InfiniteDuration()) {
  // gRPC does not tell a waiting thread that its call is over, so it must be asked.
  constexpr absl::Duration kPoll = absl::Milliseconds(250);
  for (; limit > absl::ZeroDuration(); limit -= kPoll) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    if (call.draining()) return absl::UnavailableError("the server is stopping");
    if (changes.Wait(absl::ToChronoNanoseconds(std::min(limit, kPoll)))) break;
  }
  return absl::OkStatus();
}

StatusOr<v1::SubmitCasesResponse> SubmitCases(Store& store, Call& call,
                                              const v1::SubmitCasesRequest& request) {
  const std::string id = request.batch_id().empty() ? NewBatchId() : request.batch_id();
  return ReplyWith<v1::SubmitCasesResponse>(store.Submit(Named(call, id), request));
}

StatusOr<v1::GetBatchResponse> GetBatch(Store& store, Call& call,
                                        const v1::GetBatchRequest& request) {
  const absl::Duration wait =
      absl::Seconds(request.wait().seconds()) + absl::Nanoseconds(request.wait().nanos());
  if (wait > absl::ZeroDuration()) {
    RETURN_IF_ERROR(call.StartWaiting());
  }
  const store::BatchName name = Named(call, request.batch_id());
  store::ChangeSignal::Subscription changes = store.WatchBatch(name);
  for (const steady_clock::time_point start = steady_clock::now();;) {
    StatusOr<v1::Batch> batch = store.GetBatch(name);
    const absl::Duration left = wait - absl::FromChrono(steady_clock::now() - start);
    if (!batch.ok() || batch->has_end_time() || left <= absl::ZeroDuration()) {
      return ReplyWith<v1::GetBatchResponse>(std::move(batch));
    }
    RETURN_IF_ERROR(AwaitChange(changes, call, left));
  }
}

StatusOr<v1::ListBatchesResponse> ListBatches(Store& store, Call& call,
                                              const v1::ListBatchesRequest& request) {
  const std::string listing = absl::StrCat("batches ", request.state());
  std::optional<store::BatchKey> before;
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(const PagePosition position, ReadPageToken(listing, request.page_token()));
    before = position.batch_key;
  }
  ASSIGN_OR_RETURN(
      store::BatchPage page,
      store.ListBatches(call.owner(), request.state(), before,
                        PageSize(request.page_size(), kUsualBatchesPerPage, kMaxBatchesPerPage)));
  v1::ListBatchesResponse reply;
  for (v1::Batch& batch : page.batches) *reply.add_batches() = std::move(batch);
  if (const auto next = page.next) reply.set_next_page_token(MakePageToken(listing, {*next}));
  return reply;
}

StatusOr<v1::GetCaseResultResponse> GetCaseResult(Store& store, Call& call,
                                                  const v1::GetCaseResultRequest& request) {
  StatusOr<v1::GetCaseResultResponse> reply =
      store.GetResult(Named(call, request.batch_id()), request);
  if (reply.ok() && reply->ByteSizeLong() > kMaxMessageBytes) reply->clear_input();
  return reply;
}

StatusOr<v1::ListCaseResultsResponse> ListCaseResults(Store& store, Call& call,
                                                      const v1::ListCaseResultsRequest& request) {
  store::ResultQuery query = {
      .limit = PageSize(request.page_size(), kMaxCasesPerMessage, kMaxCasesPerMessage),
      .verdicts = ToSet(request.verdicts()),
      .include_pending = request.include_pending()};
  const std::string listing =
      absl::StrCat(query.include_pending ? "all " : "judged ", absl::StrJoin(query.verdicts, ","),
                   " ", request.batch_id());
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(const PagePosition position, ReadPageToken(listing, request.page_token()));
    query.key = position.batch_key;
    query.first_index = position.index;
  }
  ASSIGN_OR_RETURN(store::ResultPage page,
                   store.ListResults(Named(call, request.batch_id()), query));
  v1::ListCaseResultsResponse reply;
  *reply.mutable_results() = std::move(page.results);
  *reply.mutable_batch() = std::move(page.batch);
  if (!page.last) reply.set_next_page_token(MakePageToken(listing, {page.key, page.next_index}));
  return reply;
}

absl::Status WatchBatch(Store& store, Call& call, const v1::WatchBatchRequest& request) {
  RETURN_IF_ERROR(Check(request));
  RETURN_IF_ERROR(call.StartWaiting());
  store::ResultQuery query = {.first_index = request.first_index(),
                              .limit = kMaxCasesPerMessage,
                              .verdicts = ToSet(request.verdicts())};
  const store::BatchName name = Named(call, request.batch_id());
  store::ChangeSignal::Subscription changes = store.WatchBatch(name);
  for (v1::Batch::State sent_state = v1::Batch::STATE_UNSPECIFIED;;) {
    ASSIGN_OR_RETURN(store::ResultPage page, store.ListResults(name, query));
    if (page.next_index == query.first_index && page.batch.state() == sent_state) {
      RETURN_IF_ERROR(AwaitChange(changes, call));
      continue;
    }
    query.key = page.key;
    query.first_index = page.next_index;
    sent_state = page.batch.state();
    v1::WatchBatchResponse reply;
    *reply.mutable_results() = std::move(page.results);
    *reply.mutable_batch() = std::move(page.batch);
    reply.set_next_index(page.next_index);
    if (absl::Status sent = call.Write(reply); !sent.ok() || page.last) return sent;
  }
}

StatusOr<v1::CancelBatchResponse> CancelBatch(Store& store, Call& call,
                                              const v1::CancelBatchRequest& request) {
  return ReplyWith<v1::CancelBatchResponse>(store.Cancel(Named(call, request.batch_id())));
}

StatusOr<v1::DeleteBatchResponse> DeleteBatch(Store& store, Call& call,
                                              const v1::DeleteBatchRequest& request) {
  ASSIGN_OR_RETURN(const bool deleted, store.Delete(Named(call, request.batch_id())));
  // So that the caller's next batch can use the space. Workers purge whatever is left.
  const steady_clock::time_point limit = steady_clock::now() + std::chrono::seconds(2);
  while (steady_clock::now() < limit && store.Purge().value_or(false)) {
  }
  v1::DeleteBatchResponse reply;
  reply.set_deleted(deleted);
  return reply;
}

template <typename Request, typename Reply>
Handler CheckedUnary(Store& store, StatusOr<Reply> (*method)(Store&, Call&, const Request&)) {
  return Unary<Request, Reply>(
      [&store, method](Call& call, const Request& request) -> StatusOr<Reply> {
        RETURN_IF_ERROR(Check(request));
        return method(store, call, request);
      });
}

}  // namespace

Service BatchService(Store& store, int max_calls) {
  return {.name = "blizzard.v1.BatchService",
          .methods = {{"SubmitCases", CheckedUnary(store, SubmitCases)},
                      {"GetBatch", CheckedUnary(store, GetBatch)},
                      {"ListBatches", CheckedUnary(store, ListBatches)},
                      {"GetCaseResult", CheckedUnary(store, GetCaseResult)},
                      {"ListCaseResults", CheckedUnary(store, ListCaseResults)},
                      {"WatchBatch", OneRequest<v1::WatchBatchRequest>(
                                         std::bind_front(WatchBatch, std::ref(store)))},
                      {"CancelBatch", CheckedUnary(store, CancelBatch)},
                      {"DeleteBatch", CheckedUnary(store, DeleteBatch)}},
          .max_calls = max_calls};
}

}  // namespace blizzard::service
