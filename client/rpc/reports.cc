#include "client/rpc/reports.h"

#include <cstdint>
#include <utility>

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

}  // namespace

absl::Status JudgeFiles(const Connection& connection, v1::JudgeRequest request,
                        const Arguments& tests, ReportOutput& output) {
  JudgeStub stub(connection.channel());
  return ReadReport(connection, output, [&](grpc::ClientContext& context, absl::Status& own_fault) {
    auto stream = stub.JudgeFiles(&context);
    const absl::Status sent =
        TakeSnapshot(tests, connection.is_in_process(), kStreamedPieceBytes, [&](v1::File piece) {
          request.clear_files();
          *request.add_files() = std::move(piece);
          return stream->Write(request) ? absl::OkStatus()
                                        : absl::CancelledError("the call has ended");
        });
    if (!absl::IsCancelled(sent)) own_fault = sent;
    if (sent.ok()) stream->WritesDone();
    return stream;
  });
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
