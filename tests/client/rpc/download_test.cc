// Downloads from the real service on a real port, with its stream tampered with.

#include <gtest/gtest.h>

#include <string>

#include "client/rpc/transfer.h"
#include "service/batch/batch_service.h"
#include "service/batch/workers.h"
#include "service/store/sql/sqlite.h"
#include "tests/client/rpc/tampering.h"
#include "tests/support/batches.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

using Reply = v1::WatchBatchResponse;

constexpr int kCases = 3500;  // Four replies.

// The status of watching a finished batch, and how many results came.
std::string WatchWith(const test::Fault<Reply>& fault,
                      const std::vector<v1::Verdict>& verdicts = {}) {
  const test::TempFolder folder;
  const auto store = store::Store::Open(store::OpenSqlite(folder / "db").value()).value();
  service::ThreadPool pool(2);
  const auto host =
      test::HostWithFault(service::BatchService(*store, pool, 8), "WatchBatch", fault);
  const Connection connection = Connection::Open({host->address()}).value();
  for (int first = 0; first < kCases; first += 500) {
    EXPECT_TRUE(
        connection
            .Call<v1::SubmitCasesResponse>(test::Chunk(first, first + 500, first + 500 < kCases))
            .ok());
  }
  const service::Workers workers(*store, pool, {});

  int received = 0;
  const auto sink = [&received](const Results& results, double /*progress*/) {
    received += results.size();
    return absl::OkStatus();
  };
  const auto batch =
      AwaitResults(connection, GetBatch(connection, "b", 100).value(), verdicts, sink);
  return absl::StatusCodeToString(batch.status().code()) + ' ' + std::to_string(received);
}

TEST(Download, ResumesWithNoGapAndNoRepeat) {
  const auto every_other = [](int n, Reply& /*reply*/) {
    return n % 2 == 1 ? absl::UnavailableError("restart") : absl::OkStatus();
  };
  EXPECT_EQ(WatchWith(every_other), "OK 3500");
  EXPECT_EQ(WatchWith(every_other, {v1::VERDICT_WRONG_ANSWER}), "OK 1166");
}

TEST(Download, NoticesLostResults) {
  const auto ends_early = [](int n, Reply& /*reply*/) {
    return n == 3 ? test::EndWithOk() : absl::OkStatus();
  };
  EXPECT_EQ(WatchWith(ends_early), "DATA_LOSS 3000");
  const auto drops_one = [](int n, Reply& reply) {
    if (n == 0) reply.mutable_results()->RemoveLast();
    return absl::OkStatus();
  };
  EXPECT_EQ(WatchWith(drops_one), "DATA_LOSS 999");
  EXPECT_EQ(WatchWith(drops_one, {v1::VERDICT_WRONG_ANSWER}), "DATA_LOSS 1165");
}

TEST(Download, NeverMixesTwoBatchesWithTheSameId) {
  const auto replaced = [](int n, Reply& reply) {
    if (n == 1) reply.mutable_batch()->mutable_create_time()->set_seconds(1);
    return absl::OkStatus();
  };
  EXPECT_EQ(WatchWith(replaced), "NOT_FOUND 1000");
}

}  // namespace
}  // namespace blizzard::client
