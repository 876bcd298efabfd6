#ifndef BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_
#define BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <stop_token>
#include <utility>

#include "proto/support/status_macros.h"

namespace blizzard::service {

// How a worker reaches WorkerService, with no transport in it.
class ServerCalls {
 public:
  using Message = google::protobuf::Message;

  // As Connection::Call: it picks the method by the request's type, and is thread-safe.
  using Send = std::function<absl::Status(const Message&, Message& reply, const std::stop_token&)>;

  explicit ServerCalls(Send send) : send_(std::move(send)) {}

  template <typename Reply>
  absl::StatusOr<Reply> Call(const Message& request, const std::stop_token& stop) const {
    Reply reply;
    RETURN_IF_ERROR(send_(request, reply, stop));
    return reply;
  }

 private:
  Send send_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_SERVER_CALLS_H_
