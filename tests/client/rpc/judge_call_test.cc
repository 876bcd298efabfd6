// Calls to the real service on a real port, with faults in between.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "blizzard/v1/judge_service.pb.h"
#include "proto/rpc/batch_calls.h"
#include "service/api/judge_service.h"
#include "tests/client/rpc/tampering.h"
#include "tests/support/cases.h"

namespace blizzard {
namespace {

absl::Status JudgeWith(const test::Fault<v1::JudgeResponse>& fault, double retry_seconds = 60) {
  service::ThreadPool pool(2);
  const auto host = test::HostWithFault({service::JudgeService(pool, 8)}, "Judge", fault);
  v1::JudgeRequest request;
  for (const char* name : {"a", "b", "c"}) *request.add_cases() = test::SampleCase(name);
  return Judge(Connection::Open({host->address(), retry_seconds}).value(), request).status();
}

TEST(JudgeCall, SitsOutRestartsOverloadsAndAProxysReset) {
  EXPECT_EQ(JudgeWith([](int n, v1::JudgeResponse& /*reply*/) {
              if (n == 0) return absl::UnavailableError("restart");
              if (n == 1) return absl::ResourceExhaustedError("busy");
              return n == 2 ? absl::InternalError("in any words") : absl::OkStatus();
            }),
            absl::OkStatus());
}

TEST(JudgeCall, GivesUpOnALastingFault) {
  const auto always = [](const absl::Status& failure) {
    return [failure](int /*n*/, v1::JudgeResponse& /*reply*/) { return failure; };
  };
  EXPECT_EQ(JudgeWith(always(absl::InternalError("bug"))).code(), absl::StatusCode::kInternal);
  EXPECT_THAT(JudgeWith(always(absl::ResourceExhaustedError("busy")), 0.2).ToString(),
              testing::ContainsRegex("gave up on .* 127.0.0.1:.*busy"));
}

TEST(JudgeCall, NoticesAMissingOrMisplacedResult) {
  for (const bool missing : {true, false}) {
    const absl::Status status = JudgeWith([missing](int /*n*/, v1::JudgeResponse& reply) {
      missing ? reply.mutable_results()->RemoveLast() : reply.mutable_results()->SwapElements(0, 1);
      return absl::OkStatus();
    });
    EXPECT_EQ(status.code(), absl::StatusCode::kDataLoss);
  }
}

}  // namespace
}  // namespace blizzard
