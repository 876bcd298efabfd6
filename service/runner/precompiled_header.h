#ifndef BLIZZARD_SERVICE_RUNNER_PRECOMPILED_HEADER_H_
#define BLIZZARD_SERVICE_RUNNER_PRECOMPILED_HEADER_H_

#include <absl/base/thread_annotations.h>

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "service/runner/scratch_folder.h"
#include "service/runner/toolchain.h"

namespace blizzard::service {

// <bits/stdc++.h>, compiled once for the many programs that start by including it. GCC itself
// decides where that gives the same result, and otherwise reads the real header. Thread-safe.
class PrecompiledHeader {
 public:
  explicit PrecompiledHeader(std::shared_ptr<const Toolchain> tools) : tools_(std::move(tools)) {}

  // One that toolchains of the same fingerprint share, for as long as anyone holds it.
  static std::shared_ptr<PrecompiledHeader> For(const std::shared_ptr<const Toolchain>& tools);

  // The folder in which the build of `sources` should look for headers, or empty for none. The
  // header costs several builds, so it is made only once a second program could use it.
  std::string FolderFor(const Sources& sources);

 private:
  // Null if it cannot be made, which only costs time.
  std::unique_ptr<ScratchFolder> Make() const;

  const std::shared_ptr<const Toolchain> tools_;
  std::mutex mutex_;
  int asked_ ABSL_GUARDED_BY(mutex_) = 0;
  std::unique_ptr<ScratchFolder> folder_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_PRECOMPILED_HEADER_H_
