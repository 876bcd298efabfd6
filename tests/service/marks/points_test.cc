#include "service/marks/points.h"

#include <absl/strings/ascii.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <utility>

#include "blizzard/codes.h"
#include "service/marks/facts.h"
#include "tests/service/grading/course.h"
#include "tests/support/marked.h"

namespace blizzard::marks {
namespace {

using service::Parsed;

// A letter for each: the group's name in upper case if it is passed, "!" for a failure in the group
// "a" outside the contest's guarantees, and "?" for an invalid case.
Results ResultsOf(const std::string& letters) {
  Results results;
  for (const char letter : letters) {
    v1::CaseResult& result = *results.Add();
    result.set_verdict(absl::ascii_isupper(letter) ? v1::VERDICT_ACCEPTED
                                                   : v1::VERDICT_WRONG_ANSWER);
    result.mutable_source()->set_group(
        absl::ascii_isalpha(letter) ? std::string(1, absl::ascii_tolower(letter)) : "a");
    letter == '?' ? result.set_verdict(v1::VERDICT_INVALID_INPUT) : result.set_score(0);
    if (letter == '!') result.add_warnings()->set_code(std::string(codes::kLargeBoard));
  }
  return results;
}

TEST(Points, GoByGroupAndOnlyByTheTestsThatCount) {
  const auto marking = Parsed<v1::Marking>(R"(groups {name: "a" points: 40 scoring: SCORING_ALL}
                                              groups {name: "b" points: 60})");
  for (const auto& [letters, points] : {std::pair("AABBB", 100),
                                        {"AaBBb", 40},
                                        {"AAbbb", 40},
                                        {"AA!?BBB", 100},
                                        {"AABBBc", 100},
                                        {"aabbbC", 0}}) {
    const v1::Submission marked = test::Marked(ResultsOf(letters), marking);
    EXPECT_EQ(marked.points(), points) << letters;
    EXPECT_EQ(marked.max_points(), 100);
  }
  const v1::Submission ungrouped = test::Marked(ResultsOf("Aa!?B"));
  EXPECT_EQ(std::pair(ungrouped.points(), ungrouped.max_points()), std::pair(2.0, 3.0));
}

TEST(Points, ThePenaltyIsAShareOfWhatWasEarnedAndLeavesNoDust) {
  const auto marking = Parsed<v1::Marking>(R"(groups {name: "a" points: 7} late_penalty: 30)");
  VerdictTally tally(marking);
  for (const v1::CaseResult& result : ResultsOf("AAA")) tally.Add(result);
  EXPECT_TRUE(HasFullMarks(tally.WithPoints()));
  const v1::Submission marked =
      ToWire(MarkedSubmission{.mark = MarkOf(tally.outcome(), marking, /*late=*/true)});
  EXPECT_EQ(std::tuple(marked.points(), marked.late_deduction(), marked.groups(0).points()),
            std::tuple(4.9, 2.1, 7.0));
  EXPECT_FALSE(HasFullMarks(marked));
}

TEST(Points, SharesAreComparedAsNumbersAndNotAsBits) {
  EXPECT_EQ(CompareShares(2.4, 3, 3.2, 4), 0);
  EXPECT_EQ(CompareShares(Rounded(1.0 / 3), 1, Rounded(100.0 / 3), 100), 0);
  EXPECT_EQ(CompareShares(99'999, 100'000, 1, 1), -1);
}

// ToWire and the reading of older databases depend on this.
TEST(Facts, HaveTheFieldsOfASubmissionOnTheWire) {
  for (const auto* facts : {HandIn::descriptor(), Outcome::descriptor()}) {
    for (int i = 0; i < facts->field_count(); ++i) {
      const auto* const wire =
          v1::Submission::descriptor()->FindFieldByNumber(facts->field(i)->number());
      ASSERT_NE(wire, nullptr);
      EXPECT_EQ(facts->field(i)->DebugString(), wire->DebugString());
    }
  }
}

TEST(Facts, OnTheWireTheProgramIsTheOneThatWasGraded) {
  const v1::Submission wire = ToWire(MarkedSubmission{
      Parsed<HandIn>(R"(id: "1" program_digest: "a" review {code: "several_programs"})"),
      Parsed<Outcome>(R"(language: "c" program_digest: "b")")});
  EXPECT_EQ(wire.id() + wire.language() + wire.program_digest(), "1cb");
  EXPECT_FALSE(wire.has_review());
}

TEST(Lateness, GoesByTheBestKnownTimeAndTheStudentsOwnDueTime) {
  const auto marking = Parsed<v1::Marking>("due {seconds: 10}");
  for (const auto& [submission, decisions, late] :
       {std::tuple("create_time {seconds: 10}", "", false),
        {"create_time {seconds: 10 nanos: 1000}", "", true},
        {"create_time {seconds: 99} hand_in_time {seconds: 10}", "", false},
        {"create_time {seconds: 99} time_unknown: true", "", false},
        {"create_time {seconds: 99} handed_in_late: false", "", false},
        {"create_time {seconds: 1} handed_in_late: true", "", true},
        {"handed_in_late: true", "due {seconds: 20}", false},
        {"create_time {seconds: 20}", "due {seconds: 20}", false},
        {"create_time {seconds: 21}", "due {seconds: 20}", true},
        {"create_time {seconds: 9}", "due {seconds: 5}", false},
        {"create_time {seconds: 99}", "settings {late: false}", false},
        {"create_time {seconds: 1}", "settings {late: true}", true}}) {
    EXPECT_EQ(IsLate(Parsed<HandIn>(submission), marking, Parsed<v1::Decision>(decisions)), late)
        << submission << ' ' << decisions;
  }
  EXPECT_FALSE(IsLate(Parsed<HandIn>("create_time {seconds: 99}"), {}, {}));
}

}  // namespace
}  // namespace blizzard::marks
