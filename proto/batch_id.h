#ifndef BLIZZARD_PROTO_BATCH_ID_H_
#define BLIZZARD_PROTO_BATCH_ID_H_

#include <absl/status/status.h>

#include <cstddef>
#include <string>

namespace blizzard {

// The date and 64 random bits: "20261225-3f9c0a7be2d41856".
std::string NewId();

// INVALID_ARGUMENT unless `id` is 1 to `max_bytes` of printable text. `kind` says whose id it is.
absl::Status CheckId(const char* kind, const std::string& id, size_t max_bytes);

// INVALID_ARGUMENT unless the schema allows `id`.
absl::Status CheckBatchId(const std::string& id);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_BATCH_ID_H_
