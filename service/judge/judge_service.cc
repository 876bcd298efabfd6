#include "service/judge/judge_service.h"

#include <functional>
#include <limits>
#include <optional>
#include <utility>

#include "blizzard/v1/judge_service.pb.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

absl::StatusOr<v1::JudgeResponse> Judge(ThreadPool& pool, const ResultObserver& on_judged,
                                        const Call& call, const v1::JudgeRequest& request,
                                        int first_index) {
  if (request.cases().empty()) return absl::InvalidArgumentError("the request has no cases");
  std::optional<Results> results =
      JudgeCases(pool, request.cases(), first_index, [&call] { return call.cancelled(); });
  if (!results) return absl::CancelledError("the call was cancelled");
  if (on_judged) on_judged(*results);
  v1::JudgeResponse reply;
  reply.set_takes_packed_text(true);
  *reply.mutable_results() = *std::move(results);
  return reply;
}

absl::Status JudgeStream(ThreadPool& pool, const ResultObserver& on_judged, Call& call) {
  for (int index = 0; index <= std::numeric_limits<int>::max() - kMaxCasesPerMessage;) {
    google::protobuf::Arena arena;
    v1::JudgeRequest& request = *v1::JudgeRequest::default_instance().New(&arena);
    const absl::StatusOr<bool> read = call.Read(request);
    if (!read.ok() || !*read) return read.status();
    ASSIGN_OR_RETURN(const v1::JudgeResponse reply, Judge(pool, on_judged, call, request, index));
    RETURN_IF_ERROR(call.Write(reply));
    index += request.cases_size();
  }
  return absl::UnavailableError("this stream has run out of indices; open another");
}

}  // namespace

Service JudgeService(ThreadPool& pool, int max_calls, const ResultObserver& on_judged) {
  const auto judge = [&pool, on_judged](const Call& call, const v1::JudgeRequest& request) {
    return Judge(pool, on_judged, call, request, 0);
  };
  return {.name = "blizzard.v1.JudgeService",
          .methods = {{"Judge", Unary<v1::JudgeRequest, v1::JudgeResponse>(judge)},
                      {"JudgeStream", std::bind_front(JudgeStream, std::ref(pool), on_judged)}},
          .max_calls = max_calls,
          .for_readers = {"Judge", "JudgeStream"}};
}

}  // namespace blizzard::service
