#ifndef BLIZZARD_SERVICE_RUNNER_TOOLCHAIN_H_
#define BLIZZARD_SERVICE_RUNNER_TOOLCHAIN_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "service/program/run_options.h"
#include "service/program/sources.h"
#include "service/runner/sandbox.h"
#include "service/runner/scratch_folder.h"

namespace blizzard::service {

// How one language is built and run on this machine.
class Toolchain {
 public:
  // FAILED_PRECONDITION if a program that it needs is missing.
  static absl::StatusOr<Toolchain> Find(const Language& language, const RunOptions& options,
                                        std::optional<Sandbox> sandbox);

  const Language& language() const { return language_; }
  const RunOptions& options() const { return options_; }
  bool sandboxed() const { return sandbox_.has_value(); }

  // The build and run commands before expansion, which help to identify a solution.
  const std::string& commands() const { return commands_; }

  // Whether programs run as the user nobody, when root starts them.
  bool gives_up_root() const { return sandboxed() || options_.as_nobody; }

  // For the staff, as in "gcc-12 3fa2c1d0". It changes with the tools, but not with the settings.
  std::string Name() const;

  // Equal for two toolchains if what one has built will do for the other.
  std::string Fingerprint() const;

  // diagnostic_builds.cc. The same with AddressSanitizer and checks of bounds. Nothing unless it
  // builds C or C++.
  std::optional<Toolchain> Sanitized() const;

  // The same with the language's tracer, whose files it adds to `sources`. Nothing if there is
  // none.
  std::optional<Toolchain> Traced(Sources& sources) const;

  // `folder` holds the sources. Outside a sandbox, `scratch` is for temporary files, and is a run's
  // working folder. The first returns nothing if there is no build step. Its compiler looks for
  // headers first in `headers`, if that is set.
  std::optional<Launch> BuildLaunch(const Sources& sources, const std::string& folder,
                                    const std::string& scratch,
                                    const std::string& headers = "") const;
  Launch RunLaunch(const Sources& sources, const std::string& folder,
                   const std::string& scratch) const;

  // A run that may read the folder `given`, and works in the folder `working`.
  Launch InvokeLaunch(const Sources& sources, const std::string& folder, const std::string& given,
                      const std::string& working) const;

 private:
  friend class PrecompiledHeader;

  // Whether the build is one call of GCC on C++, and so can use a precompiled header.
  bool IsPlainGcc() const;

  Launch CompilerLaunch(std::vector<std::string> command, const std::string& folder,
                        const std::string& scratch, const std::string& headers) const;
  absl::Status ResolveCommand(const std::string& text, const char* flag,
                              std::vector<std::string>& command);
  Launch Unsandboxed(std::vector<std::string> command, const std::string& folder,
                     const std::string& scratch) const;
  std::vector<std::string> Expand(const std::vector<std::string>& command, const Sources& sources,
                                  const std::string& folder) const;

  Language language_;
  RunOptions options_;
  std::optional<Sandbox> sandbox_;
  // A cache of tool paths, since finding a tool may mean running it.
  std::map<std::string, std::string> found_;
  std::string commands_;
  std::string home_;  // The folder above the "bin" that holds the first command's program.
  std::vector<std::string> build_;
  std::vector<std::string> run_;
};

// <bits/stdc++.h>, compiled once for the many programs that start by including it. GCC itself
// decides where that gives the same result, and otherwise reads the real header. Thread-safe.
class PrecompiledHeader {
 public:
  explicit PrecompiledHeader(std::shared_ptr<const Toolchain> tools) : tools_(std::move(tools)) {}

  // One that toolchains of the same fingerprint share, for as long as anyone holds it.
  static std::shared_ptr<PrecompiledHeader> For(const std::shared_ptr<const Toolchain>& tools);

  // The folder in which the build of `sources` should look for headers, or empty for none. The
  // header costs several builds, so it is made only once several programs could have used it.
  std::string FolderFor(const Sources& sources);

 private:
  // Null if it cannot be made, which only costs time.
  std::unique_ptr<ScratchFolder> Make() const;

  const std::shared_ptr<const Toolchain> tools_;
  std::mutex mutex_;
  int asked_ ABSL_GUARDED_BY(mutex_) = 0;
  std::unique_ptr<ScratchFolder> folder_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_TOOLCHAIN_H_
