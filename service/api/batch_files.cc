// BatchService.SubmitFiles, and SubmitCases with files.

#include <absl/status/statusor.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <functional>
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
#include "service/input/test_source.h"
#include "service/rpc/call.h"
#include "service/store/uploads.h"

namespace blizzard::service {
namespace {

// How long a call that has begun to store waits for the caller's queue to shorten.
constexpr absl::Duration kLongestWaitForRoom = absl::Seconds(2);

absl::StatusOr<v1::SubmitCasesResponse> StoreFiles(const ApiParts& parts, Call& call,
                                                   v1::SubmitCasesRequest request, SentFiles sent,
                                                   const MessageSink& say,
                                                   const ReportSink& on_progress) {
  ASSIGN_OR_RETURN(const auto tests, TestSource::Open(std::move(sent), {request.reading()}, say));
  const ChunkSource source = tests.Cases();
  const bool keep_open = request.keep_open();
  absl::StatusOr<v1::SubmitCasesResponse> reply;
  for (Chunk chunk; !chunk.last;) {
    ASSIGN_OR_RETURN(chunk, source());
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    *request.mutable_cases() = std::move(chunk.cases);
    request.set_keep_open(keep_open || !chunk.last);
    const absl::Time limit = reply.ok() ? absl::Now() + kLongestWaitForRoom : absl::InfinitePast();
    while (true) {
      reply = SubmitCases(parts.grading.batches, parts.grading.pool, parts.on_judged, call, request,
                          chunk.parsed);
      if (reply.ok()) break;
      if (!absl::IsResourceExhausted(reply.status()) || absl::Now() > limit) return reply;
      absl::SleepFor(kLongestWaitForRoom / 10);
    }
    request.set_first_index(request.first_index() + request.cases_size());
    RETURN_IF_ERROR(on_progress(ProgressPart(chunk.progress, request.first_index(), "stored")));
  }
  return reply;
}

absl::StatusOr<v1::SubmitCasesResponse> Submit(const ApiParts& parts, Call& call,
                                               const v1::SubmitCasesRequest& asked) {
  if (asked.files().empty())
    return SubmitCases(parts.grading.batches, parts.grading.pool, parts.on_judged, call, asked, {});
  RETURN_IF_ERROR(FirstError({Check(asked), Check(asked.reading()),
                              Require(asked.cases().empty(), "give either cases or files")}));
  v1::SubmitCasesRequest request = asked;
  request.clear_files();
  if (request.batch_id().empty()) request.set_batch_id(NewId());
  ASSIGN_OR_RETURN(SentFiles sent,
                   SentFiles::From(asked.files(), parts.files.For(call, request.batch_id())));
  auto reply = WithNotes<v1::SubmitCasesResponse>([&](const MessageSink& say) {
    return StoreFiles(parts, call, request, std::move(sent), say,
                      [](const v1::Report& /*progress*/) { return absl::OkStatus(); });
  });
  // The caller never learns the id that we made up, and so could not finish or delete the batch.
  if (!reply.ok() && asked.batch_id().empty())
    RETURN_IF_ERROR(parts.grading.batches.Delete({call.owner(), request.batch_id()}).status());
  return reply;
}

absl::Status SubmitFiles(const ApiParts& parts, Call& call, const v1::SubmitCasesRequest& request,
                         SentFiles sent, const ReportSink& sink) {
  RETURN_IF_ERROR(FirstError({CheckBatchId(request.batch_id()), Check(request)}));
  RETURN_IF_ERROR(
      store::Uploads(parts.grading.batches).DeleteOfBatch({call.owner(), request.batch_id()}));
  RETURN_IF_ERROR(StoreFiles(parts, call, request, std::move(sent), NotesTo(sink), sink).status());
  return sink(LastPart(v1::OUTCOME_PASSED));
}

}  // namespace

void AddBatchFiles(Service& batch_service, const ApiParts& parts) {
  using Request = v1::SubmitCasesRequest;
  batch_service.methods["SubmitCases"] =
      Unary<Request, v1::SubmitCasesResponse>(std::bind_front(Submit, parts));
  batch_service.methods["SubmitFiles"] =
      WithStreamedFiles<Request>(parts.files, std::bind_front(SubmitFiles, parts));
}

}  // namespace blizzard::service
