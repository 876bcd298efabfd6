// Saving reports, and the exit code that each failure to do so earns.

#include "client/terminal/report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "client/commands/exit_code.h"
#include "service/judge/judge_case.h"
#include "tests/support/cases.h"
#include "tests/support/marked.h"
#include "tests/support/temp_folder.h"

namespace blizzard::client {
namespace {

class ReportTest : public testing::Test {
 protected:
  // Writes a gradebook of one student, for grading that ends with `ended`.
  absl::Status SaveGradebook(const std::vector<std::string>& paths,
                             const absl::Status& ended = {}) {
    absl::StatusOr<GradebookReport> report = OpenGradebook("", paths, {}, console_);
    if (!report.ok()) return report.status();
    report->Prepare([](auto& format) { format.Begin({}); });
    Results results;
    *results.Add() = service::JudgeCase(test::SampleCase(), 0);
    service::Mark mark = {test::Marked(results), results};
    mark.submission.set_student("kim");
    absl::Status status =
        report->Write([&](auto& format, std::string& text) { format.Add(mark, text); });
    status.Update(ended);
    v1::ClassSummary summary;
    summary.set_complete(status.ok());
    return report->Finish(summary, status);
  }

  std::string Read(const std::string& name) const {
    std::ifstream file(folder_ / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  Console console_;
  const test::TempFolder folder_;
};

TEST_F(ReportTest, EachFileGetsTheFormatOfItsSuffix) {
  ASSERT_EQ(
      SaveGradebook({folder_ / "a.CSV", folder_ / "new/a.xml", folder_ / "a.jsonl", folder_ / "a"}),
      absl::OkStatus());
  EXPECT_THAT(Read("a.CSV"), testing::StartsWith("\uFEFFstudent,"));
  EXPECT_THAT(Read("new/a.xml"), testing::StartsWith("<?xml"));
  EXPECT_THAT(Read("a.jsonl"), testing::StartsWith(R"({"student":"kim")"));
  EXPECT_THAT(Read("a"), testing::StartsWith("STUDENT"));
}

TEST_F(ReportTest, AnErrorLeavesEveryFileAsItWas) {
  folder_.Write("a.csv", "old");
  const absl::Status error = absl::UnavailableError("the server is gone");
  EXPECT_EQ(SaveGradebook({folder_ / "a.csv", folder_ / "b.csv"}, error), error);
  EXPECT_EQ(Read("a.csv"), "old");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "b.csv"));
}

TEST_F(ReportTest, AFileThatCannotBeOpenedIsAFaultOfTheSetUp) {
  const absl::Status error = SaveGradebook({folder_.path()});
  EXPECT_EQ(error.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(ExitCodeFor(error), ExitCode::kUsage);
}

TEST_F(ReportTest, AFullDiskLeavesTheWorkUnfinished) {
  const absl::Status error = SaveGradebook({"/dev/full"});
  EXPECT_EQ(error.code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(ExitCodeFor(error), ExitCode::kUnfinished);
}

}  // namespace
}  // namespace blizzard::client
