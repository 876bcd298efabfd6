#include "proto/print/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

namespace blizzard {

std::string ShellWord(const std::string& path) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("./_-", c); };
  if (std::ranges::all_of(path, plain)) return path;
  return '\'' + absl::StrReplaceAll(Printable(path), {{"'", R"('\'')"}}) + '\'';
}

}  // namespace blizzard
