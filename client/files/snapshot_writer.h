#ifndef BLIZZARD_CLIENT_FILES_SNAPSHOT_WRITER_H_
#define BLIZZARD_CLIENT_FILES_SNAPSHOT_WRITER_H_

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "blizzard/v1/file.pb.h"
#include "client/files/snapshot.h"

namespace blizzard::client {

inline constexpr size_t kBlockBytes = 256 << 10;
inline constexpr size_t kWhole = std::numeric_limits<size_t>::max();

// Turns entries into pieces. After an error it does nothing more.
class SnapshotWriter {
 public:
  // With no `take`, it only checks the files' sizes.
  SnapshotWriter(Arguments::Kind kind, size_t piece_bytes,
                 std::function<absl::Status(v1::File)> take, UploadWhole upload)
      : is_assignment_(kind == Arguments::Kind::kAssignment),
        piece_bytes_(piece_bytes),
        take_(std::move(take)),
        upload_(std::move(upload)) {}

  void Add(v1::DiskEntry::Kind kind, const std::string& path, std::string_view data = "");

  // With about its first `most` bytes, or with 0 only by name.
  void AddFile(const std::string& path, size_t most);

  void AddStandardInput();

  absl::Status Flush();

 private:
  void AddWithData(v1::DiskEntry::Kind kind, const std::string& path);
  void AddError(const std::string& path);
  void AddContent(int descriptor, const std::string& path, size_t most);

  const bool is_assignment_;
  const size_t piece_bytes_;
  const std::function<absl::Status(v1::File)> take_;
  const UploadWhole upload_;
  absl::Status status_;
  int64_t total_ = 0;
  v1::File piece_;
  v1::DiskEntry entry_;
  std::string block_ = std::string(kBlockBytes / 2, '\0');
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_FILES_SNAPSHOT_WRITER_H_
