#ifndef BLIZZARD_SERVICE_WEB_HTTP_ROUTES_H_
#define BLIZZARD_SERVICE_WEB_HTTP_ROUTES_H_

#include <absl/status/status.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <variant>

#include "service/rpc/json_bridge.h"

// What the HTTP port says to each request. docs/api.md describes it for callers.
namespace blizzard::service {

// A message's 4 MiB, with its bytes in base64.
inline constexpr size_t kMaxHttpBodyBytes = size_t{6} << 20;

struct HttpOptions {
  bool has_tokens = false;
  bool is_loopback = false;
  bool only_links = false;  // With no tokens, their holders could otherwise call as the staff.
  std::function<bool()> is_healthy;
  std::chrono::milliseconds caller_timeout = std::chrono::seconds(10);  // To send its headers.
};

struct HttpRequest {
  std::string method;
  std::string target;  // A path, or a whole URL.
  std::string peer;
  std::function<std::string(const char* name)> header;  // Empty if there is none.
};

struct HttpResponse {
  unsigned status;
  std::map<std::string, std::string> headers;
  std::string body;
};

// An error as the Connect protocol has it: an HTTP status for its code, and JSON.
HttpResponse ErrorResponse(const absl::Status& error);

HttpResponse BodyTooLarge();

// Thread-safe.
class HttpRoutes {
 public:
  // `name` is the host that the port was asked to listen on. `host` must outlive it.
  HttpRoutes(Host& host, std::string name, HttpOptions options);

  // From the headers alone: the whole response, or a call whose request is worth reading.
  std::variant<HttpResponse, BridgedCall> Route(const HttpRequest& request) const;

  HttpResponse Answer(const BridgedCall& call, std::string body,
                      const std::function<bool()>& caller_is_gone) const;

 private:
  absl::Status CheckSameSite(const std::string& host, const std::string& origin) const;
  HttpResponse Get(const std::string& path) const;
  std::variant<HttpResponse, BridgedCall> RouteCall(const HttpRequest& request,
                                                    const std::string& path) const;

  const Host& host_;
  const std::string name_;
  const HttpOptions options_;
  const JsonBridge bridge_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_HTTP_ROUTES_H_
