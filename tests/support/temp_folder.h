#ifndef BLIZZARD_TESTS_SUPPORT_TEMP_FOLDER_H_
#define BLIZZARD_TESTS_SUPPORT_TEMP_FOLDER_H_

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace blizzard::test {

// A new folder, removed with its contents at the end.
class TempFolder {
 public:
  TempFolder() : path_(std::filesystem::temp_directory_path() / "blizzard-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

  // Writes a file, and creates the folders in `name`.
  void Write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path path = *this / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
  }

 private:
  std::string path_;
};

}  // namespace blizzard::test

#endif  // BLIZZARD_TESTS_SUPPORT_TEMP_FOLDER_H_
