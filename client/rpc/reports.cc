#include "client/rpc/reports.h"

#include <absl/strings/match.h>

#include <cstdint>
#include <utility>

#include "client/files/send.h"
#include "proto/limits.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/retry.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// Small enough to stay in the processor's cache while it is copied.
constexpr size_t kStreamedPieceBytes = 128 << 10;

struct Tries {
  absl::Status last;       // How the last one ended.
  absl::Status own_fault;  // Of this side. No repeat would mend it.
  Retry* retry = nullptr;
};

// `open` starts the call, and sends what it has to. It may set `own_fault`.
absl::Status ReadReport(const Connection& connection, ReportOutput& output, const auto& open,
                        const std::stop_token& stop = {}) {
  Tries tries;
  int64_t most_parts = 0;
  const auto call = [&](grpc::ClientContext& context, Retry& retry) {
    if (!tries.last.ok()) output.Restart();
    tries.retry = &retry;
    const auto stream = open(context, tries);
    v1::Report part;
    for (int64_t parts = 0; tries.own_fault.ok() && stream->Read(&part); ++parts) {
      tries.own_fault = output.Take(part);
      if (parts < most_parts) continue;  // Only getting further is a sign of health.
      most_parts = parts + 1;
      retry.Reset();
    }
    if (!tries.own_fault.ok()) context.TryCancel();
    tries.last = FromGrpc(stream->Finish());
    return tries.own_fault.ok() ? tries.last : absl::OkStatus();
  };
  RETURN_IF_ERROR(connection.Repeat(call, stop));
  return tries.own_fault;
}

// Sends `request` with each piece of the files as it is read.
absl::Status StreamFiles(const Connection& connection, auto request, const Arguments& tests,
                         auto& stream) {
  const absl::Status sent =
      TakeSnapshot(tests, connection.is_in_process(), kStreamedPieceBytes, [&](v1::File piece) {
        request.clear_files();
        *request.add_files() = std::move(piece);
        return stream.Write(request) ? absl::OkStatus()
                                     : absl::CancelledError("the call has ended");
      });
  if (sent.ok()) stream.WritesDone();
  return absl::IsCancelled(sent) ? absl::OkStatus() : sent;  // Then the stream tells why.
}

}  // namespace

absl::Status JudgeFiles(const Connection& connection, const v1::JudgeRequest& request,
                        const Arguments& tests, ReportOutput& output) {
  JudgeStub stub(connection.channel());
  return ReadReport(connection, output, [&](grpc::ClientContext& context, Tries& tries) {
    auto stream = stub.JudgeFiles(&context);
    tries.own_fault = StreamFiles(connection, request, tests, *stream);
    return stream;
  });
}

absl::Status SubmitFiles(const Connection& connection, const v1::SubmitCasesRequest& request,
                         const Arguments& tests, Console& console) {
  BatchStub stub(connection.channel());
  ReportOutput output(console);
  bool has_uploaded = false;
  // Each try sends every case, since the files or the batch may have changed meanwhile.
  const auto open = [&](grpc::ClientContext& context, Tries& tries) {
    // An upload costs more than a stream, but it gets through a connection that keeps breaking.
    const bool has_broken = !tries.last.ok() && !absl::IsResourceExhausted(tries.last);
    absl::StatusOr<Files> files = Files();
    if (has_broken) files = SendFiles(connection, tests, console, request.batch_id());
    auto stream = stub.SubmitFiles(&context);
    if (!has_broken || absl::IsFailedPrecondition(files.status())) {  // A stream needs no quota.
      tries.own_fault = StreamFiles(connection, request, tests, *stream);
    } else if (files.ok()) {
      if (!std::exchange(has_uploaded, true)) tries.retry->Reset();
      v1::SubmitCasesRequest whole = request;
      *whole.mutable_files() = *std::move(files);
      stream->WriteLast(whole, {});
    } else {
      tries.own_fault = files.status();
    }
    return stream;
  };
  absl::Status stored = ReadReport(connection, output, open);
  // Deleting another batch of the same files takes their upload with it.
  if (absl::StrContains(stored.message(), kUploadAgain))
    stored = ReadReport(connection, output, open);
  return WithAdvice(connection, request.batch_id(), output.Finish(stored).status());
}

absl::Status FetchReport(const Connection& connection, const v1::ExportBatchRequest& request,
                         ReportOutput& output) {
  BatchStub stub(connection.channel());
  return ReadReport(connection, output, [&](grpc::ClientContext& context, Tries& /*tries*/) {
    return stub.StreamBatchReport(&context, request);
  });
}

absl::Status FetchReport(const Connection& connection, const v1::ExportGradebookRequest& request,
                         ReportOutput& output, const std::stop_token& stop) {
  GradingStub stub(connection.channel());
  const auto open = [&](grpc::ClientContext& context, Tries& /*tries*/) {
    return stub.StreamGradebookReport(&context, request);
  };
  return ReadReport(connection, output, open, stop);
}

}  // namespace blizzard::client
