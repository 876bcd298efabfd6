#ifndef BLIZZARD_ENGINE_TEXT_TOKENIZER_H_
#define BLIZZARD_ENGINE_TEXT_TOKENIZER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "blizzard/diagnostic.h"

namespace blizzard {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

struct Token {
  enum class Kind : uint8_t {
    kInteger,
    kHugeInteger,  // More than 18 digits.
    kDecimal,      // Such as 1.5 or 2e3.
    kLabel,        // Such as #1, in answer files only.
    kWord,
  };

  Kind kind;
  int64_t value;  // Of an integer or a label.
  std::string_view text;

  bool integer() const { return kind == Kind::kInteger; }
  bool numeric() const { return kind != Kind::kLabel && kind != Kind::kWord; }
};

// Splits UTF-8 text into tokens and counts its lines. This is the one place that
// knows what separates numbers, what ends a line and what is a comment.
//
// It does not own the text. To look ahead, copy it.
class Tokenizer {
 public:
  // Whether "#1" is a label or, like any other "#", starts a comment.
  enum class Labels : uint8_t { kNo, kYes };

  Tokenizer(std::string_view text, int64_t first_line, Labels labels = Labels::kNo)
      : text_(text), line_(first_line), labels_(labels) {}

  // Move to the next token and say whether there is one. SeekOnLine stops at the
  // end of the line.
  [[gnu::always_inline]] bool Seek() {
    // Nearly always, a number starts the next line.
    if (text_.size() - offset_ < 3) return SeekPastAnything();
    const size_t feed = offset_ + (text_[offset_] == '\r' ? 1 : 0);
    if (text_[feed] != '\n' || !IsDigit(text_[feed + 1])) return SeekPastAnything();
    offset_ = feed + 1;
    ++line_;
    return true;
  }
  bool SeekOnLine();

  // Requires that a seek has just succeeded.
  Token Take();

  // The next two read nearly all of a clean file.
  //
  // Takes the rest of the line if it is an odd count, from 3, of digits 0 to 3 with single spaces
  // between them. Otherwise it stays put, and leaves `row` unspecified.
  bool TakeCleanRow(std::span<uint8_t> row);

  // From the end of a line, takes up to `most` further lines for as long as each is a digit, a
  // space and one or two digits, and `accept(index, first, second)` gives true. Returns how many it
  // took.
  template <typename Accept>
  int TakeCleanPairs(int most, const Accept& accept) {
    constexpr ptrdiff_t kLongest = 8;  // With a CR LF before it, and two bytes of what follows.
    const char* end = text_.data() + offset_;
    const char* const limit = text_.data() + text_.size();
    int taken = 0;
    for (; taken < most && limit - end >= kLongest; ++taken) {
      const char* const in = end + (*end == '\r' ? 2 : 1);
      if (in[-1] != '\n' || !IsDigit(in[0]) || in[1] != ' ' || !IsDigit(in[2])) break;
      // Arithmetic, since a branch on the count of digits would often be guessed wrong.
      const int two_digits = static_cast<int>(IsDigit(in[3]));
      const int second = in[2] - '0' + two_digits * (9 * (in[2] - '0') + in[3] - '0');
      const char* const next = in + 3 + two_digits;
      if ((*next != '\n' && *next != '\r') || !accept(taken, in[0] - '0', second)) break;
      end = next;
    }
    offset_ = end - text_.data();
    line_ += taken;
    return taken;
  }

  // The rest of the line, if it is two numbers of up to four digits with a space between, as a
  // clean file's header is. TakePlainPair also passes it.
  struct PlainPair {
    int first = 0;
    int second = 0;
    size_t bytes = 0;

    explicit operator bool() const { return bytes > 0; }
  };
  PlainPair PeekPlainPair() const {
    size_t end = offset_;
    const auto number_before = [&](char after) {
      int value = 0;
      const size_t begin = end;
      for (; end < text_.size() && end - begin < 4 && IsDigit(text_[end]); ++end)
        value = 10 * value + text_[end] - '0';
      if (end == begin || end == text_.size() || text_[end] != after) return -1;
      ++end;
      return value;
    };
    const int first = number_before(' ');
    const int second = first < 0 ? -1 : number_before('\n');
    return {first, second, second < 0 ? 0 : end - 1 - offset_};
  }
  PlainPair TakePlainPair() {
    const PlainPair pair = PeekPlainPair();
    offset_ += pair.bytes;
    return pair;
  }

  // Passes over the rest of the line, as skipped text.
  void SkipLine();

  // Gives the rest of the line as it is written, comments and all, and stops at its end.
  std::string_view TakeLine();

  // From the end of a line, moves to the start of the next. False at the end of the text.
  bool PassLineEnd();

  // How many comments and lines have been skipped, and a warning if there are any.
  int skipped_count() const { return skipped_count_; }
  std::optional<Diagnostic> SkippedText() const;

  size_t offset() const { return offset_; }
  int64_t line() const { return line_; }

 private:
  // Moves to the line's end, if only spaces follow `end`.
  bool EndLineAt(size_t end) {
    if (end == text_.size() || text_[end] != '\n') return EndLineAfterSpaces(end);
    offset_ = end;
    return true;
  }
  bool EndLineAfterSpaces(size_t end);
  bool SeekPastAnything();
  bool AtComment() const;
  bool AtLabel() const;
  Token TakeUnusual();

  std::string_view text_;
  size_t offset_ = 0;
  int64_t line_;
  Labels labels_;
  int skipped_count_ = 0;
  int64_t first_skipped_line_ = 0;
  std::string_view first_skipped_;
};

// The error for a token on `line` that should have been an integer.
Diagnostic NotAnInteger(const Token& token, int64_t line);

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_TOKENIZER_H_
