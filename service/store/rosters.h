#ifndef BLIZZARD_SERVICE_STORE_ROSTERS_H_
#define BLIZZARD_SERVICE_STORE_ROSTERS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "blizzard/v1/file.pb.h"
#include "service/store/batches/store.h"

namespace blizzard::store {

// Each owner's class list, as the file that it came in. Thread-safe.
class Rosters {
 public:
  // `store` must outlive it.
  explicit Rosters(Store& store) : store_(store) {}

  absl::Status Put(const std::string& owner, const v1::File& file);
  absl::StatusOr<std::optional<v1::File>> Get(const std::string& owner);

 private:
  Store& store_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_ROSTERS_H_
