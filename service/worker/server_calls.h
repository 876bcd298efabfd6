#ifndef BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_
#define BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_

#include <absl/status/statusor.h>

#include <functional>
#include <stop_token>
#include <utility>

#include "blizzard/v1/worker_service.pb.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {

template <typename Request, typename Reply>
class ServerCall {
 public:
  using Send = std::function<absl::Status(const Request&, Reply&, const std::stop_token&)>;

  explicit ServerCall(Send send) : send_(std::move(send)) {}

  absl::StatusOr<Reply> Call(const Request& request, const std::stop_token& stop) const {
    Reply reply;
    RETURN_IF_ERROR(send_(request, reply, stop));
    return reply;
  }

 private:
  Send send_;
};

template <typename... Methods>
struct Overloaded : Methods... {
  explicit Overloaded(const auto& send) : Methods(send)... {}
  using Methods::Call...;
};

// How a worker reaches WorkerService, with no transport in it. It is made from a generic `Send`,
// which must be thread-safe.
using ServerCalls = Overloaded<ServerCall<v1::ClaimSubmissionRequest, v1::ClaimSubmissionResponse>,
                               ServerCall<v1::ListInputsRequest, v1::ListInputsResponse>,
                               ServerCall<v1::GetContentRequest, v1::GetTestFileResponse>,
                               ServerCall<v1::GetBuildRequest, v1::GetBuildResponse>,
                               ServerCall<v1::PutBuildRequest, v1::PutBuildResponse>,
                               ServerCall<v1::RenewLeaseRequest, v1::RenewLeaseResponse>,
                               ServerCall<v1::ListLeasesRequest, v1::ListLeasesResponse>,
                               ServerCall<v1::ReportAttemptsRequest, v1::ReportAttemptsResponse>>;

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_
