#include "proto/packed_text.h"

#include <gtest/gtest.h>

#include <string>

#include "blizzard/text.h"
#include "proto/case_difference.h"
#include "service/judge/judge_case.h"
#include "tests/support/puzzles.h"

namespace blizzard {
namespace {

// Says whether the text could be packed.
bool ExpectPackingChangesNothing(const std::string& text, v1::Rules rules, bool strict) {
  Cases cases;
  v1::Case& packed = *cases.Add();
  packed.set_text(text);
  packed.set_rules(rules);
  packed.set_strict(strict);
  packed.mutable_source()->set_first_line(7);
  const v1::Case plain = packed;
  PackTexts(cases);
  EXPECT_EQ(TextOfCase(packed), text);
  EXPECT_EQ(CaseDifference(plain, packed) + CaseDifference(packed, plain), "");
  EXPECT_EQ(service::JudgeCase(packed, 0).DebugString(),
            service::JudgeCase(plain, 0).DebugString());
  return packed.has_packed_text();
}

TEST(PackedText, StandsForExactlyTheTextWhateverIsWrongWithIt) {
  test::Random random(20);
  int damaged_and_packed = 0;
  for (int round = 0; round < 1500; ++round) {
    const int size = 3 + 2 * random.Between(0, round % 50 == 0 ? 23 : 4);
    std::string text = WriteCase(
        test::Legal(random, size, random.Between(0, size * size - 1), random.Between(1, 4)));
    if (round % 2 == 0) text = '\n' + text.substr(0, text.size() - 1);
    ASSERT_TRUE(ExpectPackingChangesNothing(text, v1::RULES_BOJ, false)) << text;
    const std::string others = "0001234 \n\r\t,9";
    const int place = random.Between(0, static_cast<int>(text.size()) - 1);
    text.replace(place, random.Between(0, 1), random.Between(0, 1), others[random.Between(0, 12)]);
    damaged_and_packed += static_cast<int>(ExpectPackingChangesNothing(
        text, round % 3 == 0 ? v1::RULES_CODETREE : v1::RULES_BOJ, round % 5 == 0));
  }
  EXPECT_GT(damaged_and_packed, 300);
  EXPECT_LT(damaged_and_packed, 1000);
}

TEST(PackedText, HasTheSchemasFormat) {
  EXPECT_EQ(PackText("3 1\n0 2 2\n1 0 1\n2 2 3\n4 1\n"), "\x02\x03\x01\x28\x11\x3A\x81");
  EXPECT_TRUE(
      ExpectPackingChangesNothing("4 0\n1 2 3 0\n0 0 0 1\n2 2 2 2\n3 0 0 0", v1::RULES_BOJ, false));
  test::Random random(1);
  EXPECT_EQ(PackText(WriteCase(test::Largest(random))).value_or("").size(), 740);
}

TEST(PackedText, DamageIsAnInvalidCase) {
  for (const char* bytes : {"", "\x02\x03\x01\x28\x11\x3A", "\x04\x03\x01\x28\x11\x3A\x81"}) {
    v1::Case test;
    test.set_packed_text(bytes);
    EXPECT_EQ(service::JudgeCase(test, 0).error().code(), "bad_field");
  }
}

}  // namespace
}  // namespace blizzard
