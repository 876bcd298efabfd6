#include "proto/files/file_name.h"

#include <absl/strings/ascii.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "engine/text/utf8.h"

namespace blizzard {
namespace {

// Takes the digits at the start of `text`, and returns them without leading zeros.
std::string_view TakeNumber(std::string_view& text) {
  size_t begin = 0;
  while (begin < text.size() && text[begin] == '0') ++begin;
  size_t end = begin;
  while (end < text.size() && absl::ascii_isdigit(text[end])) ++end;
  const std::string_view number = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return number;
}

}  // namespace

std::string CaseName(std::string_view name) {
  if (std::ranges::all_of(name, [](uint8_t byte) { return byte < 0x80; })) return std::string(name);
  const std::string text = EscapeNonUtf8(name);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : text;
}

std::string AsFolder(const std::string& path) {
  return path.empty() ? path : path.substr(0, path.find_last_not_of('/') + 1) + '/';
}

std::string FolderOf(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

std::string BaseName(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string_view SuffixOf(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  const bool found =
      dot != std::string_view::npos && dot > 0 && path[dot] == '.' && path[dot - 1] != '/';
  return found ? path.substr(dot) : std::string_view();
}

std::string_view WithoutSuffix(std::string_view path) {
  return path.substr(0, path.size() - SuffixOf(path).size());
}

bool NaturallyBefore(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (absl::ascii_isdigit(left[0]) && absl::ascii_isdigit(right[0])) {
      const std::string_view x = TakeNumber(left);
      const std::string_view y = TakeNumber(right);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (left[0] != right[0]) {
      return static_cast<uint8_t>(left[0]) < static_cast<uint8_t>(right[0]);
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

}  // namespace blizzard
