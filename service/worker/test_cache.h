#ifndef BLIZZARD_SERVICE_WORKER_TEST_CACHE_H_
#define BLIZZARD_SERVICE_WORKER_TEST_CACHE_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/base/bytes.h"
#include "service/runner/scratch_folder.h"

namespace blizzard::service {

// Large inputs and answers on a worker's disk, so that each is fetched once for a whole class. Past
// its bound it drops those that were used longest ago. Thread-safe.
class TestCache {
 public:
  // Gives the piece of the content that starts at `offset`.
  using Fetch = std::function<absl::StatusOr<std::string>(int64_t offset)>;

  // With 0, the bound is 4 GiB, or half of what is free in $TMPDIR if that is less.
  explicit TestCache(int64_t max_bytes);

  // The bytes stay readable even if the file is dropped meanwhile.
  absl::StatusOr<Bytes> Open(const v1::Content& content, const Fetch& fetch);

 private:
  struct Entry {
    std::string digest;
    int64_t size = 0;
    std::mutex fetching;
    std::unique_ptr<ScratchFolder> folder;  // Under that mutex. Set once it holds the whole file.
  };

  // Makes it the one that was used last, and makes room for it.
  std::shared_ptr<Entry> EntryFor(const v1::Content& content);

  const int64_t max_bytes_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_
      ABSL_GUARDED_BY(mutex_);  // The one used last is first.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_TEST_CACHE_H_
