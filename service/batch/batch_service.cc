#include "service/batch/batch_service.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "blizzard/v1/case.pb.h"
#include "proto/batch_id.h"
#include "proto/files/file_name.h"
#include "proto/print/words.h"
#include "proto/times.h"
#include "service/base/digest.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;
using store::Store;

constexpr int kUsualBatchesPerPage = 100;
constexpr size_t kMaxLabelSearchBytes = 256;
constexpr int kMaxBatchesPerPage = 500;  // With the largest labels, these still fit a message.

store::BatchName Named(const Call& call, const std::string& id) { return {call.owner(), id}; }

std::set<v1::Verdict> ToSet(const google::protobuf::RepeatedField<int>& verdicts) {
  std::set<v1::Verdict> set;
  for (const int verdict : verdicts) set.insert(static_cast<v1::Verdict>(verdict));
  return set;
}

StatusOr<v1::GetBatchResponse> GetBatch(Store& store, Call& call,
                                        const v1::GetBatchRequest& request) {
  RETURN_IF_ERROR(FirstError({CheckBatchId(request.batch_id()), CheckWait(request.wait())}));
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
  if (!request.label_search().empty()) digest.Add(request.label_search());
  for (const auto& [key, value] : Labels(request.labels().begin(), request.labels().end())) {
    digest.Add(key);
    digest.Add(value);
  }
  return "batches " + digest.Hex().substr(0, 16);
}

StatusOr<v1::ListBatchesResponse> ListBatches(Store& store, Call& call,
                                              const v1::ListBatchesRequest& request) {
  RETURN_IF_ERROR(
      FirstError({Require(v1::Batch::State_IsValid(request.state()), "state is unknown"),
                  CheckLabels(request.labels()),
                  Require(request.id_prefix().size() <= kMaxBatchIdBytes,
                          "id_prefix is longer than an id can be"),
                  Require(request.label_search().size() <= kMaxLabelSearchBytes,
                          "label_search is over ", kMaxLabelSearchBytes, " bytes"),
                  NotNegative("page_size", request.page_size())}));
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
  RETURN_IF_ERROR(
      FirstError({CheckBatchId(request.batch_id()),
                  Require(request.has_index() || request.has_name(), "give an index or a name"),
                  NotNegative("index", request.index())}));
  StatusOr<v1::GetCaseResultResponse> reply =
      store.GetResult(Named(call, request.batch_id()), request);
  if (reply.ok() && reply->ByteSizeLong() > kMaxMessageBytes) reply->clear_input();
  return reply;
}

StatusOr<v1::ListCaseResultsResponse> ListCaseResults(Store& store, Call& call,
                                                      const v1::ListCaseResultsRequest& request) {
  RETURN_IF_ERROR(FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                              NotNegative("page_size", request.page_size()),
                              NotNegative("first_index", request.first_index()),
                              Require(request.name_contains().size() <= kMaxNameBytes,
                                      "name_contains is over ", kMaxNameBytes, " bytes")}));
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
  RETURN_IF_ERROR(FirstError({CheckBatchId(request.batch_id()), CheckVerdicts(request.verdicts()),
                              NotNegative("first_index", request.first_index())}));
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

// CompareBatches reads its batches side by side, since they mostly have the same names in the same
// places. Only a case that is out of step is looked up by its name.

// A reply has at most two differences for each place, and three results.
constexpr int kPlacesTogether = 300;
constexpr int kPlacesInReply = 100 * kPlacesTogether;

struct Side {
  Store& store;
  store::BatchName name;
  store::ResultPage page;

  absl::Status ReadFrom(int index) {
    ASSIGN_OR_RETURN(
        page, store.ListResults(
                  name, {.first_index = index, .limit = kPlacesTogether, .include_pending = true}));
    if (page.batch.has_end_time()) return absl::OkStatus();
    return absl::FailedPreconditionError(WhyIncomplete(page.batch));
  }

  const v1::CaseResult* At(int place) const {
    return place < page.results.size() ? &page.results[place] : nullptr;
  }

  absl::StatusOr<std::optional<v1::CaseResult>> Named(const std::string& case_name) const {
    v1::GetCaseResultRequest request;
    request.set_name(case_name);
    const absl::StatusOr<v1::GetCaseResultResponse> found = store.GetResult(name, request);
    if (absl::IsNotFound(found.status())) return std::nullopt;
    RETURN_IF_ERROR(found.status());
    return found->result();
  }
};

void AddIfDifferent(const v1::CaseResult* before, const v1::CaseResult* after,
                    v1::CompareBatchesResponse& reply) {
  const auto outcome = [](const v1::CaseResult& result) {
    return std::tuple(result.verdict(), result.has_score(), result.score(), result.has_claimed(),
                      result.claimed());
  };
  if (before != nullptr && after != nullptr && outcome(*before) == outcome(*after)) return;
  v1::CompareBatchesResponse::Difference& difference = *reply.add_differences();
  if (before != nullptr) difference.set_name((*difference.mutable_old_result() = *before).name());
  if (after != nullptr) difference.set_name((*difference.mutable_new_result() = *after).name());
}

absl::Status ComparePlace(const Side& old_side, const Side& new_side, int place,
                          v1::CompareBatchesResponse& reply) {
  const v1::CaseResult* const before = old_side.At(place);
  const v1::CaseResult* const after = new_side.At(place);
  if (before != nullptr && after != nullptr && before->name() == after->name()) {
    AddIfDifferent(before, after, reply);
    return absl::OkStatus();
  }
  if (before != nullptr) {
    ASSIGN_OR_RETURN(const auto match, new_side.Named(before->name()));
    AddIfDifferent(before, match ? &*match : nullptr, reply);
  }
  if (after != nullptr) {
    ASSIGN_OR_RETURN(const auto match, old_side.Named(after->name()));
    if (!match) AddIfDifferent(nullptr, after, reply);
  }
  return absl::OkStatus();
}

StatusOr<v1::CompareBatchesResponse> CompareBatches(Store& store, Call& call,
                                                    const v1::CompareBatchesRequest& request) {
  RETURN_IF_ERROR(
      FirstError({CheckBatchId(request.old_batch_id()), CheckBatchId(request.new_batch_id())}));
  const std::string listing = "compare " + request.old_batch_id() + '\n' + request.new_batch_id();
  ASSIGN_OR_RETURN(PagePosition position, StartOfPage(listing, request.page_token()));
  Side old_side = {store, {call.owner(), request.old_batch_id()}};
  Side new_side = {store, {call.owner(), request.new_batch_id()}};
  v1::CompareBatchesResponse reply;
  for (const int end = position.index() + kPlacesInReply;
       reply.differences().empty() && position.index() < end;) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    RETURN_IF_ERROR(old_side.ReadFrom(position.index()));
    RETURN_IF_ERROR(new_side.ReadFrom(position.index()));
    // Keys only grow, so their sum changes if either batch has been replaced.
    const int64_t keys = old_side.page.key + new_side.page.key;
    if (position.key != 0 && position.key != keys)
      return absl::NotFoundError("a batch has been deleted");
    for (int place = 0; place < kPlacesTogether; ++place)
      RETURN_IF_ERROR(ComparePlace(old_side, new_side, place, reply));
    if (old_side.page.last && new_side.page.last) return reply;
    position = {keys, position.offset + kPlacesTogether};
  }
  reply.set_next_page_token(MakePageToken(listing, position));
  return reply;
}

StatusOr<v1::CancelBatchResponse> CancelBatch(Store& store, Call& call,
                                              const v1::CancelBatchRequest& request) {
  RETURN_IF_ERROR(CheckBatchId(request.batch_id()));
  v1::CancelBatchResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_batch(), store.Cancel(Named(call, request.batch_id())));
  return reply;
}

StatusOr<v1::DeleteBatchResponse> DeleteBatch(Store& store, Call& call,
                                              const v1::DeleteBatchRequest& request) {
  RETURN_IF_ERROR(CheckBatchId(request.batch_id()));
  ASSIGN_OR_RETURN(const bool deleted, store.Delete(Named(call, request.batch_id())));
  PurgeForAMoment(store);
  v1::DeleteBatchResponse reply;
  reply.set_deleted(deleted);
  return reply;
}

template <typename Request, typename Reply>
Handler OnStore(Store& store, StatusOr<Reply> (*method)(Store&, Call&, const Request&)) {
  return Unary<Request, Reply>(std::bind_front(method, std::ref(store)));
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
  const std::string id = request.batch_id().empty() ? NewId() : request.batch_id();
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

Service BatchService(Store& store, int max_calls) {
  return {.name = "blizzard.v1.BatchService",
          .methods = {{"GetBatch", OnStore(store, GetBatch)},
                      {"ListBatches", OnStore(store, ListBatches)},
                      {"GetCaseResult", OnStore(store, GetCaseResult)},
                      {"ListCaseResults", OnStore(store, ListCaseResults)},
                      {"WatchBatch", OneRequest<v1::WatchBatchRequest>(
                                         std::bind_front(WatchBatch, std::ref(store)))},
                      {"CompareBatches", OnStore(store, CompareBatches)},
                      {"CancelBatch", OnStore(store, CancelBatch)},
                      {"DeleteBatch", OnStore(store, DeleteBatch)}},
          .max_calls = max_calls,
          .for_readers = {"GetBatch", "ListBatches", "GetCaseResult", "ListCaseResults",
                          "WatchBatch", "CompareBatches"},
          .not_for_assistants = {"DeleteBatch"}};
}

}  // namespace blizzard::service
