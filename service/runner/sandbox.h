#ifndef BLIZZARD_SERVICE_RUNNER_SANDBOX_H_
#define BLIZZARD_SERVICE_RUNNER_SANDBOX_H_

#include <absl/status/statusor.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "service/runner/process.h"
#include "service/runner/tool.h"

namespace blizzard::service {

// What a program sees inside bubblewrap.
// docs/solutions.md says what the isolation promises.
class Sandbox {
 public:
  // Where a solution's own folder appears.
  static constexpr const char* kSolutionFolder = "/solution";

  // Where a run keeps its files.
  static constexpr const char* kScratchFolder = "/tmp";

  // The sandbox shows the system's programs and the paths in `shown`. It hides the paths in
  // `secrets`, the home folder and scratch folders, even inside a folder that it shows.
  //
  // FAILED_PRECONDITION if bubblewrap does not work here. INVALID_ARGUMENT if a path of `shown`
  // does not exist.
  static absl::StatusOr<Sandbox> Create(const std::vector<std::string>& shown,
                                        const std::vector<std::string>& secrets);

  // Makes a path or a tool visible, read-only and at its own path.
  void Show(const std::string& path);
  void Show(const Tool& tool);

  struct Folders {
    std::string solution;  // The folder to show as kSolutionFolder, if any.
    bool writable = false;
    std::string working_folder = kScratchFolder;
    bool shares_working_folder = false;  // It is the machine's folder of that path, and writable.
  };

  // The launch that runs `command` inside a new sandbox.
  Launch Wrap(std::vector<std::string> command, const Folders& folders) const;

 private:
  void ShowSystem();
  void ShowHome(const std::string& home);
  void AddMounts(std::vector<std::string>& options, std::vector<std::string>& read_only) const;

  std::string bubblewrap_;
  std::set<std::string> shown_;  // Real paths, as are the secrets.
  std::map<std::string, std::string> links_;
  std::set<std::string> secrets_;
  std::string search_path_ = "/usr/local/bin:/usr/bin:/bin";
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SANDBOX_H_
