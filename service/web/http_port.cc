#include "service/web/http_port.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/base/sleep.h"

namespace blizzard::service {
namespace {

using Clock = IdleCalls::Clock;

// Raises the limit on descriptors, of which the gRPC port and the database need some too.
int MaxConnections() {
  constexpr rlim_t kWanted = 4096;
  constexpr rlim_t kForOthers = 384;
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::clamp(limit.rlim_cur, 2 * kForOthers, kWanted + kForOthers) -
                          kForOthers);
}

constexpr std::chrono::milliseconds kPauseNearLimit(5);

// A body or a reply gets a second more than the caller's timeout for each of this many bytes.
constexpr size_t kSlowestRate = 32 << 10;

// Of the large bodies that are being read or answered: in all, and of an owner or of their
// students. A student has one at a time, and waits longer, since a whole class may come at once.
constexpr int kLargeBodiesKib = 144 << 10;
constexpr int kLargeBodiesKibOfOne = 36 << 10;
constexpr absl::Duration kWaitForRoom = absl::Seconds(2);
constexpr absl::Duration kStudentsWaitForRoom = absl::Minutes(2);

// A request that is being answered holds its connection, so a student may have only so many.
constexpr int kRequestsOfStudent = 16;

// A body this small is always read, before any refusal too, so its connection can be kept.
constexpr size_t kSmallBodyBytes = 64 << 10;

// Most callers send all of a body before they read, and closing on unread bytes would cost them the
// refusal. So this much of a refused body is read and dropped.
constexpr size_t kMaxDroppedBytes = size_t{256} << 20;

}  // namespace

// One caller's socket, and the request that is on it. libmicrohttpd calls the three static
// functions, and for any one connection, from one thread at a time.
class HttpPort::Connection {
 public:
  static void OnOpenOrClose(void* port, MHD_Connection* handle, void** context,
                            MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
      *context = new Connection(*static_cast<HttpPort*>(port), handle);
    } else {
      delete static_cast<Connection*>(*context);
    }
  }

  // Called once for the headers, then for each part of the body, and then once with no part.
  static MHD_Result OnRequest(void* /*unused*/, MHD_Connection* handle, const char* target,
                              const char* method, const char* /*version*/, const char* part,
                              size_t* part_size, void** started) {
    Connection& connection = Of(handle);
    if (std::exchange(*started, &connection) == nullptr)
      return connection.TakeHeaders(method, target);
    if (*part_size > 0) return connection.TakePart({part, std::exchange(*part_size, 0)});
    return connection.Finish();
  }

  static void OnRequestEnd(void* /*unused*/, MHD_Connection* handle, void** /*started*/,
                           MHD_RequestTerminationCode how) {
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK) Of(handle).DropUnreadBody();
    Of(handle).AwaitRequest();
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

 private:
  Connection(HttpPort& port, MHD_Connection* handle)
      : port_(port),
        handle_(handle),
        socket_(MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd) {
    const sockaddr* const address =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    std::array<char, NI_MAXHOST> ip = {};
    getnameinfo(address, address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6),
                ip.data(), ip.size(), nullptr, 0, NI_NUMERICHOST);
    ip_ = ip.data();
    AwaitRequest();
    // This is the thread that accepts, and at the limit it would drop whoever came next. So near
    // that, callers stay in the kernel's queue while the connections that gave way are closed.
    if (++port_.open_connections_ > port_.max_connections_ * 3 / 4)
      std::this_thread::sleep_for(kPauseNearLimit);
  }

  ~Connection() {
    ForgetRequest();
    --port_.open_connections_;
  }

  static Connection& Of(MHD_Connection* handle) {
    return *static_cast<Connection*>(
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
  }

  std::string Header(const char* name) const {
    const char* const value = MHD_lookup_connection_value(handle_, MHD_HEADER_KIND, name);
    return value == nullptr ? "" : value;
  }

  MHD_Result TakeHeaders(const char* method, const char* target) {
    size_t length = 0;
    const bool has_length = absl::SimpleAtoi(Header("Content-Length"), &length);
    if (has_length && length > kMaxHttpBodyBytes) return RefuseAtOnce(BodyTooLarge());
    // A link is looked up in the database, and that time is not the caller's.
    WaitUntil(Clock::time_point::max());
    const absl::Time start = absl::Now();
    route_ = port_.routes_.Route(
        {method, target, "http:" + ip_, std::bind_front(&Connection::Header, this)});
    held_up_ = absl::Now() - start;
    if (auto* const refusal = std::get_if<HttpResponse>(&route_);
        refusal != nullptr && length > kSmallBodyBytes)
      return RefuseAtOnce(std::move(*refusal));
    declared_ = has_length ? length : kMaxHttpBodyBytes;
    if (const auto* call = std::get_if<BridgedCall>(&route_);
        call != nullptr && call->caller.role == Role::kStudent)
      student_ = call->caller.account();
    body_start_ = Clock::now();
    WaitUntil(DeadlineFor(body_start_, 0));
    if (student_) {
      const absl::Status room = EnterAsStudent(port_.students_requests_);
      is_students_request_ = room.ok();
      if (!room.ok()) route_ = ErrorResponse(room);
    }
    return MHD_YES;
  }

  // libmicrohttpd then reads no more, and closes the connection.
  MHD_Result RefuseAtOnce(HttpResponse refusal) {
    has_unread_body_ = true;
    return Send(std::move(refusal));
  }

  // After RefuseAtOnce, until the caller hangs up. It reads past any TLS, which has no more to say.
  void DropUnreadBody() {
    if (!has_unread_body_) return;
    shutdown(socket_, SHUT_WR);
    body_start_ = Clock::now();
    std::vector<char> dropped(kSmallBodyBytes);
    pollfd readable = {.fd = socket_, .events = POLLIN};
    for (ssize_t count = 0; CountReceived(count) && poll(&readable, 1, -1) > 0;) {
      count = read(socket_, dropped.data(), dropped.size());
      if (count <= 0) return;
    }
  }

  // Moves the deadline on. False if even dropping has gone on for too long.
  bool CountReceived(size_t bytes) {
    received_ += bytes;
    WaitUntil(std::min(DeadlineFor(body_start_, received_), Clock::now() + port_.caller_timeout_));
    return received_ <= kMaxDroppedBytes;
  }

  // In the pause before a refusal, it is among the waiting connections, which give way to others.
  absl::Status EnterAsStudent(CallLimit& limit) {
    absl::Status room = limit.Enter(*student_);
    if (!room.ok()) HangsUpWithin(kPauseBeforeRefusal);
    return room;
  }

  // A refusal can be sent only before the body or after it. So the rest is read and dropped.
  MHD_Result TakePart(std::string_view part) {
    if (!CountReceived(part.size())) return MHD_NO;
    if (std::holds_alternative<HttpResponse>(route_)) return MHD_YES;
    body_ += part;
    if (const std::optional<HttpResponse> refusal = RefusalOfBody()) {
      route_ = *refusal;
      DropBody();
    }
    return MHD_YES;
  }

  std::optional<HttpResponse> RefusalOfBody() {
    if (received_ > kMaxHttpBodyBytes) return BodyTooLarge();
    if (received_ <= kSmallBodyBytes || large_for_) return std::nullopt;
    const absl::Status room = AwaitRoomForBody();
    return room.ok() ? std::nullopt : std::optional(ErrorResponse(room));
  }

  absl::Status AwaitRoomForBody() {
    if (student_) {
      RETURN_IF_ERROR(EnterAsStudent(port_.students_large_requests_));
      is_students_large_request_ = true;
    }
    const std::string account =
        std::get<BridgedCall>(route_).caller.owner + (student_ ? " students" : "");
    const absl::Time start = absl::Now();
    const absl::Time end = start + (student_ ? kStudentsWaitForRoom : kWaitForRoom);
    StopWaiting();
    absl::Status room = port_.large_requests_.Await(
        account, DeclaredKib(), [&] { return absl::Now() > end || HangsUpWithin({}); });
    if (room.ok()) large_for_ = account;
    const absl::Duration waited = absl::Now() - start;
    held_up_ += waited;
    body_start_ += absl::ToChronoNanoseconds(waited);
    WaitUntil(Clock::now() + port_.caller_timeout_);
    return room;
  }

  // By the kernel's clock, so that it includes the time for which this server was busy.
  absl::Duration TimeSinceLastByte() const {
    tcp_info state = {};
    socklen_t size = sizeof(state);
    getsockopt(socket_, IPPROTO_TCP, TCP_INFO, &state, &size);
    return absl::Milliseconds(state.tcpi_last_data_recv);
  }

  Clock::time_point DeadlineFor(Clock::time_point start, size_t bytes) const {
    return start + port_.caller_timeout_ + std::chrono::seconds(bytes / kSlowestRate);
  }

  int DeclaredKib() const { return static_cast<int>(declared_ >> 10); }

  bool HangsUpWithin(std::chrono::milliseconds time) const {
    pollfd hang_up = {.fd = socket_, .events = POLLRDHUP};
    return poll(&hang_up, 1, static_cast<int>(time.count())) > 0;
  }

  MHD_Result Finish() {
    if (auto* const response = std::get_if<HttpResponse>(&route_))
      return Send(std::move(*response));
    StopWaiting();
    is_being_answered_ = true;
    ++port_.being_answered_;
    auto& call = std::get<BridgedCall>(route_);
    call.arrived = absl::Now() - std::max(held_up_, TimeSinceLastByte());
    HttpResponse response =
        port_.routes_.Answer(call, std::exchange(body_, {}), [this] { return HangsUpWithin({}); });
    DropBody();
    return Send(std::move(response));
  }

  MHD_Result Send(HttpResponse response) {
    WaitUntil(DeadlineFor(Clock::now(), response.body.size()));
    MHD_Response* const reply = MHD_create_response_from_buffer(
        response.body.size(), response.body.data(), MHD_RESPMEM_MUST_COPY);
    if (reply == nullptr) return MHD_NO;
    for (const auto& [name, value] : response.headers)
      MHD_add_response_header(reply, name.c_str(), value.c_str());
    const MHD_Result queued = MHD_queue_response(handle_, response.status, reply);
    MHD_destroy_response(reply);
    return queued;
  }

  void AwaitRequest() {
    ForgetRequest();
    WaitUntil(Clock::now() + port_.caller_timeout_);
  }

  void ForgetRequest() {
    DropBody();
    received_ = 0;
    StopWaiting();
    if (std::exchange(is_students_request_, false)) port_.students_requests_.Leave(*student_);
    student_.reset();
    if (std::exchange(is_being_answered_, false)) --port_.being_answered_;
  }

  void DropBody() {
    std::string().swap(body_);
    if (large_for_)
      port_.large_requests_.Leave(*std::exchange(large_for_, std::nullopt), DeclaredKib());
    if (std::exchange(is_students_large_request_, false))
      port_.students_large_requests_.Leave(*student_);
  }

  void WaitUntil(Clock::time_point deadline) {
    StopWaiting();
    waits_as_ = student_.value_or(ip_);
    ticket_ = port_.waiting_.Enter(
        waits_as_, [socket = socket_] { shutdown(socket, SHUT_RDWR); }, deadline);
  }

  void StopWaiting() {
    if (ticket_) port_.waiting_.Leave(waits_as_, *std::exchange(ticket_, std::nullopt));
  }

  HttpPort& port_;
  MHD_Connection* const handle_;
  const int socket_;
  std::string ip_;
  std::optional<IdleCalls::Ticket> ticket_;
  std::string waits_as_;  // Whose the ticket is.

  std::variant<HttpResponse, BridgedCall> route_;
  Clock::time_point body_start_;
  std::optional<std::string> student_;  // The account of a link.
  absl::Duration held_up_;              // How long the server has kept the body waiting.
  size_t declared_ = 0;
  size_t received_ = 0;
  std::string body_;
  std::optional<std::string> large_for_;  // The account that it is counted against, if it is large.
  bool is_students_request_ = false;
  bool is_students_large_request_ = false;
  bool is_being_answered_ = false;
  bool has_unread_body_ = false;
};

std::string PagesUrl(const Address& address, bool tls) {
  Endpoint shown = {address.host, address.port};
  if (std::array<char, NI_MAXHOST> name = {};
      (shown.ip == "0.0.0.0" || shown.ip == "::") && gethostname(name.data(), name.size() - 1) == 0)
    shown.ip = name.data();
  return absl::StrCat(tls ? "https://" : "http://", shown.ToString());
}

HttpPort::HttpPort(Host& host, const std::string& name, HttpOptions options)
    : caller_timeout_(options.caller_timeout),
      routes_(host, name, std::move(options)),
      max_connections_(MaxConnections()),
      waiting_(max_connections_ / 2),
      large_requests_("KiB of large requests", kLargeBodiesKib, kLargeBodiesKibOfOne),
      students_requests_("requests", max_connections_, kRequestsOfStudent),
      students_large_requests_("large request", max_connections_, 1),
      watchdog_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          // If this server has stood still, its connections first get to read what came meanwhile.
          const Clock::time_point before = Clock::now();
          SleepUnlessStopped(std::chrono::milliseconds(500), stop);
          waiting_.CancelOverdue(before);
        }
      }) {}

absl::StatusOr<std::unique_ptr<HttpPort>> HttpPort::Start(Listener listener, Host& host,
                                                          HttpOptions options) {
  std::unique_ptr<HttpPort> port(new HttpPort(host, listener.address.host, std::move(options)));
  unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
  std::vector<MHD_OptionItem> tls_options;
  if (const std::optional<TlsIdentity>& tls = host.options().tls) {
    flags |= MHD_USE_TLS;
    const auto add = [&](MHD_OPTION option, const char* text) {
      tls_options.push_back({option, 0, const_cast<char*>(text)});
    };
    add(MHD_OPTION_HTTPS_MEM_CERT, tls->certificates.c_str());
    add(MHD_OPTION_HTTPS_MEM_KEY, tls->key.c_str());
    add(MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2");
  }
  tls_options.push_back({MHD_OPTION_END, 0, nullptr});
  // It closes the socket that it is given. Its own log stays off, since that may quote a request.
  port->daemon_ =
      MHD_start_daemon(flags, 0, nullptr, nullptr, &Connection::OnRequest, nullptr,           //
                       MHD_OPTION_LISTEN_SOCKET, listener.socket.Release(),                   //
                       MHD_OPTION_CONNECTION_LIMIT, port->max_connections_,                   //
                       MHD_OPTION_NOTIFY_CONNECTION, &Connection::OnOpenOrClose, port.get(),  //
                       MHD_OPTION_NOTIFY_COMPLETED, &Connection::OnRequestEnd, nullptr,       //
                       MHD_OPTION_ARRAY, tls_options.data(), MHD_OPTION_END);
  if (port->daemon_ != nullptr) return port;
  return absl::UnavailableError(
      absl::StrCat("cannot serve HTTP on port ", listener.address.port,
                   host.options().tls ? " with this certificate and key" : ""));
}

HttpPort::~HttpPort() {
  const Clock::time_point end = Clock::now() + std::chrono::seconds(1);
  while (being_answered_ > 0 && Clock::now() < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

}  // namespace blizzard::service
