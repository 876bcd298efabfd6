#ifndef BLIZZARD_SERVICE_FILES_TREE_H_
#define BLIZZARD_SERVICE_FILES_TREE_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "service/files/text_file.h"

namespace blizzard::client {

// Files in folders: the disk, or the inside of an archive. A folder's path ends in
// a slash, or is empty for the working folder.
class Tree {
 public:
  virtual ~Tree() = default;

  // Calls `add` with each name in `folder`. The name of a folder ends in a slash. Returns an error
  // message, or an empty string.
  virtual std::string List(const std::string& folder,
                           const std::function<void(std::string_view)>& add) const = 0;

  // A key that is equal for all paths that lead to the same folder.
  virtual std::string Identity(const std::string& folder) const = 0;

  // Whether `path`, which has no slash at its end, is a symbolic link.
  virtual bool IsLink(const std::string& path) const = 0;

  // Never null: a file that cannot be read carries its error.
  virtual std::unique_ptr<TextFile> Open(const std::string& path) const = 0;
};

// Follows links.
const Tree& Disk();

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_FILES_TREE_H_
