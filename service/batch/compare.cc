// Two batches mostly have the same names in the same places, so they are read side by side, and
// only a case that is out of step is looked up by its name.

#include "service/batch/compare.h"

#include <cstdint>
#include <optional>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "proto/print/words.h"
#include "proto/support/status_macros.h"
#include "service/batch/page_token.h"

namespace blizzard::service {
namespace {

// A reply has at most two differences for each place, and three results.
constexpr int kPlacesTogether = 300;
constexpr int kPlacesInReply = 100 * kPlacesTogether;

struct Side {
  store::Store& store;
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

}  // namespace

absl::StatusOr<v1::CompareBatchesResponse> CompareBatches(
    store::Store& store, Call& call, const v1::CompareBatchesRequest& request) {
  const std::string listing = "compare " + request.old_batch_id() + '\n' + request.new_batch_id();
  PagePosition position;
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(position, ReadPageToken(listing, request.page_token()));
  }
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

}  // namespace blizzard::service
