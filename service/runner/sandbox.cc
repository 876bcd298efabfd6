#include "service/runner/sandbox.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "service/runner/scratch_folder.h"

namespace blizzard::service {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kScratchBytes = 64 << 20;

// Builds get a larger /tmp, for the compiler's temporary files.
constexpr int64_t kBuildScratchBytes = 256 << 20;

// Empty if there is no such file.
std::string RealPath(const std::string& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

// The names in `folder`, each folder's with a slash at its end. Empty if it cannot be read.
std::vector<std::string> NamesIn(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    std::error_code unknown_type;
    names.push_back(entry->path().filename().string() +
                    (entry->is_directory(unknown_type) ? "/" : ""));
  }
  return names;
}

// The entry for the nearest folder above `path`, or the end.
auto NearestAbove(const auto& entries, fs::path path) {
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (const auto entry = entries.find(path); entry != entries.end()) return entry;
  }
  return entries.end();
}

void Append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// What the machine's administrator can do about a refusal from bubblewrap.
const char* Remedy(std::string_view refusal) {
  const auto says = [refusal](const char* words) { return refusal.find(words) < refusal.size(); };
  if (says("no bwrap") || says("Unknown option")) return "install bubblewrap 0.8 or later";
  // Under AppArmor's restriction a namespace can be made, but not set up.
  if (says("RTM_NEWADDR") || says("uid map") ||
      StartOfFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").starts_with('1')) {
    return "if AppArmor restricts user namespaces, as on Ubuntu 24.04, load bubblewrap's profile "
           "as root: apt install apparmor-profiles && cp "
           "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
           "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";
  }
  return "it needs unprivileged user namespaces, which a container's profile or the setting "
         "user.max_user_namespaces may forbid";
}

absl::Status CannotIsolate(const std::string& why) {
  return absl::FailedPreconditionError(
      absl::StrCat("bubblewrap cannot isolate programs here: ", why, "; ", Remedy(why)));
}

}  // namespace

absl::StatusOr<Sandbox> Sandbox::Create(const std::vector<std::string>& shown,
                                        const std::vector<std::string>& secrets) {
  Sandbox sandbox;
  sandbox.bubblewrap_ = FindProgram("bwrap").value_or("");
  if (sandbox.bubblewrap_.empty()) return CannotIsolate("there is no bwrap on the PATH");
  sandbox.ShowSystem();
  const char* const home = std::getenv("HOME");
  // Container images keep their work in /usr/src.
  std::vector<std::string> hidden = {ScratchFolder::Parent(), home != nullptr ? home : "",
                                     "/usr/src"};
  Append(hidden, secrets);
  for (const std::string& path : hidden) sandbox.secrets_.insert(RealPath(path));

  const absl::StatusOr<ProcessResult> trial = RunProcess(
      sandbox.Wrap({"/bin/sh", "-c", ":"}, {}),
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
  for (const std::string& name : NamesIn("/etc")) {
    if (name == "alternatives/" || name == "ld.so.cache" || name.starts_with("java")) {
      Show("/etc/" + name);
    }
  }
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

// Shows only the parts that a tool needs. For a tool in ~/bin, `home` is the user's whole home
// folder.
void Sandbox::ShowHome(const std::string& home) {
  for (const std::string& name : NamesIn(home + '/')) {
    const auto parts = {"bin/",   "conf/",    "include/", "jre/",       "lib/",
                        "lib64/", "libexec/", "release",  "pyvenv.cfg", "build.txt"};
    // Go keeps its tools and its standard library in folders of other names.
    const auto of_go = {"VERSION", "go.env", "pkg/", "src/"};
    std::error_code error;
    const bool is_go = std::ranges::count(of_go, name) > 0 && fs::exists(home + "/pkg/tool", error);
    // A cross compiler keeps its sysroot in a folder such as x86_64-conda-linux-gnu.
    const bool is_target = absl::EndsWith(name, "-linux-gnu/");
    if (is_target || is_go || std::ranges::count(parts, name) > 0) Show(fs::path(home) / name);
  }
}

Launch Sandbox::Wrap(std::vector<std::string> command, const Folders& folders) const {
  const int64_t scratch_bytes = folders.writable ? kBuildScratchBytes : kScratchBytes;
  // The supervisor is the first process, which no other in the sandbox can kill.
  std::vector<std::string> options = {bubblewrap_,        "--unshare-all", "--unshare-user",
                                      "--disable-userns", "--as-pid-1",    "--die-with-parent",
                                      "--hostname",       "sandbox"};
  Append(options, {"--proc", "/proc", "--dev", "/dev"});
  // It reads as zeros too, but cannot be mapped, which would be shared memory that is not counted.
  Append(options, {"--dev-bind", "/dev/full", "/dev/zero"});
  // A compiler that is told to include /dev/ptmx would wait on it for ever.
  if (folders.writable) Append(options, {"--size", "4096", "--tmpfs", "/dev/pts"});
  Append(options, {"--size", std::to_string(scratch_bytes), "--tmpfs", kScratchFolder});
  // Python's multiprocessing keeps its locks there.
  Append(options, {"--size", std::to_string(1 << 20), "--tmpfs", "/dev/shm"});
  // In /proc, a run could leave times, modes and its namespaces' settings for the next. The root
  // follows once the supervisor has been put there.
  std::vector<std::string> read_only = {"/proc", "/dev"};
  AddMounts(options, read_only);
  if (!folders.solution.empty()) {
    Append(options, {folders.writable ? "--bind" : "--ro-bind", folders.solution, kSolutionFolder});
  }
  if (folders.shares_working_folder)
    Append(options, {"--bind", folders.working_folder, folders.working_folder});
  Append(options, {"--dir", folders.working_folder, "--chdir", folders.working_folder});
  for (const std::string& path : read_only) Append(options, {"--remount-ro", path});
  // Without OMP_NUM_THREADS, numeric libraries start a thread for each core, and may exceed the
  // limit on processes.
  return {.command = std::move(command),
          .environment = {"PATH=" + search_path_, absl::StrCat("HOME=", kScratchFolder),
                          "LC_ALL=C.UTF-8", "OMP_NUM_THREADS=1"},
          .sandbox = std::move(options),
          .sandbox_file_bytes = scratch_bytes};
}

// Each path is shown or hidden by the rule for the nearest folder at or above it. Sorting puts a
// folder before its contents, which is the order that the mounts need.
void Sandbox::AddMounts(std::vector<std::string>& options,
                        std::vector<std::string>& read_only) const {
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
      read_only.push_back(path);
    } else {
      Append(options, {"--ro-bind", seen ? path : "/dev/null", path});
    }
  }
  for (const auto& [path, target] : links_) {
    if (seen_from_above(path) || NearestAbove(links_, path) != links_.end()) continue;
    Append(options, {"--symlink", target, path});
  }
}

}  // namespace blizzard::service
