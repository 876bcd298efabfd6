#include "service/files/allowance.h"

#include <limits>
#include <map>
#include <mutex>

#include "proto/limits.h"
#include "proto/sizes.h"

namespace blizzard::service {

std::shared_ptr<Allowance> Allowance::OfCall(const std::string& owner) {
  static const auto kOfProcess = std::make_shared<Allowance>(
      nullptr, 2 * kMemoryOfCall, std::numeric_limits<int64_t>::max(), /*is_shared=*/true);
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<Allowance>> of_owners;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Allowance>& of_owner = of_owners[owner];
  if (!of_owner) {
    of_owner = std::make_shared<Allowance>(kOfProcess, kMemoryOfCall * 5 / 4, 2 * kMaxSentBytes,
                                           /*is_shared=*/true);
  }
  return std::make_shared<Allowance>(of_owner, kMemoryOfCall, kMaxSentBytes);
}

Allowance::~Allowance() {
  if (wider_) wider_->Take(-memory_, -disk_).IgnoreError();
}

// NOLINTNEXTLINE(misc-no-recursion)
absl::Status Allowance::Take(int64_t memory, int64_t disk) {
  const int64_t all_memory = memory_ += memory;
  const int64_t all_disk = disk_ += disk;
  absl::Status wider = wider_ ? wider_->Take(memory, disk) : absl::OkStatus();
  if (all_memory <= max_memory_ && all_disk <= max_disk_) return wider;
  if (is_shared_) return absl::ResourceExhaustedError("too many files are being read at once");
  return absl::InvalidArgumentError(all_disk > max_disk_
                                        ? "the files are over the limit of " + SizeText(max_disk_)
                                        : "there are too many files and folders");
}

}  // namespace blizzard::service
