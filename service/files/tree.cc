#include "service/files/tree.h"

#include <filesystem>
#include <system_error>

#include "proto/files/file_name.h"

namespace blizzard::service {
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

  std::string RealPath(const std::string& path) const override {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(path.empty() ? "." : path, error);
    if (!error) return std::filesystem::is_directory(real, error) ? AsFolder(real) : real.string();
    // A pipe in /dev/fd has no path, and a folder may be closed to the user.
    const auto type = std::filesystem::status(path, error).type();
    return type == std::filesystem::file_type::not_found ? "" : path;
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

}  // namespace blizzard::service
