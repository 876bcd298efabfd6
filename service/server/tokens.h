#ifndef BLIZZARD_SERVICE_SERVER_TOKENS_H_
#define BLIZZARD_SERVICE_SERVER_TOKENS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "service/rpc/call.h"

namespace blizzard::service {

// Who may call: a file with lines of "NAME TOKEN [ROLE [PERSON]]". Thread-safe.
class Tokens {
 public:
  explicit Tokens(std::string path) : path_(std::move(path)) {}

  // Makes the file, with an owner's token and a worker's, unless it exists. Returns whether it has.
  absl::StatusOr<bool> CreateIfMissing() const;

  // Reads the file, and returns how many tokens it has. After an error, which names the line
  // and never quotes it, the tokens are as before.
  absl::StatusOr<int> Load();

  // The token's holder, or UNAUTHENTICATED. The time taken tells nothing of the known tokens.
  absl::StatusOr<Caller> HolderOf(std::string_view token) const;

 private:
  struct Entry {
    Caller holder;
    std::string digest;
  };

  const std::string path_;
  mutable std::shared_mutex mutex_;
  std::vector<Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_TOKENS_H_
