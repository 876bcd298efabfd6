#ifndef BLIZZARD_SERVICE_RPC_JSON_BRIDGE_H_
#define BLIZZARD_SERVICE_RPC_JSON_BRIDGE_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <google/protobuf/descriptor.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "service/rpc/host.h"

namespace blizzard::service {

// These carry the address of whoever made a bridged call, and when its request arrived.
inline constexpr const char* kBridgedPeerHeader = "blizzard-peer";
inline constexpr const char* kBridgedArrivalHeader = "blizzard-arrived";

struct BridgedCall {
  const google::protobuf::MethodDescriptor* method = nullptr;
  bool is_json = true;  // Otherwise the request and the reply are in protobuf's binary form.
  std::string token;
  std::string peer;
  Caller caller;
  absl::Time arrived;
  absl::Duration timeout = absl::InfiniteDuration();
};

absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& json);

// Makes unary calls to a Host in this process, for callers that do not speak gRPC. They are
// ordinary calls, so they meet the same tokens, limits, logs and handlers as any other.
// Thread-safe.
class JsonBridge {
 public:
  // `host` must outlive it.
  explicit JsonBridge(Host& host);

  // `path` is like "/blizzard.v1.BatchService/GetBatch". UNIMPLEMENTED unless that is a unary
  // method.
  static absl::StatusOr<const google::protobuf::MethodDescriptor*> MethodAt(std::string_view path);

  // Refuses a token that Call would refuse, so that its request need not be read.
  absl::StatusOr<Caller> Authenticate(const BridgedCall& call) const;

  // The request and the reply are in binary form. The call is cancelled once `caller_is_gone`.
  absl::StatusOr<std::string> Call(const BridgedCall& call, const std::string& request,
                                   const std::function<bool()>& caller_is_gone) const;

 private:
  const Host& host_;
  const std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_JSON_BRIDGE_H_
