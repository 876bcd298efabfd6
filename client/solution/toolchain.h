#ifndef BLIZZARD_CLIENT_SOLUTION_TOOLCHAIN_H_
#define BLIZZARD_CLIENT_SOLUTION_TOOLCHAIN_H_

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>

#include "client/run/sandbox.h"
#include "client/solution/run_options.h"
#include "client/solution/sources.h"

namespace blizzard::client {

// Checks a value of --build-command or --run-command: LANGUAGE=COMMAND.
absl::Status CheckCommandOverride(const std::string& text);

// How one language is built and run on this machine.
class Toolchain {
 public:
  // INVALID_ARGUMENT if a program that it needs is missing.
  static absl::StatusOr<Toolchain> Find(const Language& language, const RunOptions& options,
                                        std::optional<Sandbox> sandbox);

  const Language& language() const { return *language_; }
  const RunOptions& options() const { return options_; }
  bool sandboxed() const { return sandbox_.has_value(); }

  // Both commands as they were written.
  const std::string& recipe() const { return recipe_; }

  // `folder` holds the sources. Gives nothing if there is no build step.
  std::optional<Launch> BuildStep(const Sources& sources, const std::string& folder) const;

  // `scratch` is the working folder outside a sandbox.
  Launch RunStep(const Sources& sources, const std::string& folder,
                 const std::string& scratch) const;

 private:
  absl::Status Adopt(std::string_view usual, const Words& overrides, const char* flag,
                     Words& command);
  Words Expand(const Words& command, const Sources& sources, const std::string& folder) const;

  const Language* language_ = nullptr;
  RunOptions options_;
  std::optional<Sandbox> sandbox_;
  std::map<std::string, std::string> found_;  // Paths by name: finding a tool may mean running it.
  std::string recipe_;
  Words build_;
  Words run_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_TOOLCHAIN_H_
