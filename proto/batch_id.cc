#include "proto/batch_id.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include "engine/text/utf8.h"
#include "proto/limits.h"

namespace blizzard {

std::string NewBatchId() {
  return absl::StrCat(absl::FormatTime("%Y%m%d-", absl::Now(), absl::UTCTimeZone()),
                      absl::Hex(absl::Uniform<uint64_t>(absl::BitGen()), absl::kZeroPad16));
}

absl::Status CheckBatchId(const std::string& id) {
  if (!id.empty() && id.size() <= kMaxBatchIdBytes && Printable(id) == id) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the batch id ", Quoted(id), " is not 1 to ",
                                                 kMaxBatchIdBytes, " bytes of printable UTF-8"));
}

}  // namespace blizzard
