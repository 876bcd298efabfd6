#include "service/files/tree.h"

#include <sys/stat.h>

#include <filesystem>
#include <system_error>

namespace blizzard::client {
namespace {

class DiskTree final : public Tree {
 public:
  std::string List(const std::string& folder,
                   const std::function<void(std::string_view)>& add) const override {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "./" : folder, error);
         !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
      std::string name = entry->path().filename();
      std::error_code unknown_type;
      if (entry->is_directory(unknown_type)) name += '/';
      add(name);
    }
    return error ? error.message() : "";
  }

  std::string Identity(const std::string& folder) const override {
    struct stat status = {};
    if (stat(folder.c_str(), &status) != 0) return folder;
    return std::to_string(status.st_dev) + ':' + std::to_string(status.st_ino);
  }

  bool IsLink(const std::string& path) const override {
    std::error_code error;
    return std::filesystem::is_symlink(path, error);
  }

  std::unique_ptr<TextFile> Open(const std::string& path) const override {
    return std::make_unique<TextFile>(path, TextFile::Accept::kRegularFile);
  }
};

}  // namespace

const Tree& Disk() {
  static const DiskTree kDisk;
  return kDisk;
}

}  // namespace blizzard::client
