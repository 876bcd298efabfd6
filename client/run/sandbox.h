#ifndef BLIZZARD_CLIENT_RUN_SANDBOX_H_
#define BLIZZARD_CLIENT_RUN_SANDBOX_H_

#include <absl/status/statusor.h>

#include <map>
#include <set>
#include <string>

#include "client/run/process.h"
#include "client/run/tool.h"

namespace blizzard::client {

// What a program sees inside bubblewrap. Every run gets a fresh sandbox from this.
// docs/grading.md says what the isolation promises.
class Sandbox {
 public:
  // Where a solution's own folder appears.
  static constexpr const char* kSolutionFolder = "/solution";

  // Where a run keeps its files.
  static constexpr const char* kScratchFolder = "/tmp";

  // It shows the system's programs and `shown`. The paths in `secrets`, the home folder and
  // scratch folders stay out of sight even if they lie in something that it shows.
  // INVALID_ARGUMENT if bubblewrap does not work here, or a path of `shown` is missing.
  static absl::StatusOr<Sandbox> Create(const Words& shown, const Words& secrets);

  // Both are read-only, and appear at their own paths.
  void Show(const std::string& path);
  void Show(const Tool& tool);

  struct Place {
    std::string solution;  // The folder to show as kSolutionFolder, if any.
    bool writable = false;
    std::string working_folder = kScratchFolder;
  };

  Launch Enclose(Words command, const Place& place) const;

 private:
  void ShowSystem();
  void ShowHome(const std::string& home);
  void AddMounts(Words& options, Words& to_lock) const;

  std::string bubblewrap_;
  std::set<std::string> shown_;  // Real paths, as are the secrets.
  std::map<std::string, std::string> links_;
  std::set<std::string> secrets_;
  std::string search_path_ = "/usr/local/bin:/usr/bin:/bin";
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_SANDBOX_H_
