#include "service/rpc/host.h"

#include <gmock/gmock.h>
#include <grpcpp/channel.h>
#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <iterator>
#include <latch>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "blizzard/v1/batch_service.grpc.pb.h"
#include "blizzard/v1/judge_service.grpc.pb.h"
#include "service/rpc/request_parser.h"

namespace blizzard::service {
namespace {

class InProcessHost : public testing::Test {
 protected:
  void Serve(const std::string& service, const std::string& method, Handler handler) {
    host_ =
        Host::Start("", {{"blizzard.v1." + service, {{method, std::move(handler)}}, 100}}).value();
    judge_ = v1::JudgeService::NewStub(host_->InProcessChannel());
  }

  grpc::Status Judge() {
    grpc::ClientContext context;
    v1::JudgeResponse reply;
    return judge_->Judge(&context, {}, &reply);
  }

  std::unique_ptr<Host> host_;
  std::unique_ptr<v1::JudgeService::Stub> judge_;
};

TEST_F(InProcessHost, AMessageOfTheWrongTypeFailsTheCallEvenIfTheHandlerIgnoresIt) {
  const std::vector<std::function<void(Call&, v1::Case&)>> misuses = {
      [](Call& call, v1::Case& wrong) { call.Read(wrong).IgnoreError(); },
      [](Call& call, const v1::Case& wrong) { call.Write(wrong).IgnoreError(); },
      [](Call& call, const v1::Case& wrong) { call.WriteLast(wrong); }};
  for (const auto& misuse : misuses) {
    Serve("JudgeService", "Judge", [misuse](Call& call) {
      v1::Case wrong;
      misuse(call, wrong);
      return absl::OkStatus();
    });
    const grpc::Status status = Judge();
    EXPECT_EQ(status.error_code(), grpc::INTERNAL);
    EXPECT_THAT(
        status.error_message(),
        testing::HasSubstr("Judge uses blizzard.v1.Case, but the schema says blizzard.v1.Judge"));
  }
}

TEST_F(InProcessHost, AnswersAMethodThatItLacksAndSurvivesAHandlerThatThrows) {
  Serve("JudgeService", "JudgeStream", [](Call&) { return absl::OkStatus(); });
  EXPECT_EQ(Judge().error_code(), grpc::UNIMPLEMENTED);
  Serve("JudgeService", "Judge", [](Call&) -> absl::Status { throw std::bad_alloc(); });
  for (int i = 0; i < 10; ++i) EXPECT_EQ(Judge().error_code(), grpc::UNKNOWN);
}

TEST_F(InProcessHost, StreamsRepliesUntilTheCallerCancels) {
  std::promise<void> noticed;
  Serve("BatchService", "WatchBatch",
        OneRequest<v1::WatchBatchRequest>([&](Call& call, const auto&) {
          for (int i = 0; i < 3; ++i) RETURN_IF_ERROR(call.Write(v1::WatchBatchResponse()));
          while (!call.cancelled()) std::this_thread::yield();
          noticed.set_value();
          return absl::CancelledError();
        }));
  grpc::ClientContext context;
  const auto stream =
      v1::BatchService::NewStub(host_->InProcessChannel())->WatchBatch(&context, {});
  v1::WatchBatchResponse reply;
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(stream->Read(&reply));
  context.TryCancel();
  EXPECT_EQ(stream->Finish().error_code(), grpc::CANCELLED);
  noticed.get_future().wait();
  host_.reset();
}

TEST_F(InProcessHost, StreamsBothWaysAndCancelsAnIdleStreamAtItsEnd) {
  Serve("JudgeService", "JudgeStream", [](Call& call) {
    for (v1::JudgeRequest request; call.Read(request).value_or(false);)
      RETURN_IF_ERROR(call.Write(v1::JudgeResponse()));
    return absl::OkStatus();
  });
  for (const bool finishes : {true, false}) {
    grpc::ClientContext context;
    const auto stream = judge_->JudgeStream(&context);
    v1::JudgeResponse reply;
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(stream->Write({}) && stream->Read(&reply));
    finishes ? void(stream->WritesDone()) : host_->Drain(absl::ZeroDuration());
    EXPECT_EQ(stream->Finish().ok(), finishes);
  }
}

TEST_F(InProcessHost, RunsCallsAtOnceAndThenGivesUpTheirThreads) {
  constexpr int kCalls = 64;
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  std::latch all_in(kCalls);
  Serve("JudgeService", "Judge",
        Unary<v1::JudgeRequest, v1::JudgeResponse>([&](Call&, const auto&) {
          all_in.arrive_and_wait();
          return v1::JudgeResponse();
        }));
  const auto before = threads();
  std::vector<std::jthread> callers(kCalls);
  for (std::jthread& caller : callers) caller = std::jthread([this] { EXPECT_TRUE(Judge().ok()); });
  callers.clear();
  for (int tries = 0; threads() > before + kCalls / 2; ++tries) {
    ASSERT_LT(tries, 3000);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

TEST(ParseRequest, CountsTheCasesAfterUnknownFieldsOfEveryWireType) {
  // Field 15 as a varint, 64 bits, bytes, an empty group and 32 bits.
  const std::string unknown =
      "\x78\x81\x01"
      "\x79........"
      "\x7A\x02.."
      "\x7B\x7C"
      "\x7D....";
  v1::JudgeRequest request;
  for (int i = 0; i < kMaxCasesPerMessage; ++i) request.add_cases();
  EXPECT_TRUE(ParseRequest(unknown + request.SerializeAsString(), request).ok());
  request.add_cases();
  EXPECT_THAT(ParseRequest(unknown + request.SerializeAsString(), request).ToString(),
              testing::HasSubstr("more than 1000 cases"));
}

}  // namespace
}  // namespace blizzard::service
