#include "client/files/snapshot.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "client/files/snapshot_writer.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;
using Entry = v1::DiskEntry;

constexpr size_t kSourceBytes = kMaxSourceBytes + 1;  // Enough to see that it is too large.

// Empty if nothing is there.
std::string RealPath(const std::string& path) {
  std::error_code error;
  return fs::canonical(path.empty() ? "." : path, error);
}

bool IsFolder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

// What a test shares with the files that may pair with it.
size_t KeyOf(const std::string& name) {
  return std::hash<std::string>()(WithoutPadding(RoleOfFile(name).key));
}

// Chooses what goes into a snapshot.
class DiskWalk {
 public:
  DiskWalk(const Arguments& arguments, SnapshotWriter& out) : kind_(arguments.kind), out_(out) {
    for (const std::string& path : arguments.reserved) reserved_.insert(AddWayTo(path));
  }

  void AddArgument(const std::string& typed) {
    if (is_tests() && typed == kStandardInput) return out_.AddStandardInput();
    const std::string real = typed.empty() ? "" : AddWayTo(typed);
    if (real.empty()) return;
    if (is_tests()) AddSettingsAbove(real);
    const bool is_folder = IsFolder(real);
    const std::string folder = is_folder ? AsFolder(typed) : FolderOf(typed);
    const bool may_pair = is_folder || RoleOfFile(BaseName(typed)).role != TestRole::kArchive;
    if (is_tests() && may_pair && asked_folders_.emplace(folder, is_folder).second)
      FindNeighbours(folder, is_folder);
    if (is_folder) return AddFolder(real, /*follows_links=*/kind_ != Arguments::Kind::kHandIn);
    if (may_pair) keys_.insert(KeyOf(BaseName(typed)));
    out_.AddFile(real, is_tests() ? kWhole : BytesNeeded(BaseName(typed)));
    given_files_.insert(real);
  }

  // Of the files near tests, only those whose names could pair with theirs leave this machine.
  void AddNeighbours() {
    for (const auto& [folder, deep] : neighbours_) AddMatching(folder, deep ? kMaxDepth : 0);
  }

  // The service reads the settings. Here they are only searched for the paths of source code and of
  // a statement.
  void AddNamedFiles(const std::optional<std::string>& settings_file) {
    if (settings_file) settings_.insert(*settings_file);
    for (const std::string& path : settings_) {
      const std::string folder = FolderOf(path);
      const bool is_package = BaseName(path) == "problem.yaml" || BaseName(path).ends_with(".ini");
      const std::string text = is_package ? "output_validator,output_validators" : TextOf(path);
      for (const absl::string_view word : absl::StrSplit(text, absl::ByAnyChar("\r\n\"'{},:#"))) {
        const std::string name(absl::StripAsciiWhitespace(word));
        const std::string named = name.starts_with('/') ? name : folder + name;
        if (!name.empty()) IsStatementName(name) ? AddStatement(named) : AddSources(named);
      }
      if (!is_package) continue;
      AddWayTo(folder + "include");
      for (const char* statement : kPackageStatements) AddStatement(folder + statement);
    }
  }

 private:
  static constexpr int kMaxDepth = 64;

  bool is_tests() const {
    return kind_ == Arguments::Kind::kTests || kind_ == Arguments::Kind::kAssignment;
  }

  // How much of a file the service may read, going by its name.
  size_t BytesNeeded(const std::string& name) const {
    const TestRole role = RoleOfFile(name).role;
    if (role == TestRole::kArchive || IsSettingsName(name)) return kWhole;
    if (!is_tests()) {
      // An assignment may add languages, so any other suffix could be that of source.
      const bool is_data = SuffixOf(name).empty() || IsBinaryName(name) || name.ends_with(".out");
      return is_data ? 0 : kSourceBytes;
    }
    // It only looks at the start of such a file, to say if a case was passed over.
    if (role == TestRole::kUnknownSuffix) return kBlockBytes;
    return role == TestRole::kNone ? 0 : kWhole;
  }

  // Adds the folders and links that `typed` goes through, and its file by name. Returns its real
  // path, or nothing if it has none.
  std::string AddWayTo(const std::string& typed) {
    std::string real = RealPath(typed.starts_with('/') ? "/" : "");
    for (const fs::path& part : fs::path(typed).relative_path()) {
      const std::string next = AsFolder(real) + part.string();
      std::error_code error;
      const bool is_link = fs::is_symlink(next, error);
      real = RealPath(next);
      if (is_link) out_.Add(Entry::KIND_LINK, next, real);
      // It may be a pipe in /dev/fd, or in a folder that is closed to the user.
      if (real.empty() && fs::status(next, error).type() != fs::file_type::not_found)
        out_.AddFile(next, kWhole);
      if (real.empty()) break;
      out_.Add(IsFolder(real) ? Entry::KIND_FOLDER : Entry::KIND_NAME_ONLY, real);
    }
    return real;
  }

  // Calls `visit` with each name, which for a folder ends in a slash, and its real path. A link
  // that is not followed, or leads nowhere, is only added.
  void ForEachIn(const std::string& folder, bool follows_links,
                 const std::function<bool(const std::string&)>& wanted,
                 const std::function<void(const std::string&, const std::string&)>& visit) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::error_code unknown;
      const std::string name =
          BaseName(entry->path().native()) + (entry->is_directory(unknown) ? "/" : "");
      if (!wanted(name)) continue;
      const bool is_link = entry->is_symlink(unknown);
      const std::string real = is_link ? AddWayTo(entry->path()) : entry->path().string();
      if (!is_link || (follows_links && !real.empty())) visit(name, real);
    }
    out_.Add(error ? Entry::KIND_UNREADABLE_FOLDER : Entry::KIND_FOLDER, folder,
             error ? error.message() : "");
  }

  // A student's link could lead to anything on this machine, so only the staff's are followed.
  // NOLINTNEXTLINE(misc-no-recursion)
  void AddFolder(const std::string& folder, bool follows_links) {
    if (!visited_.insert(folder).second) return;
    const auto wanted = [this](const std::string& name) {
      if (is_tests()) return !IsNeverATest(name) || name == ".timelimit";
      return !name.starts_with('.') &&
             !(name.ends_with('/') && IsToolFolder(name.substr(0, name.size() - 1)));
    };
    std::vector<std::string> below;
    bool has_work = false;
    ForEachIn(folder, follows_links, wanted, [&](const std::string& name, const std::string& real) {
      if (!is_tests() && reserved_.contains(real)) return;
      if (name.ends_with('/')) return below.push_back(real);
      if (!neighbours_.empty()) keys_.insert(KeyOf(name));
      if (MayNameChecker(name)) settings_.insert(AsFolder(folder) + name);
      if (IsProgramName(name) || RoleOfFile(name).role == TestRole::kArchive) has_work = true;
      if (!given_files_.contains(real)) out_.AddFile(real, BytesNeeded(name));
      // Under its own name, less of it might be needed.
      if (BytesNeeded(name) > kBlockBytes && BaseName(real) != name) given_files_.insert(real);
    });
    const bool wraps_class = follows_links && below.size() == 1 && !has_work;
    for (const std::string& real : below) AddFolder(real, is_tests() || wraps_class);
  }

  void AddSettings(const std::string& typed) {
    const std::string real = AddWayTo(typed);
    if (real.empty()) return;
    out_.AddFile(real, kWhole);
    if (MayNameChecker(BaseName(typed))) settings_.insert(typed);
  }

  // They may give the rules, or say how to check outputs, even if these are only some of the
  // problem's tests.
  void AddSettingsAbove(std::string folder) {
    const auto is_there = [&](const char* name) { return !RealPath(folder + '/' + name).empty(); };
    if (std::ranges::any_of(kAssignmentFiles, is_there)) return;
    for (int level = 0; level < kLevelsToSettings && folder.size() > 1; ++level) {
      folder.erase(folder.rfind('/', folder.size() - 2) + 1);
      if (!searched_for_settings_.insert(folder).second) continue;
      for (const char* name : kAssignmentFiles) AddSettings(folder + name);
      for (const char* name : kPackageFiles) AddSettings(folder + name);
    }
  }

  static bool MayNameChecker(const std::string& name) {
    return name.starts_with("assignment.y") || name == "problem.yaml" ||
           name.ends_with("-problem.ini");
  }

  // Without the NULs of UTF-16. Empty unless it is a regular file, since a pipe can be read only
  // once.
  static std::string TextOf(const std::string& path) {
    std::error_code error;
    std::string text(fs::is_regular_file(path, error) ? 1 << 20 : 0, '\0');
    if (!text.empty()) std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text));
    std::erase(text, '\0');
    return text;
  }

  // With whatever looks like the path of a picture in it.
  void AddStatement(const std::string& typed) {
    const auto add = [this](const std::string& path) {
      if (const std::string real = AddWayTo(path); !real.empty()) out_.AddFile(real, kWhole);
    };
    add(typed);
    for (const char* between : {"\r\n()<>", "\r\n()<> \t"}) {
      for (const absl::string_view word : absl::StrSplit(TextOf(typed), absl::ByAnyChar(between))) {
        const std::string name(word);
        if (!PictureType(name).empty()) add(FolderOf(typed) + name);
      }
    }
  }

  // If `typed` is a folder, the source code in it. If it is a file of source code, that with the
  // headers and the files of its language beside it.
  void AddSources(const std::string& typed) {
    std::error_code error;
    const bool is_folder = IsFolder(typed);
    if (!fs::exists(typed, error) || (!is_folder && SuffixOf(typed).empty())) return;
    const auto wanted = [&](const std::string& name) {
      if (name.ends_with('/')) return is_folder && !IsToolFolder(name.substr(0, name.size() - 1));
      if (IsHeaderName(name) || name == "build" || name == "run") return true;
      const TestRole role = RoleOfFile(name).role;
      return (role == TestRole::kNone || role == TestRole::kUnknownSuffix) && !IsBinaryName(name) &&
             (is_folder || SuffixOf(name) == SuffixOf(typed));
    };
    std::vector<std::string> folders = {AddWayTo(is_folder ? typed : FolderOf(typed))};
    for (size_t i = 0; i < folders.size() && i < kMaxDepth; ++i) {
      ForEachIn(std::string(folders[i]), true, wanted,
                [&](const std::string& name, const std::string& real) {
                  name.ends_with('/') ? folders.push_back(real) : out_.AddFile(real, kSourceBytes);
                });
    }
  }

  // The folders that may hold the matching inputs or answers, as docs/rules.md describes.
  void FindNeighbours(const std::string& typed, bool is_given) {
    const std::string folder = CanonicalFolder(typed, RealPath);
    const auto add_role_folders = [this](const std::string& above, const std::string& below,
                                         bool deep) {
      const auto has_role = [](const std::string& name) {
        return name.ends_with('/') && RoleOfFolder(name) != TestRole::kNone;
      };
      ForEachIn(AddWayTo(above), true, has_role,
                [&](const std::string& name, const std::string& /*real*/) {
                  neighbours_.emplace(AddWayTo(above + name + below), deep);
                });
    };
    if (RoleOfFolder(folder) != TestRole::kNone) {
      const auto [above, below] = SplitAtRole(folder);
      if (below.empty()) neighbours_.emplace(AddWayTo(above), false);
      add_role_folders(above, below, is_given);
    }
    if (!is_given) {
      neighbours_.emplace(AddWayTo(folder), false);
      add_role_folders(folder, "", false);
      return;
    }
    // As typed, which may lead through a link, a package's settings lie above its data.
    if (!('/' + typed).ends_with("/data/")) return;
    for (const char* name : kPackageFiles) AddSettings(typed.substr(0, typed.size() - 5) + name);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void AddMatching(const std::string& folder, int depth) {
    if (folder.empty() || visited_.contains(folder) || !matched_.emplace(folder, depth > 0).second)
      return;
    const auto wanted = [&](const std::string& name) {
      if (name.ends_with('/')) return depth > 0 && !IsNeverATest(name);
      const TestRole role = RoleOfFile(name).role;
      return (role == TestRole::kInput || role == TestRole::kAnswer) && !IsNeverATest(name) &&
             keys_.contains(KeyOf(name));
    };
    std::vector<std::string> below;
    ForEachIn(folder, true, wanted, [&](const std::string& name, const std::string& real) {
      if (name.ends_with('/')) return below.push_back(real);
      if (!given_files_.contains(real)) out_.AddFile(real, kWhole);
    });
    for (const std::string& real : below) AddMatching(real, depth - 1);
  }

  const Arguments::Kind kind_;
  SnapshotWriter& out_;
  std::set<std::string> reserved_;  // These are real paths, but for the first of the last three.
  std::set<std::string> given_files_;
  std::set<std::string> visited_;
  std::set<std::pair<std::string, bool>> asked_folders_;
  std::set<std::pair<std::string, bool>> neighbours_;  // With whether the folders below count too.
  std::set<std::pair<std::string, bool>> matched_;
  absl::flat_hash_set<size_t> keys_;
  std::set<std::string> searched_for_settings_;
  std::set<std::string> settings_;  // The files that may name a checker.
};

absl::Status Walk(const Arguments& arguments, SnapshotWriter& out) {
  DiskWalk walk(arguments, out);
  for (const std::string& path : arguments.paths) walk.AddArgument(path);
  walk.AddNeighbours();
  if (arguments.kind == Arguments::Kind::kAssignment) walk.AddNamedFiles(arguments.settings_file);
  return out.Flush();
}

}  // namespace

absl::Status TakeSnapshot(const Arguments& arguments, bool is_in_process, size_t piece_bytes,
                          const std::function<absl::Status(v1::File)>& take,
                          const UploadWhole& upload) {
  if (arguments.kind == Arguments::Kind::kAssignment && !is_in_process) {
    // So that too much is refused before any of it is sent.
    SnapshotWriter sizes(arguments.kind, piece_bytes, nullptr, nullptr);
    RETURN_IF_ERROR(Walk(arguments, sizes));
  }
  SnapshotWriter out(arguments.kind, piece_bytes, take, upload);
  out.Add(is_in_process ? Entry::KIND_NOT_SENT : Entry::KIND_WORKING_FOLDER,
          AsFolder(RealPath("")));
  for (const std::string& path : arguments.paths) out.Add(Entry::KIND_ARGUMENT, path);
  for (const std::string& path : arguments.reserved) out.Add(Entry::KIND_RESERVED, path);
  return is_in_process ? out.Flush() : Walk(arguments, out);
}

}  // namespace blizzard::client
