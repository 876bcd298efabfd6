#ifndef BLIZZARD_SERVICE_FILES_ALLOWANCE_H_
#define BLIZZARD_SERVICE_FILES_ALLOWANCE_H_

#include <absl/status/status.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace blizzard::service {

// The memory and temporary disk that files may take while they are read. Allowances nest: an
// archive's lies within its call's, that within its owner's, and that within the process's.
// Thread-safe.
class Allowance {
 public:
  static constexpr int64_t kMemoryOfCall = int64_t{256} << 20;

  // For the files of one call.
  static std::shared_ptr<Allowance> OfCall(const std::string& owner);

  // `wider` may be null. Past these limits, Take gives INVALID_ARGUMENT, or for an allowance that
  // `is_shared` between calls, RESOURCE_EXHAUSTED.
  Allowance(std::shared_ptr<Allowance> wider, int64_t memory, int64_t disk, bool is_shared = false)
      : wider_(std::move(wider)), max_memory_(memory), max_disk_(disk), is_shared_(is_shared) {}
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;

  // Gives back all that was taken.
  ~Allowance();

  absl::Status Take(int64_t memory, int64_t disk = 0);

 private:
  const std::shared_ptr<Allowance> wider_;
  const int64_t max_memory_;
  const int64_t max_disk_;
  const bool is_shared_;
  std::atomic<int64_t> memory_ = 0;
  std::atomic<int64_t> disk_ = 0;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_ALLOWANCE_H_
