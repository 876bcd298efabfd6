#ifndef BLIZZARD_SERVICE_WORKER_GRPC_CALLS_H_
#define BLIZZARD_SERVICE_WORKER_GRPC_CALLS_H_

#include <stop_token>

#include "blizzard/v1/worker_service.grpc.pb.h"
#include "proto/rpc/connection.h"
#include "proto/support/status_macros.h"
#include "service/worker/server_calls.h"

namespace blizzard::service {

inline ServerCalls CallsOver(const Connection& connection) {
  using Stub = v1::WorkerService::Stub;
  return ServerCalls([connection]<typename Request, typename Reply>(
                         const Request& request, Reply& reply, const std::stop_token& stop) {
    constexpr std::tuple kMethods = {
        &Stub::ClaimSubmission, &Stub::ListInputs, &Stub::GetContent, &Stub::GetBuild,
        &Stub::PutBuild,        &Stub::RenewLease, &Stub::ListLeases, &Stub::ReportAttempts};
    const auto method = std::get<Connection::Method<Stub, Request, Reply>>(kMethods);
    ASSIGN_OR_RETURN(reply, connection.Call(method, request, stop));
    return absl::OkStatus();
  });
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_GRPC_CALLS_H_
