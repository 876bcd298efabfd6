#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <latch>
#include <memory>
#include <thread>

#include "blizzard/v1/judge_service.grpc.pb.h"
#include "service/api/judge_service.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/host.h"
#include "tests/support/cases.h"

namespace blizzard::service {
namespace {

using testing::HasSubstr;

v1::JudgeRequest Request(int cases) {
  v1::JudgeRequest request;
  for (int i = 0; i < cases; ++i) *request.add_cases() = test::SampleCase(std::to_string(i));
  return request;
}

class JudgeRpc : public testing::Test {
 protected:
  void Start(int max_calls, const ResultObserver& on_judged = {}) {
    Service service = JudgeService(pool_, max_calls, on_judged);
    for (auto& method : service.methods) {
      method.second = [this, handler = method.second](Call& call) {
        absl::Status status = handler(call);
        if (on_end_) on_end_(status);
        return status;
      };
    }
    host_ = Host::Start("127.0.0.1:0", {service}).value();
    channel_ = grpc::CreateChannel(host_->address(), grpc::InsecureChannelCredentials());
    stub_ = v1::JudgeService::NewStub(channel_);
  }

  grpc::Status Judge(const v1::JudgeRequest& request) {
    grpc::ClientContext context;
    return stub_->Judge(&context, request, &reply_);
  }

  // Expects the handler of `call` to give up while the pool's only thread is taken.
  void ExpectWorkDropped(const std::function<void()>& call) {
    std::promise<absl::Status> ended;
    on_end_ = [&ended](const absl::Status& status) { ended.set_value(status); };
    std::latch taken(1);
    std::latch release(1);
    const auto block = [&](int) {
      taken.count_down();
      release.wait();
    };
    const std::jthread blocker([&] { pool_.ForEach(1, block, [] { return false; }); });
    taken.wait();
    call();
    EXPECT_EQ(ended.get_future().get().code(), absl::StatusCode::kCancelled);
    release.count_down();
    host_.reset();
  }

  ThreadPool pool_{1};
  std::function<void(const absl::Status&)> on_end_;
  std::unique_ptr<Host> host_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::JudgeService::Stub> stub_;
  v1::JudgeResponse reply_;
};

TEST_F(JudgeRpc, AnswersAFullRequestInOrderAndABadCaseFailsAlone) {
  Start(4);
  v1::JudgeRequest request = Request(1000);
  request.mutable_cases(500)->set_text("5 3\n1 2");
  ASSERT_TRUE(Judge(request).ok());
  ASSERT_EQ(reply_.results_size(), 1000);
  for (int i = 0; i < 1000; ++i) {
    EXPECT_EQ(reply_.results(i).index(), i);
    EXPECT_EQ(reply_.results(i).name(), std::to_string(i));
    EXPECT_EQ(reply_.results(i).verdict(),
              i == 500 ? v1::VERDICT_INVALID_INPUT : v1::VERDICT_ACCEPTED);
  }
  EXPECT_EQ(reply_.results(500).error().line(), 2);
}

TEST_F(JudgeRpc, RefusesRequestsOutsideTheLimits) {
  Start(4);
  EXPECT_EQ(Judge(Request(0)).error_code(), grpc::INVALID_ARGUMENT);
  const grpc::Status too_many = Judge(Request(1001));
  EXPECT_EQ(too_many.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_THAT(too_many.error_message(), HasSubstr("more than 1000 cases"));

  v1::JudgeRequest spells = Request(1);
  for (int i = 0; i < 1'100'000; ++i) spells.mutable_cases(0)->mutable_puzzle()->add_spells();
  EXPECT_THAT(Judge(spells).error_message(), HasSubstr("more spells"));

  v1::JudgeRequest large = Request(1);
  large.mutable_cases(0)->mutable_text()->resize((1 << 20) + 1, ' ');
  ASSERT_TRUE(Judge(large).ok());
  EXPECT_EQ(reply_.results(0).error().code(), "too_large");
  large.mutable_cases(0)->mutable_text()->resize(4 << 20, ' ');
  EXPECT_EQ(Judge(large).error_code(), grpc::RESOURCE_EXHAUSTED);
}

TEST_F(JudgeRpc, StreamNumbersItsResultsAndReportsAMessageThatDoesNotParse) {
  Start(4);
  grpc::ClientContext context;
  const auto stream = stub_->JudgeStream(&context);
  for (int i = 0; i < 3; ++i) {
    ASSERT_TRUE(stream->Write(Request(10)) && stream->Read(&reply_));
    EXPECT_EQ(reply_.results(9).index(), 10 * i + 9);
  }
  v1::JudgeRequest not_utf8 = Request(1);
  not_utf8.mutable_cases(0)->set_name("\xBF\xB9");
  stream->WriteLast(not_utf8, {});
  EXPECT_FALSE(stream->Read(&reply_));
  for (const grpc::Status& status : {stream->Finish(), Judge(not_utf8)}) {
    EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
    EXPECT_THAT(status.error_message(), HasSubstr("UTF-8"));
  }
}

TEST_F(JudgeRpc, OnlyACallThatIsWorkingTurnsOthersAway) {
  std::latch working(1);
  std::latch release(1);
  Start(1, [&](const Results& results) {
    if (results.size() != 2) return;
    working.count_down();
    release.wait();
  });
  grpc::ClientContext idle_context;
  const auto idle = stub_->JudgeStream(&idle_context);
  ASSERT_TRUE(idle->Write(Request(1)) && idle->Read(&reply_));
  grpc::ClientContext busy_context;
  const auto busy = stub_->JudgeStream(&busy_context);
  ASSERT_TRUE(busy->Write(Request(2)));
  working.wait();
  EXPECT_EQ(Judge(Request(1)).error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_TRUE(idle->Write(Request(3))) << "a stream that was admitted waits for its turn";
  release.count_down();
  ASSERT_TRUE(busy->Read(&reply_) && idle->Read(&reply_));
  EXPECT_EQ(reply_.results_size(), 3);
  EXPECT_TRUE(Judge(Request(1)).ok());
}

TEST_F(JudgeRpc, ADeadlineStopsTheWork) {
  Start(4);
  ExpectWorkDropped([this] {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(1));
    EXPECT_EQ(stub_->Judge(&context, Request(10), &reply_).error_code(), grpc::DEADLINE_EXCEEDED);
  });
}

TEST_F(JudgeRpc, DrainingFinishesARunningCallAndTakesNoNewOne) {
  Start(4);
  grpc::ClientContext context;
  const auto stream = stub_->JudgeStream(&context);
  ASSERT_TRUE(stream->Write(Request(1)) && stream->Read(&reply_));
  const std::jthread drain([this] { host_->Drain(absl::Minutes(5)); });
  // Waits for the server's GOAWAY: a call that crosses it could be held until the grace ends.
  ASSERT_TRUE(channel_->WaitForStateChange(
      GRPC_CHANNEL_READY, std::chrono::system_clock::now() + std::chrono::minutes(1)));
  EXPECT_EQ(Judge(Request(1)).error_code(), grpc::UNAVAILABLE);
  EXPECT_TRUE(stream->Write(Request(2)) && stream->Read(&reply_));
  EXPECT_EQ(reply_.results_size(), 2);
  stream->WritesDone();
  EXPECT_TRUE(stream->Finish().ok());
}

TEST_F(JudgeRpc, APortInUseIsAnErrorThatNamesIt) {
  Start(4);
  const auto second = Host::Start(host_->address(), {JudgeService(pool_, 1)});
  EXPECT_THAT(second.status().ToString(), HasSubstr(host_->address()));
}

}  // namespace
}  // namespace blizzard::service
