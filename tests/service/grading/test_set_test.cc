#include "service/grading/test_set.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "service/judge/judge_case.h"
#include "tests/support/cases.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kWorthZero = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n";
constexpr const char* kWithGap = "3 1\n0 0 0\n0 0 0\n0 1 0\n1 1\n";

v1::Case TextCase(const std::string& name, const std::string& text, int first_line = 1) {
  v1::Case test;
  test.set_name(name);
  test.set_text(text);
  test.mutable_source()->set_first_line(first_line);
  return test;
}

TestSet Validated(const std::vector<v1::Case>& cases) {
  ThreadPool pool(2);
  return ValidateTests(pool, {cases.begin(), cases.end()});
}

TEST(ValidateTests, LeavesOutUnfairCasesAndDropsAnswers) {
  const TestSet set =
      Validated({test::SampleCase("wrong answer file", 7), TextCase("fine", kWorthZero),
                 TextCase("gap", kWithGap), TextCase("invalid", "4 1")});
  EXPECT_EQ(set.left_out, 1);
  EXPECT_EQ(set.invalid, 1);
  EXPECT_THAT(set.notes, ElementsAre(HasSubstr("the answer file says 7"),
                                     HasSubstr("gap is outside the contest's guarantees"),
                                     HasSubstr("the test invalid is invalid")));
  ASSERT_EQ(set.tests.size(), 2);
  EXPECT_FALSE(set.tests[0].has_expected_score());
  EXPECT_FALSE(set.tests[0].has_attempt());
}

std::string FaultOf(const std::vector<v1::Case>& cases) {
  TestSet set = Validated(cases);
  return std::string(PrepareForMarking({}, set).status().message());
}

TEST(PrepareForMarking, RefusesAnswersThatMostlyDisagreeAndNamesRulesThatFit) {
  const v1::Case right = test::SampleCase("right");
  const v1::Case wrong = test::SampleCase("wrong", 7);
  EXPECT_EQ(FaultOf({wrong}), "") << "one slip";
  EXPECT_EQ(FaultOf({wrong, wrong, right, right}), "");
  EXPECT_THAT(
      FaultOf({wrong, wrong, right}),
      HasSubstr("2 of 3 answers differ from the right ones under the rules boj, and they do not"));
  v1::Case theirs = right;
  theirs.set_rules(v1::RULES_CODETREE);
  theirs.set_expected_score(JudgeCase(theirs, 0).score());
  EXPECT_EQ(FaultOf({theirs}), "");
  theirs.clear_rules();
  EXPECT_THAT(FaultOf({theirs}), HasSubstr("all fit --rules codetree"));
}

TEST(PrepareForMarking, GivesGroupsOnlyToTheCasesThatCount) {
  v1::Marking marking;
  v1::Group& group = *marking.add_groups();
  group.set_name("g");
  group.add_tests("*");
  group.set_visible(true);
  Cases cases;
  for (const char* text : {kWithGap, kWorthZero, "4 1"}) *cases.Add() = TextCase("a", text);
  EXPECT_THAT(PrepareForMarking(marking, cases).value(),
              ElementsAre(HasSubstr("leave out 1 test")));
  for (int i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(cases[i].source().group(), i == 1 ? "g" : "");
    EXPECT_EQ(cases[i].source().sample(), i == 1);
    EXPECT_FALSE(cases[i].has_attempt());
  }
}

TEST(ValidateTests, TheDigestFollowsTheCasesAndNotTheirAnswers) {
  const std::string digest = Validated({test::SampleCase("a")}).digest;
  EXPECT_EQ(Validated({test::SampleCase("a", 7), TextCase("gap", kWithGap)}).digest, digest);
  EXPECT_NE(Validated({test::SampleCase("b")}).digest, digest);
  EXPECT_NE(Validated({TextCase("a", kWorthZero)}).digest, digest);
}

TEST(ValidateTests, OnlyATestWithAWarningChangesWhenItMoves) {
  const auto changes = [](const std::string& text) {
    return Validated({TextCase("a", text, 1)}).digest != Validated({TextCase("a", text, 9)}).digest;
  };
  EXPECT_FALSE(changes(kWorthZero));
  EXPECT_TRUE(changes(std::string("Title\n") + kWorthZero));
}

}  // namespace
}  // namespace blizzard::service
