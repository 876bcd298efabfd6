// Every method is registered as a two-way stream of raw bytes, which on the wire
// is the same as any other shape. Generated handlers would not do: they take a
// stream message that fails to parse for the end of the stream, and they read a
// unary request before the call can be turned away.

#include "service/rpc/grpc_service.h"

#include <absl/cleanup/cleanup.h>
#include <absl/status/status.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/rpc/call_limits.h"
#include "service/rpc/json_bridge.h"
#include "service/rpc/request_parser.h"
#include "service/rpc/student_calls.h"

namespace blizzard::service {
namespace {

using google::protobuf::Message;
using RawStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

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
  if (role == Role::kReader && !service.for_readers.contains(method))
    return refuse("a reader's token");
  if (role == Role::kWorker && !service.for_workers.contains(method))
    return refuse("a worker's token");
  return &service.methods.at(method);
}

// Enough that calls whose requests are merely on their way do not push each other out.
constexpr int kMinIdleCalls = 64;

// What the calls of one service share.
struct Admission {
  const HostOptions& options;
  const std::atomic<bool>& draining;
  CallLimit working;
  CallLimit waiting;
  IdleCalls idle;
  StudentCalls students;
};

class GrpcCall final : public Call {
 public:
  GrpcCall(grpc::ServerContext& context, RawStream& stream, Admission& admission)
      : context_(context), stream_(stream), admission_(admission) {}

  ~GrpcCall() override { LeaveLimit(); }

  absl::Status Run(const Service& service, const std::string& method) {
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(caller_, Authenticate());
    time_to_authenticate_ = absl::Now() - start;  // For a link, that waits for the database.
    ASSIGN_OR_RETURN(const Handler* const handler, HandlerFor(caller_.role, service, method));
    if (is_student()) return RunForStudent(*handler);
    // A full server refuses a call before its request is read.
    RETURN_IF_ERROR(CountIn(admission_.working));
    return (*handler)(*this);
  }

  absl::Status StartWaiting() override {
    if (!is_student()) return CountIn(admission_.waiting);
    LeaveLimit();
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Read(Message& request) override {
    grpc::ByteBuffer buffer;
    BecomeIdle();
    if (!stream_.Read(&buffer)) return false;
    arrived_ = BridgedArrivalOf(context_).value_or(absl::Now() - time_to_authenticate_);
    RETURN_IF_ERROR(is_student() ? AwaitStudentsTurn(buffer.Length()) : ResumeWork());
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
    RETURN_IF_ERROR(CheckStillAllowed());
    BecomeIdle();
    return stream_.Write(Serialize(reply)) ? absl::OkStatus()
                                           : absl::CancelledError("the caller is gone");
  }

  // gRPC sends a last message after the handler has returned, where no limit counts the call. So
  // one that could keep its thread waiting for the caller to read is sent as any other.
  void WriteLast(const Message& reply) override {
    constexpr size_t kSurelySent = 16 << 10;
    const grpc::ByteBuffer bytes = Serialize(reply);
    if (is_student()) {
      LeaveLimit();
      admission_.students.rate.Charge(caller_.account(), bytes.Length(), RateLimit::Clock::now());
    }
    if (bytes.Length() <= kSurelySent) return stream_.WriteLast(bytes, {});
    BecomeIdle();
    stream_.Write(bytes);
  }

  const Caller& caller() const override { return caller_; }
  absl::Time arrived() const override { return arrived_; }
  bool cancelled() const override { return context_.IsCancelled(); }
  bool draining() const override { return admission_.draining; }

  absl::Status CheckStillAllowed() const override {
    const absl::StatusOr<Caller> now = Authenticate();
    if (now.ok() ? *now == caller_ : !absl::IsUnauthenticated(now.status())) return now.status();
    return absl::UnauthenticatedError("the token has been withdrawn");
  }

 private:
  bool is_student() const { return caller_.role == Role::kStudent; }

  absl::StatusOr<Caller> Authenticate() const {
    const auto& authenticate = admission_.options.authenticate;
    return authenticate ? authenticate(BearerToken(HeaderOf(context_, "authorization")))
                        : Caller{kDefaultOwner};
  }

  absl::Status RunForStudent(const Handler& handler) {
    CallLimit& under_way = admission_.students.under_way;
    if (absl::Status refusal = under_way.Enter(caller_.account()); !refusal.ok()) {
      EnterIdle();
      SleepUntil(RateLimit::Clock::now() + kPauseBeforeRefusal);
      return refusal;
    }
    const absl::Cleanup leave = [&] { under_way.Leave(caller_.account()); };
    return handler(*this);
  }

  absl::Status AwaitStudentsTurn(size_t bytes) {
    SleepUntil(admission_.students.rate.Charge(caller_.account(), bytes, RateLimit::Clock::now()));
    return AwaitPlaceIn(admission_.students.working);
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
    if (counted_in_ != &admission_.working) return;
    LeaveLimit();
    EnterIdle();
  }

  void EnterIdle() {
    idle_ticket_ = admission_.idle.Enter(caller_.account(), [this] { context_.TryCancel(); });
  }

  // A call that has been admitted waits for its turn, and is not refused.
  absl::Status ResumeWork() {
    return idle_ticket_ ? AwaitPlaceIn(admission_.working) : absl::OkStatus();
  }

  void LeaveLimit() {
    if (counted_in_ != nullptr) std::exchange(counted_in_, nullptr)->Leave(caller_.owner);
    if (idle_ticket_)
      admission_.idle.Leave(caller_.account(), *std::exchange(idle_ticket_, std::nullopt));
  }

  grpc::ServerContext& context_;
  RawStream& stream_;
  Admission& admission_;
  Caller caller_;
  absl::Duration time_to_authenticate_;
  absl::Time arrived_;
  CallLimit* counted_in_ = nullptr;  // At most one of these two is set.
  std::optional<IdleCalls::Ticket> idle_ticket_;
};

class GrpcService final : public grpc::Service {
 public:
  GrpcService(service::Service service, const HostOptions& options,
              const std::atomic<bool>& draining)
      : service_(std::move(service)),
        admission_{options,
                   draining,
                   {"calls", service_.max_calls, options.max_owner_calls},
                   {"waiting calls", service_.max_calls, options.max_owner_calls},
                   IdleCalls(std::max(2 * service_.max_calls, kMinIdleCalls))} {
    using RawHandler =
        grpc::internal::BidiStreamingHandler<GrpcService, grpc::ByteBuffer, grpc::ByteBuffer>;
    for (const auto& method : service_.methods) {
      const auto run = [&method](GrpcService* self, grpc::ServerContext* context,
                                 RawStream* stream) {
        return ToGrpc(self->Run(method.first, *context, *stream));
      };
      paths_.push_back(absl::StrCat("/", service_.name, "/", method.first));
      AddMethod(new grpc::internal::RpcServiceMethod(paths_.back().c_str(),
                                                     grpc::internal::RpcMethod::BIDI_STREAMING,
                                                     new RawHandler(run, this)));
    }
  }

 private:
  absl::Status Run(const std::string& method, grpc::ServerContext& context, RawStream& stream) {
    const auto start = std::chrono::steady_clock::now();
    GrpcCall call(context, stream, admission_);
    absl::Status status = call.Run(service_, method);
    if (admission_.options.on_call_end) {
      // To a handler, a caller who is gone may look like one who has finished.
      const bool cut_off = !call.owner().empty() && call.cancelled();
      admission_.options.on_call_end({.method = method,
                                      .caller = call.caller(),
                                      .peer = status.ok() ? "" : PeerOf(context),
                                      .status = cut_off ? absl::CancelledError() : status,
                                      .time = std::chrono::steady_clock::now() - start});
    }
    return status;
  }

  const service::Service service_;
  Admission admission_;
  std::deque<std::string> paths_;  // gRPC keeps pointers to them.
};

}  // namespace

std::unique_ptr<grpc::Service> ToGrpcService(Service service, const HostOptions& options,
                                             const std::atomic<bool>& draining) {
  return std::make_unique<GrpcService>(std::move(service), options, draining);
}

}  // namespace blizzard::service
