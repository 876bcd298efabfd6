#ifndef BLIZZARD_CLIENT_RUN_SCRATCH_FOLDER_H_
#define BLIZZARD_CLIENT_RUN_SCRATCH_FOLDER_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>

#include "client/run/interrupt.h"

namespace blizzard::client {

// A private folder in $TMPDIR. It is removed with all that it holds, even after Ctrl-C.
class ScratchFolder {
 public:
  // With `for_sandbox`, the folder and its files belong to the user that sandboxes run as.
  static absl::StatusOr<std::unique_ptr<ScratchFolder>> Create(bool for_sandbox);

  // Where they are made.
  static std::string Parent();

  ~ScratchFolder();

  // From the root, and through no link.
  const std::string& path() const { return path_; }

  // `name` may have folders in it. INVALID_ARGUMENT if it is the name that is at fault.
  absl::Status Write(const std::string& name, std::string_view bytes) const;

  // An error if the disk is so full that a compiler may have failed for that.
  static absl::Status CheckRoom();

 private:
  ScratchFolder(std::string path, bool give_away);

  bool Own(const std::string& path) const;

  const std::string path_;
  const bool give_away_;
  const OnInterrupt on_interrupt_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_SCRATCH_FOLDER_H_
