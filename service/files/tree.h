#ifndef BLIZZARD_SERVICE_FILES_TREE_H_
#define BLIZZARD_SERVICE_FILES_TREE_H_

#include <absl/status/status.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "service/files/allowance.h"
#include "service/files/text_file.h"

namespace blizzard::service {

// Files in folders: the disk, what a caller has sent, or the inside of an archive. A folder's path
// ends in a slash, or is empty for the working folder.
class Tree {
 public:
  virtual ~Tree() = default;

  // Calls `add` with each name in `folder`. The name of a folder ends in a slash. Returns an error
  // message, or an empty string.
  virtual std::string List(const std::string& folder,
                           const std::function<void(std::string_view)>& add) const = 0;

  // Absolute and through no link, with a slash at the end for a folder. Empty if nothing is there.
  virtual std::string RealPath(const std::string& path) const = 0;

  // Whether `path`, which has no slash at its end, is a symbolic link.
  virtual bool IsLink(const std::string& path) const = 0;

  virtual bool IsArchive() const { return false; }

  // What the archives in it are unpacked within. May be null.
  virtual std::shared_ptr<Allowance> allowance() const { return nullptr; }

  // RESOURCE_EXHAUSTED once a listing or a read has failed through no fault of the files.
  virtual absl::Status machine_fault() const { return absl::OkStatus(); }

  // Never null: a file that cannot be read carries its error. It must not outlive the tree.
  virtual std::unique_ptr<TextFile> Open(const std::string& path) const = 0;

  bool IsFolder(const std::string& path) const { return RealPath(path).ends_with('/'); }

  // Also true of a link that leads nowhere.
  bool Has(const std::string& path) const { return !RealPath(path).empty() || IsLink(path); }
};

// Follows links.
const Tree& Disk();

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_TREE_H_
