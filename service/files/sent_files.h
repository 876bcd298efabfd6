#ifndef BLIZZARD_SERVICE_FILES_SENT_FILES_H_
#define BLIZZARD_SERVICE_FILES_SENT_FILES_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/file.pb.h"
#include "proto/hand_in.h"
#include "service/files/spooled_tree.h"
#include "service/files/tree.h"

namespace blizzard::service {

// What a call may read besides its own messages.
struct FileAccess {
  using Take = std::function<absl::Status(std::string_view)>;

  std::function<absl::Status(const std::string& digest, const Take&)> read_upload;  // May be unset.
  bool disk = false;  // The caller is this process.
  std::string owner;
};

// The `files` of a request, or of several, as a tree. Errors are as in SpooledTree.
class SentFiles {
 public:
  explicit SentFiles(const std::string& owner = "")
      : sent_(std::make_unique<SpooledTree>(Allowance::OfCall(owner))) {}

  static absl::StatusOr<SentFiles> From(const Files& files, const FileAccess& access);
  static SentFiles OnDisk(std::vector<std::string> paths,
                          const std::optional<std::string>& reserved = {});

  absl::Status Add(const Files& files, const FileAccess& access);

  // It stays in place when this is moved.
  const Tree& tree() const { return sent_ ? *sent_ : Disk(); }

  // In a snapshot these are what the user typed, and otherwise the files' names.
  const std::vector<std::string>& paths() const { return paths_; }
  bool is_snapshot() const { return is_snapshot_; }

  // As DiskEntry.KIND_RESERVED.
  const std::vector<std::string>& reserved() const { return reserved_; }

 private:
  absl::Status AddFile(const v1::File& file, const FileAccess& access);
  absl::Status AppendContent(const v1::File& file, const FileAccess& access);
  absl::Status AddPiece(const v1::File& piece, const FileAccess& access);
  absl::Status AddEntry(const v1::DiskEntry& entry, std::string_view data,
                        const FileAccess& access);

  std::unique_ptr<SpooledTree> sent_;  // Null for the disk.
  std::vector<std::string> paths_;
  std::vector<std::string> reserved_;
  size_t path_bytes_ = 0;
  bool is_snapshot_ = false;
};

// A file that is read by itself, and whose name is only for messages.
absl::StatusOr<std::string> ContentOf(const v1::File& file, const FileAccess& access,
                                      size_t max_bytes);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_SENT_FILES_H_
