#include "client/rpc/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <cstdlib>
#include <functional>
#include <utility>

#include "client/rpc/channel.h"
#include "client/rpc/unreachable.h"
#include "service/base/status_macros.h"
#include "service/judge/cores.h"
#include "service/judge/judge_service.h"
#include "service/rpc/address.h"
#include "service/rpc/credentials.h"
#include "service/rpc/host.h"

namespace blizzard::client {
namespace {

constexpr std::chrono::seconds kConnectTimeout(4);

// Gives a server that was just started time to begin listening.
constexpr std::chrono::seconds kStartUpGrace(1);

// Empty if there is none.
absl::StatusOr<std::string> ReadToken(const std::optional<std::string>& file) {
  constexpr const char* kVariable = "BLIZZARD_TOKEN";
  const char* const variable = std::getenv(kVariable);
  if (!file && (variable == nullptr || *variable == '\0')) return "";
  ASSIGN_OR_RETURN(std::string token, file ? service::ReadCredentialFile(*file) : variable);
  absl::StripAsciiWhitespace(&token);
  const absl::Status valid = service::CheckToken(token);
  if (valid.ok()) return token;
  return absl::InvalidArgumentError(absl::StrCat(file.value_or(kVariable), ": ", valid.message()));
}

absl::StatusOr<ChannelOptions> ChannelOptionsOf(const ConnectionOptions& options, bool has_token) {
  ChannelOptions channel = {.tls = options.tls || options.tls_ca};
  channel.addresses = absl::StrSplit(options.server.value_or(service::kDefaultAddress), ',');
  for (std::string& address : channel.addresses) absl::StripAsciiWhitespace(&address);
  channel.loopback_only = has_token && !channel.tls && !options.insecure;
  if (options.tls_ca) {
    ASSIGN_OR_RETURN(channel.authorities, service::ReadCertificates(*options.tls_ca));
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

}  // namespace

struct Connection::Local {
  service::ThreadPool pool{service::Cores()};
  std::unique_ptr<service::Host> host;
};

absl::StatusOr<Connection> Connection::Open(const ConnectionOptions& options, Console& console) {
  ASSIGN_OR_RETURN(std::string token, ReadToken(options.token_file));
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
                              std::bind_front(Sleep, *channel), console));
  connection.channel_ = *channel;
  connection.token_ = std::move(token);
  return connection;
}

absl::StatusOr<Connection> Connection::InProcess(Console& console) {
  Connection connection(Retry({"this process"}, absl::ZeroDuration(), absl::SleepFor, console));
  connection.local_ = std::make_shared<Local>();
  ASSIGN_OR_RETURN(connection.local_->host,
                   service::Host::Start("", {service::JudgeService(connection.local_->pool, 1)}));
  connection.channel_ = connection.local_->host->InProcessChannel();
  return connection;
}

std::unique_ptr<grpc::ClientContext> Connection::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace blizzard::client
