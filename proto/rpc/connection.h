#ifndef BLIZZARD_PROTO_RPC_CONNECTION_H_
#define BLIZZARD_PROTO_RPC_CONNECTION_H_

#include <absl/status/statusor.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "blizzard/v1/batch_service.grpc.pb.h"
#include "blizzard/v1/file_service.grpc.pb.h"
#include "blizzard/v1/grading_service.grpc.pb.h"
#include "blizzard/v1/judge_service.grpc.pb.h"
#include "proto/rpc/retry.h"
#include "proto/support/status_macros.h"

namespace blizzard {

using BatchStub = v1::BatchService::Stub;
using FileStub = v1::FileService::Stub;
using GradingStub = v1::GradingService::Stub;
using JudgeStub = v1::JudgeService::Stub;

absl::Status FromGrpc(const grpc::Status& status);

struct ConnectionOptions {
  // One HOST:PORT, or several with commas between. By default, kDefaultAddress.
  std::optional<std::string> server;
  double retry_seconds = 30;

  bool tls = false;
  std::optional<std::string> tls_ca;      // A path. It implies `tls`.
  std::optional<std::string> token_file;  // Without it, BLIZZARD_TOKEN holds the token, if any.
  std::string role = "owner";  // Whose token to take, if that file is a server's --tokens.
  bool insecure = false;       // The token may go in the clear beyond loopback.
};

// A channel to a server that has been reached at least once.
class Connection {
 public:
  template <typename Stub, typename Request, typename Reply>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Reply*);

  // UNAVAILABLE within seconds if the server is not there. Only a server that was
  // there gets --retry-for, since otherwise the address is probably wrong.
  static absl::StatusOr<Connection> Open(const ConnectionOptions& options, Retry::Say say = {});

  // A channel to services in this process, which `keep_alive` holds.
  static Connection InProcess(std::shared_ptr<grpc::Channel> channel,
                              std::shared_ptr<void> keep_alive);

  // The same connection, but it tells `say` of its trouble.
  Connection Telling(Retry::Say say) const;

  // Calls `method`, such as &BatchStub::GetBatch, and repeats the call through restarts and
  // overloads, so it must be safe to repeat. CANCELLED once `stop` is requested. Thread-safe.
  template <typename Stub, typename Request, typename Reply>
  absl::StatusOr<Reply> Call(Method<Stub, Request, Reply> method, const Request& request,
                             const std::stop_token& stop = {}) const {
    Reply reply;
    const auto call = [&](grpc::ClientContext& context, Retry& /*retry*/) {
      if (!is_in_process()) context.set_deadline(std::chrono::system_clock::now() + kCallDeadline);
      Stub stub(channel_);
      return FromGrpc((stub.*method)(&context, request, &reply));
    };
    RETURN_IF_ERROR(Repeat(call, stop));
    return reply;
  }

  // The same for any way of calling. `call` resets `retry` whenever the server has answered.
  absl::Status Repeat(const std::function<absl::Status(grpc::ClientContext&, Retry& retry)>& call,
                      const std::stop_token& stop = {}) const;

  bool is_in_process() const { return keep_alive_ != nullptr; }

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

 private:
  // For a server that is alive but stuck. Keepalive detects a dead one sooner.
  static constexpr std::chrono::minutes kCallDeadline{5};

  explicit Connection(Retry retry) : retry_(std::move(retry)) {}

  // For one call. It carries the token.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  Retry retry_;  // Each operation starts with a copy.
  std::string token_;
  std::shared_ptr<void> keep_alive_;
  std::shared_ptr<grpc::Channel> channel_;
};

// Gives `take` each page of a listing.
template <typename Stub, typename Request, typename Reply>
absl::Status ForEachPage(const Connection& connection,
                         Connection::Method<Stub, Request, Reply> method, Request request,
                         const auto& take) {
  do {
    ASSIGN_OR_RETURN(const Reply page, connection.Call(method, request));
    RETURN_IF_ERROR(take(page));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_CONNECTION_H_
