#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_FOLDERS_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_FOLDERS_H_

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The standard library's streams and filesystem would make the supervisor several times as large.
namespace blizzard::supervisor {

inline std::optional<std::string> ReadProcFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text;
  std::array<char, 4096> block;
  for (ssize_t count = 0; (count = read(file, block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
  }
  close(file);
  return text;
}

// None if it is no folder, or cannot be read.
inline std::vector<std::string> PathsIn(const std::string& folder) {
  std::vector<std::string> paths;
  DIR* const listing = opendir(folder.c_str());
  if (listing == nullptr) return paths;
  while (const dirent* const entry = readdir(listing)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") paths.push_back(folder + '/' + entry->d_name);
  }
  closedir(listing);
  return paths;
}

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_FOLDERS_H_
