#include "client/rpc/reports.h"

#include <absl/strings/match.h>

#include <cstdint>
#include <utility>

#include "client/files/send.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/retry.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// Small enough to stay in the processor's cache while it is copied.
constexpr size_t kStreamedPieceBytes = 128 << 10;

// `open` starts the call, and sends what it has to. It may set the fault of this side.
absl::Status ReadReport(const Connection& connection, ReportOutput& output, const auto& open,
                        const std::stop_token& stop = {}) {
  absl::Status own_fault;  // No repeat would mend it.
  bool is_repeat = false;
  int64_t most_parts = 0;
  const auto call = [&](grpc::ClientContext& context, Retry& retry) {
    if (std::exchange(is_repeat, true)) output.Restart();
    const auto stream = open(context, own_fault);
    v1::Report part;
    for (int64_t parts = 0; own_fault.ok() && stream->Read(&part); ++parts) {
      own_fault = output.Take(part);
      if (parts < most_parts) continue;  // Only getting further is a sign of health.
      most_parts = parts + 1;
      retry.Reset();
    }
    if (!own_fault.ok()) context.TryCancel();
    const absl::Status ended = FromGrpc(stream->Finish());
    return own_fault.ok() ? ended : absl::OkStatus();
  };
  RETURN_IF_ERROR(connection.Repeat(call, stop));
  return own_fault;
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
  return ReadReport(connection, output, [&](grpc::ClientContext& context, absl::Status& own_fault) {
    auto stream = stub.JudgeFiles(&context);
    own_fault = StreamFiles(connection, request, tests, *stream);
    return stream;
  });
}

absl::Status SubmitFiles(const Connection& connection, v1::SubmitCasesRequest request,
                         const Arguments& tests, Console& console) {
  BatchStub stub(connection.channel());
  ReportOutput output(console);
  bool is_repeat = false;
  const auto open = [&](grpc::ClientContext& context, absl::Status& own_fault) {
    if (!std::exchange(is_repeat, true)) {
      auto stream = stub.SubmitFiles(&context);
      own_fault = StreamFiles(connection, request, tests, *stream);
      return stream;
    }
    // An upload costs more than a stream, but it gets through a connection that keeps breaking.
    const absl::StatusOr<Files> files = SendFiles(connection, tests, console, request.batch_id());
    own_fault = files.status();
    *request.mutable_files() = files.value_or(Files());
    request.set_first_index(static_cast<int>(output.progress_count()));
    auto stream = stub.SubmitFiles(&context);
    if (files.ok()) stream->WriteLast(request, {});
    return stream;
  };
  absl::Status stored = ReadReport(connection, output, open);
  // Deleting another batch of the same files takes their upload with it.
  if (absl::StrContains(stored.message(), "upload it again"))
    stored = ReadReport(connection, output, open);
  return WithAdvice(connection, request.batch_id(), output.Finish(stored).status());
}

absl::Status FetchReport(const Connection& connection, const v1::ExportBatchRequest& request,
                         ReportOutput& output) {
  BatchStub stub(connection.channel());
  return ReadReport(connection, output,
                    [&](grpc::ClientContext& context, absl::Status& /*own_fault*/) {
                      return stub.StreamBatchReport(&context, request);
                    });
}

absl::Status FetchReport(const Connection& connection, const v1::ExportGradebookRequest& request,
                         ReportOutput& output, const std::stop_token& stop) {
  GradingStub stub(connection.channel());
  const auto open = [&](grpc::ClientContext& context, absl::Status& /*own_fault*/) {
    return stub.StreamGradebookReport(&context, request);
  };
  return ReadReport(connection, output, open, stop);
}

}  // namespace blizzard::client
