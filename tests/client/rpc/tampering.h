#ifndef BLIZZARD_TESTS_CLIENT_RPC_TAMPERING_H_
#define BLIZZARD_TESTS_CLIENT_RPC_TAMPERING_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "service/rpc/host.h"

namespace blizzard::test {

// Sees the Nth reply of a method, counted over all its calls, before it
// is sent. It may change the reply, or end the call with an error or EndWithOk().
template <typename Reply>
using Fault = std::function<absl::Status(int n, Reply& reply)>;

inline absl::Status EndWithOk() { return absl::AbortedError("end with OK"); }

template <typename Reply>
class TamperedCall final : public service::Call {
 public:
  using Message = google::protobuf::Message;

  TamperedCall(Call& real, const Fault<Reply>& fault, std::atomic<int>& replies)
      : real_(real), fault_(fault), replies_(replies) {}

  absl::Status Write(const Message& message) override {
    Reply reply;
    reply.CopyFrom(message);
    const absl::Status status = fault_(replies_++, reply);
    return status.ok() ? real_.Write(reply) : status;
  }
  absl::StatusOr<bool> Read(Message& request) override { return real_.Read(request); }
  void WriteLast(const Message& reply) override { last_ = Write(reply); }
  absl::Status StartWaiting() override { return real_.StartWaiting(); }
  const service::Caller& caller() const override { return real_.caller(); }
  absl::Status CheckStillAllowed() const override { return real_.CheckStillAllowed(); }
  absl::Time arrived() const override { return real_.arrived(); }
  bool cancelled() const override { return real_.cancelled(); }
  bool draining() const override { return real_.draining(); }

  const absl::Status& last() const { return last_; }

 private:
  Call& real_;
  const Fault<Reply>& fault_;
  std::atomic<int>& replies_;
  absl::Status last_;
};

// Serves `services` on a loopback port, with `fault` in the way of `method`.
template <typename Reply>
std::unique_ptr<service::Host> HostWithFault(std::vector<service::Service> services,
                                             const std::string& method, const Fault<Reply>& fault) {
  for (service::Service& service : services) {
    if (!service.methods.contains(method)) continue;
    service::Handler& handler = service.methods[method];
    handler = [fault, real = handler, replies = std::make_shared<std::atomic<int>>()](auto& call) {
      TamperedCall<Reply> tampered(call, fault, *replies);
      absl::Status status = real(tampered);
      status.Update(tampered.last());
      return status == EndWithOk() ? absl::OkStatus() : status;
    };
  }
  return service::Host::Start("127.0.0.1:0", std::move(services)).value();
}

}  // namespace blizzard::test

#endif  // BLIZZARD_TESTS_CLIENT_RPC_TAMPERING_H_
