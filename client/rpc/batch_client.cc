#include "client/rpc/batch_client.h"

#include <grpcpp/channel.h>

#include <chrono>

#include "blizzard/v1/batch_service.grpc.pb.h"
#include "service/base/status_macros.h"

namespace blizzard::client {
namespace {

using absl::StatusOr;
using Stub = v1::BatchService::Stub;

// For a server that is alive but stuck. Keepalive detects a dead one sooner.
constexpr std::chrono::minutes kCallDeadline(2);

template <typename Request, typename Reply>
StatusOr<Reply> Repeat(const Connection& connection,
                       grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                       const Request& request) {
  Stub stub(connection.channel());
  for (Retry retry = connection.NewRetry();;) {
    const auto context = connection.NewContext();
    context->set_deadline(std::chrono::system_clock::now() + kCallDeadline);
    Reply reply;
    const absl::Status status = FromGrpc((stub.*method)(context.get(), request, &reply));
    if (status.ok()) return reply;
    RETURN_IF_ERROR(retry.Wait(status));
  }
}

}  // namespace

StatusOr<v1::SubmitCasesResponse> BatchClient::Call(const v1::SubmitCasesRequest& request) const {
  return Repeat(connection_, &Stub::SubmitCases, request);
}

StatusOr<v1::ListBatchesResponse> BatchClient::Call(const v1::ListBatchesRequest& request) const {
  return Repeat(connection_, &Stub::ListBatches, request);
}

StatusOr<v1::GetCaseResultResponse> BatchClient::Call(
    const v1::GetCaseResultRequest& request) const {
  return Repeat(connection_, &Stub::GetCaseResult, request);
}

StatusOr<v1::ListCaseResultsResponse> BatchClient::Call(
    const v1::ListCaseResultsRequest& request) const {
  return Repeat(connection_, &Stub::ListCaseResults, request);
}

StatusOr<v1::CancelBatchResponse> BatchClient::Call(const v1::CancelBatchRequest& request) const {
  return Repeat(connection_, &Stub::CancelBatch, request);
}

StatusOr<v1::DeleteBatchResponse> BatchClient::Call(const v1::DeleteBatchRequest& request) const {
  return Repeat(connection_, &Stub::DeleteBatch, request);
}

StatusOr<v1::Batch> BatchClient::GetBatch(const std::string& id, int wait_seconds) const {
  v1::GetBatchRequest request;
  request.set_batch_id(id);
  request.mutable_wait()->set_seconds(wait_seconds);
  ASSIGN_OR_RETURN(const v1::GetBatchResponse reply, Repeat(connection_, &Stub::GetBatch, request));
  return reply.batch();
}

absl::Status BatchClient::Watch(
    v1::WatchBatchRequest request,
    const std::function<absl::Status(const v1::WatchBatchResponse&)>& take) const {
  Stub stub(connection_.channel());
  for (Retry retry = connection_.NewRetry();;) {
    const auto context = connection_.NewContext();
    const auto stream = stub.WatchBatch(context.get(), request);
    absl::Status taken;
    for (v1::WatchBatchResponse reply; taken.ok() && stream->Read(&reply);) {
      retry.Reset();
      request.set_first_index(reply.next_index());
      taken = take(reply);
    }
    if (!taken.ok()) context->TryCancel();
    const absl::Status ended = FromGrpc(stream->Finish());
    if (!taken.ok() || ended.ok()) return taken;
    RETURN_IF_ERROR(retry.Wait(ended));
  }
}

}  // namespace blizzard::client
