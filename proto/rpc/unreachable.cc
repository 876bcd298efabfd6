#include "proto/rpc/unreachable.h"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <memory>
#include <optional>
#include <vector>

#include "proto/rpc/address.h"
#include "proto/rpc/credentials.h"
#include "proto/support/descriptor.h"

namespace blizzard {
namespace {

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
