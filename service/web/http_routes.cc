#include "service/web/http_routes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <arpa/inet.h>

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "service/report/json.h"
#include "service/report/korean.h"
#include "service/web/page.h"

namespace blizzard::service {
namespace {

HttpResponse Respond(unsigned status, const char* type, std::string body) {
  return {status,
          {{"Content-Type", type},
           {"Cache-Control", "no-store"},
           {"Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"},
           {"Cross-Origin-Resource-Policy", "same-origin"},
           {"Referrer-Policy", "no-referrer"},
           {"X-Content-Type-Options", "nosniff"}},
          std::move(body)};
}

// For a fault that HTTP has a more exact status for than the code's own.
HttpResponse ErrorWithStatus(unsigned status, const absl::Status& error) {
  HttpResponse response = ErrorResponse(error);
  response.status = status;
  return response;
}

HttpResponse OnlyAllows(const std::string& methods) {
  HttpResponse response =
      ErrorWithStatus(405, absl::UnimplementedError("this path takes only " + methods));
  response.headers["Allow"] = methods;
  return response;
}

// Whether the value of a Host header can only mean this machine, whatever any name server says.
bool NamesThisMachine(const std::string& header, const std::string& own_name) {
  const std::string host = absl::AsciiStrToLower(
      header.substr(0, header.starts_with('[') ? header.find(']') + 1 : header.find(':')));
  in_addr ipv4 = {};
  return host == "localhost" || host.ends_with(".localhost") || host.starts_with('[') ||
         inet_pton(AF_INET, host.c_str(), &ipv4) == 1 || absl::EqualsIgnoreCase(host, own_name);
}

}  // namespace

HttpResponse ErrorResponse(const absl::Status& error) {
  // By absl::StatusCode.
  constexpr std::array<unsigned, 17> kStatuses = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                                  400, 409, 400, 501, 500, 503, 500, 401};
  const std::string code = absl::IsCancelled(error)
                               ? "canceled"
                               : absl::AsciiStrToLower(absl::StatusCodeToString(error.code()));
  const std::string message = EscapeNonUtf8(std::string(error.message()));
  Json json = {{"code", code}, {"message", message}};
  if (const std::string korean = RefusalInKorean(message); !korean.empty()) json["korean"] = korean;
  HttpResponse response =
      Respond(kStatuses.at(static_cast<size_t>(error.code())), "application/json", Dump(json));
  if (absl::IsUnauthenticated(error)) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

HttpResponse BodyTooLarge() {
  return ErrorWithStatus(
      413, absl::ResourceExhaustedError(
               absl::StrCat("the request is too large: a message may have ", kMaxMessageBytes >> 20,
                            " MiB, and its JSON ", kMaxHttpBodyBytes >> 20, " MiB")));
}

HttpRoutes::HttpRoutes(Host& host, std::string name, HttpOptions options)
    : host_(host), name_(std::move(name)), options_(std::move(options)), bridge_(host) {}

std::variant<HttpResponse, BridgedCall> HttpRoutes::Route(const HttpRequest& request) const {
  std::string host = request.header("Host");
  std::string path = request.target;
  // In a whole URL, the host takes the place of the header.
  if (absl::StartsWithIgnoreCase(path, "http://") || absl::StartsWithIgnoreCase(path, "https://")) {
    path.erase(0, path.find("//") + 2);
    host = path.substr(0, path.find('/'));
    path = host.size() == path.size() ? "/" : path.substr(host.size());
  }
  if (const absl::Status same = CheckSameSite(host, request.header("Origin")); !same.ok())
    return ErrorResponse(same);
  // Some mail programs turn a link's "#" into "%23". The page turns it back.
  const bool is_page = path == "/" || path.starts_with("/#");
  if (!is_page && path != "/healthz") return RouteCall(request, path);
  return request.method == "GET" || request.method == "HEAD" ? Get(path) : OnlyAllows("GET, HEAD");
}

// Without tokens, being able to reach the port is the only right, and a browser lends that to every
// site that it shows. Such a page gives itself away by its Origin. If it has pointed its own name
// at this machine (DNS rebinding), it does so by its Host.
absl::Status HttpRoutes::CheckSameSite(const std::string& host, const std::string& origin) const {
  if (options_.has_tokens) return absl::OkStatus();
  if (options_.is_loopback && !host.empty() && !NamesThisMachine(host, name_)) {
    return absl::PermissionDeniedError(
        "a server without --tokens answers only to localhost and to its own address");
  }
  if (origin.empty() || absl::EndsWithIgnoreCase(origin, "://" + host)) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "a server without --tokens takes no calls from another site's page");
}

HttpResponse HttpRoutes::Get(const std::string& path) const {
  if (path == "/healthz") {
    const bool serving = !host_.draining() && options_.is_healthy();
    return Respond(serving ? 200 : 503, "text/plain", serving ? "serving\n" : "not serving\n");
  }
  HttpResponse response = Respond(200, "text/html; charset=utf-8", LivePage());
  response.headers["Content-Security-Policy"] =
      PagePolicy(/*live=*/true) + "; frame-ancestors 'none'";
  return response;
}

std::variant<HttpResponse, BridgedCall> HttpRoutes::RouteCall(const HttpRequest& request,
                                                              const std::string& path) const {
  const auto method = JsonBridge::MethodAt(path);
  if (!method.ok()) return ErrorWithStatus(404, method.status());
  if (request.method != "POST") return OnlyAllows("POST");

  // A browser sends neither type to another site without leave, which this port never gives.
  const std::string type_header = absl::AsciiStrToLower(request.header("Content-Type"));
  const std::string type(absl::StripAsciiWhitespace(type_header.substr(0, type_header.find(';'))));
  if (type != "application/json" && type != "application/proto") {
    return ErrorWithStatus(415,
                           absl::InvalidArgumentError(
                               "the request needs the header \"Content-Type: application/json\""));
  }
  if (const std::string encoding = request.header("Content-Encoding");
      !encoding.empty() && !absl::EqualsIgnoreCase(encoding, "identity"))
    return ErrorResponse(absl::UnimplementedError("the request may not be compressed"));

  BridgedCall call = {.method = *method,
                      .is_json = type == "application/json",
                      .token = std::string(BearerToken(request.header("Authorization"))),
                      .peer = request.peer};
  if (const std::string timeout = request.header("Connect-Timeout-Ms"); !timeout.empty()) {
    int64_t milliseconds = 0;
    if (timeout.size() > 10 || !absl::SimpleAtoi(timeout, &milliseconds) || milliseconds <= 0)
      return ErrorResponse(absl::InvalidArgumentError(
          "Connect-Timeout-Ms is not a positive number of up to 10 digits"));
    call.timeout = absl::Milliseconds(milliseconds);
  }
  const absl::StatusOr<Caller> caller = bridge_.Authenticate(call);
  if (!caller.ok()) return ErrorResponse(caller.status());
  if (options_.only_links && caller->role != Role::kStudent) {
    return ErrorResponse(
        absl::PermissionDeniedError("students have links to this server, so it takes no other "
                                    "caller here until it is started with --tokens"));
  }
  call.caller = *caller;
  return call;
}

HttpResponse HttpRoutes::Answer(const BridgedCall& call, std::string body,
                                const std::function<bool()>& caller_is_gone) const {
  const absl::StatusOr<std::string> request =
      call.is_json ? JsonToBinary(*call.method->input_type(), body) : std::move(body);
  if (!request.ok()) return ErrorResponse(request.status());
  // gRPC's own refusal would be a 429, which invites a retry.
  if (request->size() > kMaxMessageBytes) return BodyTooLarge();
  absl::StatusOr<std::string> reply = bridge_.Call(call, *request, caller_is_gone);
  if (reply.ok() && call.is_json) reply = ReplyJson(*call.method->output_type(), *std::move(reply));
  if (!reply.ok()) return ErrorResponse(reply.status());
  return Respond(200, call.is_json ? "application/json" : "application/proto", *std::move(reply));
}

}  // namespace blizzard::service
