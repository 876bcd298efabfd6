#include "service/problem/answer_files.h"

#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "service/judge/judge_case.h"

namespace blizzard::service {
namespace {

v1::Case WithAnswer(const std::string& answer) {
  v1::Case test;
  test.set_rules(v1::RULES_ANSWERS);
  *test.mutable_input_content() = ContentFrom("input").value();
  *test.mutable_answer_content() = ContentFrom(answer).value();
  return test;
}

v1::Verdict VerdictOf(const std::string& answer, const std::string& output,
                      v1::Attempt::End end = v1::Attempt::END_FINISHED) {
  v1::Case test = WithAnswer(answer);
  test.mutable_attempt()->set_end(end);
  const TestKit kit = {.open = [&answer](const v1::Content&) { return Bytes(answer); }};
  EXPECT_EQ(ProblemOf(test).TakeOutput(output, kit, test), absl::OkStatus());
  EXPECT_LT(test.ByteSizeLong(), 6000);
  return JudgeCase(test, 0).verdict();
}

TEST(AnswerFiles, GiveEachVerdict) {
  EXPECT_EQ(VerdictOf("1", "1"), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(VerdictOf("", ""), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(VerdictOf("1", "2"), v1::VERDICT_WRONG_ANSWER);
  EXPECT_EQ(VerdictOf("1", "\n"), v1::VERDICT_NO_OUTPUT);
  EXPECT_EQ(VerdictOf("1", "1", v1::Attempt::END_RUNTIME_ERROR), v1::VERDICT_RUNTIME_ERROR);
  EXPECT_EQ(JudgeCase(WithAnswer("1"), 0).verdict(), v1::VERDICT_SOLVED);
}

TEST(AnswerFiles, JudgeAllOfWhatTheyKeepOnlyTheStartOf) {
  const std::string start(1 << 20, 'a');
  EXPECT_EQ(VerdictOf(start + " 1", start + "\n1"), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(VerdictOf(start + " 1", start + "\n2"), v1::VERDICT_WRONG_ANSWER);

  v1::Case unchecked = WithAnswer(start);
  unchecked.mutable_attempt()->set_output(unchecked.answer_content().data());
  EXPECT_EQ(JudgeCase(unchecked, 0).verdict(), v1::VERDICT_INVALID_INPUT);
  EXPECT_FALSE(AnswerFilesProblem().ShortenAttempt(*unchecked.mutable_attempt()).ok());
}

TEST(AnswerFiles, NeedANewRunForAnythingThatCouldChangeAVerdict) {
  const std::string start(1 << 20, 'a');
  const std::vector<std::function<void(v1::Case&)>> changes = {
      [](v1::Case& test) { test.mutable_input_content()->set_data("other"); },
      [&](v1::Case& test) { *test.mutable_answer_content() = *ContentFrom(start + "2"); },
      [](v1::Case& test) { test.mutable_comparison()->set_ignore_case(true); },
      [](v1::Case& test) { test.mutable_comparison()->set_exact_spaces(true); },
      [](v1::Case& test) { test.mutable_comparison()->set_float_absolute_tolerance(0); },
      [](v1::Case& test) { test.mutable_comparison()->set_float_relative_tolerance(0); },
      [](v1::Case& test) { test.mutable_comparison()->set_checker_digest("a"); },
      [](v1::Case& test) { test.mutable_comparison()->add_checker_arguments(""); }};
  const v1::Case first = WithAnswer(start + "1");
  std::set<std::string> keys = {AnswerFilesProblem().AttemptKey(first)};
  for (const auto& change : changes) {
    v1::Case test = first;
    change(test);
    EXPECT_TRUE(keys.insert(AnswerFilesProblem().AttemptKey(test)).second) << keys.size();
  }
  v1::Case renamed = first;
  renamed.set_name("other");
  EXPECT_TRUE(keys.contains(AnswerFilesProblem().AttemptKey(renamed)));
}

}  // namespace
}  // namespace blizzard::service
