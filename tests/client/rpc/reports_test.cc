// Reports from the real service on a real port, with its stream tampered with.

#include "client/rpc/reports.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "service/server/backend.h"
#include "service/store/sql/sqlite.h"
#include "tests/client/rpc/tampering.h"
#include "tests/support/batches.h"
#include "tests/support/cases.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

class FetchedReport : public testing::Test {
 protected:
  static constexpr int kCases = 3500;  // Four pages.

  // The file that a batch's report is saved as, or the code of the error.
  std::string Saved(const test::Fault<v1::Report>& fault, double retry_seconds = 30) {
    const auto host = test::HostWithFault(backend_.Services(8), "StreamBatchReport", fault);
    const Connection connection = Connection::Open({host->address(), retry_seconds}).value();
    for (int first = 0; first < kCases; first += 500) {
      v1::SubmitCasesRequest chunk = test::Chunk(first, first + 500, first + 500 < kCases);
      chunk.set_judge_now(true);
      EXPECT_EQ(connection.Call(&BatchStub::SubmitCases, chunk).status(), absl::OkStatus());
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

TEST_F(FetchedReport, GivesUpOnAStreamThatAlwaysBreaksAtTheSamePlace) {
  const auto breaks_at_the_end = [](int /*n*/, v1::Report& part) {
    return part.outcome() == v1::OUTCOME_UNSPECIFIED ? absl::OkStatus()
                                                     : absl::UnavailableError("reset");
  };
  EXPECT_EQ(Saved(breaks_at_the_end, 0.2), "UNAVAILABLE");
}

class SubmittedFiles : public FetchedReport {
 protected:
  // Submits a file that is too large to go without an upload.
  template <typename Reply>
  absl::Status Submit(std::vector<service::Service> services, const std::string& method,
                      const test::Fault<Reply>& fault) {
    std::ofstream file(folder_ / "all.in");
    for (int i = 0; i < kCases; ++i)
      file << test::SampleCase("").text() << std::string(400, ' ') << '\n';
    file.close();
    const auto host = test::HostWithFault(std::move(services), method, fault);
    v1::SubmitCasesRequest request;
    request.set_batch_id("b");
    return SubmitFiles(Connection::Open({host->address()}).value(), request,
                       {Arguments::Kind::kTests, {folder_ / "all.in"}}, console_);
  }

  v1::Batch Stored() { return backend_.store().GetBatch({service::kDefaultOwner, "b"}).value(); }
};

TEST_F(SubmittedFiles, AreNotUploadedUnlessTheStreamBreaks) {
  const test::Fault<v1::UploadFileResponse> refuse = [](int /*n*/, auto& /*reply*/) {
    return absl::PermissionDeniedError("no upload is expected");
  };
  ASSERT_EQ(Submit(backend_.Services(8), "UploadFile", refuse), absl::OkStatus());
  EXPECT_EQ(Stored().case_count(), kCases);
}

TEST_F(SubmittedFiles, AreStoredOnceThroughRestarts) {
  const test::Fault<v1::Report> restarts = [](int n, v1::Report& /*part*/) {
    return n == 1 || n == 4 || n == 9 ? absl::UnavailableError("restart") : absl::OkStatus();
  };
  ASSERT_EQ(Submit(backend_.Services(8), "SubmitFiles", restarts), absl::OkStatus());
  EXPECT_EQ(Stored().case_count(), kCases);
  EXPECT_EQ(Stored().state(), v1::Batch::STATE_RUNNING);
}

TEST_F(SubmittedFiles, AreNeverJoinedToWhatTheyWereBeforeARestart) {
  const test::Fault<v1::Report> changes = [this](int n, v1::Report& /*part*/) {
    if (n != 1) return absl::OkStatus();
    std::fstream(folder_ / "all.in") << "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n" << std::string(200, ' ');
    return absl::UnavailableError("restart");
  };
  EXPECT_EQ(Submit(backend_.Services(8), "SubmitFiles", changes).code(),
            absl::StatusCode::kAlreadyExists);
}

TEST_F(SubmittedFiles, AreNotTakenAsStoredIfTheStreamEndsEarly) {
  const test::Fault<v1::Report> ends = [](int n, v1::Report& /*part*/) {
    return n == 1 ? test::EndWithOk() : absl::OkStatus();
  };
  EXPECT_EQ(Submit(backend_.Services(8), "SubmitFiles", ends).code(), absl::StatusCode::kDataLoss);
}

TEST_F(SubmittedFiles, AreSentAgainIfTheUploadIsDeletedMeanwhile) {
  std::vector<service::Service> services = backend_.Services(8);
  service::Handler& handler = services[1].methods.at("SubmitFiles");
  std::atomic<int> calls = 0;
  handler = [&, real = handler](service::Call& call) {
    if (++calls == 1) return absl::UnavailableError("restart");
    if (calls == 2) backend_.store().Delete({service::kDefaultOwner, "b"}).IgnoreError();
    return real(call);
  };
  ASSERT_EQ(Submit<v1::Report>(services, "", {}), absl::OkStatus());
  EXPECT_EQ(calls, 3);
  EXPECT_EQ(Stored().case_count(), kCases);
}

}  // namespace
}  // namespace blizzard::client
