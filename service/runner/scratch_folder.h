#ifndef BLIZZARD_SERVICE_RUNNER_SCRATCH_FOLDER_H_
#define BLIZZARD_SERVICE_RUNNER_SCRATCH_FOLDER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "service/base/bytes.h"
#include "service/runner/interrupt.h"

namespace blizzard::service {

// A private folder in $TMPDIR. It is removed with all that it holds, even after Ctrl-C.
// A lack of room is RESOURCE_EXHAUSTED.
class ScratchFolder {
 public:
  // With `for_nobody`, root gives the folder and its files to the user that sandboxes run as.
  static absl::StatusOr<std::unique_ptr<ScratchFolder>> Create(bool for_nobody);

  // The folder in which scratch folders are made.
  static std::string Parent();

  ~ScratchFolder();

  // Absolute, with links resolved.
  const std::string& path() const { return path_; }

  // Writes a file that may be executed, and creates any folders in `name`. INVALID_ARGUMENT if no
  // file can have that name. Bytes that have a path are linked, and must then not be written to.
  absl::Status Write(const std::string& name, const Bytes& bytes) const;

  // Its files, by their paths below it. None if they have over `max_bytes`, or if it holds anything
  // but plain files and folders.
  std::map<std::string, std::string> Read(int64_t max_bytes) const;

  // The size of its files.
  int64_t Size() const;

  // Whether $TMPDIR has that much free, and this user may still write there.
  static absl::Status CheckRoom(int64_t bytes);

 private:
  ScratchFolder(std::string path, bool owned_by_nobody);

  bool SetOwner(const std::string& path) const;

  const std::string path_;
  const bool owned_by_nobody_;
  const OnInterrupt on_interrupt_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SCRATCH_FOLDER_H_
