// The port's deadlines, made short. tests/e2e/test_http.py has the rest of its behaviour.

#include "service/web/http_port.h"

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "proto/rpc/address.h"
#include "proto/support/descriptor.h"
#include "service/api/judge_service.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/host.h"

namespace blizzard::service {
namespace {

class PortWithTimeout {
 public:
  explicit PortWithTimeout(std::chrono::milliseconds timeout) {
    Listener listener = Listen("127.0.0.1:0").value();
    number_ = listener.address.port;
    port_ = HttpPort::Start(std::move(listener), *host_,
                            {.is_loopback = true, .caller_timeout = timeout})
                .value();
  }

  // Connects, and sends the start of a request.
  Descriptor Begin(std::string_view start) const {
    Descriptor caller(socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address = {AF_INET, htons(number_), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(caller.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)),
              0);
    send(caller.get(), start.data(), start.size(), MSG_NOSIGNAL);
    return caller;
  }

 private:
  ThreadPool pool_{1};
  const std::unique_ptr<Host> host_ = Host::Start("", {JudgeService(pool_, 100, {})}).value();
  int number_ = 0;
  std::unique_ptr<HttpPort> port_;
};

std::string HeadersOfCall(size_t body_bytes) {
  return absl::StrCat(
      "POST /blizzard.v1.JudgeService/Judge HTTP/1.1\r\nHost: 127.0.0.1\r\n"
      "Content-Type: application/json\r\nContent-Length: ",
      body_bytes, "\r\n\r\n");
}

// Empty if the port has closed the connection without a reply.
std::string StartOfReply(const Descriptor& caller) {
  std::array<char, 12> start = {};
  const ssize_t size = recv(caller.get(), start.data(), start.size(), MSG_WAITALL);
  return {start.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

TEST(HttpPort, CutsOffCallersWhoAreSilentOrTrickleTheirHeadersOrBody) {
  constexpr std::chrono::milliseconds kTimeout(600);
  const PortWithTimeout port(kTimeout);
  const auto trickle = [&](const std::string& start) {
    const auto began = std::chrono::steady_clock::now();
    const Descriptor caller = port.Begin(start);
    for (pollfd end = {.fd = caller.get(), .events = POLLIN}; poll(&end, 1, 50) <= 0;) {
      ASSERT_LT(std::chrono::steady_clock::now(), began + std::chrono::seconds(9)) << start;
      if (!start.empty()) send(caller.get(), " ", 1, MSG_NOSIGNAL);
    }
    EXPECT_GE(std::chrono::steady_clock::now(), began + kTimeout) << start;
    EXPECT_EQ(StartOfReply(caller), "") << start;
  };
  const std::jthread silent(trickle, "");
  const std::jthread in_headers(trickle, "GET / HTTP/1.1\r\nA: ");
  trickle(HeadersOfCall(60'000));
}

// Stops this process past the deadline of some requests, whose last bytes come meanwhile.
int CallsLostToAStandstill() {
  constexpr std::chrono::milliseconds kTimeout(2000);
  const std::string body = R"({"cases": [{"text": "3 1 0 0 0 0 0 0 0 0 0 1 1"}]} )";
  const PortWithTimeout port(kTimeout);
  std::vector<Descriptor> callers;
  while (callers.size() < 20) callers.push_back(port.Begin(HeadersOfCall(body.size() + 1) + body));
  // Once a later call is answered, the port has accepted those.
  if (StartOfReply(port.Begin(HeadersOfCall(body.size()) + body)) != "HTTP/1.1 200") return -1;
  const pid_t server = getpid();
  const pid_t child = fork();
  if (child == 0) {
    kill(server, SIGSTOP);
    std::this_thread::sleep_for(kTimeout * 11 / 10);
    for (const Descriptor& caller : callers) send(caller.get(), " ", 1, MSG_NOSIGNAL);
    _exit(kill(server, SIGCONT));
  }
  waitpid(child, nullptr, 0);
  return static_cast<int>(std::ranges::count_if(
      callers, [](const Descriptor& caller) { return StartOfReply(caller) != "HTTP/1.1 200"; }));
}

// In a process of its own, since a shell would notice if this one stopped.
TEST(HttpPort, CutsOffNobodyForTimeInWhichTheServerStoodStill) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(_exit(CallsLostToAStandstill()), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace blizzard::service
