#include "client/run/sandbox.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "client/files/tree.h"
#include "client/run/scratch_folder.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kScratchBytes = 64 << 20;

// A compiler's temporary files need more.
constexpr int64_t kBuildScratchBytes = 256 << 20;

// Empty if there is no such file.
std::string RealPath(const std::string& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

// The entry for the nearest folder above `path`, or the end.
template <typename Value>
auto NearestAbove(const std::map<std::string, Value>& entries, fs::path path) {
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (const auto entry = entries.find(path); entry != entries.end()) return entry;
  }
  return entries.end();
}

void Append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

absl::Status CannotIsolate(std::string_view why) {
  return absl::InvalidArgumentError("bubblewrap cannot isolate programs here: " + std::string(why));
}

}  // namespace

absl::StatusOr<Sandbox> Sandbox::Create(const Words& shown, const Words& secrets) {
  Sandbox sandbox;
  sandbox.bubblewrap_ = FindProgram("bwrap").value_or("");
  if (sandbox.bubblewrap_.empty()) return CannotIsolate("there is no bwrap on the PATH");
  sandbox.ShowSystem();
  const char* const home = std::getenv("HOME");
  // Container images keep their work in /usr/src.
  Words hidden = {ScratchFolder::Parent(), home != nullptr ? home : "", "/usr/src"};
  Append(hidden, secrets);
  for (const std::string& path : hidden) sandbox.secrets_.insert(RealPath(path));

  const absl::StatusOr<ProcessResult> trial = RunProcess(
      sandbox.Enclose({"/bin/sh", "-c", ":"}, {}),
      {.cpu_seconds = 10, .wall_seconds = 30, .memory_kib = 1 << 20, .output_bytes = 1 << 10}, "");
  if (!trial.ok()) return CannotIsolate(std::string(trial.status().message()));
  if (!trial->succeeded()) return CannotIsolate("/bin/sh fails in it. " + trial->errors);

  for (const std::string& path : shown) {
    if (RealPath(path).size() <= 1) {
      return absl::InvalidArgumentError("cannot show " + path +
                                        " in the sandbox: it is missing, or is the root folder");
    }
    sandbox.Show(path);
  }
  return sandbox;
}

void Sandbox::ShowSystem() {
  for (const char* path : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"}) Show(path);
  // The rest of /etc holds the machine's names, users and keys.
  Disk().List("/etc/", [this](std::string_view name) {
    if (name == "alternatives/" || name == "ld.so.cache" || name.starts_with("java")) {
      Show("/etc/" + std::string(name));
    }
  });
}

void Sandbox::Show(const std::string& path) {
  const std::string real = RealPath(path);
  if (real.empty()) return;
  std::error_code error;
  std::string inside = fs::absolute(path, error).lexically_normal();
  if (inside.ends_with('/')) inside.pop_back();
  shown_.insert(real);
  if (inside != real) links_[inside] = real;
}

void Sandbox::Show(const Tool& tool) {
  Show(tool.path);
  for (const std::string& home : tool.homes) ShowHome(home);
  search_path_ = absl::StrCat(fs::path(tool.path).parent_path().string(), ":", search_path_);
}

// Never all of it, since a tool in ~/bin has the user's home folder for its own.
void Sandbox::ShowHome(const std::string& home) {
  Disk().List(home + '/', [&](std::string_view listed) {
    const std::string name(listed);
    const auto parts = {"bin/",   "conf/",    "include/", "jre/",      "lib/",
                        "lib64/", "libexec/", "release",  "pyvenv.cfg"};
    // A cross compiler keeps its system below a name such as x86_64-conda-linux-gnu.
    const bool is_target = absl::EndsWith(name, "-linux-gnu/");
    if (is_target || std::ranges::count(parts, name) > 0) Show(fs::path(home) / name);
  });
}

Launch Sandbox::Enclose(Words command, const Place& place) const {
  const int64_t scratch_bytes = place.writable ? kBuildScratchBytes : kScratchBytes;
  // The supervisor is the first process, which no other in the sandbox can kill.
  Words options = {bubblewrap_,  "--unshare-all",     "--unshare-user", "--disable-userns",
                   "--as-pid-1", "--die-with-parent", "--hostname",     "sandbox"};
  Append(options, {"--proc", "/proc", "--dev", "/dev"});
  Append(options, {"--size", std::to_string(scratch_bytes), "--tmpfs", kScratchFolder});
  // Python's multiprocessing keeps its locks there.
  Append(options, {"--size", std::to_string(1 << 20), "--tmpfs", "/dev/shm"});
  Words to_lock = {"/dev", "/"};
  AddMounts(options, to_lock);
  if (!place.solution.empty()) {
    Append(options, {place.writable ? "--bind" : "--ro-bind", place.solution, kSolutionFolder});
  }
  Append(options, {"--dir", place.working_folder, "--chdir", place.working_folder});
  for (const std::string& path : to_lock) Append(options, {"--remount-ro", path});
  // Numeric libraries would start a thread for each core, and pass the cap on processes.
  return {.command = std::move(command),
          .environment = {"PATH=" + search_path_, absl::StrCat("HOME=", kScratchFolder),
                          "LC_ALL=C.UTF-8", "OMP_NUM_THREADS=1"},
          .sandbox = std::move(options),
          .sandbox_file_bytes = scratch_bytes};
}

// A path sorts after the folders above it, so the nearest rule decides what is seen.
void Sandbox::AddMounts(Words& options, Words& to_lock) const {
  std::map<std::string, bool> rules;
  for (const std::string& path : secrets_) rules[path] = false;
  for (const std::string& path : shown_) rules[path] = true;
  const auto seen_from_above = [&rules](const std::string& path) {
    const auto above = NearestAbove(rules, path);
    return above != rules.end() && above->second;
  };
  for (const auto& [path, seen] : rules) {
    if (seen_from_above(path) == seen) continue;
    std::error_code error;
    if (!seen && fs::is_directory(path, error)) {
      Append(options, {"--tmpfs", path});
      to_lock.push_back(path);
    } else {
      Append(options, {"--ro-bind", seen ? path : "/dev/null", path});
    }
  }
  for (const auto& [path, target] : links_) {
    if (seen_from_above(path) || NearestAbove(links_, path) != links_.end()) continue;
    Append(options, {"--symlink", target, path});
  }
}

}  // namespace blizzard::client
