#include "service/input/search.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "engine/text/counted.h"
#include "proto/support/status_macros.h"
#include "service/files/archive.h"
#include "service/files/file_name.h"
#include "service/input/case_file.h"
#include "service/input/file_role.h"
#include "service/program/language.h"

namespace blizzard::client {
namespace {

// A package has a file that marks it, and a folder for its tests.
struct Package {
  std::string_view mark;
  std::string_view tests;
};

constexpr std::array<Package, 5> kPackages = {{
    {"problem.yaml", "data/"},          // Kattis
    {"domjudge-problem.ini", "data/"},  // DOMjudge
    {"problem.yaml", "testdata/"},      // Hydro
    {"problem.xml", "tests/"},          // Polygon
    {"task.yaml", "input/"},            // CMS
}};

bool MayBeTestFolder(std::string_view name) {
  return name.ends_with('/') && (name.find("test") != name.npos || name.find("data") != name.npos ||
                                 RoleOfFolder(name) != Role::kNone);
}

constexpr auto kBesideKattisData = std::to_array<std::string_view>(
    {"attachments/", "generators/", "graders/", "include/", "problem_statement/", "solution/",
     "statement/", "submissions/"});

constexpr auto kValidatorTests = std::to_array<std::string_view>(
    {"invalid_answer/", "invalid_answers/", "invalid_input/", "invalid_inputs/", "invalid_output/",
     "invalid_outputs/", "valid_output/", "valid_outputs/"});

bool IsKattisGroup(std::string_view name) { return name == "sample/" || name == "secret/"; }

bool IsBesideKattisData(std::string_view name) {
  return std::ranges::count(kBesideKattisData, name) > 0 || name.ends_with("_validator/") ||
         name.ends_with("_validators/");
}

bool HoldsValidatorTests(std::string_view name) {
  return std::ranges::count(kValidatorTests, name) > 0;
}

// If `names`, the contents of `folder`, are those of a problem package, removes
// all that holds no tests: statements, submissions, validators and their own tests.
void KeepOnlyTests(const Folder& folder, std::deque<std::string_view>& names) {
  const auto has = [&names](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (std::ranges::any_of(kPackages,
                          [&](const Package& p) { return has(p.mark) && has(p.tests); })) {
    std::erase_if(names, std::not_fn(MayBeTestFolder));
  }
  if (has("data/")) {
    bool kattis = false;
    folder.tree->List(folder.path + "data/",
                      [&](std::string_view name) { kattis |= IsKattisGroup(name); });
    if (kattis) std::erase_if(names, IsBesideKattisData);
  }
  if (folder.canonical_path.ends_with("/data/") && std::ranges::any_of(names, IsKattisGroup)) {
    std::erase_if(names, HoldsValidatorTests);
  }
}

// Lists the files whose names give them a role, in natural order.
class FolderSearch {
 public:
  // Each file is added to `found` with the origin and argument of `like`.
  FolderSearch(const Tree& tree, const Candidate& like, FileTable& table, Candidates& found)
      : tree_(tree), like_(like), table_(table), found_(found) {}

  // With `deep`, also the folders below, through links too. A folder that cannot be
  // searched is added itself.
  void Search(const std::string& path, const std::string& canonical_path, bool deep);

 private:
  std::deque<std::string_view> List(Folder& folder);
  std::string RefuseRevisit(const std::string& identity);
  void Add(FileRef file, const FileRole& role);

  const Tree& tree_;
  const Candidate like_;
  FileTable& table_;
  Candidates& found_;
  std::vector<std::string> ancestors_;
  absl::flat_hash_map<std::string, int> visits_;
};

// Even without a loop, links can double the number of routes to a folder at every level.
constexpr int kMaxVisits = 8;

bool Before(std::string_view a, std::string_view b) {
  const std::string_view stem_a = WithoutSuffix(a);
  const std::string_view stem_b = WithoutSuffix(b);
  return NaturallyBefore(stem_a == stem_b ? a : stem_a, stem_a == stem_b ? b : stem_b);
}

// NOLINTNEXTLINE(misc-no-recursion)
void FolderSearch::Search(const std::string& path, const std::string& canonical_path, bool deep) {
  const std::string identity = tree_.Identity(path);
  Folder& folder = table_.Keep({&tree_, path, canonical_path, RefuseRevisit(identity)});
  std::deque<std::string_view> names;
  if (folder.error.empty()) names = List(folder);
  if (!folder.error.empty()) Add({&folder, ""}, {});
  if (deep) KeepOnlyTests(folder, names);

  const Role in_folder = RoleOfFolder(canonical_path);
  ancestors_.push_back(identity);
  for (; !names.empty(); names.pop_front()) {
    const std::string_view name = names.front();
    if (name.ends_with('/')) {
      if (deep) Search(path + std::string(name), canonical_path + std::string(name), deep);
    } else if (const FileRole role = RoleOfFile(name, in_folder); role.role != Role::kNone) {
      Add({&folder, name.data()}, role);  // NOLINT(*-stringview-data-usage): FileTable adds a NUL.
    }
  }
  ancestors_.pop_back();
}

std::deque<std::string_view> FolderSearch::List(Folder& folder) {
  std::deque<std::string_view> names;
  folder.error = tree_.List(folder.path, [&](std::string_view name) {
    if (!IsNeverATest(name)) names.emplace_back(table_.Keep(name));
  });
  std::ranges::sort(names, Before);
  return names;
}

std::string FolderSearch::RefuseRevisit(const std::string& identity) {
  if (std::ranges::count(ancestors_, identity) > 0) return "it links back to a folder above it";
  if (++visits_[identity] <= kMaxVisits) return "";
  return "links have already led to it " + Counted(kMaxVisits, "time");
}

void FolderSearch::Add(FileRef file, const FileRole& role) {
  Candidate& found = found_.emplace_back(like_);
  found.file = file;
  found.role = role.role;
  found.certain = role.certain;
}

namespace fs = std::filesystem;
using Origin = Candidate::Origin;

bool MayBeInTestSet(std::string_view name) {
  static const service::Languages kLanguages;
  if (kLanguages.IsSource(name)) return true;  // It may be one of a package's own solutions.
  // An assignment's or a package's settings, which are read along with its tests.
  if (name.ends_with(".yaml") || name.ends_with(".yml") || name == ".timelimit" ||
      name == "domjudge-problem.ini")
    return true;
  const Role role = RoleOfFile(name).role;
  return role != Role::kNone && role != Role::kArchive && !IsNeverATest(name);
}

// Resolves links, except one whose name gives a folder its role: a link named "in" still holds
// inputs, wherever it leads.
std::string CanonicalPath(const std::string& folder) {
  const FolderParts parts = SplitAtRole(folder);
  const std::string head = parts.below.find("../") == std::string::npos ? parts.above : folder;
  std::error_code error;
  const fs::path real = fs::canonical(head.empty() ? "." : head, error);
  return error ? folder : AsFolder((real / folder.substr(head.size())).lexically_normal());
}

// With its slash. Empty unless it is all that `folder` holds.
std::string OnlyFolderIn(const Tree& tree, const std::string& folder) {
  std::vector<std::string> names;
  tree.List(folder, [&names](std::string_view name) {
    if (!IsNeverATest(name)) names.emplace_back(name);
  });
  return names.size() == 1 && names[0].ends_with('/') ? names[0] : "";
}

class PathSearch {
 public:
  explicit PathSearch(FileTable& table) : table_(table) {}

  absl::Status Add(const std::string& path, bool alone) {
    argument_ = search_.searched.size();
    search_.searched.push_back(false);
    search_.wrappers.emplace_back();
    if (path == kStandardInput) {
      AddGiven({&Disk()}, path, Role::kInput, true);
      return absl::OkStatus();
    }
    std::error_code error;
    if (fs::symlink_status(path, error).type() == fs::file_type::not_found) {
      return absl::InvalidArgumentError("there is no such file or folder: " + path);
    }
    const bool is_folder = fs::is_directory(path, error);
    const std::string whole = is_folder ? AsFolder(path) : path;
    const std::string name = whole.substr(whole.rfind('/') + 1);
    // Several paths probably come from a shell pattern, which also matches backups and READMEs. It
    // does not match hidden files, so those were named on purpose.
    if (!alone &&
        (whole.ends_with("__MACOSX/") || (!name.starts_with('.') && IsNeverATest(name)))) {
      search_.notes.push_back("passed over " + path + ": its name is not that of a case");
      return absl::OkStatus();
    }
    if (!is_folder) return AddFile(path);
    const Folder folder = {&Disk(), whole, CanonicalPath(whole)};
    Search(folder, Origin::kSearched, /*deep=*/true);
    AddCounterpartFolders(folder, /*deep=*/true);
    return absl::OkStatus();
  }

  SearchResult Take() { return std::move(search_); }

 private:
  absl::Status AddFile(const std::string& path) {
    const std::string above = path.substr(0, path.rfind('/') + 1);
    const Folder folder = {&Disk(), above, CanonicalPath(above)};
    const std::string name = path.substr(above.size());
    const FileRole role = RoleOfFile(name, RoleOfFolder(folder.canonical_path));
    if (role.role == Role::kArchive) {
      ASSIGN_OR_RETURN(std::unique_ptr<Tree> archive, ReadArchive(path, MayBeInTestSet));
      search_.wrappers.back() = OnlyFolderIn(*archive, path + '/');
      Search({&table_.Keep(std::move(archive)), path + '/', folder.canonical_path + name + '/'},
             Origin::kSearched, /*deep=*/true);
      return absl::OkStatus();
    }
    if (IsOtherArchive(name)) {
      return absl::InvalidArgumentError(
          "cannot read " + path + ": an archive must be a zip, tar or tar.gz; unpack it first");
    }
    const bool input = role.role != Role::kAnswer && role.role != Role::kJsonTests;
    AddGiven(folder, name, input ? Role::kInput : role.role, input || role.certain);
    AddNeighbours(folder, /*deep=*/false);
    if (given_folders_.insert(folder.canonical_path).second) {
      AddCounterpartFolders(folder, /*deep=*/false);
      AddRoleFolders(folder, "", folder.canonical_path, /*deep=*/false);
    }
    return absl::OkStatus();
  }

  void AddGiven(const Folder& folder, const std::string& name, Role role, bool certain) {
    const FileRef file = {&table_.Keep(folder), table_.Keep(name)};
    search_.files.push_back({.file = file,
                             .role = role,
                             .certain = certain,
                             .origin = Origin::kGiven,
                             .argument = argument_});
  }

  // Adds the folders that may hold the matching inputs or answers: "a/out/b/" for "a/in/b/", and
  // also "a/" for "a/in/".
  void AddCounterpartFolders(const Folder& folder, bool deep) {
    if (RoleOfFolder(folder.canonical_path) == Role::kNone) return;
    const FolderParts parts = SplitAtRole(folder.canonical_path);
    const std::string tail = folder.canonical_path.substr(parts.above.size());
    Folder above = {&Disk(), parts.above, parts.above};
    if (('/' + folder.path).ends_with('/' + tail)) {
      above.path = folder.path.substr(0, folder.path.size() - tail.size());
    }
    if (parts.below.empty()) AddNeighbours(above, /*deep=*/false);
    AddRoleFolders(above, parts.below, folder.canonical_path, deep);
  }

  // Each folder such as `above`/out/`below`, other than the one at `except`.
  void AddRoleFolders(const Folder& above, const std::string& below, const std::string& except,
                      bool deep) {
    std::vector<std::string> tails;
    Disk().List(above.path, [&](std::string_view name) {
      if (name.ends_with('/') && RoleOfFolder(name) != Role::kNone) {
        tails.push_back(std::string(name) + below);
      }
    });
    std::ranges::sort(tails, NaturallyBefore);
    for (const std::string& tail : tails) {
      const Folder folder = {&Disk(), above.path + tail, above.canonical_path + tail};
      std::error_code error;
      if (folder.canonical_path != except && fs::is_directory(folder.path, error))
        AddNeighbours(folder, deep);
    }
  }

  void AddNeighbours(const Folder& folder, bool deep) {
    if (neighbours_.emplace(folder.canonical_path, deep).second)
      Search(folder, Origin::kNeighbour, deep);
  }

  void Search(const Folder& folder, Origin origin, bool deep) {
    if (origin == Origin::kSearched) search_.searched.back() = true;
    FolderSearch(*folder.tree, {.origin = origin, .argument = argument_}, table_, search_.files)
        .Search(folder.path, folder.canonical_path, deep);
  }

  FileTable& table_;
  SearchResult search_;
  uint32_t argument_ = 0;
  absl::flat_hash_set<std::string> given_folders_;  // The folders that hold files given by name.
  absl::flat_hash_set<std::pair<std::string, bool>> neighbours_;
};

}  // namespace

absl::StatusOr<SearchResult> SearchPaths(const std::vector<std::string>& paths, FileTable& table) {
  PathSearch search(table);
  for (const std::string& path : paths) {
    RETURN_IF_ERROR(search.Add(path, paths.size() == 1));
  }
  return search.Take();
}

}  // namespace blizzard::client
