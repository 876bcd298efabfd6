#include <gtest/gtest.h>

#include <string>

#include "service/store/batches/stored_cases.h"

namespace blizzard::store {
namespace {

using std::string_literals::operator""s;

// The text of a case that release 1.1.0 stored with these bytes in its field 12.
std::string RestoredFrom(const std::string& packed) {
  v1::Case test;
  EXPECT_TRUE(test.ParseFromString("\x62"s + static_cast<char>(packed.size()) + packed));
  RestorePackedText(test);
  return test.has_text() ? test.text() : "no text";
}

TEST(PackedText, StandsForExactlyItsText) {
  EXPECT_EQ(RestoredFrom("\2\3\2\x39\0\x06\x21\x8c"s), "3 2\n1 2 3\n0 0 0\n2 1 0\n1 1\n4 12\n");
  EXPECT_EQ(RestoredFrom("\1\5\0\xE4\1\0\0\0\0\0\0\0\3"s),
            "\n5 0\n0 1 2 3 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 3");
}

TEST(PackedText, ThatBreaksItsFormatIsNoText) {
  EXPECT_EQ(RestoredFrom("\2\3"s), "no text");
  EXPECT_EQ(RestoredFrom("\2\3\2\x39\0\x06\x21"s), "no text");
}

}  // namespace
}  // namespace blizzard::store
