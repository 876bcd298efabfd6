#include "service/input/settings.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/statement.h"
#include "service/files/tree.h"
#include "service/input/kattis.h"
#include "service/input/kattis_checking.h"
#include "service/input/settings_file.h"
#include "service/problem/problem.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

// The folders from the top of `path` down to the last that holds all of its tests, since an archive
// often wraps them in one.
std::vector<Folder> TopFolders(const std::string& path, const CaseFiles& tests) {
  const std::string top = AsFolder(path);
  const Folder* first = nullptr;
  size_t shared = std::string::npos;
  for (const CaseFile& test : tests.files) {
    const Folder& folder = *test.file.folder;
    if (!folder.path.starts_with(top)) continue;
    if (first == nullptr) first = &folder;
    shared = std::min<size_t>(
        shared, std::ranges::mismatch(first->path, folder.path).in1 - first->path.begin());
  }
  std::vector<Folder> folders;
  for (size_t end = top.size(); first != nullptr && end <= shared;) {
    const std::string folder = first->path.substr(0, end);
    // The way may lead from a folder on disk into its archive.
    const Tree& outer = tests.source.tree();
    folders.push_back({outer.IsFolder(folder) ? &outer : first->tree, folder});
    end = std::min(first->path.find('/', end), shared) + 1;
  }
  return folders;
}

// Where the tests have settings of their own.
struct SettingsPlaces {
  std::vector<Folder> packages;
  std::vector<std::pair<const Tree*, std::string>> files;

  bool empty() const { return packages.empty() && files.empty(); }
};

SettingsPlaces FindSettings(const CaseFiles& tests) {
  const Tree& tree = tests.source.tree();
  SettingsPlaces found;
  for (const std::string& path : tests.paths) {
    for (const Folder& folder : TopFolders(path, tests)) {
      for (const char* name : kAssignmentFiles) {
        if (folder.tree->Has(folder.path + name))
          found.files.emplace_back(folder.tree, folder.path + name);
      }
      if (IsKattisPackage(folder)) found.packages.push_back(folder);
    }
    // The path may be that of a package's data.
    if (const std::string given = AsFolder(path); ('/' + given).ends_with("/data/")) {
      const Folder above = {&tree, given.substr(0, given.size() - 5)};
      if (IsKattisPackage(above)) found.packages.push_back(above);
    }
  }
  // In a list of files, it may lie beside the archive.
  if (tests.source.is_snapshot() || tests.paths.empty() || tests.paths.back().empty()) return found;
  for (const char* name : kAssignmentFiles) {
    if (tree.Has(name)) found.files = {{&tree, name}};
  }
  return found;
}

// For some of a problem's tests, the nearest settings in the folders above them. Without its
// rules, checker or tolerance, a right program would fail.
SettingsPlaces FindSettingsAbove(const CaseFiles& tests) {
  const Tree& tree = tests.source.tree();
  const std::string start = tree.RealPath(tests.paths.front());
  SettingsPlaces found;
  std::string folder = start;
  for (int level = 0; level < kLevelsToSettings && folder.size() > 1; ++level) {
    folder.erase(folder.rfind('/', folder.size() - 2) + 1);
    for (const char* name : kAssignmentFiles) {
      if (tree.Has(folder + name)) found.files.emplace_back(&tree, folder + name);
    }
    if (start.starts_with(folder + "data/") && IsKattisPackage({&tree, folder}))
      found.packages.push_back({&tree, folder});
    if (!found.empty()) break;
  }
  return found;
}

absl::Status ReadPackage(const std::vector<Folder>& packages, const CaseFiles& tests,
                         bool has_engine, Settings& settings) {
  // The tests of several packages have no limits or scores in common.
  if (packages.size() > 1 && !has_engine)
    return absl::InvalidArgumentError("the tests are from several packages; give one at a time");
  if (packages.size() != 1) return absl::OkStatus();
  RETURN_IF_ERROR(ReadKattisPackage(packages[0], tests, settings));
  return has_engine ? absl::OkStatus() : ReadKattisChecking(tests, settings);
}

}  // namespace

absl::StatusOr<Settings> ReadSettings(const v1::File* file, const CaseFiles& tests, v1::Rules rules,
                                      std::optional<absl::TimeZone> zone, const MessageSink& say) {
  const Tree& tree = tests.source.tree();
  const std::vector<std::string>& paths = tests.paths;
  Settings settings = {.zone = zone};
  const bool has_engine = ProblemOf(rules).engine().has_value();
  SettingsPlaces places = FindSettings(tests);
  const bool looks_above = places.empty() && !paths.empty();
  if (looks_above) places = FindSettingsAbove(tests);
  const auto& found = places.files;
  RETURN_IF_ERROR(ReadPackage(places.packages, tests, has_engine, settings));
  // Points are for all of the tests, and so are not taken from above.
  const auto drop_points_from = [&](const std::string& place) {
    settings.marking.Clear();
    settings.unscorable = absl::OkStatus();
    say(place + " lies above these tests, and gives only their limits and how to check them");
  };
  if (settings.package && looks_above)
    drop_points_from("the package " + settings.package->top.path);
  if (settings.package) SayWhatPackageGives(settings, say);
  const bool had_checker = settings.checker.has_value();
  if (file != nullptr) {
    TextFile text(file->name(), file->content());
    RETURN_IF_ERROR(ApplySettingsFile(text, tree, file->name(), settings));
  } else if (found.size() == 1) {
    const auto& [holder, path] = found[0];
    RETURN_IF_ERROR(ApplySettingsFile(*holder->Open(path), *holder, path, settings));
    if (looks_above) drop_points_from(path);
  } else if (found.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat("there are both ", found[0].second, " and ",
                                                   found[1].second, "; choose with --assignment"));
  }
  if (had_checker && !settings.checker)
    say("warning: compare takes the place of the package's output validator");
  return settings;
}

absl::StatusOr<Files> ReadStatement(const StatementPlace& place) {
  Files files;
  const auto add = [&](const std::string& path, const std::string& name) {
    const std::unique_ptr<TextFile> file = place.tree->Open(path);
    std::string bytes;
    for (std::string_view block;
         bytes.size() <= kMaxStatementBytes && !(block = file->NextBlock()).empty();)
      bytes += block;
    if (!file->error()) *files.Add() = MakeFile(EscapeNonUtf8(name), std::move(bytes));
    return file->error();
  };
  const std::optional<Diagnostic> error = add(place.path, place.path);
  if (!error) {
    const std::string folder = FolderOf(place.path);
    for (const std::string& picture : PicturesIn(files[0])) {
      if (!PictureType(picture).empty()) add(folder + picture, picture);
    }
  }
  RETURN_IF_ERROR(place.tree->machine_fault());
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat(place.origin, ": the statement ", place.path, ": ", error->message));
  }
  RETURN_IF_ERROR(RenderStatement(files).status());
  return files;
}

v1::RunSettings Overridden(v1::RunSettings settings, v1::RunSettings given) {
  for (v1::Language& language : *settings.mutable_languages()) {
    if (given.cpu_seconds() > 0) language.clear_cpu_seconds();
    if (given.wall_seconds() > 0) language.clear_wall_seconds();
    if (given.memory_mib() > 0) language.clear_memory_mib();
  }
  for (const v1::Language& language : given.languages())
    EntryFor(language.name(), settings).MergeFrom(language);
  given.clear_languages();
  settings.MergeFrom(given);
  return settings;
}

}  // namespace blizzard::service
