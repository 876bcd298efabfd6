#include "client/input/source_reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "client/input/archive.h"
#include "client/input/file_role.h"
#include "engine/text/counted.h"
#include "service/base/file_name.h"
#include "service/base/status_macros.h"
#include "service/program/code_scan.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxSourceMib = 4;
constexpr size_t kMaxSourceFiles = 256;
constexpr size_t kMaxSourceFolders = 4096;
constexpr size_t kMaxSourcePathBytes = 200;

bool IsSource(std::string_view name) {
  return service::LanguageOfFile(name) != nullptr || service::IsHeader(name);
}

// Each part of a path may be in another encoding.
std::string ComposedPath(const std::string& path) {
  fs::path composed;
  for (const fs::path& part : fs::path(path)) composed /= ComposedName(part.string());
  return composed;
}

absl::Status NotFollowed(const std::string& link) {
  return absl::InvalidArgumentError(link + " is a link, and links are not followed");
}

class SourceCollector {
 public:
  explicit SourceCollector(const Tree& tree) : tree_(tree) {}

  absl::Status AddFile(const std::string& path, const std::string& name) {
    const std::unique_ptr<TextFile> file = tree_.Open(path);
    std::string bytes;
    for (std::string_view block; !(block = file->NextBlock()).empty(); bytes += block) {
      bytes_ += block.size();
      if (bytes_ > kMaxSourceMib << 20) return TooMuch(absl::StrCat(kMaxSourceMib, " MiB"));
    }
    if (file->error()) return absl::InvalidArgumentError(name + ": " + file->error()->message);
    if (files_.size() == kMaxSourceFiles) return TooMuch(Counted(kMaxSourceFiles, "file"));
    files_[name] = std::move(bytes);
    return absl::OkStatus();
  }

  absl::Status AddFolder(const std::string& top) {
    std::deque<std::string> waiting = {""};
    for (size_t folders = 0; !waiting.empty(); waiting.pop_front()) {
      const std::string& name = waiting.front();
      const bool is_folder = name.empty() || name.ends_with('/');
      RETURN_IF_ERROR(Check(top, name));
      if (is_folder && ++folders > kMaxSourceFolders) {
        return TooMuch(Counted(kMaxSourceFolders, "folder"));
      }
      RETURN_IF_ERROR(is_folder ? List(top, name, waiting) : AddFile(top + name, name));
    }
    return absl::OkStatus();
  }

  // Files are keyed by absolute path until all are found, since an include may lead to a parent
  // folder.
  absl::Status AddWithNeighbours(const fs::path& first) {
    std::error_code error;
    const fs::path home = fs::canonical(fs::absolute(first, error).parent_path(), error);
    fs::path top = home;
    for (std::deque<fs::path> waiting = {home / first.filename()}; !waiting.empty();
         waiting.pop_front()) {
      const fs::path path = waiting.front().lexically_normal();
      const bool wanted = files_.empty() || (IsSource(path.string()) && exists(path, error));
      if (!wanted || files_.contains(path)) continue;
      RETURN_IF_ERROR(AddFile(path, path));
      while (*path.lexically_relative(top).begin() == "..") top = top.parent_path();
      for (const std::string& name : Needs(path)) {
        waiting.push_back((path.extension() == ".py" ? home : path.parent_path()) / name);
      }
    }
    for (auto& [path, text] : std::exchange(files_, {})) {
      files_[fs::path(path).lexically_relative(top)] = std::move(text);
    }
    named_ = (home / first.filename()).lexically_relative(top);
    return absl::OkStatus();
  }

  // What has been added, unless `read` is an error.
  absl::StatusOr<Files> Take(const absl::Status& read) {
    RETURN_IF_ERROR(read);
    Files files;
    for (auto& [path, bytes] : files_) {
      v1::File& file = *files.Add();
      file.set_name(ComposedPath(path));
      file.set_content(std::move(bytes));
    }
    return files;
  }

  // The file that AddWithNeighbours started from.
  std::string named() const { return ComposedPath(named_); }

  // The archive's path, if the folder holds one archive and no source file, as when a course site
  // has put an uploaded zip in a folder.
  std::string LoneArchive() const {
    return files_.empty() && archives_.size() == 1 ? archives_.front() : "";
  }

 private:
  static absl::Status TooMuch(const std::string& limit) {
    return absl::InvalidArgumentError("the source is over the limit of " + limit);
  }

  // A link could lead to the tests, or to another student's work.
  absl::Status Check(const std::string& top, const std::string& name) const {
    if (name.size() > kMaxSourcePathBytes) {
      return TooMuch(Counted(kMaxSourcePathBytes, "byte") + " for a path");
    }
    const std::string bare = name.substr(0, name.find_last_not_of('/') + 1);
    std::error_code error;
    if (bare.empty() || &tree_ != &Disk() || !fs::is_symlink(top + bare, error)) {
      return absl::OkStatus();
    }
    return NotFollowed(bare);
  }

  absl::Status List(const std::string& top, const std::string& folder,
                    std::deque<std::string>& waiting) {
    std::vector<std::string> names;
    const std::string error =
        tree_.List(top + folder, [&names](std::string_view name) { names.emplace_back(name); });
    if (!error.empty()) {
      return absl::InvalidArgumentError("cannot read the folder " + top + folder + ": " + error);
    }
    const bool is_environment = !folder.empty() && std::ranges::count(names, "pyvenv.cfg") > 0;
    for (const std::string& name : names) {
      if (is_environment || IsToolArtifact(name)) continue;
      if (name.ends_with('/') || IsSource(name)) {
        waiting.push_back(folder + name);
      } else if (RoleOfFile(name).role == Role::kArchive && Check(top, folder + name).ok()) {
        archives_.push_back(absl::StrCat(top, folder, name));
      }
    }
    return absl::OkStatus();
  }

  std::vector<std::string> Needs(const fs::path& path) {
    const std::string text = service::DecodeSource(path, files_[path]);
    if (path.extension() != ".py") return service::LocalIncludes(text);
    std::vector<std::string> modules;
    for (const std::string& module : service::PythonImports(text)) {
      modules.insert(modules.end(), {module + ".py", "./" + module + "/__init__.py"});
    }
    return modules;
  }

  const Tree& tree_;
  service::SourceFiles files_;
  std::string named_;
  std::vector<std::string> archives_;
  size_t bytes_ = 0;
};

absl::StatusOr<Files> ReadPacked(const std::string& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Tree> archive, ReadArchive(path, IsSource));
  SourceCollector packed(*archive);
  return packed.Take(packed.AddFolder(path + '/'));
}

}  // namespace

bool IsToolArtifact(std::string_view name) {
  if (name.ends_with('/')) return service::IsToolFolder(name.substr(0, name.size() - 1));
  return IsSource(name) ? name.starts_with('.') : IsNeverATest(name);
}

absl::StatusOr<Files> ReadFiles(const std::vector<RenamedFile>& files) {
  SourceCollector sources(Disk());
  absl::Status read;
  for (const auto& [path, own_name] : files) {
    if (std::ranges::count(files, own_name, &RenamedFile::own_name) > 1) {
      return absl::InvalidArgumentError("ambiguous: there is more than one version of " + own_name);
    }
    if (std::error_code error; fs::is_symlink(path, error)) return NotFollowed(own_name);
    if (read.ok()) read = sources.AddFile(path, own_name);
  }
  return sources.Take(read);
}

absl::StatusOr<Files> ReadFiles(const std::string& path) {
  const std::string name = fs::path(path).filename();
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  if (error) return absl::InvalidArgumentError(error.message());
  if (!is_folder && RoleOfFile(name).role == Role::kArchive) return ReadPacked(path);
  SourceCollector sources(Disk());
  if (is_folder) {
    const absl::Status read = sources.AddFolder(AsFolder(path));
    return read.ok() && !sources.LoneArchive().empty() ? ReadPacked(sources.LoneArchive())
                                                       : sources.Take(read);
  }
  if (service::LanguageOfFile(name) == nullptr) {
    return absl::InvalidArgumentError(name + " is not a source file (" + service::SourceSuffixes() +
                                      ")");
  }
  return sources.Take(sources.AddFile(path, name));
}

absl::StatusOr<service::Sources> ReadSources(const std::string& path, bool neighbours) {
  std::error_code error;
  if (neighbours && fs::is_regular_file(path, error) && service::LanguageOfFile(path) != nullptr) {
    SourceCollector sources(Disk());
    ASSIGN_OR_RETURN(const Files files, sources.Take(sources.AddWithNeighbours(path)));
    return service::ProgramIn(files, sources.named());
  }
  ASSIGN_OR_RETURN(const Files files, ReadFiles(path));
  return service::ProgramIn(files);
}

}  // namespace blizzard::client
