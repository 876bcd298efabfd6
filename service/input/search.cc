#include "service/input/search.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "engine/text/counted.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/archive.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

// A package has a file that marks it, and a folder for its tests.
struct PackageLayout {
  std::string_view mark;
  std::string_view tests;
};

constexpr std::array<PackageLayout, 5> kPackages = {{
    {"problem.yaml", "data/"},          // Kattis
    {"domjudge-problem.ini", "data/"},  // DOMjudge
    {"problem.yaml", "testdata/"},      // Hydro
    {"problem.xml", "tests/"},          // Polygon
    {"task.yaml", "input/"},            // CMS
}};

bool MayBeTestFolder(std::string_view name) {
  return name.ends_with('/') && (name.find("test") != name.npos || name.find("data") != name.npos ||
                                 RoleOfFolder(name) != TestRole::kNone);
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
                          [&](const PackageLayout& p) { return has(p.mark) && has(p.tests); })) {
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
  const std::string identity = tree_.RealPath(path);
  Folder& folder = table_.Keep({&tree_, path, canonical_path, RefuseRevisit(identity)});
  std::deque<std::string_view> names;
  if (folder.error.empty()) names = List(folder);
  if (!folder.error.empty()) Add({&folder, ""}, {});
  if (deep) KeepOnlyTests(folder, names);

  const TestRole in_folder = RoleOfFolder(canonical_path);
  ancestors_.push_back(identity);
  for (; !names.empty(); names.pop_front()) {
    const std::string_view name = names.front();
    if (name.ends_with('/')) {
      if (deep) Search(path + std::string(name), canonical_path + std::string(name), deep);
    } else if (const FileRole role = RoleOfFile(name, in_folder); role.role != TestRole::kNone) {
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

using Origin = Candidate::Origin;

bool MayBeInTestSet(std::string_view name) {
  static const Languages kLanguages;
  if (kLanguages.IsSource(name)) return true;  // It may be a checker, or a package's own solution.
  if (IsSettingsName(name) || IsStatementName(name) || !PictureType(name).empty()) return true;
  const TestRole role = RoleOfFile(name).role;
  return role != TestRole::kNone && role != TestRole::kArchive && !IsNeverATest(name);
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
  PathSearch(const Tree& tree, FileTable& table) : tree_(tree), table_(table) {}

  absl::Status Add(const std::string& path, bool alone) {
    argument_ = search_.searched.size();
    search_.searched.push_back(false);
    search_.wrappers.emplace_back();
    if (path == kStandardInput) {
      AddGiven({&tree_}, path, TestRole::kInput, true);
      return absl::OkStatus();
    }
    if (!tree_.Has(path)) {
      return absl::InvalidArgumentError("there is no such file or folder: " + path);
    }
    const bool is_folder = tree_.IsFolder(path);
    const std::string whole = is_folder ? AsFolder(path) : path;
    const std::string name = BaseName(whole);
    if (++times_given_[CanonicalPath(whole.substr(0, whole.size() - name.size())) + name] >
        kMaxVisits)
      return absl::InvalidArgumentError(path + " is given more than " +
                                        Counted(kMaxVisits, "time"));
    // Several paths probably come from a shell pattern, which also matches backups and READMEs. It
    // does not match hidden files, so those were named on purpose.
    if (!alone &&
        (whole.ends_with("__MACOSX/") || (!name.starts_with('.') && IsNeverATest(name)))) {
      search_.notes.push_back("passed over " + path + ": its name is not that of a case");
      return absl::OkStatus();
    }
    if (!is_folder) return AddFile(path);
    const Folder folder = {&tree_, whole, CanonicalPath(whole)};
    Search(folder, Origin::kSearched, /*deep=*/true);
    AddCounterpartFolders(folder, /*deep=*/true);
    return absl::OkStatus();
  }

  SearchResult Take() { return std::move(search_); }

 private:
  absl::Status AddFile(const std::string& path) {
    const std::string above = FolderOf(path);
    const Folder folder = {&tree_, above, CanonicalPath(above)};
    const std::string name = path.substr(above.size());
    const FileRole role = RoleOfFile(name, RoleOfFolder(folder.canonical_path));
    if (role.role == TestRole::kArchive) {
      std::unique_ptr<Tree>& archive = table_.Archive(path);
      if (archive == nullptr) {
        ASSIGN_OR_RETURN(
            archive, ReadArchive(tree_, path, MayBeInTestSet, {.expanded = kMaxAllContentBytes}));
      }
      search_.wrappers.back() = OnlyFolderIn(*archive, path + '/');
      Search({archive.get(), path + '/', folder.canonical_path + name + '/'}, Origin::kSearched,
             /*deep=*/true);
      return absl::OkStatus();
    }
    if (IsOtherArchive(name)) {
      return absl::InvalidArgumentError(
          "cannot read " + path + ": an archive must be a zip, tar or tar.gz; unpack it first");
    }
    const bool input = role.role != TestRole::kAnswer && role.role != TestRole::kJsonTests;
    AddGiven(folder, name, input ? TestRole::kInput : role.role, input || role.certain);
    AddNeighbours(folder, /*deep=*/false);
    if (given_folders_.insert(folder.canonical_path).second) {
      AddCounterpartFolders(folder, /*deep=*/false);
      AddRoleFolders(folder, "", folder.canonical_path, /*deep=*/false);
    }
    return absl::OkStatus();
  }

  void AddGiven(const Folder& folder, const std::string& name, TestRole role, bool certain) {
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
    if (RoleOfFolder(folder.canonical_path) == TestRole::kNone) return;
    const FolderParts parts = SplitAtRole(folder.canonical_path);
    const std::string tail = folder.canonical_path.substr(parts.above.size());
    Folder above = {&tree_, parts.above, parts.above};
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
    tree_.List(above.path, [&](std::string_view name) {
      if (name.ends_with('/') && RoleOfFolder(name) != TestRole::kNone) {
        tails.push_back(std::string(name) + below);
      }
    });
    std::ranges::sort(tails, NaturallyBefore);
    for (const std::string& tail : tails) {
      const Folder folder = {&tree_, above.path + tail, above.canonical_path + tail};
      if (folder.canonical_path != except && tree_.IsFolder(folder.path))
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

  std::string CanonicalPath(const std::string& folder) const {
    return CanonicalFolder(folder, std::bind_front(&Tree::RealPath, &tree_));
  }

  const Tree& tree_;
  FileTable& table_;
  SearchResult search_;
  uint32_t argument_ = 0;
  absl::flat_hash_map<std::string, int> times_given_;
  absl::flat_hash_set<std::string> given_folders_;  // The folders that hold files given by name.
  absl::flat_hash_set<std::pair<std::string, bool>> neighbours_;
};

}  // namespace

absl::StatusOr<SearchResult> SearchPaths(const Tree& tree, const std::vector<std::string>& paths,
                                         FileTable& table) {
  PathSearch search(tree, table);
  for (const std::string& path : paths) {
    RETURN_IF_ERROR(search.Add(path, paths.size() == 1));
  }
  return search.Take();
}

}  // namespace blizzard::service
