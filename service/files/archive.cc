#include "service/files/archive.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <sys/mman.h>

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"
#include "service/files/archive_reader.h"
#include "service/files/decoder.h"

namespace blizzard::client {
namespace {

constexpr int kMaxLinksInARow = 16;

// Resolves the path `stored` against `folder`, to a path from the top of the archive with no "." or
// "..". With `must_stay`, returns an empty string if it leads outside.
std::string Normalised(const std::string& folder, const std::string& stored, bool must_stay) {
  if (must_stay && stored.starts_with('/')) return "";
  const std::string path = folder + (IsUtf8(stored) ? stored : FromCp949(stored).value_or(stored));
  // Some Windows tools separate with backslashes. In other encodings one may be half a character.
  const bool windows = IsUtf8(path) && stored.find('/') == std::string::npos;
  std::vector<absl::string_view> parts;
  for (const absl::string_view part :
       absl::StrSplit(path, absl::ByAnyChar(windows ? "/\\" : "/"), absl::SkipEmpty())) {
    if (part != "..") {
      if (part != ".") parts.push_back(part);
    } else if (!parts.empty()) {
      parts.pop_back();
    } else if (must_stay) {
      return "";
    }
  }
  return absl::StrJoin(parts, "/");
}

class Archive final : public Tree {
 public:
  explicit Archive(const std::string& path) : top_(path + '/') {}

  // Two passes, so that an archive over the limit is refused before any of it is held.
  absl::Status Load(const std::string& on_disk,
                    const std::function<bool(std::string_view)>& wanted) {
    RETURN_IF_ERROR(ForEachEntry(on_disk, std::bind_front(&Archive::Note, this)));
    std::set<const File*> needed;
    for (const auto& [path, file] : files_) {
      if (wanted(std::string_view(path).substr(path.rfind('/') + 1))) needed.insert(Follow(path));
    }
    return ForEachEntry(on_disk, [&](const ArchiveEntry& entry) {
      const auto found = files_.find(Normalised("", entry.path, false));
      if (entry.kind != ArchiveEntry::Kind::kFile || found == files_.end()) return;
      File& file = found->second;
      if (!needed.contains(&file) || !file.error.empty()) return;
      absl::StatusOr<std::string> bytes = entry.read();
      file.error = std::string(bytes.status().message());
      if (bytes.ok()) file.bytes = std::make_shared<const std::string>(*std::move(bytes));
    });
  }

  std::string List(const std::string& folder,
                   const std::function<void(std::string_view)>& add) const override {
    const std::string below = folder.substr(top_.size());
    if (!below.empty() && LinksToFolder(below.substr(0, below.size() - 1))) {
      return "a link to a folder is not followed in an archive; unpack it first";
    }
    for (auto file = files_.lower_bound(below);
         file != files_.end() && file->first.starts_with(below);) {
      const std::string& path = file->first;
      const size_t slash = path.find('/', below.size());
      if (slash == std::string::npos) {
        add(path.substr(below.size()) + (LinksToFolder(path) ? "/" : ""));
        ++file;
      } else {
        add(path.substr(below.size(), slash + 1 - below.size()));
        file = files_.lower_bound(path.substr(0, slash) + static_cast<char>('/' + 1));
      }
    }
    return "";
  }

  std::string Identity(const std::string& folder) const override { return folder; }

  bool IsLink(const std::string& path) const override {
    const auto found = files_.find(path.substr(top_.size()));
    return found != files_.end() && found->second.symbolic;
  }

  std::unique_ptr<TextFile> Open(const std::string& path) const override {
    const File* const file = Follow(path.substr(top_.size()));
    if (file != nullptr && file->bytes) return std::make_unique<TextFile>(path, file->bytes);
    return std::make_unique<TextFile>(
        path, Unreadable(file ? file->error : "it is a link that leads to no file in the archive"));
  }

 private:
  struct File {
    bool link = false;
    std::string target;  // Empty if it lies outside.
    std::shared_ptr<const std::string> bytes;
    std::string error;
    bool symbolic = false;
  };

  void Note(const ArchiveEntry& entry) {
    const std::string path = Normalised("", entry.path, false);
    if (entry.kind == ArchiveEntry::Kind::kFolder || path.empty()) return;
    File file;
    if (entry.kind == ArchiveEntry::Kind::kOther) file.error = "it is not a regular file";
    if (entry.kind == ArchiveEntry::Kind::kHardLink)
      file = {true, Normalised("", entry.target, false)};
    if (entry.kind == ArchiveEntry::Kind::kSymbolicLink) {
      file = {true, Normalised(path.substr(0, path.rfind('/') + 1), entry.target, true)};
      file.symbolic = true;
    }
    // tar stores a file that it is given twice as a link to itself.
    if (entry.kind == ArchiveEntry::Kind::kHardLink && file.target == path && files_.contains(path))
      return;
    if (!files_.emplace(path, std::move(file)).second) {
      files_[path] = {.error = "the archive holds two files of this name"};
    }
  }

  // The file that `path` is or leads to, or null.
  const File* Follow(std::string path) const {
    for (int links = 0; links <= kMaxLinksInARow; ++links) {
      const auto found = files_.find(path);
      if (found == files_.end()) break;
      if (!found->second.link) return &found->second;
      path = found->second.target;
    }
    return nullptr;
  }

  bool LinksToFolder(const std::string& path) const {
    const auto link = files_.find(path);
    if (link == files_.end() || link->second.target.empty()) return false;
    const std::string folder = link->second.target + '/';
    const auto first = files_.lower_bound(folder);
    return first != files_.end() && first->first.starts_with(folder);
  }

  const std::string top_;
  std::map<std::string, File> files_;  // By path from the top. Folders are implied.
};

// An archive is read with seeks, so one that is inside another is first copied to a file in memory.
absl::Status LoadNested(Archive& archive, TextFile& packed,
                        const std::function<bool(std::string_view)>& wanted) {
  const Descriptor copy(memfd_create("archive", MFD_CLOEXEC));
  for (std::string_view block; !(block = packed.NextBlock()).empty();) {
    if (!WriteAll(copy.get(), block))
      return absl::UnavailableError("there is no room for it in memory");
  }
  if (packed.error()) return absl::InvalidArgumentError(packed.error()->message);
  return archive.Load(absl::StrCat("/proc/self/fd/", copy.get()), wanted);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Tree>> ReadArchive(
    const std::string& path, const std::function<bool(std::string_view)>& wanted,
    const Tree& holder) {
  auto archive = std::make_unique<Archive>(path);
  const absl::Status loaded = &holder == &Disk() ? archive->Load(path, wanted)
                                                 : LoadNested(*archive, *holder.Open(path), wanted);
  if (loaded.ok()) return archive;
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read the archive ", path, ": ", loaded.message()));
}

}  // namespace blizzard::client
