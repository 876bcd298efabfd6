#include "service/rpc/json_bridge.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/time/clock.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <chrono>

#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

namespace protobuf = google::protobuf;

// Protobuf's parser takes 300 bytes for each open "[", and does not limit them.
bool NestsTooDeep(std::string_view json) {
  constexpr int kMaxDepth = 32;
  int depth = 0;
  char quote = 0;  // It takes strings in single quotes too.
  for (size_t i = 0; i < json.size() && depth <= kMaxDepth; ++i) {
    const char c = json[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else {
      depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    }
  }
  return depth > kMaxDepth;
}

}  // namespace

// It builds no message, so ParseRequest still bounds what a request may allocate.
absl::StatusOr<std::string> JsonToBinary(const protobuf::Descriptor& type,
                                         const std::string& json) {
  constexpr size_t kMaxReasonBytes = 300;
  constexpr const char* kTypePrefix = "type.googleapis.com";
  // It is thread-safe, and lives as long as the pool that it reads.
  static auto* const kResolver = protobuf::util::NewTypeResolverForDescriptorPool(
      kTypePrefix, protobuf::DescriptorPool::generated_pool());
  if (NestsTooDeep(json))
    return absl::InvalidArgumentError("the request's JSON is nested too deeply");
  std::string binary;
  const std::string url = absl::StrCat(kTypePrefix, "/", type.full_name());
  const auto parsed = protobuf::util::JsonToBinaryString(kResolver, url, json, &binary);
  if (parsed.ok()) return binary;
  const std::string why =
      Printable(absl::StrReplaceAll(std::string(parsed.message()), {{"\n", " "}}));
  return absl::InvalidArgumentError(
      absl::StrCat("the request is not a ", type.full_name(),
                   " in JSON: ", std::string(Utf8Prefix(why, kMaxReasonBytes))));
}

JsonBridge::JsonBridge(Host& host)
    : host_(host), channel_(host.InProcessChannel(kMaxExportBytes + kMaxMessageBytes)) {}

absl::StatusOr<const protobuf::MethodDescriptor*> JsonBridge::MethodAt(std::string_view path) {
  const size_t slash = path.rfind('/');
  const protobuf::ServiceDescriptor* const service =
      path.starts_with('/') && slash > 0
          ? protobuf::DescriptorPool::generated_pool()->FindServiceByName(
                std::string(path.substr(1, slash - 1)))
          : nullptr;
  const protobuf::MethodDescriptor* const method =
      service == nullptr ? nullptr : service->FindMethodByName(std::string(path.substr(slash + 1)));
  if (method == nullptr) {
    return absl::UnimplementedError(
        "there is no such method; a path is like /blizzard.v1.BatchService/GetBatch");
  }
  if (method->client_streaming() || method->server_streaming())
    return absl::UnimplementedError(absl::StrCat(method->name(), " streams, so it needs gRPC"));
  return method;
}

absl::StatusOr<Caller> JsonBridge::Authenticate(const BridgedCall& call) const {
  const HostOptions& options = host_.options();
  absl::StatusOr<Caller> caller = options.authenticate(call.token);
  if (!caller.ok() && options.on_call_end)
    options.on_call_end(
        {.method = std::string(call.method->name()), .peer = call.peer, .status = caller.status()});
  return caller;
}

absl::StatusOr<std::string> JsonBridge::Call(const BridgedCall& call, const std::string& request,
                                             const std::function<bool()>& caller_is_gone) const {
  constexpr std::chrono::milliseconds kPoll(250);
  if (host_.draining()) return absl::UnavailableError("the server is stopping");
  grpc::ClientContext context;
  // gRPC aborts on a header that is not printable, and no such token is anyone's.
  if (CheckToken(call.token).ok()) context.AddMetadata("authorization", "Bearer " + call.token);
  context.AddMetadata(kBridgedPeerHeader, call.peer);
  context.AddMetadata(kBridgedArrivalHeader, std::to_string(absl::ToUnixMicros(call.arrived)));
  context.set_deadline(absl::ToChronoTime(absl::Now() + call.timeout));

  const grpc::Slice slice(request);
  const std::string path =
      absl::StrCat("/", call.method->service()->full_name(), "/", call.method->name());
  grpc::CompletionQueue queue;
  grpc::ByteBuffer reply;
  grpc::Status status;
  const auto pending =
      grpc::GenericStub(channel_).PrepareUnaryCall(&context, path, {&slice, 1}, &queue);
  pending->StartCall();
  pending->Finish(&reply, &status, &status);
  void* tag = nullptr;
  bool finished = false;
  while (queue.AsyncNext(&tag, &finished, std::chrono::system_clock::now() + kPoll) ==
         grpc::CompletionQueue::TIMEOUT) {
    if (caller_is_gone()) context.TryCancel();
  }
  if (!status.ok())
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  grpc::Slice bytes;
  if (!reply.DumpToSingleSlice(&bytes).ok()) return absl::InternalError("the call has no reply");
  return std::string(bytes.begin(), bytes.end());
}

}  // namespace blizzard::service
