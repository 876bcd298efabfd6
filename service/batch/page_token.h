#ifndef BLIZZARD_SERVICE_BATCH_PAGE_TOKEN_H_
#define BLIZZARD_SERVICE_BATCH_PAGE_TOKEN_H_

#include <absl/status/statusor.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

namespace blizzard::service {

// Where a listing goes on: a key of the store's, and an index or a time that is never negative.
struct PagePosition {
  int64_t key = 0;
  int64_t offset = 0;

  int index() const {
    return static_cast<int>(std::min<int64_t>(offset, std::numeric_limits<int>::max() / 2));
  }
};

// `query` is any text that is equal only for the same listing. A token holds no
// secret and gives no access, so it is not signed, and it outlives the server.
std::string MakePageToken(const std::string& query, const PagePosition& position);

// INVALID_ARGUMENT unless MakePageToken gave `token` for the same query.
absl::StatusOr<PagePosition> ReadPageToken(const std::string& query, const std::string& token);

// What a request's page_size stands for.
inline int PageSize(int asked, int usual, int most) {
  return asked == 0 ? usual : std::min(asked, most);
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_PAGE_TOKEN_H_
