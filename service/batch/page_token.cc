#include "service/batch/page_token.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <vector>

namespace blizzard::service {

std::string MakePageToken(const std::string& query, const PagePosition& position) {
  return absl::WebSafeBase64Escape(absl::StrCat(position.key, " ", position.offset, " ", query));
}

absl::StatusOr<PagePosition> ReadPageToken(const std::string& query, const std::string& token) {
  std::string text;
  PagePosition position;
  if (absl::WebSafeBase64Unescape(token, &text)) {
    const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(' ', 2));
    if (parts.size() == 3 && absl::SimpleAtoi(parts[0], &position.key) &&
        absl::SimpleAtoi(parts[1], &position.offset) && position.offset >= 0 && parts[2] == query) {
      return position;
    }
  }
  return absl::InvalidArgumentError("page_token is not from an earlier reply to the same query");
}

}  // namespace blizzard::service
