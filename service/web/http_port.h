#ifndef BLIZZARD_SERVICE_WEB_HTTP_PORT_H_
#define BLIZZARD_SERVICE_WEB_HTTP_PORT_H_

#include <absl/status/statusor.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>

#include "proto/rpc/address.h"
#include "service/rpc/call_limits.h"
#include "service/web/http_routes.h"

struct MHD_Daemon;

namespace blizzard::service {

// "http://127.0.0.1:8080". For an address that stands for all of them, it has this machine's name.
std::string PagesUrl(const Address& address, bool tls);

// Serves HttpRoutes over HTTP/1.1, with the TLS identity of the Host if that has one.
//
// Each connection has a thread. So that slow callers cannot use those up, a connection that waits
// for its caller has a deadline, and when too many wait, the student or else the address with the
// most loses its oldest.
class HttpPort {
 public:
  // `host` must outlive it.
  static absl::StatusOr<std::unique_ptr<HttpPort>> Start(Listener listener, Host& host,
                                                         HttpOptions options);

  // Gives the replies that are on their way a moment, and closes every connection.
  ~HttpPort();

 private:
  class Connection;

  HttpPort(Host& host, const std::string& name, HttpOptions options);

  const std::chrono::milliseconds caller_timeout_;
  const HttpRoutes routes_;
  const int max_connections_;
  IdleCalls waiting_;
  CallLimit large_requests_;
  CallLimit students_requests_;
  CallLimit students_large_requests_;
  std::atomic<int> open_connections_ = 0;
  std::atomic<int> being_answered_ = 0;
  std::jthread watchdog_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_HTTP_PORT_H_
