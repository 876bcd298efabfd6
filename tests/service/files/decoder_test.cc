#include "service/files/decoder.h"

#include <gtest/gtest.h>

#include <string>

namespace blizzard {
namespace {

// Decodes in blocks of every size, so that each character is cut at each place.
void ExpectDecodes(const std::string& bytes, const std::string& expected) {
  for (size_t size = 1; size <= bytes.size(); ++size) {
    Decoder decoder;
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += size) decoder.Decode(bytes.substr(at, size), text);
    decoder.Decode({}, text);
    ASSERT_EQ(text, expected) << "in blocks of " << size;
  }
}

template <typename Char>
std::string Bytes(const std::basic_string<Char>& text, bool big_endian) {
  std::string bytes;
  for (const Char c : text) {
    for (size_t i = 0; i < sizeof(Char); ++i) {
      bytes += static_cast<char>(c >> 8 * (big_endian ? sizeof(Char) - 1 - i : i));
    }
  }
  return bytes;
}

TEST(Decoder, ReadsUtf16AndUtf32InEitherOrder) {
  for (const bool big : {false, true}) {
    const std::string text = std::string(40, '1') + "예제 \U0001F988\r\n";
    const std::u16string utf16 = std::u16string(40, u'1') + u"예제 \U0001F988\r\n";
    ExpectDecodes(Bytes(u"\uFEFF" + utf16, big), "\uFEFF" + text);
    ExpectDecodes(Bytes(utf16, big), text);
    ExpectDecodes(Bytes(std::u32string(U"\uFEFF5 3"), big), "\uFEFF5 3");
  }
}

TEST(Decoder, ReadsAShortAnswerInUtf16WithNoMark) {
  for (const bool big : {false, true}) {
    for (const std::string text : {"7", "20", "0\n", "7\r\n", "20\n", "120\r\n"}) {
      ExpectDecodes(Bytes(std::u16string(text.begin(), text.end()), big), text);
    }
  }
}

TEST(Decoder, ObeysAByteOrderMarkDespiteAnInvalidByte) {
  ExpectDecodes("\uFEFFint x; // caf\xE9\n", "\uFEFFint x; // caf\uFFFD\n");
}

TEST(Decoder, MarksBrokenUtf16AndGoesOn) {
  const std::u16string lone_surrogate = {0xFEFF, u'1', 0xD800, u'2'};
  ExpectDecodes(Bytes(lone_surrogate, false) + '3', "\uFEFF1\uFFFD2\uFFFD");
}

TEST(Decoder, ReadsWhatIsNotUtf8AsKoreanOrWestern) {
  const std::string start = std::string(70, '1') + '\n';
  ExpectDecodes(start + "예제\u00A01", start + "예제\u00A01");
  ExpectDecodes(start + "\xBF\xB9\xC1\xA6 1\n5\xA1\xA1\xA3\xB3", start + "예제 1\n5\u3000\uFF13");
  ExpectDecodes("caf\xE9\n5\xA0\xA0 3", "café\n5\u00A0\u00A0 3");
}

// ICU's detector gets each of these wrong by itself.
TEST(Decoder, TellsKoreanFromWesternWithoutProse) {
  ExpectDecodes("# \xBF\xB9\xC1\xA6\nprint(len(input()))\n", "# 예제\nprint(len(input()))\n");
  ExpectDecodes("# \x8C\x63\n5 3\n", "# 똠\n5 3\n");  // In CP949, but not in EUC-KR.
  ExpectDecodes(
      "5\xA0"
      "3\n\x93"
      "1\x94\n",
      "5\u00A03\n“1”\n");
  ExpectDecodes(
      "5\xA0\xA0"
      "3\n",
      "5\u00A0\u00A03\n");
}

TEST(Decoder, KeepsToTheEncodingThroughALongFile) {
  std::string bytes(10'000, '1');
  std::string expected = bytes;
  for (int i = 0; i < 5000; ++i) {
    bytes += "\xBF\xB9 ";
    expected += "예 ";
  }
  Decoder decoder;
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 1000) decoder.Decode(bytes.substr(at, 1000), text);
  decoder.Decode({}, text);
  EXPECT_EQ(text, expected);
}

// Some tables for CP949 have a won sign in its place, which would break source code.
TEST(Decoder, KeepsTheBackslashInKorean) { ExpectDecodes("\xBF\xB9\\n~", "예\\n~"); }

TEST(FromCp949, RefusesOtherBytes) {
  EXPECT_EQ(FromCp949("\xBF\xB9.in"), "예.in");
  EXPECT_EQ(FromCp949("caf\xE9.in"), std::nullopt);
  EXPECT_EQ(FromCp949("a\xBF"), std::nullopt);
}

}  // namespace
}  // namespace blizzard
