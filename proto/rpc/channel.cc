#include "proto/rpc/channel.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <grpcpp/channel.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "proto/limits.h"
#include "proto/rpc/address.h"
#include "proto/rpc/credentials.h"
#include "proto/rpc/process_setup.h"
#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

namespace tls = grpc::experimental;

// Runs after the chain of trust has been checked. gRPC's own check knows one name for a
// whole channel, but each replica may have its own.
class AnyOfNames final : public tls::ExternalCertificateVerifier {
 public:
  explicit AnyOfNames(std::vector<std::string> hosts) : hosts_(std::move(hosts)) {}

  bool Verify(tls::TlsCustomVerificationCheckRequest* request,
              std::function<void(grpc::Status)> /*later*/, grpc::Status* now) override {
    const std::string_view certificate(request->peer_cert().data(), request->peer_cert().size());
    const bool named = std::ranges::any_of(hosts_, [certificate](const std::string& host) {
      return IsCertificateFor(certificate, host);
    });
    *now = named ? grpc::Status::OK : grpc::Status(grpc::UNAUTHENTICATED, "wrong name");
    return true;
  }

  void Cancel(tls::TlsCustomVerificationCheckRequest* /*request*/) override {}

 private:
  const std::vector<std::string> hosts_;
};

std::shared_ptr<grpc::ChannelCredentials> CredentialsFor(const ChannelOptions& options,
                                                         const std::vector<std::string>& hosts) {
  if (!options.tls) return grpc::InsecureChannelCredentials();
  tls::TlsChannelCredentialsOptions settings;
  if (options.authorities) {
// Current gRPC deprecates these calls, but Debian 12's lacks those that replace them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    settings.set_certificate_provider(
        std::make_shared<tls::StaticDataCertificateProvider>(*options.authorities));
    settings.watch_root_certs();
#pragma GCC diagnostic pop
  }
  settings.set_certificate_verifier(AnyOfNames::Create<AnyOfNames>(hosts));
  settings.set_check_call_host(false);
  return tls::TlsCredentials(settings);
}

grpc::ChannelArguments Arguments(const std::string& first_address, const std::string& its_host) {
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetMaxReceiveMessageSize(kMaxReportPartBytes);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, first_address);
  arguments.SetSslTargetNameOverride(its_host);
  // A machine's https_proxy is meant for the web, and would divert even loopback.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Retry decides what is repeated; gRPC need not keep copies of requests.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // Find a restarted server quickly, and notice a frozen one.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 250);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

// gRPC takes a list only of IP addresses of one family. IPv6 can also spell those of IPv4.
std::string TargetOf(std::vector<Endpoint> endpoints) {
  const bool ipv6 = std::ranges::any_of(endpoints, &Endpoint::is_ipv6);
  std::vector<std::string> parts;
  for (Endpoint& endpoint : endpoints) {
    if (ipv6 && !endpoint.is_ipv6()) endpoint.ip.insert(0, "::ffff:");
    parts.push_back(endpoint.ToString());
  }
  return absl::StrCat(ipv6 ? "ipv6:" : "ipv4:", absl::StrJoin(parts, ","));
}

constexpr timeval kProbeTimeout = {.tv_sec = 1};

// Not ok if nothing accepts a connection there.
Descriptor ConnectTo(const Endpoint& endpoint) {
  const addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(endpoint.ip.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found) !=
      0) {
    return Descriptor(-1);
  }
  Descriptor connection(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO}) {
    setsockopt(connection.get(), SOL_SOCKET, option, &kProbeTimeout, sizeof(kProbeTimeout));
  }
  if (connect(connection.get(), found->ai_addr, found->ai_addrlen) != 0) connection.Close();
  freeaddrinfo(found);
  return connection;
}

// Whether the peer's certificate is made out to `host`, or nothing if it does not speak TLS. The
// certificate is not verified, and nothing is sent beyond the handshake.
std::optional<bool> HasCertificateFor(const Descriptor& connection, const std::string& host) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  const std::unique_ptr<SSL, decltype(&SSL_free)> session(SSL_new(context.get()), SSL_free);
  if (session == nullptr) return std::nullopt;
  SSL_set_fd(session.get(), connection.get());
  SSL_ctrl(session.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
           const_cast<char*>(host.c_str()));
  SSL_connect(session.get());
  ERR_clear_error();
  X509* const certificate = SSL_get0_peer_certificate(session.get());
  if (certificate == nullptr) return std::nullopt;
  return IsCertificateFor(*certificate, host);
}

std::string WhyNoChannel(std::optional<bool> right_name, bool tls) {
  if (!right_name) {
    return tls ? "the TLS handshake failed; if it has no TLS, leave out --tls and --tls-ca"
               : "what listens there does not answer as a blizzard-server";
  }
  if (!tls) return "it uses TLS; add --tls or --tls-ca";
  if (!*right_name) return "its certificate is made out to another name";
  return "its certificate has expired or is not trusted; name its authority with --tls-ca";
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> NewChannel(const ChannelOptions& options) {
  std::vector<std::string> hosts;
  for (const std::string& address : options.addresses) {
    ASSIGN_OR_RETURN(Address parsed, ParseAddress(address));
    hosts.push_back(std::move(parsed.host));
  }
  // With one name, gRPC resolves it again after a failure. A name that must be loopback is resolved
  // once, here, so that it cannot later point elsewhere.
  std::string target = "dns:///" + options.addresses.front();
  if (options.addresses.size() > 1 || options.loopback_only) {
    std::vector<Endpoint> all;
    absl::Status unknown;
    for (const std::string& address : options.addresses) {
      const absl::StatusOr<std::vector<Endpoint>> found = Resolve(address);
      unknown.Update(found.status());
      if (found.ok()) all.insert(all.end(), found->begin(), found->end());
    }
    if (all.empty()) return unknown;
    if (options.loopback_only && !AllLoopback(all)) {
      return absl::PermissionDeniedError("an address is not loopback");
    }
    target = TargetOf(std::move(all));
  }
  DivertLibraryLogs([](const char* /*message*/) {});
  return grpc::CreateCustomChannel(target, CredentialsFor(options, hosts),
                                   Arguments(options.addresses.front(), hosts.front()));
}

std::string WhyUnreachable(const ChannelOptions& options) {
  bool known = false;
  for (const std::string& address : options.addresses) {
    const absl::StatusOr<std::vector<Endpoint>> endpoints = Resolve(address);
    if (!endpoints.ok()) continue;
    known = true;
    for (const Endpoint& endpoint : *endpoints) {
      if (const Descriptor connection = ConnectTo(endpoint); connection.ok()) {
        return WhyNoChannel(HasCertificateFor(connection, ParseAddress(address)->host),
                            options.tls);
      }
    }
  }
  return known ? "start one with blizzard-server, or name another with --server"
               : "the host is not known";
}

}  // namespace blizzard
