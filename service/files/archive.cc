#include "service/files/archive.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <set>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/decoder.h"
#include "service/files/spooled_tree.h"
#include "service/files/text_file.h"

namespace blizzard::service {
namespace {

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

// Two passes, so that an archive over a limit is refused before any of it is kept.
class Unpacker {
 public:
  Unpacker(const Tree& holder, const std::string& path,
           const std::function<bool(std::string_view)>& wanted, ArchiveRoom room)
      : top_(path + '/'),
        wanted_(wanted),
        tree_(std::make_unique<SpooledTree>(
            std::make_shared<Allowance>(holder.allowance(), room.memory, kMaxSentBytes), top_)),
        max_bytes_(room.expanded),
        room_(room.kept) {}

  absl::StatusOr<std::unique_ptr<Tree>> Unpack(TextFile& file) {
    RETURN_IF_ERROR(ForEachEntry(file, max_bytes_, std::bind_front(&Unpacker::Note, this)));
    for (const std::string& link : wanted_links_) targets_.insert(tree_->RealPath(top_ + link));
    file.Seek(0, SEEK_SET);
    RETURN_IF_ERROR(ForEachEntry(file, max_bytes_, std::bind_front(&Unpacker::Fill, this)));
    return std::move(tree_);
  }

 private:
  using Kind = SpooledTree::Kind;

  bool IsWanted(std::string_view path) const { return wanted_(path.substr(path.rfind('/') + 1)); }

  // A file is noted as an empty one.
  absl::Status Note(const ArchiveEntry& entry) {
    const std::string path = Normalised("", entry.path, false);
    if (entry.kind == ArchiveEntry::Kind::kFolder || path.empty()) return absl::OkStatus();
    const bool is_hard = entry.kind == ArchiveEntry::Kind::kHardLink;
    const std::string target = Normalised(is_hard ? "" : FolderOf(path), entry.target, !is_hard);
    const auto add = std::bind_front(&SpooledTree::Add, tree_.get(), '/' + path);
    if (tree_->KindAt('/' + path)) {
      // tar stores a file that it is given twice as a link to itself.
      return is_hard && target == path
                 ? absl::OkStatus()
                 : add(Kind::kUnreadable, "the archive holds two files of this name");
    }
    if (entry.kind == ArchiveEntry::Kind::kFile) return add(Kind::kFile, "");
    if (entry.kind == ArchiveEntry::Kind::kOther)
      return add(Kind::kUnreadable, "it is not a regular file");
    if (IsWanted(path)) wanted_links_.push_back(path);
    return add(is_hard ? Kind::kHardLink : Kind::kSymbolicLink, target.empty() ? "" : '/' + target);
  }

  absl::Status Fill(const ArchiveEntry& entry) {
    const std::string path = '/' + Normalised("", entry.path, false);
    if (entry.kind != ArchiveEntry::Kind::kFile || tree_->KindAt(path) != Kind::kFile)
      return absl::OkStatus();
    if (!IsWanted(path) && !targets_.contains(top_ + path.substr(1)))
      return tree_->Add(path, Kind::kUnreadable, "it was not unpacked");
    if (entry.size > room_)
      return tree_->Add(path, Kind::kUnreadable, "the archive holds too much");
    room_ -= entry.size;
    RETURN_IF_ERROR(tree_->Add(path, Kind::kFile, ""));
    const absl::Status read =
        entry.read([this](std::string_view bytes) { return tree_->Append(bytes); });
    return absl::IsDataLoss(read) ? tree_->Add(path, Kind::kUnreadable, std::string(read.message()))
                                  : read;
  }

  const std::string top_;
  const std::function<bool(std::string_view)>& wanted_;
  std::unique_ptr<SpooledTree> tree_;
  const int64_t max_bytes_;
  int64_t room_;
  std::vector<std::string> wanted_links_;
  std::set<std::string> targets_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Tree>> ReadArchive(
    const Tree& holder, const std::string& path,
    const std::function<bool(std::string_view)>& wanted, ArchiveRoom room) {
  absl::StatusOr<std::unique_ptr<Tree>> tree =
      Unpacker(holder, path, wanted, room).Unpack(*holder.Open(path));
  RETURN_IF_ERROR(holder.machine_fault());
  if (tree.ok()) return tree;
  return absl::Status(tree.status().code(), absl::StrCat("cannot read the archive ", path, ": ",
                                                         tree.status().message()));
}

}  // namespace blizzard::service
