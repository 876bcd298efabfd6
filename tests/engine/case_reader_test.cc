#include "engine/text/case_reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/text.h"
#include "tests/support/puzzles.h"

namespace blizzard {
namespace {

using testing::ElementsAre;

std::string Sample() { return std::string(test::kSample); }

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string Place(const Diagnostic& diagnostic) {
  return std::string(diagnostic.code) + '@' + std::to_string(diagnostic.line);
}

// "sample" or the clean text, then any warnings; or else the error.
std::string Describe(const Checked<ParsedCase>& parsed) {
  if (!parsed.ok()) return Place(parsed.error());
  std::string text = WriteCase(parsed->puzzle);
  if (text == test::kSample) text = "sample";
  for (const Diagnostic& warning : parsed->warnings) text += ' ' + Place(warning);
  return text;
}

// Also checks the promise that a case's own text gives the same result alone.
std::vector<std::string> ReadAll(TextWindow window) {
  std::vector<std::string> results;
  for (CaseReader reader(std::move(window), Rules::kBoj); !reader.done();) {
    const Checked<ParsedCase> parsed = reader.Next();
    results.push_back(Describe(parsed));
    if (parsed.ok()) {
      EXPECT_EQ(Describe(ParseCase(reader.text(), Rules::kBoj, reader.first_line())),
                results.back());
    }
  }
  return results;
}

std::vector<std::string> ReadAll(const std::string& text) { return ReadAll(TextWindow(text)); }

TEST(CaseReader, ReadsWhatTheWriterWrites) {
  test::Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Rules rules = i % 2 == 0 ? Rules::kBoj : Rules::kCodeTree;
    const Puzzle puzzle = test::Restless(random, 2 * random.Between(1, 30) + 1, i % 9, rules);
    const Checked<ParsedCase> parsed = ParseCase(WriteCase(puzzle), rules);
    ASSERT_TRUE(parsed.ok()) << parsed.error().message;
    ASSERT_TRUE(std::ranges::equal(parsed->puzzle.cells(), puzzle.cells()));
    ASSERT_TRUE(std::ranges::equal(parsed->puzzle.spells(), puzzle.spells()));
  }
}

TEST(CaseReader, TakesAnySeparatorAndLineEnd) {
  for (const char* space :
       {"\t", "  ", ",", ", ", ";", "\",\"", " | ", "\u00A0", "\u3000", "\u200B ", "\uFF0C"}) {
    EXPECT_THAT(ReadAll(Replaced(Sample(), " ", space)), ElementsAre("sample")) << space;
  }
  for (const char* end : {"\r\n", "\r", " \n", "\n\n", "],\n[", "\u2028", "\u0085", ",,\n", " "}) {
    EXPECT_THAT(ReadAll(Replaced(Sample(), "\n", end)), ElementsAre("sample")) << end;
  }
  EXPECT_THAT(ReadAll("\uFEFF" + Replaced(Sample(), "3", "\uFF13") + "\x1A"),
              ElementsAre("sample"));
}

TEST(CaseReader, SkipsTitlesAndCommentsWithAWarning) {
  for (const char* title : {"Example 1", "예제 입력 2", "21611 blizzard", "3 spells", "N M",
                            "# 5 3", "```text", "-----", "2024-01-05", "1. first", "// 7"}) {
    EXPECT_THAT(ReadAll(title + ('\n' + Sample())), ElementsAre("sample skipped_text@1")) << title;
  }
  EXPECT_THAT(ReadAll(Replaced(Sample(), "2 1\n", "2 1# down\n")),
              ElementsAre("sample skipped_text@8"));
  EXPECT_THAT(ReadAll(Sample() + "the end"), ElementsAre("sample skipped_text@10"));
  EXPECT_EQ(Describe(RefuseWarnings(ParseCase("title\n" + Sample()))), "skipped_text@1");
}

TEST(CaseReader, RefusesWithCodeAndLine) {
  const auto edited = [](std::string_view from, std::string_view to) {
    return Replaced(Sample(), from, to);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \n\n", "no_case@0"},
      {"\nonly words", "no_case@2"},
      {edited("5 3", "5 O"), "not_an_integer@1"},
      {edited("5 3", "5.0 3.0"), "not_an_integer@1"},
      {edited("5 3", "5\n3"), "bad_header@2"},
      {edited("5 3", "5 -1"), "bad_spell_count@1"},
      {edited("5 3", "5 1001"), "bad_spell_count@1"},
      {edited("5 3", "4294967301 3"), "bad_size@1"},
      {edited("5 3", "18446744073709551621 3"), "not_an_integer@1"},
      {edited("0 0 3 3 1", "0 0 3 3 1 1"), "bad_row@2"},
      {edited("0 0 3 3 1", "0 0 3 3 11"), "bad_marble@2"},
      {edited("0 0 3 3 1", "0 0 3 3 \u22121"), "bad_marble@2"},
      {edited("0 0 3 3 1", "0 0 3-3 1"), "not_an_integer@2"},
      {edited("0 0 3 3 1\n", "0 0 3 3 1\nrow two\n"), "not_an_integer@3"},
      {edited("3 3 0 1 2", "3,3,1,1,2"), "centre_filled@4"},
      {edited("2 1\n", "2\n1\n"), "bad_spell@8"},
      {edited("2 1\n", "2 4294967297\n"), "bad_distance@8"},
      {"5 3\n0 0 3 3 1\n\n", "missing_cells@2"},
      {"3 1 0 0 0\n0 0 0\n7 0\n0 1 1", "bad_marble@3"},
      {"3 1 0 0 0 0 0 0 0 0 0\n1", "bad_spell@2"},
      {Sample() + "3 1\n", "extra_numbers@10"},
      {Sample() + "Output\n20\n", "extra_numbers@11"},
      {std::string("5 3\n\0\0", 6), "not_an_integer@2"},
  };
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(ReadAll(text), ElementsAre(error)) << text;
    EXPECT_THAT(ReadAll(Replaced(text, "\n", "\r\n")), ElementsAre(error)) << text;
  }
}

TEST(CaseReader, GivesWarningsTheirTrueLines) {
  const Checked<ParsedCase> parsed =
      ParseCase("\n3 2\n0 0 0\n\n0 0 0\n1 0 0\n1 1\n\n1 2\n", Rules::kBoj, 100);
  EXPECT_THAT(Describe(parsed), testing::EndsWith(" gap@104 strike_past_edge@108"));
}

TEST(CaseReader, ReadsSeveralCases) {
  const std::string two = Sample() + Sample();
  EXPECT_THAT(ReadAll(two), ElementsAre("sample", "sample"));
  EXPECT_THAT(ReadAll(Replaced(two, "\n", " ")), ElementsAre("sample", "sample"));
  EXPECT_THAT(ReadAll("Set A\n2\n" + two), ElementsAre("sample skipped_text@1", "sample"));
  EXPECT_THAT(ReadAll(Sample() + "Case 2\n" + Sample()),
              ElementsAre("sample", "sample skipped_text@10"));
}

TEST(CaseReader, KeepsEarlierCasesAndMakesTheRestOneError) {
  const std::string two = Sample() + Sample();
  EXPECT_THAT(ReadAll("3\n" + two), ElementsAre("sample", "sample", "bad_case_count@1"));
  EXPECT_THAT(ReadAll("1\n" + two), ElementsAre("sample", "bad_case_count@11"));
  EXPECT_THAT(ReadAll("0\n" + two), ElementsAre("bad_case_count@2"));
  EXPECT_THAT(ReadAll(Sample() + "5 3\n9 9\n" + two), ElementsAre("sample", "bad_row@11"));
  EXPECT_EQ(Describe(ParseCase(two)), "bad_case_count@10");
}

// Each case's inline answer as "SCORE@LINE", its fault or "none"; or else the case's own error.
std::vector<std::string> InlineAnswers(const std::string& text) {
  std::vector<std::string> answers;
  CaseReader reader(TextWindow(text), Rules::kBoj, CaseReader::Answers::kInline);
  while (!reader.done()) {
    const Checked<ParsedCase> parsed = reader.Next();
    if (!parsed.ok()) {
      answers.push_back(Describe(parsed));
      break;
    }
    EXPECT_EQ(Describe(ParseCase(reader.text(), Rules::kBoj, reader.first_line())),
              Describe(parsed));
    const std::optional<Checked<Answer>>& answer = reader.answer();
    if (!answer) {
      answers.emplace_back("none");
    } else if (answer->ok()) {
      answers.push_back(std::to_string((*answer)->score) + '@' + std::to_string((*answer)->line));
      EXPECT_THAT(reader.text(), testing::Not(testing::HasSubstr("77")));
    } else {
      answers.push_back(Place(answer->error()));
    }
  }
  return answers;
}

TEST(CaseReader, TakesABareAnswerUnderAnyHeading) {
  for (const std::string heading : {"", "예제 출력 1 복사", "## 예제 출력 2", "Output", "Output 1",
                                    "Output #1", "Output 1:", "=== Answer 1 ===", "```", "so"}) {
    const std::string one = Sample() + heading + "\n77\n";
    EXPECT_THAT(InlineAnswers(one), ElementsAre("77@11")) << heading;
    std::string two = one;
    two.append("Input 2\n").append(one).append("the end");
    EXPECT_THAT(InlineAnswers(Replaced(two, "\n", "\r\n")), ElementsAre("77@11", "77@23"))
        << heading;
  }
  EXPECT_THAT(InlineAnswers("2\n" + Sample() + "77\n" + Sample()), ElementsAre("77@11", "none"));
}

TEST(CaseReader, TakesAnAnswerBehindALabel) {
  for (const std::string line : {"Output: 77",
                                 "answer 77",
                                 "ANS=77",
                                 "Expected output : 77",
                                 "Sample Output 1: 77",
                                 "output1: 77",
                                 "The answer is 77.",
                                 "**Answer:** 77",
                                 "// expected 77, got 5",
                                 "# 답: 77",
                                 "정답：７７",
                                 "예제 출력 1: 77",
                                 "정답은 77",
                                 "출력 - 77",
                                 "-> 77",
                                 "→ 77",
                                 "#1 77",
                                 "Output: 5, expected: 77",
                                 "답은 77 입니다",
                                 "답: 77 (내 코드는 5)"}) {
    EXPECT_THAT(InlineAnswers(Sample() + line), ElementsAre("77@10")) << line;
    EXPECT_THAT(InlineAnswers(Sample() + line + '\n' + Sample()), ElementsAre("77@10", "none"))
        << line;
  }
}

TEST(CaseReader, PrefersTheRightAnswerToAProgramsOutput) {
  EXPECT_THAT(InlineAnswers(Sample() + "출력: 5\n정답: 77"), ElementsAre("77@11"));
  EXPECT_THAT(InlineAnswers(Sample() + "Expected: 77\nOutput: 5"), ElementsAre("77@10"));
  EXPECT_THAT(InlineAnswers(Sample() + "77\nOutput: 5"), ElementsAre("77@10"));
  EXPECT_THAT(InlineAnswers(Sample() + "정답: 77\n출력\n5"), ElementsAre("77@10"));
  EXPECT_THAT(InlineAnswers(Sample() + "출력\n5\n정답\n77"), ElementsAre("77@13"));
  EXPECT_THAT(InlineAnswers(Sample() + "출력\n5\n정답: 77"), ElementsAre("77@12"));
  EXPECT_THAT(InlineAnswers(Sample() + "Expected output\n77\nMy output\n5"), ElementsAre("77@11"));
}

TEST(CaseReader, TakesNoOtherNumberForAnAnswer) {
  for (const char* line :
       {"my output: 5", "wrong answer 5", "오답: 5", "Case 2", "예제 출력 1", "Example: 2", "# 5",
        "#2", "=== 2 ===", "정답 비율 45", "answer: 1*2 + 2*3 = 8", "// expected: 3 explosions",
        "# output 1 of 2", "Answer: 14,000", "Output 1", "output = x"}) {
    EXPECT_THAT(InlineAnswers(Sample() + line + '\n' + Sample()), ElementsAre("none", "none"))
        << line;
  }
  // Each of these labels belongs to the case below it.
  EXPECT_THAT(InlineAnswers("# answer 5\n" + Sample() + "# answer 6\n" + Sample()),
              ElementsAre("none", "none"));
  EXPECT_THAT(InlineAnswers("3 1 0 0 0 0 0 0 0 0 0 1 1 0"), ElementsAre("extra_numbers@1"));
  EXPECT_THAT(InlineAnswers(Sample() + "3 1\n"), ElementsAre("extra_numbers@10"));
}

TEST(CaseReader, ReportsAnAnswerThatItCannotUse) {
  EXPECT_THAT(InlineAnswers(Sample() + "Output: 2.5"), ElementsAre("bad_answer@10"));
  EXPECT_THAT(InlineAnswers(Sample() + "99999999999"), ElementsAre("bad_answer@10"));
  EXPECT_THAT(InlineAnswers(Sample() + "답: 5\n답: 6"), ElementsAre("extra_answers@11"));
  EXPECT_THAT(InlineAnswers(Sample() + Sample() + "5\n6"), ElementsAre("none", "extra_answers@20"));
  EXPECT_THAT(InlineAnswers(Sample() + Sample() + "#1 5\n#2 6"),
              ElementsAre("none", "bad_answer@19"));
}

TextSource Repeating(const std::string& text, int times) {
  return [text, times](std::string& out) mutable {
    out += text;
    return --times > 0;
  };
}

TEST(CaseReader, StreamsTextLargerThanItsWindow) {
  const std::string padded = Replaced(Sample(), "\n", "\r\n") + std::string(1000, ' ');
  const std::vector<std::string> results = ReadAll(TextWindow(Repeating(padded, 6000)));
  EXPECT_EQ(results, std::vector<std::string>(6000, "sample"));
}

TEST(CaseReader, TakesACaseUpToTheLimitAndStopsReadingPastIt) {
  const std::string largest = std::string(kMaxCaseBytes - test::kSample.size(), ' ') + Sample();
  EXPECT_THAT(ReadAll(largest), ElementsAre("sample"));
  EXPECT_THAT(ReadAll(' ' + largest), ElementsAre("too_large@1"));
  for (const char filler : {' ', '1', 'x', '\0'}) {
    EXPECT_THAT(ReadAll(TextWindow(Repeating(std::string(4096, filler), 1 << 30))),
                ElementsAre("too_large@1"));
  }
}

// Tabs keep a text off the fast paths for clean rows and spells.
TEST(CaseReader, ReadsDamagedTextTheSameOnTheFastPathAndOffIt) {
  test::Random random(2);
  constexpr std::string_view kDamage = "01234579 \n\r,#-.x\xA0";
  for (int i = 0; i < 20'000; ++i) {
    std::string text = Sample() + (i % 2 == 0 ? Sample() : "");
    // Rows that are read 16 cells at a time, and distances of two digits.
    if (i % 8 == 1) text = WriteCase(test::Restless(random, 2 * random.Between(7, 13) + 1, 99, {}));
    if (i % 3 == 0) text = Replaced(text, "\n", "\r\n");
    for (int edits = random.Between(1, 3); edits > 0; --edits) {
      const int at = random.Between(0, static_cast<int>(text.size()) - 1);
      const char damage = kDamage[random.Between(0, kDamage.size() - 1)];
      const int removed = random.Between(0, 2);
      text.replace(at, removed, random.Between(0, 1), damage);
    }
    ASSERT_EQ(ReadAll(text), ReadAll(Replaced(text, " ", "\t"))) << text;
  }
}

}  // namespace
}  // namespace blizzard
