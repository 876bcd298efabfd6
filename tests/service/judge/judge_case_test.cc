#include "service/judge/judge_case.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "blizzard/reference.h"
#include "blizzard/text.h"
#include "proto/limits.h"
#include "tests/support/cases.h"

namespace blizzard::service {
namespace {

// Judges the sample, which is worth 20, with these fields on top.
std::string Judged(const std::string& fields) {
  v1::Case test = test::SampleCase();
  test.clear_answer();
  v1::Case more;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &more)) << fields;
  test.MergeFrom(more);
  const v1::CaseResult result = JudgeCase(test, 0);
  std::string seen = v1::Verdict_Name(result.verdict()).substr(std::string("VERDICT_").size());
  if (result.has_claimed()) seen += ' ' + std::to_string(result.claimed());
  if (result.has_error()) seen += " error:" + result.error().code();
  for (const v1::Diagnostic& warning : result.warnings()) seen += " warning:" + warning.code();
  return seen;
}

TEST(JudgeCase, JudgesTheAnswerWhenThereIsNoAttempt) {
  EXPECT_EQ(Judged(""), "SOLVED");
  EXPECT_EQ(Judged("expected_score: 20"), "ACCEPTED 20");
  EXPECT_EQ(Judged("expected_score: 0"), "WRONG_ANSWER 0");
  EXPECT_EQ(Judged("answer_error { code: 'e' }"), "INVALID_INPUT error:e");
  EXPECT_EQ(Judged("expected_score: 20 answer_warning { code: 'w' }"), "ACCEPTED 20 warning:w");
  EXPECT_EQ(Judged("expected_score: 20 answer_warning { code: 'w' } strict: true"),
            "INVALID_INPUT error:w");
}

TEST(JudgeCase, JudgesTheAttemptAndNeverBlamesItForTheAnswerFile) {
  EXPECT_EQ(Judged("attempt { output: '20\\n' } expected_score: 19 strict: true"),
            "ACCEPTED 20 warning:wrong_answer_file");
  EXPECT_EQ(Judged("attempt { output: '19' } expected_score: 19"),
            "WRONG_ANSWER 19 warning:wrong_answer_file");
  EXPECT_EQ(Judged("attempt { output: '20' } answer_error { code: 'e' }"), "ACCEPTED 20 warning:e");
  EXPECT_EQ(Judged("attempt { output: '020' }"), "WRONG_ANSWER error:bad_output");
  EXPECT_EQ(Judged("attempt { }"), "NO_OUTPUT");
  for (const std::string end :
       {"TIME_LIMIT", "MEMORY_LIMIT", "OUTPUT_LIMIT", "RUNTIME_ERROR", "COMPILE_ERROR"}) {
    EXPECT_EQ(Judged("attempt { output: '20' end: END_" + end + " }"), end);
  }
}

TEST(JudgeCase, MakesAnyBadInputAVerdict) {
  const std::string board = R"(board { size: 3 cells: '\0\0\0\0\0\0\0\0\0' })";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"input_error { code: 'unreadable' }", "unreadable"},
      {"text: '4 1' attempt { output: '0' }", "bad_size"},
      {"puzzle { }", "bad_size"},
      {"puzzle { board { size: 3 } }", "bad_cell_count"},
      {"puzzle { " + board + " spells { direction: 257 distance: 1 } }", "bad_direction"},
      {"puzzle { " + board + " } strict: true", "no_spells"},
      {"rules: 9", "bad_field"},
      {"attempt { end: 99 }", "bad_field"},
      {"name: '" + std::string(513, 'n') + "'", "bad_field"}};
  for (const auto& [fields, code] : cases) {
    EXPECT_EQ(Judged(fields), "INVALID_INPUT error:" + code) << fields;
  }
  EXPECT_EQ(JudgeCase({}, 0).error().code(), "no_case");
}

TEST(JudgeCase, GivesTextAndPuzzleTheSameResultInOrder) {
  test::Random random(1);
  Cases cases;
  std::vector<Outcome> expected;
  for (int i = 0; i < 200; ++i) {
    const Puzzle puzzle = test::Restless(random, 7, 5, i % 3 == 0 ? Rules::kCodeTree : Rules::kBoj);
    *cases.Add() = test::CaseOf(puzzle);
    if (i % 2 == 0) cases[i].set_text(WriteCase(puzzle));
    expected.push_back(Simulate(puzzle));
  }
  ThreadPool pool(3);
  const Results results = JudgeCases(pool, cases, 1000, [] { return false; }).value();
  ASSERT_EQ(results.size(), 200);
  for (int i = 0; i < 200; ++i) {
    EXPECT_EQ(results[i].index(), 1000 + i);
    EXPECT_EQ(results[i].score(), expected[i].score);
    EXPECT_THAT(results[i].exploded(), testing::ElementsAreArray(expected[i].exploded));
  }
}

TEST(JudgeCase, KeepsTheLargestResultUnder4000Bytes) {
  std::string korean;
  while (korean.size() < 9000) korean += "가";
  const auto fill = [&korean](v1::Diagnostic& diagnostic, const std::string& code) {
    diagnostic.set_code(code + korean);
    diagnostic.set_message(korean);
    for (const auto set : {&v1::Diagnostic::set_line, &v1::Diagnostic::set_row,
                           &v1::Diagnostic::set_column, &v1::Diagnostic::set_spell}) {
      (diagnostic.*set)(-1);
    }
    v1::Diagnostic::GetReflection()
        ->MutableUnknownFields(&diagnostic)
        ->AddLengthDelimited(99, korean);
  };
  v1::Case test;
  test.set_name(std::string(512, 'n'));
  test.set_text(korean + '\n' +
                WriteCase(test::FromLine(499, {0, 1, 1, 1, 1},
                                         std::vector(1000, Spell{Direction::kUp, 2'000'000'000}))));
  test.mutable_source()->set_file(korean);
  test.mutable_source()->set_answer_file(korean);
  test.mutable_source()->set_first_line(2'147'483'647);
  fill(*test.mutable_answer_error(), "e");
  fill(*test.mutable_answer_warning(), "w");
  test.mutable_attempt()->set_output(korean);
  test.mutable_attempt()->mutable_run()->set_standard_error(korean);
  test.mutable_attempt()->mutable_run()->mutable_location()->set_file(korean);
  test.mutable_attempt()->mutable_run()->mutable_location()->set_cause(korean);

  const v1::CaseResult result = JudgeCase(test, 9'999'999);
  EXPECT_EQ(result.warnings_size(), 8);
  EXPECT_LT(result.ByteSizeLong(), kMaxResultBytes);
  EXPECT_TRUE(v1::CaseResult().ParseFromString(result.SerializeAsString())) << "a cut split UTF-8";
}

}  // namespace
}  // namespace blizzard::service
