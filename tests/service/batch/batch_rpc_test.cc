#include <grpcpp/create_channel.h>
#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "blizzard/v1/batch_service.grpc.pb.h"
#include "service/batch/background.h"
#include "service/batch/batch_service.h"
#include "service/rpc/host.h"
#include "service/store/sql/sqlite.h"
#include "tests/support/batches.h"
#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

using Stub = v1::BatchService::Stub;
using test::Chunk;
using test::kClose;
using test::kKeepOpen;

template <typename Request>
Request About(const std::string& id = "b") {
  Request request;
  request.set_batch_id(id);
  return request;
}

// Nothing is judged until StartBackground.
class BatchRpc : public testing::Test {
 protected:
  template <typename Request, typename Reply>
  Reply Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
             const Request& request, grpc::StatusCode expected = grpc::OK) {
    grpc::ClientContext context;
    Reply reply;
    const grpc::Status status = (stub_.*method)(&context, request, &reply);
    EXPECT_EQ(status.error_code(), expected) << status.error_message();
    return reply;
  }

  void StartBackground() { background_.emplace(*store_, pool_, BackgroundOptions()); }

  std::string CountsAfter(int seconds) {
    auto request = About<v1::GetBatchRequest>();
    request.mutable_wait()->set_seconds(seconds);
    request.mutable_wait()->set_nanos(1000);
    return test::Counts(Call(&Stub::GetBatch, request).batch());
  }

  Service Batches() {
    Service service = BatchService(*store_, 8);
    service.methods["SubmitCases"] = Unary<v1::SubmitCasesRequest, v1::SubmitCasesResponse>(
        [this](auto& call, const auto& request) {
          return SubmitCases(*store_, pool_, {}, call, request, {});
        });
    return service;
  }

  test::TempFolder folder_;
  ThreadPool pool_{2};
  std::unique_ptr<store::Store> store_ =
      store::Store::Open(store::OpenSqlite(folder_ / "db").value()).value();
  std::optional<Background> background_;
  std::unique_ptr<Host> host_ = Host::Start("127.0.0.1:0", {Batches()}).value();
  Stub stub_{grpc::CreateChannel(host_->address(), grpc::InsecureChannelCredentials())};
};

TEST_F(BatchRpc, GetBatchWaitsForTheEndOrItsLimit) {
  Call(&Stub::SubmitCases, Chunk(0, 3, kClose));
  EXPECT_EQ(CountsAfter(0), "RUNNING 3 PENDING");
  StartBackground();
  EXPECT_EQ(CountsAfter(300), "COMPLETED 2 ACCEPTED 1 WRONG_ANSWER");
}

TEST_F(BatchRpc, MakesUpAnIdAndPagesThroughBatches) {
  const std::string first = Call(&Stub::SubmitCases, Chunk(0, 1, kClose, "")).batch().id();
  const std::string second = Call(&Stub::SubmitCases, Chunk(0, 1, kClose, "")).batch().id();
  v1::ListBatchesRequest request;
  request.set_page_size(1);
  v1::ListBatchesResponse page = Call(&Stub::ListBatches, request);
  EXPECT_EQ(page.batches().at(0).id(), second);
  request.set_page_token(page.next_page_token());
  page = Call(&Stub::ListBatches, request);
  EXPECT_EQ(page.batches().at(0).id(), first);
  EXPECT_EQ(page.next_page_token(), "");
  request.set_state(v1::Batch::STATE_OPEN);
  Call(&Stub::ListBatches, request, grpc::INVALID_ARGUMENT);
}

TEST_F(BatchRpc, ATokenLeadsToLateFailuresAndServesOnlyItsOwnQuery) {
  Call(&Stub::SubmitCases, Chunk(0, 6, kClose));
  auto request = About<v1::ListCaseResultsRequest>();
  request.add_verdicts(v1::VERDICT_WRONG_ANSWER);
  v1::ListCaseResultsResponse page = Call(&Stub::ListCaseResults, request);
  EXPECT_EQ(test::Letters(page.results()), "");
  request.set_page_token(page.next_page_token());
  ASSERT_NE(request.page_token(), "");

  StartBackground();
  CountsAfter(300);
  page = Call(&Stub::ListCaseResults, request);
  EXPECT_EQ(test::Letters(page.results()), "2W 5W");
  EXPECT_EQ(page.next_page_token(), "");

  auto other = request;
  other.clear_verdicts();
  Call(&Stub::ListCaseResults, other, grpc::INVALID_ARGUMENT);
  other = request;
  other.set_page_token("not a token");
  Call(&Stub::ListCaseResults, other, grpc::INVALID_ARGUMENT);
  EXPECT_TRUE(Call(&Stub::DeleteBatch, About<v1::DeleteBatchRequest>()).deleted());
  Call(&Stub::SubmitCases, Chunk(0, 6, kClose));
  Call(&Stub::ListCaseResults, request, grpc::NOT_FOUND);
}

TEST_F(BatchRpc, WatchResumesFromAnIndexAndFollowsTheUpload) {
  Call(&Stub::SubmitCases, Chunk(0, 3, kKeepOpen));
  auto request = About<v1::WatchBatchRequest>();
  request.set_first_index(2);
  grpc::ClientContext context;
  const auto stream = stub_.WatchBatch(&context, request);
  v1::WatchBatchResponse reply;
  ASSERT_TRUE(stream->Read(&reply));
  EXPECT_EQ(test::Counts(reply.batch()), "OPEN 3 PENDING");

  StartBackground();
  Call(&Stub::SubmitCases, Chunk(3, 5, kClose));
  v1::WatchBatchResponse all;
  while (stream->Read(&reply)) all.mutable_results()->MergeFrom(reply.results());
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_EQ(test::Letters(all.results()), "2W 3A 4A");
  EXPECT_EQ(reply.next_index(), 5);
  EXPECT_EQ(reply.batch().state(), v1::Batch::STATE_COMPLETED);
}

TEST_F(BatchRpc, WatchEndsWhenItsBatchIsCancelledOrDeletedOrTheServerStops) {
  const auto end_after = [this](const std::string& id, const std::function<void()>& event) {
    Call(&Stub::SubmitCases, Chunk(0, 1, kKeepOpen, id));
    grpc::ClientContext context;
    const auto stream = stub_.WatchBatch(&context, About<v1::WatchBatchRequest>(id));
    v1::WatchBatchResponse reply;
    EXPECT_TRUE(stream->Read(&reply));
    const std::jthread happening(event);
    while (stream->Read(&reply)) EXPECT_EQ(test::Letters(reply.results()), "0C");
    return stream->Finish().error_code();
  };
  EXPECT_EQ(end_after("x", [&] { Call(&Stub::CancelBatch, About<v1::CancelBatchRequest>("x")); }),
            grpc::OK);
  EXPECT_EQ(end_after("y", [&] { Call(&Stub::DeleteBatch, About<v1::DeleteBatchRequest>("y")); }),
            grpc::NOT_FOUND);
  EXPECT_EQ(end_after("z", [&] { host_->Drain(absl::Minutes(5)); }), grpc::UNAVAILABLE);
}

TEST_F(BatchRpc, WatchersCannotLockOutTheCallThatTheyWaitFor) {
  Call(&Stub::SubmitCases, Chunk(0, 1, kKeepOpen));
  std::array<grpc::ClientContext, 9> contexts;
  std::vector<std::unique_ptr<grpc::ClientReader<v1::WatchBatchResponse>>> streams;
  v1::WatchBatchResponse reply;
  for (grpc::ClientContext& context : contexts) {
    streams.push_back(stub_.WatchBatch(&context, About<v1::WatchBatchRequest>()));
    EXPECT_EQ(streams.back()->Read(&reply), streams.size() <= 8);
  }
  EXPECT_EQ(streams.back()->Finish().error_code(), grpc::RESOURCE_EXHAUSTED);
  Call(&Stub::CancelBatch, About<v1::CancelBatchRequest>());
  EXPECT_TRUE(streams.front()->Read(&reply));
  EXPECT_EQ(reply.batch().state(), v1::Batch::STATE_CANCELLED);
}

TEST_F(BatchRpc, RefusesBadRequestsAndUnknownBatches) {
  for (const std::string& id : {std::string(129, 'x'), std::string("a\nb")}) {
    Call(&Stub::SubmitCases, Chunk(0, 1, kClose, id), grpc::INVALID_ARGUMENT);
  }
  Call(&Stub::SubmitCases, Chunk(1, 2, kClose, ""), grpc::INVALID_ARGUMENT);
  Call(&Stub::SubmitCases, Chunk(-1, 1, kClose), grpc::INVALID_ARGUMENT);
  Call(&Stub::SubmitCases, Chunk(0, 1001, kClose), grpc::INVALID_ARGUMENT);
  Call(&Stub::SubmitCases, Chunk(9'999'999, 10'000'001, kClose), grpc::INVALID_ARGUMENT);
  Call(&Stub::SubmitCases, Chunk(9'999'999, 10'000'000, kClose), grpc::FAILED_PRECONDITION);
  v1::SubmitCasesRequest labelled = Chunk(0, 1, kClose);
  (*labelled.mutable_labels())["key"] = std::string(257, 'v');
  Call(&Stub::SubmitCases, labelled, grpc::INVALID_ARGUMENT);

  auto list = About<v1::ListCaseResultsRequest>();
  Call(&Stub::ListCaseResults, list, grpc::NOT_FOUND);
  list.add_verdicts(static_cast<v1::Verdict>(99));
  Call(&Stub::ListCaseResults, list, grpc::INVALID_ARGUMENT);
  Call(&Stub::GetCaseResult, About<v1::GetCaseResultRequest>(), grpc::INVALID_ARGUMENT);
  Call(&Stub::GetBatch, About<v1::GetBatchRequest>(), grpc::NOT_FOUND);
  Call(&Stub::CancelBatch, About<v1::CancelBatchRequest>(), grpc::NOT_FOUND);
  EXPECT_FALSE(Call(&Stub::DeleteBatch, About<v1::DeleteBatchRequest>()).deleted());
}

TEST_F(BatchRpc, RepliesFitAMessageWhateverWasStored) {
  v1::SubmitCasesRequest huge = Chunk(0, 1, kClose);
  huge.mutable_cases(0)->mutable_text()->resize((4 << 20) - 40, ' ');
  Call(&Stub::SubmitCases, huge);
  StartBackground();
  EXPECT_EQ(CountsAfter(300), "COMPLETED 1 INVALID_INPUT");

  auto request = About<v1::GetCaseResultRequest>();
  request.set_index(0);
  request.set_include_input(true);
  const v1::GetCaseResultResponse reply = Call(&Stub::GetCaseResult, request);
  EXPECT_EQ(reply.result().error().code(), "too_large");
  EXPECT_FALSE(reply.has_input());
  request.set_name(std::string(100'000, 'n'));  // Would overflow the status message.
  Call(&Stub::GetCaseResult, request, grpc::NOT_FOUND);
}

}  // namespace
}  // namespace blizzard::service
