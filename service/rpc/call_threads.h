#ifndef BLIZZARD_SERVICE_RPC_CALL_THREADS_H_
#define BLIZZARD_SERVICE_RPC_CALL_THREADS_H_

#include <absl/base/thread_annotations.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

// Blocking calls, each on a thread of its own, over gRPC's generic service. There every call is a
// two-way stream of bytes, which on the wire is the same as any other shape.
//
// Generated services would not do: they take a stream message that fails to parse for the end of
// the stream, and they read a unary request before the call can be turned away. Nor would the
// generic service with callbacks: in gRPC 1.51 its threads sleep for 100 ms after an idle second.
namespace blizzard::service {

class RawCall {
 public:
  ~RawCall();

  grpc::GenericServerContext& context() { return context_; }

  // False at the end of the caller's stream, or if the caller is gone.
  bool Read(grpc::ByteBuffer& request);
  bool Write(const grpc::ByteBuffer& reply);

  // Keeps the reply, to send it in one packet with the status.
  void WriteLast(const grpc::ByteBuffer& reply) { last_reply_ = reply; }

  // Thread-safe.
  bool cancelled();

 private:
  friend class CallThreads;

  void Finish(const grpc::Status& status);

  // Waits for the operation that was started on `stream_`, and returns whether it succeeded.
  bool Await();

  std::mutex polling_;  // Held while taking events.
  // An event's tag is &stream_ for the end of an operation, or &ended_ for the end of the call.
  grpc::CompletionQueue events_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  std::atomic<bool> ended_ = false;
  std::optional<grpc::ByteBuffer> last_reply_;
};

// A few spare threads wait for calls. The one that gets a call serves it, after starting another if
// it was the last. So there are as many threads as calls, and `serve` must limit those.
class CallThreads {
 public:
  using Serve = std::function<grpc::Status(RawCall&)>;

  // Takes every call to the server that `builder` will build, but those of its health service. It
  // must outlive that server.
  CallThreads(grpc::ServerBuilder& builder, Serve serve);
  ~CallThreads();

  // Once the server is built. False if no thread can be started.
  bool Start();

  // Runs `shut_down`, which must shut the server down, and waits for all the threads.
  void Stop(const std::function<void()>& shut_down);

 private:
  // These two need the mutex.
  bool AddThread();
  void RequestCall();

  void Work();
  grpc::Status Run(RawCall& call);

  const Serve serve_;
  grpc::AsyncGenericService service_;
  const std::unique_ptr<grpc::ServerCompletionQueue> arrivals_;  // Each tag is a new RawCall.

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  int threads_ ABSL_GUARDED_BY(mutex_) = 0;
  int spare_ ABSL_GUARDED_BY(mutex_) = 0;  // Each has requested one call.
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_CALL_THREADS_H_
