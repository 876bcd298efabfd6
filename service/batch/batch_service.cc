#include "service/batch/batch_service.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "blizzard/v1/case.pb.h"
#include "proto/batch_id.h"
#include "proto/chunk.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/base/digest.h"
#include "service/batch/compare.h"
#include "service/batch/page_token.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/store/sql/change_signal.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;

using store::Store;

constexpr int kUsualBatchesPerPage = 100;
constexpr int kMaxBatchesPerPage = 500;  // With the largest labels, these still fit a message.

store::BatchName Named(const Call& call, const std::string& id) { return {call.owner(), id}; }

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

StatusOr<v1::GetBatchResponse> GetBatch(Store& store, Call& call,
                                        const v1::GetBatchRequest& request) {
  const store::BatchName name = Named(call, request.batch_id());
  v1::GetBatchResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_batch(),
                   ReadUntil(
                       store.WatchBatch(name), call, ToDuration(request.wait()),
                       [&] { return store.GetBatch(name); },
                       [](const v1::Batch& batch) { return batch.has_end_time(); }));
  ASSIGN_OR_RETURN(const std::optional<std::string> current,
                   store.SupersededBy(name.owner, reply.batch()));
  if (current) reply.set_superseded_by(*current);
  return reply;
}

// Equal only for the same filters.
std::string ListingOf(const v1::ListBatchesRequest& request) {
  Digest digest;
  digest.Add(absl::StrCat(request.state(), " ", MicrosOf(request.since()), " ",
                          MicrosOf(request.until()), " ", request.id_prefix()));
  for (const auto& [key, value] : Labels(request.labels().begin(), request.labels().end())) {
    digest.Add(key);
    digest.Add(value);
  }
  return "batches " + digest.Hex().substr(0, 16);
}

StatusOr<v1::ListBatchesResponse> ListBatches(Store& store, Call& call,
                                              const v1::ListBatchesRequest& request) {
  const std::string listing = ListingOf(request);
  std::optional<store::BatchPlace> before;
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(const PagePosition position, ReadPageToken(listing, request.page_token()));
    before = {.created = position.offset, .key = position.key};
  }
  ASSIGN_OR_RETURN(
      store::BatchPage page,
      store.ListBatches(call.owner(), request, before,
                        PageSize(request.page_size(), kUsualBatchesPerPage, kMaxBatchesPerPage)));
  v1::ListBatchesResponse reply;
  for (v1::Batch& batch : page.batches) {
    batch.clear_groups();  // They might not fit the message.
    *reply.add_batches() = std::move(batch);
  }
  if (const auto next = page.next)
    reply.set_next_page_token(MakePageToken(listing, {next->key, next->created}));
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
      .first_index = request.first_index(),
      .limit = PageSize(request.page_size(), kMaxCasesPerMessage, kMaxCasesPerMessage),
      .verdicts = ToSet(request.verdicts()),
      .include_pending = request.include_pending(),
      .name_contains = CaseName(request.name_contains())};
  const std::string listing = absl::StrCat(
      query.include_pending ? "all " : "judged ", absl::StrJoin(query.verdicts, ","), " ",
      request.batch_id(), query.name_contains.empty() ? "" : "\n", query.name_contains);
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(const PagePosition position, ReadPageToken(listing, request.page_token()));
    query.key = position.key;
    query.first_index = position.index();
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
  PurgeForAMoment(store);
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

StatusOr<v1::SubmitCasesResponse> SubmitCases(Store& store, ThreadPool& pool,
                                              const ResultObserver& on_recorded, Call& call,
                                              const v1::SubmitCasesRequest& request,
                                              std::span<const Checked<ParsedCase>> parsed) {
  RETURN_IF_ERROR(Check(request));
  std::optional<Results> results;
  if (request.judge_now()) {
    results = JudgeCases(
        pool, request.cases(), request.first_index(), [&call] { return call.cancelled(); }, parsed);
    if (!results) return absl::CancelledError("the call was cancelled");
  }
  const std::string id = request.batch_id().empty() ? NewBatchId() : request.batch_id();
  v1::SubmitCasesResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_batch(),
                   store.Submit(Named(call, id), request, results ? &*results : nullptr));
  if (results && on_recorded) on_recorded(*results);
  return reply;
}

void PurgeForAMoment(Store& store) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (std::chrono::steady_clock::now() < limit && store.Purge().value_or(false)) {
  }
}

Service BatchService(Store& store, ThreadPool& pool, int max_calls,
                     const ResultObserver& on_recorded) {
  return {.name = "blizzard.v1.BatchService",
          .methods = {{"SubmitCases", Unary<v1::SubmitCasesRequest, v1::SubmitCasesResponse>(
                                          [&store, &pool, on_recorded](
                                              Call& call, const v1::SubmitCasesRequest& request) {
                                            return SubmitCases(store, pool, on_recorded, call,
                                                               request, {});
                                          })},
                      {"GetBatch", CheckedUnary(store, GetBatch)},
                      {"ListBatches", CheckedUnary(store, ListBatches)},
                      {"GetCaseResult", CheckedUnary(store, GetCaseResult)},
                      {"ListCaseResults", CheckedUnary(store, ListCaseResults)},
                      {"WatchBatch", OneRequest<v1::WatchBatchRequest>(
                                         std::bind_front(WatchBatch, std::ref(store)))},
                      {"CompareBatches", CheckedUnary(store, CompareBatches)},
                      {"CancelBatch", CheckedUnary(store, CancelBatch)},
                      {"DeleteBatch", CheckedUnary(store, DeleteBatch)}},
          .max_calls = max_calls,
          .for_readers = {"GetBatch", "ListBatches", "GetCaseResult", "ListCaseResults",
                          "WatchBatch", "CompareBatches"}};
}

}  // namespace blizzard::service
