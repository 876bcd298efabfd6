// Reports from the real service on a real port, with its stream tampered with.

#include "client/rpc/reports.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>

#include "proto/rpc/batch_calls.h"
#include "service/server/backend.h"
#include "service/store/sql/sqlite.h"
#include "tests/client/rpc/tampering.h"
#include "tests/support/batches.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

class FetchedReport : public testing::Test {
 protected:
  static constexpr int kCases = 3500;  // Four pages.

  // The file that a batch's report is saved as, or the code of the error.
  std::string Saved(const test::Fault<v1::Report>& fault) {
    const auto host = test::HostWithFault(backend_.Services(8)[1], "StreamBatchReport", fault);
    const Connection connection = Connection::Open({host->address()}).value();
    for (int first = 0; first < kCases; first += 500) {
      v1::SubmitCasesRequest chunk = test::Chunk(first, first + 500, first + 500 < kCases);
      chunk.set_judge_now(true);
      EXPECT_EQ(SubmitCases(connection, chunk).status(), absl::OkStatus());
    }
    ReportOutput output = ReportOutput::Open("", {folder_ / "a.json"}, console_).value();
    v1::ExportBatchRequest request;
    request.set_batch_id("b");
    output.Fill(request);
    testing::internal::CaptureStdout();
    const absl::StatusOr<ExitCode> code = output.Finish(FetchReport(connection, request, output));
    printed_ = testing::internal::GetCapturedStdout();
    std::ifstream file(folder_ / "a.json");
    return code.ok() ? std::string(std::istreambuf_iterator<char>(file), {})
                     : absl::StatusCodeToString(code.status().code());
  }

  const test::TempFolder folder_;
  service::ThreadPool pool_{2};
  service::Backend backend_{store::Store::Open(store::OpenSqlite(folder_ / "db").value()).value(),
                            pool_};
  Console console_;
  std::string printed_;
};

TEST_F(FetchedReport, ResumesWithNoGapAndNoRepeat) {
  const std::string whole = Saved([](int /*n*/, v1::Report& /*part*/) { return absl::OkStatus(); });
  EXPECT_THAT(whole, testing::HasSubstr(R"("total":3500)"));
  const std::string table = printed_;
  const std::string resumed = Saved([](int n, v1::Report& /*part*/) {
    return n == 2 || n == 4 || n == 9 ? absl::UnavailableError("restart") : absl::OkStatus();
  });
  EXPECT_TRUE(resumed == whole);
  EXPECT_TRUE(printed_ == table);
}

TEST_F(FetchedReport, NoticesAStreamThatEndsWellButEarly) {
  EXPECT_EQ(Saved([](int n, v1::Report& /*part*/) {
              return n == 3 ? test::EndWithOk() : absl::OkStatus();
            }),
            "DATA_LOSS");
  EXPECT_THAT(printed_, testing::EndsWith("judging did not finish\n"));
  EXPECT_THAT(printed_, testing::HasSubstr("3000 cases"));
}

TEST_F(FetchedReport, NeverJoinsTheHalvesOfTwoReports) {
  const auto changes_after_a_restart = [](int n, v1::Report& part) {
    if (n == 3) part.mutable_file_texts(0)->back() = '!';
    return n == 2 ? absl::UnavailableError("restart") : absl::OkStatus();
  };
  EXPECT_EQ(Saved(changes_after_a_restart), "DATA_LOSS");
}

}  // namespace
}  // namespace blizzard::client
