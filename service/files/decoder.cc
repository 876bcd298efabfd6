#include "service/files/decoder.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>

namespace blizzard {

// ICU's streaming conversion from one encoding to UTF-8.
class Utf8Converter {
 public:
  // A strict converter stops at invalid bytes. Any other replaces them.
  Utf8Converter(const std::string& encoding, bool strict) {
    UErrorCode error = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding.c_str(), &error));
    to_.adoptInstead(ucnv_open("UTF-8", &error));
    if (strict) {
      ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &error);
    }
    if (U_FAILURE(error)) throw std::runtime_error("ICU cannot convert from " + encoding);
  }

  // Appends to `text`, and returns false if it stopped at invalid bytes. Unless this is the `last`
  // call, `bytes` may end inside a character.
  bool Convert(std::string_view bytes, bool last, std::string& text) {
    const char* in = bytes.empty() ? "" : bytes.data();
    const char* const in_end = in + bytes.size();
    std::array<char, 4096> piece;
    UErrorCode error = U_BUFFER_OVERFLOW_ERROR;
    while (error == U_BUFFER_OVERFLOW_ERROR) {
      char* out = piece.data();
      error = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, piece.end(), &in, in_end,
                     pivot_.data(), &pivot_read_, &pivot_written_, pivot_.end(), /*reset=*/false,
                     /*flush=*/last, &error);
      text.append(piece.data(), out);
    }
    return U_SUCCESS(error);
  }

 private:
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_;  // ICU converts by way of UTF-16.
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

namespace {

// ICU's own names, which cmake/icu_subset.cmake also lists.
constexpr const char* kCp949 = "windows-949-2000";
constexpr const char* kWindows1252 = "ibm-5348_P100-1997";

// Wait for this many bytes, or the end of the file, before choosing an encoding.
constexpr size_t kDetectionBytes = 4096;

// ICU gives this confidence to any encoding that it cannot rule out.
constexpr int kNoEvidence = 10;

// Such bytes mean the same in UTF-8, CP949 and Windows-1252. No early exit, so that it vectorizes.
bool IsPlainAscii(std::string_view bytes) {
  uint8_t bits = 0;
  for (const uint8_t byte : bytes) bits |= byte | (byte - 1);  // A NUL sets the top bit too.
  return bits < 0x80;
}

// ICU chooses among the forms of Unicode: by the byte-order mark, or else with its detector. UTF-32
// needs a mark, since "0\n" in UTF-16 is also one valid character of UTF-32.
//
// ICU and uchardet tell other encodings apart by the statistics of prose, which test cases and
// source code lack: both take Python with a Korean comment for Western text, and a board in CP949
// for Japanese or Chinese. So the text counts as Korean if it is valid CP949, unless it has only
// no-break spaces, two of which happen to form a CP949 syllable.
std::string EncodingOf(std::string sample) {
  UErrorCode error = U_ZERO_ERROR;
  if (sample.size() == 2) sample += sample;  // One digit in UTF-16 is too short for ICU.
  const auto size = static_cast<int32_t>(sample.size());
  const char* const marked = ucnv_detectUnicodeSignature(sample.data(), size, nullptr, &error);
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-")) return marked;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&error));
  ucsdet_setText(detector.getAlias(), sample.data(), size, &error);
  int32_t count = 0;
  const UCharsetMatch** const matches = ucsdet_detectAll(detector.getAlias(), &count, &error);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    std::string name = ucsdet_getName(match, &error);
    if ((name == "UTF-8" || name.starts_with("UTF-16")) &&
        ucsdet_getConfidence(match, &error) > kNoEvidence)
      return name;
  }
  const auto ascii_or_nbsp = [](uint8_t byte) { return byte < 0x80 || byte == 0xA0; };
  std::string unused;
  const bool korean =
      !std::ranges::all_of(sample, ascii_or_nbsp) &&
      Utf8Converter(kCp949, /*strict=*/true).Convert(sample, /*last=*/false, unused);
  return korean ? kCp949 : kWindows1252;
}

}  // namespace

Decoder::Decoder() = default;
Decoder::~Decoder() = default;

void Decoder::Decode(std::string_view block, std::string& text) {
  const bool last = block.empty();
  const std::string_view bytes = undecided_.empty() ? block : undecided_.append(block);
  // A lone ASCII byte may be the first half of a character in UTF-16.
  if (!converter_ && (last || bytes.size() > 1) && IsPlainAscii(bytes)) {
    text += bytes;
  } else if (!converter_ && !last && bytes.size() < kDetectionBytes) {
    undecided_ = std::string(bytes);
    return;
  } else {
    if (!converter_)
      converter_ =
          std::make_unique<Utf8Converter>(EncodingOf(std::string(bytes)), /*strict=*/false);
    converter_->Convert(bytes, last, text);
  }
  undecided_.clear();
}

bool HasByteOrderMark(std::string_view start) {
  UErrorCode error = U_ZERO_ERROR;
  const char* const name = ucnv_detectUnicodeSignature(
      start.data(), static_cast<int32_t>(start.size()), nullptr, &error);
  const std::string_view form = name != nullptr ? name : "";
  return form == "UTF-8" || form.starts_with("UTF-16") || form.starts_with("UTF-32");
}

std::optional<std::string> FromCp949(std::string_view bytes) {
  std::string text;
  if (!Utf8Converter(kCp949, /*strict=*/true).Convert(bytes, /*last=*/true, text))
    return std::nullopt;
  return text;
}

}  // namespace blizzard
