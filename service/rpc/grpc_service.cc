#include "service/rpc/grpc_service.h"

#include <absl/cleanup/cleanup.h>
#include <absl/status/status.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/rpc/call_limits.h"
#include "service/rpc/json_bridge.h"
#include "service/rpc/request_parser.h"

namespace blizzard::service {
namespace {

using google::protobuf::Message;
using google::protobuf::MethodDescriptor;

// gRPC turns a status message near 8 KB into RESOURCE_EXHAUSTED.
grpc::Status ToGrpc(const absl::Status& status) {
  constexpr size_t kMaxStatusBytes = 1000;
  const std::string message(status.message());
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(Utf8Prefix(message, kMaxStatusBytes))};
}

grpc::ByteBuffer Serialize(const Message& message) {
  const grpc::Slice bytes(message.SerializeAsString());
  return {&bytes, 1};
}

// Empty if there is none.
std::string_view HeaderOf(const grpc::ServerContext& context, const char* name) {
  const auto header = context.client_metadata().find(name);
  if (header == context.client_metadata().end()) return {};
  return {header->second.data(), header->second.size()};
}

// Only a call from inside this process is believed about whom it comes from, and when.
bool IsBridged(const grpc::ServerContext& context) { return !context.peer().starts_with("ipv"); }

std::string PeerOf(const grpc::ServerContext& context) {
  return IsBridged(context) ? std::string(HeaderOf(context, kBridgedPeerHeader)) : context.peer();
}

std::optional<absl::Time> BridgedArrivalOf(const grpc::ServerContext& context) {
  int64_t micros = 0;
  const bool is_given =
      absl::SimpleAtoi(std::string(HeaderOf(context, kBridgedArrivalHeader)), &micros);
  return is_given && IsBridged(context) ? std::optional(absl::FromUnixMicros(micros))
                                        : std::nullopt;
}

absl::StatusOr<const Handler*> HandlerFor(Role role, const Service& service,
                                          const std::string& method) {
  const auto refuse = [&method](const char* who) {
    return absl::PermissionDeniedError(absl::StrCat(who, " may not call ", method));
  };
  if (role == Role::kStudent) {
    if (!service.for_students.contains(method)) return refuse("a student's link");
    return &service.for_students.at(method);
  }
  if (role == Role::kAssistant && service.not_for_assistants.contains(method))
    return refuse("an assistant's token");
  if (role == Role::kReader && !service.for_readers.contains(method))
    return refuse("a reader's token");
  if (role == Role::kWorker && !service.for_workers.contains(method))
    return refuse("a worker's token");
  return &service.methods.at(method);
}

// Enough that calls whose requests are merely on their way do not push each other out.
constexpr int kMinIdleCalls = 64;

// A service, and what its calls share.
struct HostedService {
  HostedService(Service hosted, const HostOptions& host_options,
                const std::atomic<bool>& host_draining)
      : service(std::move(hosted)), options(host_options), draining(host_draining) {}

  const Service service;
  const HostOptions& options;
  const std::atomic<bool>& draining;
  CallLimit working{"calls", service.max_calls, options.max_owner_calls};
  CallLimit waiting{"waiting calls", service.max_calls, options.max_owner_calls};
  IdleCalls idle{std::max(2 * service.max_calls, kMinIdleCalls)};
  StudentCalls students;
};

class GrpcCall final : public Call {
 public:
  GrpcCall(RawCall& raw, const MethodDescriptor& method, HostedService& hosted)
      : raw_(raw), context_(raw.context()), method_(method), hosted_(hosted) {}

  ~GrpcCall() override { LeaveLimit(); }

  absl::Status Run() {
    const auto start = std::chrono::steady_clock::now();
    const std::string method(method_.name());
    const absl::Status handled = Handle(method);
    absl::Status status = wrong_type_.ok() ? handled : wrong_type_;
    if (hosted_.options.on_call_end) {
      // To a handler, a caller who is gone may look like one who has finished.
      const bool cut_off = !owner().empty() && cancelled();
      hosted_.options.on_call_end({.method = method,
                                   .caller = caller_,
                                   .peer = status.ok() ? "" : PeerOf(context_),
                                   .status = cut_off ? absl::CancelledError() : status,
                                   .time = std::chrono::steady_clock::now() - start});
    }
    return status;
  }

  absl::Status StartWaiting() override {
    if (!is_student()) return CountIn(hosted_.waiting);
    LeaveLimit();
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Read(Message& request) override {
    RETURN_IF_ERROR(CheckType(request, *method_.input_type()));
    grpc::ByteBuffer buffer;
    BecomeIdle();
    if (!raw_.Read(buffer)) return false;
    arrived_ = BridgedArrivalOf(context_).value_or(absl::Now() - time_to_authenticate_);
    RETURN_IF_ERROR(AwaitTurn(buffer.Length()));
    RETURN_IF_ERROR(CheckStillAllowed());
    grpc::Slice bytes;
    if (!buffer.DumpToSingleSlice(&bytes).ok()) {
      return absl::InvalidArgumentError("the request cannot be decompressed");
    }
    RETURN_IF_ERROR(
        ParseRequest({reinterpret_cast<const char*>(bytes.begin()), bytes.size()}, request));
    return true;
  }

  absl::Status Write(const Message& reply) override {
    RETURN_IF_ERROR(CheckType(reply, *method_.output_type()));
    RETURN_IF_ERROR(CheckStillAllowed());
    BecomeIdle();
    return raw_.Write(Serialize(reply)) ? absl::OkStatus()
                                        : absl::CancelledError("the caller is gone");
  }

  // A last message is sent after the handler has returned, where no limit counts the call. So
  // one that could keep its thread waiting for the caller to read is sent as any other.
  void WriteLast(const Message& reply) override {
    constexpr size_t kSurelySent = 16 << 10;
    if (!CheckType(reply, *method_.output_type()).ok()) return;
    const grpc::ByteBuffer bytes = Serialize(reply);
    if (is_student()) {
      LeaveLimit();
      hosted_.students.rate.Charge(caller_.account(), bytes.Length(), RateLimit::Clock::now());
    }
    if (bytes.Length() <= kSurelySent) return raw_.WriteLast(bytes);
    BecomeIdle();
    raw_.Write(bytes);
  }

  const Caller& caller() const override { return caller_; }
  absl::Time arrived() const override { return arrived_; }
  bool cancelled() const override { return raw_.cancelled(); }
  bool draining() const override { return hosted_.draining; }

  absl::Status CheckStillAllowed() const override {
    const absl::StatusOr<Caller> now = Authenticate();
    if (now.ok() ? *now == caller_ : !absl::IsUnauthenticated(now.status())) return now.status();
    return absl::UnauthenticatedError("the token has been withdrawn");
  }

 private:
  bool is_student() const { return caller_.role == Role::kStudent; }

  absl::Status Handle(const std::string& method) {
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(caller_, Authenticate());
    time_to_authenticate_ = absl::Now() - start;  // For a link, that waits for the database.
    ASSIGN_OR_RETURN(const Handler* const handler,
                     HandlerFor(caller_.role, hosted_.service, method));
    if (is_student()) return RunForStudent(*handler);
    // A full server refuses a call before its request is read.
    RETURN_IF_ERROR(CountIn(hosted_.working));
    return (*handler)(*this);
  }

  absl::Status CheckType(const Message& message, const google::protobuf::Descriptor& expected) {
    if (message.GetDescriptor() != &expected) {
      wrong_type_ = absl::InternalError(
          absl::StrCat("the handler of ", method_.name(), " uses ", message.GetTypeName(),
                       ", but the schema says ", expected.full_name()));
    }
    return wrong_type_;
  }

  absl::StatusOr<Caller> Authenticate() const {
    return hosted_.options.authenticate(BearerToken(HeaderOf(context_, "authorization")));
  }

  absl::Status RunForStudent(const Handler& handler) {
    CallLimit& under_way = hosted_.students.under_way;
    if (absl::Status refusal = under_way.Enter(caller_.account()); !refusal.ok()) {
      EnterIdle();
      SleepUntil(RateLimit::Clock::now() + kPauseBeforeRefusal);
      return refusal;
    }
    const absl::Cleanup leave = [&] { under_way.Leave(caller_.account()); };
    return handler(*this);
  }

  // A call that has been admitted waits for its turn, and is not refused.
  absl::Status AwaitTurn(size_t bytes) {
    if (!is_student()) return idle_ticket_ ? AwaitPlaceIn(hosted_.working) : absl::OkStatus();
    SleepUntil(hosted_.students.rate.Charge(caller_.account(), bytes, RateLimit::Clock::now()));
    return AwaitPlaceIn(hosted_.students.working);
  }

  void SleepUntil(RateLimit::Clock::time_point end) const {
    constexpr std::chrono::milliseconds kPoll(200);
    for (auto now = RateLimit::Clock::now(); now < end && !cancelled();
         now = RateLimit::Clock::now())
      std::this_thread::sleep_until(std::min(end, now + kPoll));
  }

  // If there is no room, the call stays counted as it was.
  absl::Status CountIn(CallLimit& limit) {
    RETURN_IF_ERROR(limit.Enter(caller_.owner));
    LeaveLimit();
    counted_in_ = &limit;
    return absl::OkStatus();
  }

  absl::Status AwaitPlaceIn(CallLimit& limit) {
    if (cancelled() || !limit.Await(caller_.owner, 1, [this] { return cancelled(); }).ok())
      return absl::CancelledError("the call was cancelled");
    LeaveLimit();
    counted_in_ = &limit;
    return absl::OkStatus();
  }

  void BecomeIdle() {
    if (counted_in_ != &hosted_.working) return;
    LeaveLimit();
    EnterIdle();
  }

  void EnterIdle() {
    idle_ticket_ = hosted_.idle.Enter(caller_.account(), [this] { context_.TryCancel(); });
  }

  void LeaveLimit() {
    if (counted_in_ != nullptr) std::exchange(counted_in_, nullptr)->Leave(caller_.owner);
    if (idle_ticket_)
      hosted_.idle.Leave(caller_.account(), *std::exchange(idle_ticket_, std::nullopt));
  }

  RawCall& raw_;
  grpc::ServerContext& context_;
  const MethodDescriptor& method_;
  HostedService& hosted_;
  absl::Status wrong_type_;  // The call ends with it, whatever the handler returns.
  Caller caller_;
  absl::Duration time_to_authenticate_;
  absl::Time arrived_;
  CallLimit* counted_in_ = nullptr;  // At most one of these two is set.
  std::optional<IdleCalls::Ticket> idle_ticket_;
};

// The service that has a method, and that method's name in the schema.
struct Route {
  std::shared_ptr<HostedService> hosted;
  std::string full_name;
};

}  // namespace

CallThreads::Serve Dispatcher(std::vector<Service> services, const HostOptions& options,
                              const std::atomic<bool>& draining) {
  std::map<std::string, Route> by_path;
  for (Service& service : services) {
    const auto hosted = std::make_shared<HostedService>(std::move(service), options, draining);
    const std::string& name = hosted->service.name;
    for (const auto& [method, handler] : hosted->service.methods)
      by_path[absl::StrCat("/", name, "/", method)] = {hosted, absl::StrCat(name, ".", method)};
  }
  return [by_path = std::move(by_path)](RawCall& raw) {
    // Looked up only now, because Protobuf builds a file's descriptors at their first use.
    const auto& schema = *google::protobuf::DescriptorPool::generated_pool();
    const auto route = by_path.find(raw.context().method());
    const MethodDescriptor* const method =
        route == by_path.end() ? nullptr : schema.FindMethodByName(route->second.full_name);
    if (method == nullptr) return grpc::Status(grpc::UNIMPLEMENTED, "");
    return ToGrpc(GrpcCall(raw, *method, *route->second.hosted).Run());
  };
}

}  // namespace blizzard::service
