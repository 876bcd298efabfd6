#include "proto/files/packing.h"

#include <gtest/gtest.h>

#include <string>

#include "blizzard/text.h"
#include "tests/support/puzzles.h"

namespace blizzard {
namespace {

using namespace std::string_literals;

std::string Packed(std::string_view bytes) {
  std::string packed;
  Pack(bytes, packed);
  return packed;
}

TEST(PackingTest, WritesTheStoredFormat) {
  EXPECT_EQ(Packed(""), "");
  EXPECT_EQ(Packed("5 3\n1 0 3 2 0 0 0 1 2\n"),
            "\x04"
            "5 3\n"
            "\x02\xB1\x40"
            "\x02"
            "2\n"
            "\x00"s);
}

TEST(PackingTest, GivesBackAnyBytes) {
  test::Random random(1);
  std::string buffer;
  for (int round = 0; round < 3000; ++round) {
    // Stretches of cells, near misses and noise, some longer than a block.
    std::string bytes;
    for (int stretch = random.Between(0, 5); stretch > 0; --stretch) {
      const int kind = random.Between(0, 2);
      for (int i = random.Between(0, round % 3 == 0 ? 2100 : 12); i > 0; --i) {
        bytes += static_cast<char>(kind == 2 ? random.Between(0, 255)
                                             : '0' + random.Between(0, 3 + kind));
        if (kind != 2) bytes += ' ';
      }
    }
    std::string packed = "kept";
    Pack(bytes, packed);
    ASSERT_EQ(packed.substr(0, 4), "kept");
    ASSERT_EQ(Unpack(packed.substr(4), buffer), bytes) << "round " << round;
  }
}

TEST(PackingTest, ShrinksALargestCaseToUnderAThird) {
  test::Random random(2);
  const std::string text = WriteCase(test::Largest(random));
  EXPECT_LT(3 * Packed(text).size(), text.size());
}

TEST(PackingTest, RefusesABlockThatIsCutShort) {
  const std::string block = Packed("abc1 2 3 0 1 1 1 1 ");
  ASSERT_EQ(block.size(), 7);
  std::string buffer;
  for (size_t size = 1; size < block.size(); ++size) {
    EXPECT_EQ(Unpack(block.substr(0, size), buffer), std::nullopt) << size;
  }
}

}  // namespace
}  // namespace blizzard
