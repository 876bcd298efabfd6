#include "service/problem/comparison.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/limits.h"

namespace blizzard::service {
namespace {

// "same", or "LINE: EXPECTED|GOT". `how` is a Comparison in the text format.
std::string Compared(const std::string& answer, const std::string& output,
                     const std::string& how = "") {
  v1::Comparison comparison;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(how, &comparison));
  const v1::Check check = Compare(answer, output, comparison).value();
  return check.accepted() ? "same"
                          : absl::StrCat(check.line(), ": ", check.expected(), "|", check.got());
}

TEST(Comparison, IsOfTokensWithTheirLetterCase) {
  EXPECT_EQ(Compared("1 2\n3\n", "\n 1\t2 3"), "same");
  EXPECT_EQ(Compared("\xEF\xBB\xBFyes \r\n\r\n", "yes"), "same");
  EXPECT_EQ(Compared("", " \n"), "same");
  EXPECT_EQ(Compared("Yes", "yes"), "1: Yes|yes");
  EXPECT_EQ(Compared("Yes", "yES", "ignore_case: true"), "same");
  EXPECT_EQ(Compared("1 2", "12"), "1: 1|12");
  EXPECT_EQ(Compared("1", "1.0"), "1: 1|1.0");
  EXPECT_EQ(Compared("a", std::string("a\0", 2)).substr(0, 5), "1: a|");
}

TEST(Comparison, NamesTheLineOfTheFirstDifference) {
  EXPECT_EQ(Compared("1 2 3", "1\n\n2\n4\n5"), "4: 3|4");
  EXPECT_EQ(Compared("1\n2\n3\n", "1\n"), "2: 2|");
  EXPECT_EQ(Compared("1\n", "1\n\nmore"), "3: |more");
}

TEST(Comparison, ShowsOfLongTokensThePartThatDiffers) {
  const std::string same(200'000, 'a');
  const v1::Check check = Compare(same + "X" + same, same + "Y" + same, {}).value();
  EXPECT_THAT(check.expected(), testing::MatchesRegex(R"(\.\.\.a+Xa+\.\.\.)"));
  EXPECT_THAT(check.got(), testing::MatchesRegex(R"(\.\.\.a+Ya+\.\.\.)"));
  EXPECT_LE(check.got().size(), kMaxDifferenceBytes);
  EXPECT_TRUE(IsUtf8(Compare("a", "\xFF\x1B[2J", {})->got()));
}

TEST(Comparison, TakesANumberWithinEitherTolerance) {
  const std::string absolute = "float_absolute_tolerance: 0.25 ";
  const std::string relative = "float_relative_tolerance: 0.125 ";
  EXPECT_EQ(Compared("100 -1", "100.25 -.75", absolute), "same");
  EXPECT_EQ(Compared("100", "100.26", absolute), "1: 100|100.26");
  EXPECT_EQ(Compared("-8", "-9", relative), "same");
  EXPECT_EQ(Compared("8", "9.01", relative), "1: 8|9.01");  // It is relative to the answer.
  EXPECT_EQ(Compared("0", "0.1", relative), "1: 0|0.1");
  EXPECT_EQ(Compared("0 100", "0.2 +1.1E2", absolute + relative), "same");
  EXPECT_EQ(Compared("1.00 1000000.00", "1.01 999999.99", "float_absolute_tolerance: 0.01"),
            "same");
  EXPECT_NE(Compared("1.00", "1.0100000001", "float_absolute_tolerance: 0.01"), "same");
  EXPECT_EQ(Compared("1", "1.000", "float_absolute_tolerance: 0"), "same");
}

TEST(Comparison, TakesNothingElseForANumber) {
  const std::string wide = "float_absolute_tolerance: 1e9";
  for (const std::string word :
       {"nan", "inf", "-infinity", "1e999", "0x1", "1,0", "1a", "+-1", "."}) {
    EXPECT_EQ(Compared("1", word, wide), "1: 1|" + word);
    EXPECT_EQ(Compared(word, "1", wide), "1: " + word + "|1");
    EXPECT_EQ(Compared(word, word, wide), "same");
  }
  EXPECT_NE(Compared("1", "1." + std::string(1 << 20, '0') + "x", wide), "same");
}

TEST(Comparison, CanRequireTheSameWhitespace) {
  const std::string exact = "exact_spaces: true";
  EXPECT_EQ(Compared("a b\r\nc\r\n", "a b\nc\n", exact), "same");
  for (const char* output : {"a  b\nc\n", "a b\nc", " a b\nc\n", "a b c\n", "a b\nc\n\n"})
    EXPECT_NE(Compared("a b\nc\n", output, exact), "same") << output;
}

TEST(Comparison, AgreesWithSplittingWhereverABlockEnds) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto text = [&random] {
    std::string made(random() % 7, ' ');
    for (char& each : made) each = "ab \n"[random() % 4];
    return made;
  };
  const auto tokens = [](const std::string& all) -> std::vector<std::string> {
    return absl::StrSplit(all, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  };
  const auto near_the_end = [&] { return std::string(Bytes::kBlockBytes - random() % 6, ' '); };
  int same = 0;
  for (int i = 0; i < 400; ++i) {
    const std::string answer = text();
    const std::string output = i % 2 == 0 ? text() : answer + '\n';
    const bool accepted = Compare(near_the_end() + answer, near_the_end() + output, {})->accepted();
    ASSERT_EQ(accepted, tokens(answer) == tokens(output)) << answer << "|" << output;
    same += accepted ? 1 : 0;
  }
  EXPECT_THAT(same, testing::AllOf(testing::Gt(199), testing::Lt(300)));
}

TEST(Comparison, GivesNoVerdictIfAFileCannotBeRead) {
  const Bytes broken(1, [](int64_t /*offset*/, std::span<char> /*into*/) {
    errno = EIO;
    return ssize_t{-1};
  });
  for (const char* other : {"", "a"}) {
    EXPECT_EQ(Compare(broken, other, {}).status().code(), absl::StatusCode::kUnavailable);
    EXPECT_EQ(Compare(other, broken, {}).status().code(), absl::StatusCode::kUnavailable);
  }
}

}  // namespace
}  // namespace blizzard::service
