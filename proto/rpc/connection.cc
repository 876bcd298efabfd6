#include "proto/rpc/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/impl/codegen/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>

#include <chrono>
#include <cstdlib>
#include <functional>
#include <utility>

#include "proto/rpc/address.h"
#include "proto/rpc/channel.h"
#include "proto/rpc/credentials.h"
#include "proto/rpc/unreachable.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

constexpr std::chrono::seconds kConnectTimeout(4);

// Gives a server that was just started time to begin listening.
constexpr std::chrono::seconds kStartUpGrace(1);

// A file holds a token, or is a server's --tokens. Of those, the first with the role is meant.
std::string TokenIn(const std::string& text, const std::string& role) {
  for (const std::vector<std::string>& words : WordsOfLines(text)) {
    if (words.size() == 3 && words[2] == role) return words[1];
  }
  return text;
}

// Empty if there is none.
absl::StatusOr<std::string> ReadToken(const std::optional<std::string>& file,
                                      const std::string& role) {
  constexpr const char* kVariable = "BLIZZARD_TOKEN";
  const char* const variable = std::getenv(kVariable);
  if (!file && (variable == nullptr || *variable == '\0')) return "";
  ASSIGN_OR_RETURN(std::string token, file ? ReadCredentialFile(*file) : variable);
  if (file) token = TokenIn(token, role);
  absl::StripAsciiWhitespace(&token);
  const absl::Status valid = CheckToken(token);
  if (valid.ok()) return token;
  return absl::InvalidArgumentError(absl::StrCat(file.value_or(kVariable), ": ", valid.message()));
}

absl::StatusOr<ChannelOptions> ChannelOptionsOf(const ConnectionOptions& options, bool has_token) {
  ChannelOptions channel = {.tls = options.tls || options.tls_ca};
  channel.addresses = absl::StrSplit(options.server.value_or(kDefaultAddress), ',');
  for (std::string& address : channel.addresses) absl::StripAsciiWhitespace(&address);
  channel.loopback_only = has_token && !channel.tls && !options.insecure;
  if (options.tls_ca) {
    ASSIGN_OR_RETURN(channel.authorities, ReadCertificates(*options.tls_ca));
  }
  return channel;
}

bool Reach(grpc::Channel& channel) {
  const auto deadline = std::chrono::system_clock::now() + kConnectTimeout;
  if (channel.WaitForConnected(std::chrono::system_clock::now() + kStartUpGrace)) return true;
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return true;
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE) return false;
    if (!channel.WaitForStateChange(state, deadline)) return false;
  }
}

// If the server is connected but busy, waits the whole time. If it is gone, returns as soon as it
// is back.
void Sleep(const std::shared_ptr<grpc::Channel>& channel, absl::Duration pause) {
  if (channel->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_READY) {
    absl::SleepFor(pause);
  } else {
    channel->WaitForConnected(absl::ToChronoTime(absl::Now() + pause));
  }
}

// For a server that is alive but stuck. Keepalive detects a dead one sooner.
constexpr std::chrono::minutes kCallDeadline(2);

// "/blizzard.v1.BatchService/GetBatch": the first method in the request's own file that takes it.
std::string PathFor(const google::protobuf::Message& request) {
  const google::protobuf::ServiceDescriptor& service = *request.GetDescriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    if (service.method(i)->input_type() != request.GetDescriptor()) continue;
    return absl::StrCat("/", service.full_name(), "/", service.method(i)->name());
  }
  return "";
}

}  // namespace

absl::StatusOr<Connection> Connection::Open(const ConnectionOptions& options, Retry::Say say) {
  ASSIGN_OR_RETURN(std::string token, ReadToken(options.token_file, options.role));
  ASSIGN_OR_RETURN(const ChannelOptions where, ChannelOptionsOf(options, !token.empty()));
  const std::string name = absl::StrJoin(where.addresses, ",");
  const absl::StatusOr<std::shared_ptr<grpc::Channel>> channel = NewChannel(where);
  if (absl::IsPermissionDenied(channel.status())) {
    return absl::InvalidArgumentError("the token would go to " + name +
                                      " in the clear; add --tls, or --insecure to allow that");
  }
  RETURN_IF_ERROR(channel.status());
  if (!Reach(**channel)) {
    return absl::UnavailableError("cannot reach a server at " + name + ": " +
                                  WhyUnreachable(where));
  }
  Connection connection(Retry({name, static_cast<int>(where.addresses.size()), !token.empty()},
                              absl::Seconds(options.retry_seconds),
                              std::bind_front(Sleep, *channel), std::move(say)));
  connection.channel_ = *channel;
  connection.token_ = std::move(token);
  return connection;
}

Connection Connection::InProcess(std::shared_ptr<grpc::Channel> channel,
                                 std::shared_ptr<void> keep_alive) {
  Connection connection(Retry({"this process"}, absl::ZeroDuration(), absl::SleepFor, {}));
  connection.keep_alive_ = std::move(keep_alive);
  connection.channel_ = std::move(channel);
  return connection;
}

Connection Connection::Telling(Retry::Say say) const {
  Connection copy = *this;
  copy.retry_.set_say(std::move(say));
  return copy;
}

// These two do what generated stubs do, which take long to compile.
absl::Status Connection::Send(const Message& request, Message& reply,
                              const std::stop_token& stop) const {
  const std::string path = PathFor(request);
  const grpc::internal::RpcMethod method(path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC);
  for (Retry retry = NewRetry();;) {
    const auto context = NewContext();
    context->set_deadline(std::chrono::system_clock::now() + kCallDeadline);
    const std::stop_callback cancel(stop, [&context] { context->TryCancel(); });
    absl::Status status = FromGrpc(
        grpc::internal::BlockingUnaryCall(channel_.get(), method, context.get(), request, &reply));
    if (status.ok()) return status;
    if (stop.stop_requested()) return absl::CancelledError("the call was cancelled");
    RETURN_IF_ERROR(retry.Wait(status));
  }
}

absl::Status Connection::Stream(const Message& request, Message& reply,
                                const std::function<absl::Status()>& take) const {
  const std::string path = PathFor(request);
  const grpc::internal::RpcMethod method(path.c_str(), grpc::internal::RpcMethod::SERVER_STREAMING);
  for (Retry retry = NewRetry();;) {
    const auto context = NewContext();
    const std::unique_ptr<grpc::ClientReader<Message>> stream(
        grpc::internal::ClientReaderFactory<Message>::Create(channel_.get(), method, context.get(),
                                                             request));
    absl::Status taken;
    while (taken.ok() && stream->Read(&reply)) {
      retry.Reset();
      taken = take();
    }
    if (!taken.ok()) context->TryCancel();
    const absl::Status ended = FromGrpc(stream->Finish());
    if (!taken.ok() || ended.ok()) return taken;
    RETURN_IF_ERROR(retry.Wait(ended));
  }
}

std::unique_ptr<grpc::ClientContext> Connection::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace blizzard
