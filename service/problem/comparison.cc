#include "service/problem/comparison.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/file_bytes.h"

namespace blizzard::service {
namespace {

// A number may be spelt with more digits than the answer has, but not with this many more.
constexpr size_t kSpareTokenBytes = 64 << 10;

// Reads whitespace and tokens in turn. After an error the text just ends.
class TokenReader {
 public:
  explicit TokenReader(const Bytes& bytes) : bytes_(bytes) {
    if (HasMore() && block_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  }

  const absl::Status& status() const { return status_; }
  int32_t line() const { return line_; }

  void SkipSpace() {
    for (; HasMore() && absl::ascii_isspace(block_[at_]); ++at_)
      line_ += block_[at_] == '\n' ? 1 : 0;
  }

  // Both stop once they have more than `most` bytes. The result is valid until the next call.
  std::string_view TakeToken(size_t most = std::string::npos) { return Take<false>(most); }
  std::string_view TakeSpace(size_t most = std::string::npos) {
    const std::string_view space = Take<true>(most);
    line_ += static_cast<int32_t>(std::ranges::count(space, '\n'));
    return space;
  }

 private:
  bool HasMore() {
    if (at_ < block_.size()) return true;
    offset_ += std::ssize(block_);
    at_ = 0;
    status_.Update(bytes_.Read(offset_, Bytes::kBlockBytes, block_));
    if (!status_.ok()) block_.clear();
    return !block_.empty();
  }

  template <bool kIsSpace>
  std::string_view Take(size_t most) {
    across_blocks_.clear();
    while (across_blocks_.size() <= most && HasMore()) {
      const size_t begin = at_;
      while (at_ < block_.size() && absl::ascii_isspace(block_[at_]) == kIsSpace) ++at_;
      const std::string_view part(&block_[begin], at_ - begin);
      const bool has_ended = at_ < block_.size();
      if (has_ended && across_blocks_.empty()) return part;
      across_blocks_ += part;
      if (has_ended) break;
    }
    return across_blocks_;
  }

  const Bytes& bytes_;
  absl::Status status_;
  std::string block_;
  std::string across_blocks_;
  int64_t offset_ = 0;  // Of the block.
  size_t at_ = 0;
  int32_t line_ = 1;
};

// Only a finite number in decimal is one: "nan", "inf", "1e999" and "0x10" are words.
std::optional<double> NumberIn(std::string_view token) {
  double number = 0;
  if (token.find_first_not_of("0123456789+-.eE") != std::string_view::npos ||
      token.starts_with("+-") || !absl::SimpleAtod({token.data(), token.size()}, &number) ||
      !std::isfinite(number))
    return std::nullopt;
  return number;
}

bool TokensMatch(std::string_view expected, std::string_view got, const v1::Comparison& how) {
  if (expected == got) return true;
  if (got.size() > expected.size() + kSpareTokenBytes) return false;  // It was not read to its end.
  const bool is_tolerant = how.has_float_absolute_tolerance() || how.has_float_relative_tolerance();
  if (const std::optional<double> right = is_tolerant ? NumberIn(expected) : std::nullopt) {
    const std::optional<double> given = NumberIn(got);
    const double tolerance =
        std::max(how.float_absolute_tolerance(), how.float_relative_tolerance() * std::abs(*right));
    // As doubles, 1.01 and 1.00 are slightly more than 0.01 apart.
    const double rounding =
        2 * std::numeric_limits<double>::epsilon() * (std::abs(*right) + tolerance);
    return given && std::abs(*given - *right) <= tolerance + std::min(rounding, tolerance / 1000);
  }
  return how.ignore_case() &&
         absl::EqualsIgnoreCase({expected.data(), expected.size()}, {got.data(), got.size()});
}

// An answer that was saved on Windows has a CR before each LF, which no program need print.
bool SpacesMatch(std::string_view expected, std::string_view got) {
  for (; !expected.empty(); expected.remove_prefix(1)) {
    if (got.starts_with(expected.front())) {
      got.remove_prefix(1);
    } else if (!expected.starts_with("\r\n")) {
      return false;
    }
  }
  return got.empty();
}

// Of long texts, it keeps the part around the first byte that differs.
v1::Check Difference(int32_t line, std::string_view expected, std::string_view got) {
  constexpr size_t kBytesBefore = 12;
  constexpr size_t kShownBytes = kMaxDifferenceBytes - 6;
  const size_t same = std::ranges::mismatch(expected, got).in1 - expected.begin();
  const size_t skipped =
      same < kShownBytes / 2 ? 0 : same - Utf8Suffix(expected.substr(0, same), kBytesBefore).size();
  const auto shown = [skipped](std::string_view text) {
    const std::string rest = Printable(Utf8Prefix(text.substr(skipped), kMaxDifferenceBytes));
    return (skipped > 0 ? "..." : "") + std::string(Utf8Prefix(rest, kShownBytes)) +
           (rest.size() > kShownBytes ? "..." : "");
  };
  v1::Check check;
  check.set_line(line);
  check.set_expected(shown(expected));
  check.set_got(shown(got));
  return check;
}

v1::Check Accepted() {
  v1::Check check;
  check.set_accepted(true);
  return check;
}

struct Compared {
  v1::Check check;
  bool answer_is_utf8 = true;  // As far as the token that differs shows.
};

Compared CompareTokens(TokenReader& answer, TokenReader& output, const v1::Comparison& how) {
  while (true) {
    if (how.exact_spaces()) {
      const int32_t line = output.line();
      const std::string_view expected = answer.TakeSpace();
      const std::string_view got = output.TakeSpace(expected.size());
      if (!SpacesMatch(expected, got)) return {Difference(line, expected, got)};
    }
    answer.SkipSpace();
    output.SkipSpace();
    const std::string_view expected = answer.TakeToken();
    const std::string_view got = output.TakeToken(expected.size() + kSpareTokenBytes);
    if (!TokensMatch(expected, got, how)) {
      return {Difference(got.empty() ? answer.line() : output.line(), expected, got),
              IsUtf8(expected) && expected.find('\0') == std::string_view::npos};
    }
    if (expected.empty()) return {Accepted()};
  }
}

absl::StatusOr<Compared> CompareTokens(const Bytes& answer, const Bytes& output,
                                       const v1::Comparison& how) {
  TokenReader expected(answer);
  TokenReader got(output);
  Compared compared = CompareTokens(expected, got, how);
  RETURN_IF_ERROR(expected.status());
  RETURN_IF_ERROR(got.status());
  return compared;
}

absl::StatusOr<bool> AreIdentical(const Bytes& a, const Bytes& b) {
  bool same = a.size() == b.size();
  std::string of_a;
  std::string of_b;
  for (int64_t offset = 0; same && offset < a.size(); offset += Bytes::kBlockBytes) {
    RETURN_IF_ERROR(a.Read(offset, Bytes::kBlockBytes, of_a));
    RETURN_IF_ERROR(b.Read(offset, Bytes::kBlockBytes, of_b));
    same = of_a == of_b;
  }
  return same;
}

}  // namespace

absl::StatusOr<v1::Check> Compare(const Bytes& answer, const Bytes& output,
                                  const v1::Comparison& how) {
  // Most right outputs are, and that is ten times as quick to see.
  ASSIGN_OR_RETURN(const bool identical, AreIdentical(answer, output));
  if (identical) return Accepted();
  ASSIGN_OR_RETURN(const Compared as_bytes, CompareTokens(answer, output, how));
  if (as_bytes.answer_is_utf8) return as_bytes.check;
  // Programs print UTF-8, whatever encoding the staff's editor has saved the answer in.
  ASSIGN_OR_RETURN(const Bytes text, Decoded(answer));
  ASSIGN_OR_RETURN(const Compared as_text, CompareTokens(text, output, how));
  return as_text.check.accepted() || as_text.check.line() >= as_bytes.check.line() ? as_text.check
                                                                                   : as_bytes.check;
}

}  // namespace blizzard::service
