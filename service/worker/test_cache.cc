#include "service/worker/test_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

#include "proto/files/output_file.h"
#include "proto/limits.h"
#include "proto/sha256.h"
#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

int64_t UsualBound() {
  std::error_code error;
  const uintmax_t free = std::filesystem::space(ScratchFolder::Parent(), error).available;
  return static_cast<int64_t>(std::min<uintmax_t>(2 * kMaxAllContentBytes, free / 2));
}

std::string PathIn(const ScratchFolder& folder) { return folder.path() + "/content"; }

// Nothing if it has gone, as when a cleaner has been through $TMPDIR.
std::optional<Bytes> Reopen(const ScratchFolder& folder, int64_t size) {
  const auto file =
      std::make_shared<Descriptor>(open(PathIn(folder).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file->ok() || lseek(file->get(), 0, SEEK_END) != size) return std::nullopt;
  const auto read = [file](int64_t offset, std::span<char> into) {
    return TEMP_FAILURE_RETRY(pread(file->get(), into.data(), into.size(), offset));
  };
  return Bytes(size, read, PathIn(folder));
}

absl::Status Download(const v1::Content& content, const TestCache::Fetch& fetch,
                      const std::string& path) {
  // The folder is private. A checker, which may run as another user, gets a link to the file.
  constexpr mode_t kReadOnly = 0444;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadOnly));
  if (!file.ok() || fchmod(file.get(), kReadOnly) != 0) return WriteError(path, errno);
  Sha256 hash;
  for (int64_t offset = 0; offset < content.size();) {
    ASSIGN_OR_RETURN(const std::string piece, fetch(offset));
    if (piece.empty()) break;
    if (!WriteAll(file.get(), piece)) return WriteError(path, errno);
    hash.Add(piece);
    offset += std::ssize(piece);
  }
  return hash.Hex() == content.digest()
             ? absl::OkStatus()
             : absl::DataLossError("a test's file has come from the server damaged");
}

}  // namespace

TestCache::TestCache(int64_t max_bytes) : max_bytes_(max_bytes > 0 ? max_bytes : UsualBound()) {}

std::shared_ptr<TestCache::Entry> TestCache::EntryFor(const v1::Content& content) {
  std::list<std::shared_ptr<Entry>> dropped;  // Declared first, so that it goes without the lock.
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(entries_, content.digest(), &Entry::digest);
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return entries_.front();
  }
  int64_t total = content.size();
  const auto first_over = std::ranges::find_if(
      entries_, [&](const auto& entry) { return (total += entry->size) > max_bytes_; });
  dropped.splice(dropped.end(), entries_, first_over, entries_.end());
  const std::shared_ptr<Entry>& entry = entries_.emplace_front(std::make_shared<Entry>());
  entry->digest = content.digest();
  entry->size = content.size();
  return entry;
}

absl::StatusOr<Bytes> TestCache::Open(const v1::Content& content, const Fetch& fetch) {
  const std::shared_ptr<Entry> entry = EntryFor(content);
  const std::lock_guard lock(entry->fetching);
  std::optional<Bytes> bytes =
      entry->folder ? Reopen(*entry->folder, content.size()) : std::nullopt;
  if (bytes) return *std::move(bytes);
  ASSIGN_OR_RETURN(auto folder, ScratchFolder::Create(/*for_nobody=*/false));
  RETURN_IF_ERROR(Download(content, fetch, PathIn(*folder)));
  entry->folder = std::move(folder);
  bytes = Reopen(*entry->folder, content.size());
  if (bytes) return *std::move(bytes);
  return absl::UnavailableError("cannot read " + PathIn(*entry->folder));
}

}  // namespace blizzard::service
