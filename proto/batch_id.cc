#include "proto/batch_id.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include "engine/text/utf8.h"
#include "proto/limits.h"

namespace blizzard {

std::string NewId() {
  return absl::StrCat(absl::FormatTime("%Y%m%d-", absl::Now(), absl::UTCTimeZone()),
                      absl::Hex(absl::Uniform<uint64_t>(absl::BitGen()), absl::kZeroPad16));
}

absl::Status CheckId(const char* kind, const std::string& id, size_t max_bytes) {
  if (!id.empty() && id.size() <= max_bytes && Printable(id) == id) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the ", kind, " id ", Quoted(id), " is not 1 to ",
                                                 max_bytes, " bytes of printable UTF-8"));
}

absl::Status CheckBatchId(const std::string& id) { return CheckId("batch", id, kMaxBatchIdBytes); }

}  // namespace blizzard
