// BatchService.SubmitCases with files.

#include <absl/status/statusor.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <functional>
#include <optional>
#include <utility>

#include "blizzard/v1/batch_service.pb.h"
#include "proto/batch_id.h"
#include "proto/chunk.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/api/parts.h"
#include "service/batch/batch_service.h"
#include "service/batch/request_checks.h"
#include "service/files/sent_files.h"
#include "service/input/case_file.h"
#include "service/input/case_stream.h"
#include "service/input/finder.h"
#include "service/rpc/call.h"

namespace blizzard::service {
namespace {

// A call ends well before its caller's deadline, and says where the next goes on.
constexpr absl::Duration kLongestCall = absl::Minutes(1);
constexpr absl::Duration kLongestWaitForRoom = absl::Seconds(2);

absl::StatusOr<v1::SubmitCasesResponse> StoreChunks(const ApiParts& parts, Call& call,
                                                    v1::SubmitCasesRequest request,
                                                    const ChunkSource& source) {
  const auto submit =
      std::bind_front(SubmitCases, std::ref(parts.grading.batches), std::ref(parts.grading.pool),
                      parts.on_judged, std::ref(call));
  const int skipped = request.first_index();
  const bool keep_open = request.keep_open();
  std::optional<v1::SubmitCasesResponse> reply;
  const absl::Time start = absl::Now();
  for (int index = 0;; index += request.cases_size()) {
    ASSIGN_OR_RETURN(Chunk chunk, source());
    *request.mutable_cases() = std::move(chunk.cases);
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    if (!chunk.last && index + request.cases_size() <= skipped) continue;
    request.set_first_index(index);
    request.set_keep_open(keep_open || !chunk.last);

    // This process's own standard input could not be read again.
    const bool may_stop = reply && !parts.files.disk;
    absl::StatusOr<v1::SubmitCasesResponse> stored = absl::ResourceExhaustedError("");
    if (!may_stop || (absl::Now() < start + kLongestCall && !call.draining())) {
      const absl::Time limit = absl::Now() + kLongestWaitForRoom;
      for (stored = submit(request, chunk.parsed);
           may_stop && absl::IsResourceExhausted(stored.status()) && absl::Now() < limit;
           stored = submit(request, chunk.parsed))
        absl::SleepFor(kLongestWaitForRoom / 10);
    }
    if (may_stop && absl::IsResourceExhausted(stored.status())) {
      reply->set_next_index(index);
      return *reply;
    }
    if (!stored.ok() || chunk.last) return stored;
    reply = *std::move(stored);
  }
}

absl::StatusOr<v1::SubmitCasesResponse> SubmitFiles(const ApiParts& parts, Call& call,
                                                    const v1::SubmitCasesRequest& asked) {
  if (asked.files().empty())
    return SubmitCases(parts.grading.batches, parts.grading.pool, parts.on_judged, call, asked, {});
  RETURN_IF_ERROR(FirstError({Check(asked), Check(asked.reading()),
                              Require(asked.cases().empty(), "give either cases or files")}));
  v1::SubmitCasesRequest request = asked;
  request.clear_files();
  if (request.batch_id().empty()) request.set_batch_id(NewBatchId());
  return WithNotes<v1::SubmitCasesResponse>(
      [&](const MessageSink& say) -> absl::StatusOr<v1::SubmitCasesResponse> {
        ASSIGN_OR_RETURN(SentFiles sent,
                         SentFiles::From(asked.files(), parts.files.For(call, request.batch_id())));
        ASSIGN_OR_RETURN(CaseFiles tests, FindCaseFiles(std::move(sent), say));
        return StoreChunks(parts, call, request,
                           ReadAhead(ReadCases(std::move(tests), request.reading())));
      });
}

}  // namespace

void AddBatchFiles(Service& batch_service, const ApiParts& parts) {
  batch_service.methods["SubmitCases"] =
      Unary<v1::SubmitCasesRequest, v1::SubmitCasesResponse>(std::bind_front(SubmitFiles, parts));
}

}  // namespace blizzard::service
