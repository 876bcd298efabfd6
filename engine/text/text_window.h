#ifndef BLIZZARD_ENGINE_TEXT_TEXT_WINDOW_H_
#define BLIZZARD_ENGINE_TEXT_TEXT_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/text/tokenizer.h"

namespace blizzard {

// The most text that one case or answer may take, with its titles and comments.
inline constexpr size_t kMaxCaseBytes = size_t{1} << 20;

// Appends some more UTF-8 text to its argument. Returns false once there is no more.
using TextSource = std::function<bool(std::string&)>;

// The unread part of a text of any size, held in a few MiB at most.
class TextWindow {
 public:
  // Reads `text` in place; it must outlive the window.
  explicit TextWindow(std::string_view text, int64_t first_line = 1)
      : whole_(text), line_(first_line) {}
  explicit TextWindow(TextSource source) : source_(std::move(source)), more_(true) {}

  // The unread text: all of it, or else enough for one case and a look at the
  // next. Valid until the next call.
  std::string_view Peek() {
    constexpr size_t kLeast = kMaxCaseBytes + (64 << 10);
    if (more_ && buffer_.size() - read_ < kLeast) {
      buffer_.erase(0, read_);
      read_ = 0;
      while (more_ && buffer_.size() < 2 * kLeast) {
        if (buffer_.size() > kLeast / 8)
          buffer_.reserve(3 * kLeast);  // Each growth takes new pages.
        more_ = source_(buffer_);
      }
    }
    return (source_ ? std::string_view(buffer_) : whole_).substr(read_);
  }

  // Whether `tokenizer`, over the last Peek, stopped only because the window did.
  bool CutShort(const Tokenizer& tokenizer) const {
    return more_ && read_ + tokenizer.offset() == buffer_.size();
  }

  // Marks the text that `tokenizer` has passed as read.
  void Advance(const Tokenizer& tokenizer) {
    read_ += tokenizer.offset();
    line_ = tokenizer.line();
  }

  int64_t line() const { return line_; }

 private:
  std::string_view whole_;
  TextSource source_;
  std::string buffer_;
  bool more_ = false;
  size_t read_ = 0;
  int64_t line_ = 1;
};

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_TEXT_WINDOW_H_
