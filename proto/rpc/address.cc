#include "proto/rpc/address.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

absl::StatusOr<AddressList> LookUp(const std::string& address) {
  ASSIGN_OR_RETURN(const Address parsed, ParseAddress(address));
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = std::to_string(parsed.port);
  if (const int error = getaddrinfo(parsed.host.c_str(), port.c_str(), &hints, &found)) {
    return absl::UnavailableError(
        absl::StrCat("cannot look up ", Quoted(parsed.host), ": ", gai_strerror(error)));
  }
  return AddressList(found, freeaddrinfo);
}

absl::Status CannotListen(const std::string& address, const std::string& why) {
  return absl::UnavailableError(absl::StrCat("cannot listen on ", address, ": ", why));
}

// On failure, sets errno.
Descriptor Bind(const addrinfo& address) {
  Descriptor bound(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!bound.ok()) return bound;
  const int yes = 1;
  setsockopt(bound.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  if (bind(bound.get(), address.ai_addr, address.ai_addrlen) != 0) bound.Close();
  return bound;
}

}  // namespace

absl::StatusOr<Address> ParseAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  Address address = {text.substr(0, colon), -1};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  if (colon == std::string::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535 || address.host.empty() ||
      address.host.find_first_of(bracketed ? "/ ," : "/ ,:") != std::string::npos) {
    // A database's URL, put here by mistake, may hold a password.
    const std::string shown = text.find("://") == std::string::npos ? Quoted(text) : "a URL";
    return absl::InvalidArgumentError(
        absl::StrCat(shown, " is not an address; write HOST:PORT, as in ", kDefaultAddress));
  }
  return address;
}

std::string Endpoint::ToString() const {
  return is_ipv6() ? absl::StrCat("[", ip, "]:", port) : absl::StrCat(ip, ":", port);
}

absl::StatusOr<std::vector<Endpoint>> Resolve(const std::string& address) {
  ASSIGN_OR_RETURN(const AddressList found, LookUp(address));
  const int port = ParseAddress(address)->port;
  std::vector<Endpoint> endpoints;
  for (const addrinfo* each = found.get(); each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> ip = {};
    getnameinfo(each->ai_addr, each->ai_addrlen, ip.data(), ip.size(), nullptr, 0, NI_NUMERICHOST);
    endpoints.push_back({ip.data(), port});
  }
  return endpoints;
}

bool AllLoopback(const std::vector<Endpoint>& endpoints) {
  return std::ranges::all_of(endpoints, [](const Endpoint& each) {
    return each.ip == "::1" || each.ip.starts_with("127.") || each.ip.starts_with("::ffff:127.");
  });
}

absl::StatusOr<Listener> Listen(const std::string& address) {
  ASSIGN_OR_RETURN(const AddressList found, LookUp(address));
  for (const addrinfo* each = found.get(); each != nullptr; each = each->ai_next) {
    Descriptor bound = Bind(*each);
    sockaddr_in6 own = {};  // An IPv4 address has its port in the same place.
    socklen_t size = sizeof(own);
    if (bound.ok() && listen(bound.get(), SOMAXCONN) == 0 &&
        getsockname(bound.get(), reinterpret_cast<sockaddr*>(&own), &size) == 0)
      return Listener{std::move(bound), {ParseAddress(address)->host, ntohs(own.sin6_port)}};
  }
  return CannotListen(address, std::generic_category().message(errno));
}

absl::Status CheckCanListen(const std::string& address, const std::string& flag) {
  ASSIGN_OR_RETURN(const AddressList found, LookUp(address));
  bool bound = false;
  int error = 0;
  for (const addrinfo* each = found.get(); each != nullptr; each = each->ai_next) {
    error = Bind(*each).ok() ? 0 : errno;
    if (error == EADDRINUSE) {
      return CannotListen(
          address, "the port is already in use; stop that program, or choose another with " + flag);
    }
    bound = bound || error == 0;
  }
  return bound ? absl::OkStatus() : CannotListen(address, std::generic_category().message(error));
}

}  // namespace blizzard
