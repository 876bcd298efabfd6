#include "proto/rpc/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <cstdlib>
#include <vector>

#include "proto/rpc/address.h"
#include "proto/rpc/channel.h"
#include "proto/rpc/credentials.h"

namespace blizzard {
namespace {

constexpr std::chrono::seconds kConnectTimeout(4);

// Gives a server that was just started time to begin listening.
constexpr std::chrono::seconds kStartUpGrace(1);

// A file holds a token, or is a server's --tokens. Of those, the first with the role is meant.
std::string TokenIn(const std::string& text, const std::string& role) {
  for (const std::vector<std::string>& words : WordsOfLines(text)) {
    if (words.size() >= 3 && words[2] == role) return words[1];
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

absl::Status Connection::Repeat(
    const std::function<absl::Status(grpc::ClientContext&, Retry&)>& call,
    const std::stop_token& stop) const {
  for (Retry retry = retry_;;) {
    const auto context = NewContext();
    const std::stop_callback cancel(stop, [&context] { context->TryCancel(); });
    absl::Status status = call(*context, retry);
    if (status.ok() || (is_in_process() && !stop.stop_requested())) return status;
    if (stop.stop_requested()) return absl::CancelledError("the call was cancelled");
    RETURN_IF_ERROR(retry.Wait(status));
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
