#include "service/rpc/call_threads.h"

#include <grpc/support/time.h>

#include <exception>
#include <system_error>
#include <thread>
#include <utility>

namespace blizzard::service {
namespace {

// Enough that a few callers who take turns start no new thread.
constexpr int kMaxSpareThreads = 4;

// gRPC requires this before a queue is destroyed.
void ShutDownQueue(grpc::CompletionQueue& queue) {
  queue.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) {
  }
}

}  // namespace

RawCall::~RawCall() { ShutDownQueue(events_); }

bool RawCall::Read(grpc::ByteBuffer& request) {
  const std::lock_guard lock(polling_);
  stream_.Read(&request, &stream_);
  return Await();
}

bool RawCall::Write(const grpc::ByteBuffer& reply) {
  const std::lock_guard lock(polling_);
  stream_.Write(reply, &stream_);
  return Await();
}

void RawCall::Finish(const grpc::Status& status) {
  const std::lock_guard lock(polling_);
  if (last_reply_) {
    stream_.WriteAndFinish(*last_reply_, {}, status, &stream_);
  } else {
    stream_.Finish(status, &stream_);
  }
  Await();
}

bool RawCall::Await() {
  void* tag = nullptr;
  bool ok = false;
  while (events_.Next(&tag, &ok) && tag == &ended_) ended_ = true;
  return ok;
}

// gRPC allows IsCancelled only once the call's end has been taken from the queue.
bool RawCall::cancelled() {
  if (const std::unique_lock lock(polling_, std::try_to_lock); lock && !ended_) {
    void* tag = nullptr;
    bool ok = false;
    ended_ = events_.AsyncNext(&tag, &ok, gpr_time_0(GPR_CLOCK_MONOTONIC)) ==
             grpc::CompletionQueue::GOT_EVENT;
  }
  return ended_ && context_.IsCancelled();
}

CallThreads::CallThreads(grpc::ServerBuilder& builder, Serve serve)
    : serve_(std::move(serve)), arrivals_(builder.AddCompletionQueue()) {
  builder.RegisterAsyncGenericService(&service_);
}

CallThreads::~CallThreads() { ShutDownQueue(*arrivals_); }

bool CallThreads::Start() {
  const std::lock_guard lock(mutex_);
  return AddThread();
}

// Shutting down fails the requests for calls, which ends the spare threads.
void CallThreads::Stop(const std::function<void()>& shut_down) {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  shut_down();
  lock.lock();
  thread_ended_.wait(lock, [this] { return threads_ == 0; });
}

bool CallThreads::AddThread() {
  try {
    std::thread(&CallThreads::Work, this).detach();
  } catch (const std::system_error&) {
    return false;
  }
  ++threads_;
  RequestCall();
  return true;
}

void CallThreads::RequestCall() {
  ++spare_;
  auto* const call = new RawCall;  // Owned by the thread that takes it from `arrivals_`.
  call->context_.AsyncNotifyWhenDone(&call->ended_);
  service_.RequestCall(&call->context_, &call->stream_, &call->events_, arrivals_.get(), call);
}

void CallThreads::Work() {
  while (true) {
    void* tag = nullptr;
    bool arrived = false;
    arrivals_->Next(&tag, &arrived);
    if (const std::unique_ptr<RawCall> call(static_cast<RawCall*>(tag)); arrived)
      call->Finish(Run(*call));
    const std::lock_guard lock(mutex_);
    if (stopping_ || spare_ >= kMaxSpareThreads) {
      --threads_;
      thread_ended_.notify_all();
      return;
    }
    RequestCall();
  }
}

grpc::Status CallThreads::Run(RawCall& call) {
  if (const std::lock_guard lock(mutex_); --spare_ == 0 && !stopping_ && !AddThread())
    return {grpc::RESOURCE_EXHAUSTED, "the server cannot start a thread; try again later"};
  try {
    return serve_(call);
  } catch (const std::exception&) {
    return {grpc::UNKNOWN, "the server met an unexpected error"};
  }
}

}  // namespace blizzard::service
