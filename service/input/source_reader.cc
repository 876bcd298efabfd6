#include "service/input/source_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "engine/text/counted.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/archive.h"
#include "service/files/composed_name.h"
#include "service/files/text_file.h"
#include "service/program/code_scan.h"

namespace blizzard::service {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxSourceMib = kMaxSourceBytes >> 20;
constexpr size_t kMaxSourceFiles = 256;
constexpr size_t kMaxSourceFolders = 4096;
constexpr size_t kMaxArchives = 8;
constexpr ArchiveRoom kRoomOfArchive = {.kept = 64 << 20, .memory = 16 << 20};
constexpr size_t kMaxSourcePathBytes = 200;

// Each part of a path may be in another encoding.
std::string ComposedPath(const std::string& path) {
  fs::path composed;
  for (const fs::path& part : fs::path(path)) composed /= ComposedName(part.string());
  return composed;
}

absl::Status TooMuch(const std::string& limit) {
  return absl::InvalidArgumentError("the source is over the limit of " + limit);
}

bool IsArchive(std::string_view name) { return RoleOfFile(name).role == TestRole::kArchive; }

bool IsTextName(std::string_view name) {
  return absl::EndsWithIgnoreCase(std::string(name), ".txt");
}

// Files that have been read, within the limits of one submission.
class FileSet {
 public:
  absl::Status Add(const Tree& tree, const std::string& path, const std::string& name) {
    const std::unique_ptr<TextFile> file = tree.Open(path);
    std::string bytes;
    for (std::string_view block; !(block = file->NextBlock()).empty(); bytes += block) {
      if (bytes_ + bytes.size() + block.size() > kMaxSourceMib << 20)
        return TooMuch(absl::StrCat(kMaxSourceMib, " MiB"));
    }
    if (file->error()) return absl::InvalidArgumentError(name + ": " + file->error()->message);
    if (files.size() == kMaxSourceFiles) return TooMuch(Counted(kMaxSourceFiles, "file"));
    bytes_ += bytes.size();
    if (files.emplace(name, std::move(bytes)).second) return absl::OkStatus();
    return absl::AlreadyExistsError("ambiguous: there is more than one version of " + name);
  }

  Files Take() {
    Files taken;
    for (auto& [path, bytes] : files) {
      v1::File& file = *taken.Add();
      file.set_name(ComposedPath(path));
      file.set_content(std::move(bytes));
    }
    return taken;
  }

  SourceFiles files;

 private:
  size_t bytes_ = 0;
};

class UploadReader {
 public:
  UploadReader(const Tree& tree, const Languages& languages, bool follows_links = false)
      : outer_(tree), languages_(languages), follows_links_(follows_links) {}

  absl::StatusOr<Files> Read(const std::vector<UploadedFile>& uploads) {
    const auto holds_files = [](const UploadedFile& upload) {
      return upload.path.ends_with('/') || IsArchive(upload.own_name);
    };
    const auto holds_program = [&](const UploadedFile& upload) {
      return holds_files(upload) || IsSource(upload.own_name);
    };
    const bool alone = std::ranges::count_if(uploads, holds_program) == 1;
    for (const UploadedFile& upload : uploads) {
      const Item item = {&outer_, upload.path, upload.own_name};
      const std::string folder = alone || upload.own_name.empty() ? "" : upload.own_name + '/';
      if (upload.path.ends_with('/')) {
        folders_.push_back({&outer_, upload.path, folder});
      } else {
        RETURN_IF_ERROR(holds_files(upload) ? Unpack(item, folder) : Sort(item));
      }
    }
    RETURN_IF_ERROR(ReadFolders());
    while (set_.files.empty() && !archives_.empty()) {
      const std::vector<Item> archives = std::exchange(archives_, {});
      for (const Item& each : archives)
        RETURN_IF_ERROR(Unpack(each, archives.size() == 1 ? "" : each.name + '/'));
      RETURN_IF_ERROR(ReadFolders());
    }
    if (set_.files.empty()) {
      for (const Item& text : texts_) set_.Add(*text.tree, text.path, text.name).IgnoreError();
    }
    std::ranges::sort(others_);
    if (set_.files.empty()) return NoSourceAmong(others_, languages_);
    return set_.Take();
  }

  absl::Status MachineFault() const {
    absl::Status fault = outer_.machine_fault();
    for (const std::unique_ptr<Tree>& tree : unpacked_) fault.Update(tree->machine_fault());
    return fault;
  }

  std::vector<std::string> UnreadArchives() const {
    std::vector<std::string> names = others_;
    std::erase_if(names, std::not_fn(IsOtherArchive));
    for (const Item& archive : archives_) names.push_back(ComposedPath(archive.name));
    return names;
  }

 private:
  struct Item {
    const Tree* tree;
    std::string path;
    std::string name;  // Within the submission. A folder's ends in a slash, or is empty.
  };

  bool IsSource(std::string_view name) const {
    return languages_.IsSource(name) || languages_.IsSourceSavedAsText(name);
  }

  absl::Status Sort(const Item& file) {
    if (IsSource(file.name)) return set_.Add(*file.tree, file.path, file.name);
    if (IsTextName(file.name)) texts_.push_back(file);
    if (IsArchive(file.name)) {
      archives_.push_back(file);
    } else {
      others_.push_back(ComposedPath(file.name));
    }
    return absl::OkStatus();
  }

  absl::Status Unpack(const Item& archive, const std::string& folder) {
    if (unpacked_.size() == kMaxArchives) return TooMuch(Counted(kMaxArchives, "archive"));
    const auto wanted = [this](std::string_view name) { return MayBeSubmitted(name, languages_); };
    absl::StatusOr<std::unique_ptr<Tree>> tree =
        ReadArchive(*archive.tree, archive.path, wanted, kRoomOfArchive);
    if (!tree.ok()) {
      // The student may read this message, and knows the file by its own name.
      return absl::Status(
          tree.status().code(),
          absl::StrReplaceAll(tree.status().message(), {{archive.path, archive.name}}));
    }
    folders_.push_back(
        {unpacked_.emplace_back(*std::move(tree)).get(), archive.path + '/', folder});
    return absl::OkStatus();
  }

  absl::Status ReadFolders() {
    for (; !folders_.empty(); folders_.pop_front()) {
      if (++folders_read_ > kMaxSourceFolders) return TooMuch(Counted(kMaxSourceFolders, "folder"));
      const Item& folder = folders_.front();
      std::vector<std::string> names;
      const std::string error = folder.tree->List(
          folder.path, [&names](std::string_view name) { names.emplace_back(name); });
      if (!error.empty())
        return absl::InvalidArgumentError("cannot read the folder ./" + folder.name + ": " + error);
      if (!folder.name.empty() && std::ranges::count(names, "pyvenv.cfg") > 0) continue;
      for (const std::string& name : names) {
        if (!IsToolArtifact(name, languages_))
          RETURN_IF_ERROR(AddEntry({folder.tree, folder.path + name, folder.name + name}));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddEntry(const Item& item) {
    const bool is_folder = item.path.ends_with('/');
    const bool needed = is_folder || IsSource(item.name);
    if (needed && item.name.size() > kMaxSourcePathBytes)
      return TooMuch(Counted(kMaxSourcePathBytes, "byte") + " for a path");
    // A link could lead to the tests, or to another student's work. In the student's own archive
    // it cannot.
    const size_t slash = is_folder ? 1 : 0;
    if (!follows_links_ && item.tree == &outer_ &&
        outer_.IsLink(item.path.substr(0, item.path.size() - slash))) {
      if (!needed) return absl::OkStatus();
      return absl::InvalidArgumentError(item.name.substr(0, item.name.size() - slash) +
                                        " is a link, and links are not followed");
    }
    if (!is_folder) return Sort(item);
    folders_.push_back(item);
    return absl::OkStatus();
  }

  const Tree& outer_;
  const Languages& languages_;
  const bool follows_links_;
  std::vector<std::unique_ptr<Tree>> unpacked_;
  std::deque<Item> folders_;  // Those that are still to be read.
  size_t folders_read_ = 0;
  std::vector<Item> archives_;
  std::vector<Item> texts_;
  std::vector<std::string> others_;  // The names of the files that are neither source nor archive.
  FileSet set_;
};

// Calls `visit` with the path of each file that this one may include or import.
void ForEachNeeded(const fs::path& path, const std::string& bytes,
                   const std::function<void(std::string_view)>& visit) {
  const std::string text = DecodeSource(path, bytes);
  if (path.extension() != ".py") return ForEachLocalInclude(text, visit);
  ForEachPythonImport(text, [&visit](std::string_view package, std::string_view module) {
    if (package.size() + module.size() > kMaxSourcePathBytes) return;
    std::string name = std::string(package) + '/' + std::string(module);
    std::ranges::replace(name, '.', '/');
    visit("./" + name + ".py");
    visit("./" + name + "/__init__.py");
  });
}

// Files are keyed by absolute path until all are found, since an include may lead to a parent
// folder.
absl::StatusOr<Sources> ReadWithNeighbours(const fs::path& first, const Languages& languages) {
  std::error_code error;
  const fs::path home = fs::canonical(fs::absolute(first, error).parent_path(), error);
  fs::path top = home;
  FileSet set;
  std::set<fs::path> found = {home / first.filename()};
  for (std::deque<fs::path> waiting = {*found.begin()}; !waiting.empty(); waiting.pop_front()) {
    const fs::path path = waiting.front();
    RETURN_IF_ERROR(set.Add(Disk(), path, path));
    while (*path.lexically_relative(top).begin() == "..") top = top.parent_path();
    ForEachNeeded(path, set.files[path], [&](std::string_view name) {
      const fs::path needed =
          ((path.extension() == ".py" ? home : path.parent_path()) / name).lexically_normal();
      if (languages.IsSource(needed.string()) && exists(needed, error) &&
          found.insert(needed).second)
        waiting.push_back(needed);
    });
  }
  for (auto& [path, text] : std::exchange(set.files, {})) {
    set.files[fs::path(path).lexically_relative(top)] = std::move(text);
  }
  v1::StudentSettings choice;
  choice.set_file(ComposedPath((home / first.filename()).lexically_relative(top)));
  return ProgramIn(set.Take(), languages, choice);
}

}  // namespace

bool IsToolArtifact(std::string_view name, const Languages& languages) {
  if (name.ends_with('/')) return IsToolFolder(name.substr(0, name.size() - 1));
  if (languages.IsSource(name)) return name.starts_with('.');
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  return IsNeverATest(name) || lower == "desktop.ini" || lower == "thumbs.db";
}

bool MayBeSubmitted(std::string_view name, const Languages& languages) {
  return languages.IsSource(name) || IsTextName(name) || IsArchive(name);
}

absl::StatusOr<Files> ReadUploads(const Tree& tree, const std::vector<UploadedFile>& uploads,
                                  const Languages& languages,
                                  const std::function<void(std::string_view)>& on_unread) {
  UploadReader reader(tree, languages);
  absl::StatusOr<Files> files = reader.Read(uploads);
  RETURN_IF_ERROR(reader.MachineFault());
  if (files.ok() && on_unread) std::ranges::for_each(reader.UnreadArchives(), on_unread);
  return files;
}

absl::StatusOr<Files> ReadHandIn(const SentFiles& files, const Languages& languages) {
  const Tree& tree = files.tree();
  const std::vector<std::string>& paths = files.paths();
  if (!files.is_snapshot()) return ReadUploads(tree, {{"./", ""}}, languages);
  if (paths.empty()) return absl::InvalidArgumentError("there is no file");
  if (paths.size() == 1) {
    if (paths[0].empty() || !tree.Has(paths[0]))
      return absl::InvalidArgumentError(std::generic_category().message(ENOENT));
    return ReadUploads(
        tree,
        {{tree.IsFolder(paths[0]) ? AsFolder(paths[0]) : paths[0], fs::path(paths[0]).filename()}},
        languages);
  }
  // Several files keep their places below the nearest folder that holds them all.
  const auto full = [here = fs::path(tree.RealPath(""))](const std::string& path) {
    return (here / path).lexically_normal();
  };
  fs::path top = full(paths[0]).parent_path();
  for (const std::string& path : paths) {
    if (!tree.Has(path) || tree.IsFolder(path))
      return absl::InvalidArgumentError(path +
                                        " is not a file; a folder or an archive must come alone");
    while (*full(path).lexically_relative(top).begin() == "..") top = top.parent_path();
  }
  std::vector<UploadedFile> uploads;
  uploads.reserve(paths.size());
  for (const std::string& path : paths)
    uploads.push_back({path, full(path).lexically_relative(top)});
  return ReadUploads(tree, uploads, languages);
}

absl::StatusOr<Files> ReadStaffProgram(const Tree& tree, const std::string& path,
                                       const Languages& languages) {
  if (!tree.Has(path)) return absl::NotFoundError("there is no such file or folder");
  if (tree.IsFolder(path))
    return UploadReader(tree, languages, /*follows_links=*/true).Read({{AsFolder(path), ""}});
  const std::string own_name = BaseName(path);
  if (languages.OfFile(path) == nullptr) return NoSourceAmong({own_name}, languages);
  const std::string folder = path.substr(0, path.size() - own_name.size());
  FileSet set;
  std::set<std::string> found = {own_name};
  for (std::deque<std::string> waiting = {own_name}; !waiting.empty(); waiting.pop_front()) {
    const std::string& name = waiting.front();
    RETURN_IF_ERROR(set.Add(tree, folder + name, name));
    ForEachNeeded(name, set.files[name], [&](std::string_view written) {
      const std::string needed = fs::path(written).lexically_normal();
      if (needed == BaseName(needed) && languages.IsSource(needed) && tree.Has(folder + needed) &&
          found.insert(needed).second)
        waiting.push_back(needed);
    });
    tree.List(folder, [&](std::string_view other) {
      if (IsHeaderName(other) &&
          absl::StrContains(set.files[name], '<' + std::string(other) + '>') &&
          found.emplace(other).second)
        waiting.emplace_back(other);
    });
  }
  return set.Take();
}

absl::StatusOr<Sources> ReadSources(const std::string& path, const Languages& languages,
                                    bool neighbours) {
  std::error_code error;
  if (neighbours && fs::is_regular_file(path, error) && languages.OfFile(path) != nullptr)
    return ReadWithNeighbours(path, languages);
  ASSIGN_OR_RETURN(const Files files, ReadHandIn(SentFiles::OnDisk({path}), languages));
  return ProgramIn(files, languages);
}

}  // namespace blizzard::service
