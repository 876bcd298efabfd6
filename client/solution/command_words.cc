#include "client/solution/command_words.h"

#include <absl/strings/ascii.h>

#include <utility>

namespace blizzard::client {

std::optional<Words> SplitCommand(std::string_view command, std::string_view also) {
  const auto among = [](char c, std::string_view set) { return set.find(c) < set.size(); };
  Words words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && (absl::ascii_isspace(c) || among(c, also))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && among(command[i + 1], "\"\\$`")));
    if (quote == 0 && among(c, "\"'")) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += escapes ? command[++i] : c;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

}  // namespace blizzard::client
