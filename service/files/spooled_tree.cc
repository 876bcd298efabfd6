#include "service/files/spooled_tree.h"

#include <algorithm>
#include <system_error>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

// A name costs its bytes a few times over, here and in the search that follows, and about this.
constexpr int64_t kEntryBytes = 192;

constexpr int kMaxLinksOnTheWay = 16;
constexpr int kMaxStepsOnTheWay = 256;
constexpr size_t kMaxPathBytes = 4096;

}  // namespace

absl::StatusOr<SpooledTree::Listing*> SpooledTree::MakeFolder(std::string_view path) {
  if (const auto known = folders_.find(path); known != folders_.end()) return &known->second;
  if (!path.starts_with('/') || path.size() > kMaxPathBytes)
    return absl::InvalidArgumentError("the path " + Quoted(path) +
                                      " is not absolute, or is too long");
  Listing* folder = &folders_["/"];
  for (size_t begin = 1, end = 0; begin < path.size(); begin = end) {
    end = path.find('/', begin) + 1;
    const std::string_view name = path.substr(begin, end - begin);
    if (name == "/" || name == "./" || name == "../")
      return absl::InvalidArgumentError("the path " + Quoted(path) + " is not plain");
    if (folder->entries.emplace(name, Entry()).second)
      RETURN_IF_ERROR(allowance_->Take(2 * kEntryBytes + 4 * static_cast<int64_t>(end)));
    folder = &folders_[std::string(path.substr(0, end))];
  }
  return folder;
}

absl::Status SpooledTree::AddFolder(std::string_view path, std::string_view error) {
  ASSIGN_OR_RETURN(Listing* const folder, MakeFolder(AsFolder(std::string(path))));
  if (!error.empty()) folder->error = Utf8Prefix(error, kMaxDiagnosticBytes);
  return absl::OkStatus();
}

absl::Status SpooledTree::Add(std::string_view path, Kind kind, std::string_view data) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  ASSIGN_OR_RETURN(Listing* const folder, MakeFolder(path.substr(0, path.size() - name.size())));
  if (name.empty() || name.size() > kMaxPathBytes || path.find('\0') != std::string_view::npos)
    return absl::InvalidArgumentError("the path " + Quoted(path) + " is not that of a file");
  const auto [place, is_new] =
      folder->entries.insert_or_assign(std::string(name), Entry{kind, spool_.size()});
  last_ = &place->second;
  if (is_new) RETURN_IF_ERROR(allowance_->Take(kEntryBytes + 2 * std::ssize(name)));
  return Append(data);
}

absl::Status SpooledTree::Append(std::string_view data, std::string_view packed) {
  if (last_ == nullptr) return absl::InvalidArgumentError("there is no file to continue");
  const int64_t in_memory =
      std::clamp<int64_t>(Spool::kMostInMemory - spool_.size(), 0, std::ssize(data));
  RETURN_IF_ERROR(allowance_->Take(in_memory, std::ssize(data)));
  last_->size += std::ssize(data);
  return spool_.Append(data, packed);
}

const SpooledTree::Entry* SpooledTree::Find(std::string_view path) const {
  const size_t name = path.rfind('/') + 1;
  const auto folder = folders_.find(path.substr(0, name));
  if (folder == folders_.end()) return nullptr;
  const auto found = folder->second.entries.find(path.substr(name));
  return found == folder->second.entries.end() ? nullptr : &found->second;
}

std::optional<SpooledTree::Kind> SpooledTree::KindAt(std::string_view path) const {
  const Entry* const entry = Find(path);
  return entry == nullptr ? std::nullopt : std::optional(entry->kind);
}

ssize_t SpooledTree::Read(int64_t offset, std::span<char> into) const {
  const ssize_t count = spool_.Read(offset, into);
  if (count < 0) has_failed_ = true;
  return count;
}

absl::Status SpooledTree::machine_fault() const {
  return has_failed_ ? absl::ResourceExhaustedError("the server could not hold the files")
                     : absl::OkStatus();
}

std::string SpooledTree::Data(const Entry& entry) const {
  std::string data(std::min<size_t>(entry.size, kMaxPathBytes), '\0');
  data.resize(std::max<ssize_t>(Read(entry.offset, data), 0));
  return data;
}

// As the kernel does it, but a link's target must be absolute, with no link before its last part.
// Empty if the path leads nowhere.
std::string SpooledTree::Resolve(const std::string& path, bool follow_last) const {
  std::string rest = IsArchive() ? path.substr(std::min(top_.size(), path.size())) : path;
  std::string real = IsArchive() || path.starts_with('/') ? "/" : working_folder_;
  for (int links = 0, steps = 0; !rest.empty(); ++steps) {
    if (steps > kMaxStepsOnTheWay) return "";
    const std::string name = rest.substr(0, rest.find('/'));
    const bool is_last = name.size() == rest.size();
    rest.erase(0, name.size());
    const Entry* const entry = Find(real + name);
    const bool is_link =
        entry != nullptr && (entry->kind == Kind::kSymbolicLink || entry->kind == Kind::kHardLink);
    if (is_link && (follow_last || !is_last)) {
      const std::string target = Data(*entry);
      real = FolderOf(target);
      if (!folders_.contains(real) || ++links > kMaxLinksOnTheWay) return "";
      rest.insert(0, target, real.size());
      continue;
    }
    if (entry != nullptr && is_last) return real + name;
    rest.erase(0, 1);
    if (name == "..") {
      real.erase(real.rfind('/', std::max<size_t>(real.size(), 2) - 2) + 1);
    } else if (!name.empty() && name != ".") {
      real += name + '/';
    }
    if (!folders_.contains(real)) return "";
  }
  return real;
}

std::string SpooledTree::RealPath(const std::string& path) const {
  const std::string real = Resolve(path, /*follow_last=*/true);
  return IsArchive() && !real.empty() ? top_ + real.substr(1) : real;
}

bool SpooledTree::IsLink(const std::string& path) const {
  return KindAt(Resolve(path, /*follow_last=*/false)) == Kind::kSymbolicLink;
}

std::string SpooledTree::List(const std::string& folder,
                              const std::function<void(std::string_view)>& add) const {
  if (IsArchive() && folder.size() > top_.size() && IsLink(folder.substr(0, folder.size() - 1)))
    return "a link to a folder is not followed in an archive; unpack it first";
  const auto found = folders_.find(Resolve(folder, /*follow_last=*/true));
  if (found == folders_.end())
    return std::generic_category().message(Has(folder) ? ENOTDIR : ENOENT);
  const auto& [entries, error, times_listed] = found->second;
  // Links may lead a search here again and again, and it keeps what it finds each time.
  if (++times_listed > 4) {
    const absl::Status room = allowance_->Take(std::ssize(entries) * kEntryBytes / 2);
    if (absl::IsResourceExhausted(room)) has_failed_ = true;
    if (!room.ok()) return std::string(room.message());
  }
  for (const auto& [name, entry] : entries)
    add(entry.kind == Kind::kSymbolicLink && IsFolder(folder + name) ? name + '/' : name);
  return error;
}

std::unique_ptr<TextFile> SpooledTree::Open(const std::string& path) const {
  const bool is_stdin = path == kStandardInput;
  const std::string name = is_stdin ? "stdin" : path;
  const Entry* const entry = Find(Resolve(is_stdin ? "/-" : path, /*follow_last=*/true));
  if (entry == nullptr) {
    return std::make_unique<TextFile>(
        name, Unreadable(IsArchive() ? "it is a link that leads to no file in the archive"
                                     : std::generic_category().message(ENOENT)));
  }
  if (entry->kind != Kind::kFile)
    return std::make_unique<TextFile>(name, Unreadable(EscapeNonUtf8(Data(*entry))));
  return std::make_unique<TextFile>(name, entry->size,
                                    [this, entry](int64_t offset, std::span<char> into) {
                                      return Read(entry->offset + offset, into);
                                    });
}

}  // namespace blizzard::service
