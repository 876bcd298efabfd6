// The client against the real service on a real port, with faults in between.

#include "service/local/judge_client.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "blizzard/v1/judge_service.pb.h"
#include "service/api/judge_service.h"
#include "tests/client/rpc/tampering.h"
#include "tests/support/cases.h"

namespace blizzard::service {
namespace {

constexpr int kChunks = 20;
constexpr int kChunkCases = 3;

// The run's status, and how many results it gave, each checked to be the next due.
std::pair<absl::Status, int> RunWith(const test::Fault<v1::JudgeResponse>& fault,
                                     double retry_seconds = 60) {
  service::ThreadPool pool(2);
  const auto host = test::HostWithFault(service::JudgeService(pool, 8), "JudgeStream", fault);

  const Connection connection = Connection::Open({host->address(), retry_seconds}).value();

  int sent = 0;
  const auto source = [&sent] {
    Chunk chunk;
    while (chunk.cases.size() < kChunkCases) {
      *chunk.cases.Add() = test::SampleCase(std::to_string(sent++));
    }
    chunk.last = sent == kChunks * kChunkCases;
    return chunk;
  };
  int received = 0;
  const auto sink = [&received](const Results& results, double /*progress*/) {
    for (const v1::CaseResult& result : results) {
      EXPECT_EQ(result.index(), received);
      EXPECT_EQ(result.name(), std::to_string(received++));
    }
    return absl::OkStatus();
  };
  const absl::Status status = JudgeOverStream(connection, source, sink);
  return {status, received};
}

TEST(JudgeClient, GetsEachResultOnceThroughRestartsAndOverloads) {
  const auto [status, received] = RunWith([](int n, v1::JudgeResponse& /*reply*/) {
    if (n % 4 != 0) return absl::OkStatus();
    return n % 8 == 0 ? absl::UnavailableError("restart") : absl::ResourceExhaustedError("busy");
  });
  EXPECT_EQ(status, absl::OkStatus());
  EXPECT_EQ(received, kChunks * kChunkCases);
}

TEST(JudgeClient, ResumesAfterAProxysResetsButNotAfterALastingInternalError) {
  const auto failing_every = [](int period) {
    return RunWith([period](int n, v1::JudgeResponse& /*reply*/) {
      return n % period == 0 ? absl::InternalError("in any words") : absl::OkStatus();
    });
  };
  EXPECT_EQ(failing_every(3).second, kChunks * kChunkCases);
  EXPECT_EQ(failing_every(1).first.code(), absl::StatusCode::kInternal);
}

TEST(JudgeClient, GivesUpAfterItsTimeout) {
  const auto [status, received] = RunWith(
      [](int n, v1::JudgeResponse& /*reply*/) {
        return n < 2 ? absl::OkStatus() : absl::ResourceExhaustedError("busy");
      },
      0.2);
  EXPECT_THAT(status.ToString(), testing::ContainsRegex("gave up on .* 127.0.0.1:.*busy"));
  EXPECT_EQ(received, 2 * kChunkCases);
}

TEST(JudgeClient, NoticesAStreamThatEndsWellButEarly) {
  for (const int lost : {0, 7, kChunks - 1}) {
    const auto [status, received] = RunWith([lost](int n, v1::JudgeResponse& /*reply*/) {
      return n == lost ? test::EndWithOk() : absl::OkStatus();
    });
    EXPECT_EQ(status.code(), absl::StatusCode::kDataLoss);
    EXPECT_EQ(received, lost * kChunkCases);
  }
}

TEST(JudgeClient, NoticesAMissingOrMisplacedResult) {
  for (const bool missing : {true, false}) {
    const auto [status, received] = RunWith([missing](int n, v1::JudgeResponse& reply) {
      if (n == 5 && missing) reply.mutable_results()->RemoveLast();
      if (n == 5 && !missing) reply.mutable_results()->SwapElements(0, 1);
      return absl::OkStatus();
    });
    EXPECT_EQ(status.code(), absl::StatusCode::kDataLoss);
    EXPECT_EQ(received, 5 * kChunkCases);
  }
}

}  // namespace
}  // namespace blizzard::service
