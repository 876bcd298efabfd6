#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/grading/test_set.h"
#include "service/input/case_stream.h"
#include "service/input/test_source.h"
#include "service/marks/points.h"
#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

using TestNames = std::set<std::string>;  // Of tests or folders, below data/.

class ScoringPackage {
 public:
  // `groups` has the settings of each folder that has any.
  ScoringPackage(bool is_legacy, const TestNames& tests,
                 const std::map<std::string, std::string>& groups) {
    folder_.Write("problem.yaml", absl::StrCat("type: scoring\n",
                                               is_legacy ? "" : "problem_format_version: 2025-09"));
    for (const std::string& test : tests) {
      for (const char* suffix : {".in", ".ans"}) folder_.Write("data/" + test + suffix, "x");
    }
    for (const auto& [name, settings] : groups)
      folder_.Write("data/" + name + (is_legacy ? "/testdata.yaml" : "/test_group.yaml"), settings);
    status_ = Read();
  }

  const absl::Status& status() const { return status_; }

  double PointsFailing(const TestNames& failed) const {
    EXPECT_EQ(status_, absl::OkStatus());
    marks::VerdictTally tally(marking_);
    for (const v1::Case& test : tests_) {
      v1::CaseResult result;
      *result.mutable_source() = test.source();
      const bool fails = failed.contains(test.name().substr(std::string_view("data/").size()));
      result.set_verdict(fails ? v1::VERDICT_WRONG_ANSWER : v1::VERDICT_ACCEPTED);
      tally.Add(result);
    }
    return tally.WithPoints().points();
  }

 private:
  absl::Status Read() {
    const auto say = [](std::string_view /*note*/) {};
    ASSIGN_OR_RETURN(TestSource source,
                     TestSource::Open(SentFiles::OnDisk({folder_.path()}), {}, say));
    ASSIGN_OR_RETURN(const Settings settings, source.SettingsForRuns({}, say));
    RETURN_IF_ERROR(settings.unscorable);
    marking_ = settings.marking;
    ASSIGN_OR_RETURN(tests_, AllCases(source.Cases()));
    return AssignGroups(marking_, tests_).status();
  }

  test::TempFolder folder_;
  absl::Status status_;
  v1::Marking marking_;
  Cases tests_;
};

TestNames FiveTests() {
  return {"sample/1", "secret/a/1", "secret/a/2", "secret/a/3", "secret/b/1"};
}

TEST(KattisScoring, AFolderWithoutItsFileIsNoGroup) {
  const ScoringPackage package(/*is_legacy=*/false, FiveTests(), {});
  EXPECT_EQ(package.PointsFailing({"sample/1"}), 100);
  EXPECT_EQ(package.PointsFailing({"secret/b/1"}), 75);
}

TEST(KattisScoring, AGroupPassesOrFailsUnlessItSumsAndMayRequireAnother) {
  const ScoringPackage package(/*is_legacy=*/false, FiveTests(),
                               {{"secret/a", "{max_score: 30, score_aggregation: sum}"},
                                {"secret/b", "{max_score: 70, require_pass: sample}"}});
  EXPECT_EQ(package.PointsFailing({}), 100);
  EXPECT_EQ(package.PointsFailing({"secret/a/2"}), 90);
  EXPECT_EQ(package.PointsFailing({"secret/b/1"}), 30);
  EXPECT_EQ(package.PointsFailing({"sample/1"}), 30);
}

TEST(KattisScoring, WhatGroupsCannotExpressIsRefusedAtItsPlace) {
  for (const char* settings : {"grading: custom", "reject_score: -1",
                               "grader_flags: max accept_if_any_accepted\non_reject: continue"}) {
    const ScoringPackage package(/*is_legacy=*/true, FiveTests(), {{"secret/a", settings}});
    EXPECT_THAT(std::string(package.status().message()),
                testing::HasSubstr("data/secret/a/testdata.yaml:1: points cannot be given"));
  }
}

// The legacy format's default grader, as its specification words it.
struct LegacyFolder {
  std::string name;
  int accept_score = 1;
  bool breaks = true;
  std::string mode;
  std::string accepts;
  std::vector<std::string> tests;
  std::vector<LegacyFolder> below;

  // Nothing if it is rejected.
  std::optional<double> Score(const TestNames& failed) const {  // NOLINT(misc-no-recursion)
    std::vector<std::optional<double>> parts;
    parts.reserve(tests.size() + below.size());
    for (const std::string& test : tests)
      parts.push_back(failed.contains(test) ? std::nullopt : std::optional<double>(accept_score));
    for (const LegacyFolder& folder : below) parts.push_back(folder.Score(failed));
    if (accepts == "ignore_sample") return parts.back();
    std::vector<double> scores;
    size_t accepted = 0;
    for (const std::optional<double>& part : parts) {
      scores.push_back(part.value_or(0));
      accepted += part ? 1 : 0;
      if (!part && breaks) break;
    }
    if (accepted < scores.size() && accepts != "always_accept" &&
        (accepted == 0 || accepts != "accept_if_any_accepted"))
      return std::nullopt;
    if (mode == "min" || mode == "max")
      return mode == "min" ? std::ranges::min(scores) : std::ranges::max(scores);
    return std::reduce(scores.begin(), scores.end()) /
           (mode == "avg" ? static_cast<double>(scores.size()) : 1);
  }
};

struct RandomLegacyPackage {
  std::mt19937& random;
  TestNames tests;
  std::map<std::string, std::string> groups;

  // NOLINTNEXTLINE(misc-no-recursion)
  LegacyFolder Make(const std::string& name, const std::vector<std::string>& folders) {
    const auto one_of = [this](std::vector<std::string> words) {
      return words[random() % words.size()];
    };
    LegacyFolder made = {name, static_cast<int>(random() % 9), random() % 3 == 0,
                         one_of({"sum", "sum", "sum", "avg", "min", "max"}),
                         one_of({"first_error", "always_accept", "accept_if_any_accepted"})};
    if (name == "." && random() % 2 == 0) made.accepts = "ignore_sample";
    groups[name] = absl::StrCat(
        "accept_score: ", made.accept_score,
        "\non_reject: ", made.breaks && made.accepts != "ignore_sample" ? "break" : "continue",
        "\ngrader_flags: ", made.mode, " ", made.accepts);
    const bool is_split = random() % 4 != 0;
    for (const std::string& folder : folders) {
      std::vector<std::string> inner;
      if (folder == "secret" && is_split) inner = {"secret/a", "secret/b"};
      made.below.push_back(Make(folder, inner));
    }
    const size_t count = folders.empty() ? 1 + random() % 2 : 0;
    for (size_t i = 0; i < count; ++i)
      tests.insert(made.tests.emplace_back(absl::StrCat(name, "/", i)));
    return made;
  }
};

TEST(KattisScoring, ALegacyPackageScoresAsItsGraderWouldOrIsRefused) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int taken = 0;
  for (int i = 0; i < 300; ++i) {
    RandomLegacyPackage made = {random};
    const LegacyFolder data = made.Make(".", {"sample", "secret"});
    const ScoringPackage package(/*is_legacy=*/true, made.tests, made.groups);
    if (!package.status().ok()) continue;
    ++taken;
    for (unsigned bits = 0; bits < 1U << made.tests.size(); ++bits) {
      TestNames failed;
      unsigned bit = 0;
      std::ranges::copy_if(made.tests, std::inserter(failed, failed.end()),
                           [&](const std::string& /*test*/) { return (bits >> bit++ & 1) != 0; });
      ASSERT_NEAR(package.PointsFailing(failed), data.Score(failed).value_or(0), 0.01)
          << testing::PrintToString(made.groups) << testing::PrintToString(made.tests)
          << testing::PrintToString(failed);
    }
  }
  EXPECT_GT(taken, 60);
}

}  // namespace
}  // namespace blizzard::service
