#include "engine/text/output.h"

#include <charconv>
#include <system_error>

#include "blizzard/codes.h"
#include "engine/text/utf8.h"

namespace blizzard {
namespace {

constexpr std::string_view kWhitespace = " \t\r\n\v\f";

std::string_view Trimmed(std::string_view output) {
  if (output.starts_with(kByteOrderMark)) output.remove_prefix(kByteOrderMark.size());
  const size_t first = output.find_first_not_of(kWhitespace);
  if (first == std::string_view::npos) return {};
  return output.substr(first, output.find_last_not_of(kWhitespace) + 1 - first);
}

}  // namespace

Checked<std::optional<int32_t>> ParseOutput(std::string_view output) {
  output = Trimmed(output);
  if (output.empty()) return std::optional<int32_t>();

  const auto refuse = [output](const char* why) {
    return Diagnostic{.code = codes::kBadOutput, .message = "the output " + Quoted(output) + why};
  };
  if (output.find_first_of(kWhitespace) != std::string_view::npos) {
    return refuse(" is more than one integer");
  }
  int32_t score = 0;
  const char* const begin = output.data() + (output.starts_with('+') ? 1 : 0);
  const char* const end = output.data() + output.size();
  const auto [stop, error] = std::from_chars(begin, end, score);
  if (stop != end || error == std::errc::invalid_argument) return refuse(" is not an integer");
  if (error != std::errc()) return refuse(" is beyond any score");
  if (output != std::to_string(score)) return refuse(" has a needless sign or leading zero");
  return std::optional(score);
}

std::string ShortenOutput(std::string_view output) {
  constexpr size_t kKept = 256;
  if (output.size() <= kKept) return std::string(output);
  // The space keeps a second byte-order mark from passing for the first.
  const std::string_view text = Trimmed(output);
  if (text.size() <= kKept) return ' ' + std::string(text);
  return ' ' + std::string(text.substr(0, kKept / 2)) + "..." +
         std::string(text.substr(text.size() - kKept / 2));
}

}  // namespace blizzard
