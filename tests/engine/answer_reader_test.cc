#include "engine/text/answer_reader.h"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "engine/text/output.h"

namespace blizzard {
namespace {

std::string CodeAndLine(const Diagnostic& diagnostic) {
  return std::string(diagnostic.code) + '@' + std::to_string(diagnostic.line) + ' ';
}

std::string Read(std::string_view text, int cases) {
  AnswerReader reader{TextWindow(text)};
  std::string seen;
  for (int i = 0; i < cases; ++i) {
    const Checked<Answer> answer = reader.Next();
    seen += answer.ok() ? std::to_string(answer->score) + ' ' : CodeAndLine(answer.error());
    if (answer.ok() && answer->warning) seen += CodeAndLine(*answer->warning);
  }
  if (const auto extra = reader.CheckEnd()) seen += CodeAndLine(*extra);
  return seen.substr(0, seen.size() - 1);
}

TEST(AnswerReader, ReadsOneScoreHoweverItIsSaved) {
  for (const char* text :
       {"28", "\uFEFF28\r\n\r\n", " \"28\",", "#1 28", "#1: 28", "\uFF12\uFF18"}) {
    EXPECT_EQ(Read(text, 1), "28") << text;
  }
  for (const char* text : {"예제 출력 1\n28", "```\n28\n```", "28 # checked", "#1st try\n28"}) {
    EXPECT_EQ(Read(text, 1), "28 skipped_text@1") << text;
  }
}

TEST(AnswerReader, NeverGuesses) {
  EXPECT_EQ(Read("", 1), "no_answer@0");
  EXPECT_EQ(Read("\nAnswer: 28", 1), "no_answer@2");
  for (const char* text : {"1,028", "28 29", "28.5", "#1", "#2 28", "#1 x", "4294967324"}) {
    EXPECT_EQ(Read(text, 1), "bad_answer@1") << text;
  }
  EXPECT_EQ(Read("28\n29", 1), "28 extra_answers@2");
}

TEST(AnswerReader, PairsAnswersWithCasesOrSaysWhyNot) {
  EXPECT_EQ(Read("#1 12\n#2 18\n\n#3 5\n", 3), "12 18 5");
  EXPECT_EQ(Read("12\n18\n", 3), "12 18 no_answer@0");
  EXPECT_EQ(Read("12\nN/A\n5\n", 3), "12 bad_answer@2 bad_answer@2");
  EXPECT_EQ(Read("12\nN/A\n", 2), "12 skipped_text@2 bad_answer@2");
  EXPECT_EQ(Read("#1 12\n#3 5\n", 2), "12 bad_answer@2");
}

TEST(Output, IsOnePlainIntegerInAnyWhitespace) {
  EXPECT_EQ(*ParseOutput("\xEF\xBB\xBF \r\n5\t\r\n"), 5);
  EXPECT_EQ(*ParseOutput("0"), 0);
  EXPECT_EQ(*ParseOutput("-7"), -7);
  EXPECT_EQ(*ParseOutput(" \n"), std::nullopt);
  const std::vector<std::pair<std::string, std::string>> refused = {
      {"05", "leading zero"},    {"+5", "needless sign"},  {"-0", "needless sign"},
      {"5.0", "not an integer"}, {"5 5", "more than one"}, {"debug\n5", "more than one"},
      {"+", "not an integer"},   {"4294967301", "beyond"}, {"\xFF\x1B", R"("\xff\x1b")"}};
  for (const auto& [output, why] : refused) {
    const auto parsed = ParseOutput(output);
    ASSERT_FALSE(parsed.ok()) << output;
    EXPECT_NE(parsed.error().message.find(why), std::string::npos) << parsed.error().message;
  }
}

TEST(Output, ShorteningNeverChangesItsMeaning) {
  const auto meaning = [](const std::string& output) {
    const auto parsed = ParseOutput(output);
    return !parsed.ok() ? "bad" : *parsed ? std::to_string(**parsed) : "nothing";
  };
  const std::vector<std::string> pieces = {
      "\xEF\xBB\xBF",       "5", "0", "\n", std::string(253, ' '), std::string(300, '\n'),
      std::string(255, '1')};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string output;
    for (size_t n = random() % 6; n > 0; --n) output += pieces[random() % pieces.size()];
    ASSERT_LE(ShortenOutput(output).size(), 260U);
    ASSERT_EQ(meaning(ShortenOutput(output)), meaning(output)) << output;
  }
}

}  // namespace
}  // namespace blizzard
