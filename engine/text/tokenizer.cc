#include "engine/text/tokenizer.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "blizzard/codes.h"
#include "engine/text/utf8.h"

namespace blizzard {
namespace {

constexpr size_t kMaxDigits = 18;  // Any such number fits an int64_t.
constexpr size_t kCellsAtOnce = 16;

enum class Role : uint8_t { kText, kSeparator, kLineEnd };

constexpr std::array<Role, 128> kAsciiRoles = [] {
  std::array<Role, 128> roles = {};
  // 0x1A ends a file that DOS tools have joined.
  for (const char c : std::string_view(" \t\v\f,;|\"'[](){}\x1A")) roles[c] = Role::kSeparator;
  roles['\n'] = roles['\r'] = Role::kLineEnd;
  return roles;
}();

// Zero-width characters separate too: joining the digits around one would be a guess.
Role RoleBeyondAscii(char32_t c) {
  if (c == 0x85 || c == 0x2028 || c == 0x2029) return Role::kLineEnd;
  const bool space =
      c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x3000;
  const bool invisible = c == 0xAD || (c >= 0x200B && c <= 0x200F) ||
                         (c >= 0x202A && c <= 0x202E) || (c >= 0x205F && c <= 0x2069) ||
                         c == 0xFEFF;
  const bool punctuation = (c >= 0x2018 && c <= 0x201F) || c == 0x3001 || c == 0xFF08 ||
                           c == 0xFF09 || c == 0xFF0C || c == 0xFF1B || c == 0xFF3B || c == 0xFF3D;
  return space || invisible || punctuation ? Role::kSeparator : Role::kText;
}

struct Character {
  Role role;
  size_t size;
};

// The end of the text counts as a line end of no size.
inline Character CharacterAt(std::string_view text, size_t offset) {
  if (offset >= text.size()) return {Role::kLineEnd, 0};
  const auto byte = static_cast<uint8_t>(text[offset]);
  if (byte < kAsciiRoles.size()) return {kAsciiRoles[byte], 1};
  const CodePoint c = DecodeUtf8(text.substr(offset));
  return {RoleBeyondAscii(c.value), c.size};
}

// Replaces full-width forms and the typographic minus by their ASCII twins.
std::string Narrowed(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const CodePoint c = DecodeUtf8(text);
    if (c.value >= 0xFF01 && c.value <= 0xFF5E) {
      ascii += static_cast<char>(c.value - 0xFF01 + '!');
    } else if (c.value == 0x2212) {
      ascii += '-';
    } else {
      ascii += text.substr(0, c.size);
    }
    text.remove_prefix(c.size);
  }
  return ascii;
}

Token Classify(std::string_view text) {
  const std::string ascii = Narrowed(text);
  std::string_view digits = ascii;
  const bool negative = digits.starts_with('-');
  const bool label = text.starts_with('#');
  if (negative || label || digits.starts_with('+')) digits.remove_prefix(1);
  if (label && digits.ends_with(':')) digits.remove_suffix(1);
  if (digits.empty() || (!IsDigit(digits[0]) && digits[0] != '.')) {
    return {Token::Kind::kWord, 0, text};
  }
  const char* const begin = digits.data();
  const char* const end = begin + digits.size();
  if (digits.find_first_not_of("0123456789") != std::string_view::npos) {
    double ignored = 0;
    const bool decimal = std::from_chars(begin, end, ignored).ptr == end;
    return {decimal ? Token::Kind::kDecimal : Token::Kind::kWord, 0, text};
  }
  if (digits.size() > kMaxDigits) return {Token::Kind::kHugeInteger, 0, text};
  int64_t value = 0;
  std::from_chars(begin, end, value);
  return {label ? Token::Kind::kLabel : Token::Kind::kInteger, negative ? -value : value, text};
}

// Reads cells that each have a space after them, `kCount` at a time, of which there must be
// as many. The loops of fixed length become vector instructions; the last step overlaps.
template <size_t kCount>
bool ReadSpacedCells(const char* text, std::span<uint8_t> cells) {
  constexpr auto kZeroAndSpace = std::bit_cast<uint16_t>(std::array{'0', ' '});
  constexpr auto kMarbleBits = std::bit_cast<uint16_t>(std::array<char, 2>{3, 0});
  std::array<uint16_t, kCount> seen = {};
  for (size_t next = 0; next < cells.size(); next += kCount) {
    const size_t first = std::min(next, cells.size() - kCount);
    std::array<uint16_t, kCount> pairs;
    std::array<uint8_t, kCount> marbles;
    std::memcpy(pairs.data(), text + 2 * first, sizeof(pairs));
#pragma GCC unroll 1
    for (size_t i = 0; i < kCount; ++i) {
      const auto pair = static_cast<uint16_t>(pairs[i] ^ kZeroAndSpace);
      seen[i] |= pair;
      marbles[i] = static_cast<uint8_t>(pair >> std::countr_zero(kMarbleBits));
    }
    std::memcpy(&cells[first], marbles.data(), kCount);
  }
  uint16_t bits = 0;
  for (const uint16_t each : seen) bits |= each;
  return (bits & ~kMarbleBits) == 0;
}

}  // namespace

bool Tokenizer::SeekPastAnything() {
  while (!SeekOnLine()) {
    if (!PassLineEnd()) return false;
  }
  return true;
}

bool Tokenizer::PassLineEnd() {
  if (offset_ == text_.size()) return false;
  offset_ += text_.substr(offset_).starts_with("\r\n") ? 2 : CharacterAt(text_, offset_).size;
  ++line_;
  return true;
}

bool Tokenizer::SeekOnLine() {
  Character c = CharacterAt(text_, offset_);
  for (; c.role == Role::kSeparator; c = CharacterAt(text_, offset_)) offset_ += c.size;
  if (c.role == Role::kLineEnd) return false;
  if (IsDigit(text_[offset_]) || !AtComment()) return true;
  SkipLine();
  return false;
}

Token Tokenizer::Take() {
  size_t end = offset_;
  int64_t value = 0;
  for (; end < text_.size() && end - offset_ < kMaxDigits && IsDigit(text_[end]); ++end) {
    value = value * 10 + (text_[end] - '0');
  }
  if (CharacterAt(text_, end).role == Role::kText) return TakeUnusual();
  const Token token = {Token::Kind::kInteger, value, text_.substr(offset_, end - offset_)};
  offset_ = end;
  return token;
}

Token Tokenizer::TakeUnusual() {
  const size_t begin = offset_;
  do {
    offset_ += CharacterAt(text_, offset_).size;
  } while (CharacterAt(text_, offset_).role == Role::kText && !AtComment());
  return Classify(text_.substr(begin, offset_ - begin));
}

bool Tokenizer::TakeCleanRow(std::span<uint8_t> row) {
  const size_t last = row.size() - 1;
  if (text_.size() - offset_ <= 2 * last) return false;
  const char* const in = text_.data() + offset_;
  row[last] = static_cast<uint8_t>(in[2 * last] ^ '0');
  const bool clean = last < 4              ? ReadSpacedCells<2>(in, row.first(2))
                     : last < kCellsAtOnce ? ReadSpacedCells<4>(in, row.first(last))
                                           : ReadSpacedCells<kCellsAtOnce>(in, row.first(last));
  return clean && row[last] <= 3 && EndLineAt(offset_ + 2 * last + 1);
}

bool Tokenizer::EndLineAfterSpaces(size_t end) {
  while (end < text_.size() && text_[end] == ' ') ++end;
  if (CharacterAt(text_, end).role != Role::kLineEnd) return false;
  offset_ = end;
  return true;
}

std::string_view Tokenizer::TakeLine() {
  const size_t begin = offset_;
  for (Character c = CharacterAt(text_, offset_); c.role != Role::kLineEnd;
       c = CharacterAt(text_, offset_)) {
    offset_ += c.size;
  }
  return text_.substr(begin, offset_ - begin);
}

void Tokenizer::SkipLine() {
  const std::string_view skipped = TakeLine();
  if (skipped_count_++ == 0) {
    first_skipped_line_ = line_;
    first_skipped_ = skipped;
  }
}

std::optional<Diagnostic> Tokenizer::SkippedText() const {
  if (skipped_count_ == 0) return std::nullopt;
  return Diagnostic{
      .code = codes::kSkippedText,
      .message = "skipped " + Quoted(first_skipped_) + "; the contest's format has only numbers",
      .line = first_skipped_line_,
      .count = skipped_count_};
}

bool Tokenizer::AtComment() const {
  const std::string_view rest = text_.substr(offset_);
  return (rest.starts_with('#') && !AtLabel()) || rest.starts_with("//") ||
         rest.starts_with("```") || rest.starts_with("~~~");
}

bool Tokenizer::AtLabel() const {
  if (labels_ == Labels::kNo) return false;
  size_t end = offset_ + 1;
  while (end < text_.size() && IsDigit(text_[end])) ++end;
  return end > offset_ + 1 && (CharacterAt(text_, end).role != Role::kText || text_[end] == ':');
}

Diagnostic NotAnInteger(const Token& token, int64_t line) {
  const bool huge = token.kind == Token::Kind::kHugeInteger;
  return {.code = codes::kNotAnInteger,
          .message = Quoted(token.text) + (huge ? " has too many digits" : " is not an integer"),
          .line = line};
}

}  // namespace blizzard
