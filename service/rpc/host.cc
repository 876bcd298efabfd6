#include "service/rpc/host.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <utility>

#include "service/rpc/call_threads.h"
#include "service/rpc/grpc_service.h"

namespace blizzard::service {
namespace {

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->certificates});
  return grpc::SslServerCredentials(options);
}

void Configure(grpc::ServerBuilder& builder, const HostOptions& options) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC applies that limit only once it has received the whole message.
  if (options.max_buffer_bytes) {
    builder.SetResourceQuota(grpc::ResourceQuota().Resize(*options.max_buffer_bytes));
  }
  // gRPC inflates a whole message before it looks at its size.
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP}) {
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
  }
  // Left to itself, gRPC lets a caller who streams files get tens of megabytes ahead.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 2 << 20);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 1 << 20);
  // Otherwise a second server would share the port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Ping quiet callers, so that a dead one gives up its place, and let them ping us.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Host>> Host::Start(const std::string& address,
                                                  std::vector<Service> services,
                                                  HostOptions options) {
  std::unique_ptr<Host> host(new Host(std::move(options)));
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  Configure(builder, host->options_);
  int port = 0;
  if (!address.empty()) {
    builder.AddListeningPort(address, CredentialsOf(host->options_.tls), &port);
  }
  std::vector<std::string> names;
  names.reserve(services.size());
  for (const Service& service : services) names.push_back(service.name);
  host->threads_ = std::make_unique<CallThreads>(
      builder, Dispatcher(std::move(services), host->options_, host->draining_));
  host->server_ = builder.BuildAndStart();
  if (host->server_ == nullptr) return absl::UnavailableError("cannot listen on " + address);
  if (!host->threads_->Start()) return absl::ResourceExhaustedError("cannot start a thread");
  for (const std::string& name : names) host->SetServing(name, true);
  if (port != 0) host->address_ = absl::StrCat(address.substr(0, address.rfind(':')), ":", port);
  return host;
}

Host::Host(HostOptions options) : options_(std::move(options)) {}

Host::~Host() {
  if (server_ != nullptr) Drain(absl::ZeroDuration());
}

std::shared_ptr<grpc::Channel> Host::InProcessChannel(size_t max_reply_bytes) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(static_cast<int>(max_reply_bytes));
  return server_->InProcessChannel(arguments);
}

void Host::SetServing(const std::string& service, bool serving) {
  server_->GetHealthCheckService()->SetServingStatus(service, serving);
}

void Host::Drain(absl::Duration grace) {
  if (draining_.exchange(true)) return;
  server_->GetHealthCheckService()->Shutdown();
  // Without a deadline, Shutdown would wait for an idle stream for ever.
  threads_->Stop([&] { server_->Shutdown(absl::ToChronoTime(absl::Now() + grace)); });
}

}  // namespace blizzard::service
