#include "service/local/judge_client.h"

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <grpcpp/channel.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "blizzard/v1/judge_service.grpc.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "proto/rpc/retry.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

using Stream = grpc::ClientReaderWriter<v1::JudgeRequest, v1::JudgeResponse>;

// Enough to keep the server busy while the next chunk is read.
constexpr size_t kChunksInFlight = 4;

// One thread writes while the other reads, or both ends could stall on full buffers.
class JudgeStreamCall {
 public:
  JudgeStreamCall(const Connection& connection, const ChunkSource& source, const ResultSink& sink,
                  const CaseObserver& observer)
      : connection_(connection),
        stub_(v1::JudgeService::NewStub(connection.channel())),
        retry_(connection.NewRetry()),
        source_(source),
        sink_(sink),
        observer_(observer) {}

  absl::Status Run() {
    while (true) {
      const auto context = connection_.NewContext();
      const std::unique_ptr<Stream> stream = stub_->JudgeStream(context.get());
      std::jthread writer([&](const std::stop_token& stop) { WriteAll(*stream, stop); });
      absl::Status read = ReadAll(*stream);
      if (!read.ok()) context->TryCancel();
      writer.request_stop();
      writer.join();
      const absl::Status ended = FromGrpc(stream->Finish());

      if (!read.ok() || finished_) return read;
      RETURN_IF_ERROR(source_failure_);
      if (ended.ok()) {
        return absl::DataLossError(absl::StrCat(
            "the server ended the stream with results missing, after ", answered_, " of them"));
      }
      RETURN_IF_ERROR(retry_.Wait(ended));
    }
  }

 private:
  struct Sent {
    v1::JudgeRequest request;
    double progress;
    bool last;
  };

  void WriteAll(Stream& stream, const std::stop_token& stop) {
    // A new stream starts with what the last one left unanswered.
    std::unique_lock lock(mutex_);
    const std::deque<std::shared_ptr<const Sent>> left = unanswered_;
    lock.unlock();
    for (const std::shared_ptr<const Sent>& sent : left) {
      if (!stream.Write(sent->request)) return;
    }
    while (!source_ended_) {
      absl::StatusOr<Chunk> chunk = source_();
      source_failure_ = chunk.status();
      if (!chunk.ok()) break;
      source_ended_ = chunk->last;
      const auto sent = std::make_shared<Sent>(Sent{{}, chunk->progress, chunk->last});
      *sent->request.mutable_cases() = std::move(chunk->cases);
      lock.lock();
      const bool room =
          answered_one_.wait(lock, stop, [this] { return unanswered_.size() < kChunksInFlight; });
      unanswered_.push_back(sent);
      lock.unlock();
      if (!room || !stream.Write(sent->request)) return;
    }
    stream.WritesDone();
  }

  absl::Status ReadAll(Stream& stream) {
    v1::JudgeResponse reply;
    while (stream.Read(&reply)) {
      const std::shared_ptr<const Sent> sent = TakeUnanswered();
      if (sent == nullptr || !Matches(sent->request.cases(), reply.results())) {
        return absl::DataLossError(absl::StrCat(
            "the server's results do not match the cases sent, after ", answered_, " of them"));
      }
      for (v1::CaseResult& result : *reply.mutable_results()) result.set_index(answered_++);
      for (int i = 0; observer_ && i < reply.results_size(); ++i)
        observer_(sent->request.cases(i), reply.results(i));
      retry_.Reset();
      RETURN_IF_ERROR(sink_(reply.results(), sent->progress));
      finished_ = sent->last;
    }
    return absl::OkStatus();
  }

  std::shared_ptr<const Sent> TakeUnanswered() {
    const std::lock_guard lock(mutex_);
    if (unanswered_.empty()) return nullptr;
    std::shared_ptr<const Sent> sent = std::move(unanswered_.front());
    unanswered_.pop_front();
    answered_one_.notify_one();
    return sent;
  }

  static bool Matches(const Cases& cases, const Results& results) {
    return std::equal(cases.begin(), cases.end(), results.begin(), results.end(),
                      [](const v1::Case& test, const v1::CaseResult& result) {
                        return test.name() == result.name();
                      });
  }

  const Connection& connection_;
  const std::unique_ptr<v1::JudgeService::Stub> stub_;
  Retry retry_;
  const ChunkSource& source_;
  const ResultSink& sink_;
  const CaseObserver& observer_;

  // Used by the writing thread.
  bool source_ended_ = false;
  absl::Status source_failure_;

  // Used by the reading thread.
  bool finished_ = false;
  int answered_ = 0;

  std::mutex mutex_;
  std::condition_variable_any answered_one_;
  std::deque<std::shared_ptr<const Sent>> unanswered_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::Status JudgeOverStream(const Connection& connection, const ChunkSource& source,
                             const ResultSink& sink, const CaseObserver& observer) {
  return JudgeStreamCall(connection, source, sink, observer).Run();
}

}  // namespace blizzard::service
