// Saving reports, and the exit code that each failure to do so earns.

#include "client/terminal/report_output.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "proto/support/status_macros.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

class ReportOutputTest : public testing::Test {
 protected:
  // Each file gets the name of its format, for work that ends with `ended`.
  absl::Status Save(const std::vector<std::string>& paths, absl::Status ended = {}) {
    ASSIGN_OR_RETURN(ReportOutput output, ReportOutput::Open("", paths, console_));
    v1::ExportBatchRequest request;
    output.Fill(request);
    v1::Report part = LastPart(v1::OUTCOME_PASSED);
    *part.mutable_file_texts() = request.options().file_formats();
    ended.Update(output.Take(part));
    return output.Finish(ended).status();
  }

  std::string Read(const std::string& name) const {
    std::ifstream file(folder_ / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  Console console_;
  const test::TempFolder folder_;
};

TEST_F(ReportOutputTest, EachFileGetsTheFormatOfItsSuffix) {
  ASSERT_EQ(Save({folder_ / "a.CSV", folder_ / "new/a.xml", folder_ / "a.jsonl", folder_ / "a"}),
            absl::OkStatus());
  EXPECT_EQ(Read("a.CSV"), "csv");
  EXPECT_EQ(Read("new/a.xml"), "junit");
  EXPECT_EQ(Read("a.jsonl"), "jsonl");
  EXPECT_EQ(Read("a"), "table");
}

TEST_F(ReportOutputTest, AnErrorLeavesEveryFileAsItWas) {
  folder_.Write("a.csv", "old");
  const absl::Status error = absl::UnavailableError("the server is gone");
  EXPECT_EQ(Save({folder_ / "a.csv", folder_ / "b.csv"}, error), error);
  EXPECT_EQ(Read("a.csv"), "old");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "b.csv"));
}

TEST_F(ReportOutputTest, AFileThatCannotBeOpenedIsAFaultOfTheSetUp) {
  const absl::Status error = Save({folder_.path()});
  EXPECT_EQ(error.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(ExitCodeFor(error), ExitCode::kUsage);
}

TEST_F(ReportOutputTest, AFullDiskLeavesTheWorkUnfinished) {
  const absl::Status error = Save({"/dev/full"});
  EXPECT_EQ(error.code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(ExitCodeFor(error), ExitCode::kUnfinished);
}

TEST_F(ReportOutputTest, AServerCannotWriteOutsideTheFolderThatTheUserNamed) {
  ReportOutput output(console_);
  int saved = 0;
  output.OnFiles([&saved](const Files& files) {
    saved += files.size();
    return absl::OkStatus();
  });
  for (const char* name : {"kim.html", "../kim.html", "/tmp/kim.html", "a/../../kim.html"}) {
    v1::Report part;
    *part.add_files() = MakeFile(name, "");
    output.Take(part).IgnoreError();
  }
  EXPECT_EQ(saved, 1);
}

}  // namespace
}  // namespace blizzard::client
