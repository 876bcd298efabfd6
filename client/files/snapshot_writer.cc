#include "client/files/snapshot_writer.h"

#include <absl/status/statusor.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/files/packing.h"
#include "proto/limits.h"
#include "proto/sizes.h"
#include "proto/support/descriptor.h"

namespace blizzard::client {
namespace {

using Entry = v1::DiskEntry;

constexpr int64_t kLargeTestBytes = 256 << 10;

// A call may be repeated, and standard input can be read only once.
absl::StatusOr<int> CopyOfStandardInput() {
  static std::FILE* copy = nullptr;
  if (copy != nullptr) return fileno(copy);
  copy = std::tmpfile();
  std::string block(kBlockBytes, '\0');
  for (ssize_t count = copy == nullptr ? -1 : 1; count != 0;) {
    if (count < 0)
      return absl::FailedPreconditionError("cannot keep standard input: " +
                                           std::generic_category().message(errno));
    count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block.data(), block.size()));
    if (count > 0 && !WriteAll(fileno(copy), std::string_view(block).substr(0, count))) count = -1;
  }
  return fileno(copy);
}

std::string Over(int64_t limit, const char* what) {
  return " over the limit of " + SizeText(limit) + " for " + what;
}

}  // namespace

void SnapshotWriter::Add(Entry::Kind kind, const std::string& path, std::string_view data) {
  entry_.mutable_data()->assign(data);
  entry_.set_packed(false);
  AddWithData(kind, path);
}

void SnapshotWriter::AddFile(const std::string& path, size_t most) {
  if (most == 0 || !status_.ok()) return Add(Entry::KIND_NAME_ONLY, path);
  // Without O_NONBLOCK, just opening a pipe waits for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status = {};
  if (!file.ok() || fstat(file.get(), &status) != 0) return AddError(path);
  if (!S_ISREG(status.st_mode)) return Add(Entry::KIND_UNREADABLE_FILE, path, kNotRegularFile);
  const int64_t size =
      std::cmp_less(most, status.st_size) ? static_cast<int64_t>(most) : status.st_size;
  const bool is_test = is_assignment_ && RoleOfFile(BaseName(path)).role != TestRole::kArchive;
  if (const int64_t limit = is_test ? kMaxContentBytes : kMaxSentBytes; size > limit)
    return Add(Entry::KIND_UNREADABLE_FILE, path,
               "it is" + Over(limit, is_test ? "a test" : "a server"));
  total_ += size;
  if (const int64_t limit = is_assignment_ ? kMaxAllContentBytes : kMaxSentBytes; total_ > limit)
    status_ = absl::InvalidArgumentError(
        "the files are" + Over(limit, is_assignment_ ? "an assignment" : "a server"));
  if (!take_ || !status_.ok()) return;
  if (!is_assignment_ || most != kWhole || size < kLargeTestBytes)
    return AddContent(file.get(), path, most);
  const absl::StatusOr<std::string> digest = upload_(file.get(), size);
  status_ = digest.status();
  Add(Entry::KIND_UPLOADED, path, digest.value_or(""));
}

void SnapshotWriter::AddStandardInput() {
  const absl::StatusOr<int> copy = CopyOfStandardInput();
  status_.Update(copy.status());
  if (copy.ok()) AddContent(*copy, "/-", kWhole);
}

absl::Status SnapshotWriter::Flush() {
  piece_.set_is_snapshot(true);
  if (status_.ok() && !piece_.content().empty()) status_ = take_(std::exchange(piece_, {}));
  return status_;
}

void SnapshotWriter::AddWithData(Entry::Kind kind, const std::string& path) {
  using google::protobuf::io::CodedOutputStream;
  if (!status_.ok() || !take_) return;
  entry_.set_kind(kind);
  entry_.set_path(path);
  std::array<uint8_t, 5> length = {};
  uint8_t* const end =
      CodedOutputStream::WriteVarint32ToArray(entry_.ByteSizeLong(), length.data());
  if (piece_.content().empty()) piece_.mutable_content()->reserve(piece_bytes_ + kBlockBytes);
  std::ignore = entry_.AppendToString(&piece_.mutable_content()->append(length.data(), end));
  if (piece_.content().size() >= piece_bytes_) Flush().IgnoreError();
}

void SnapshotWriter::AddError(const std::string& path) {
  Add(Entry::KIND_UNREADABLE_FILE, path, std::generic_category().message(errno));
}

void SnapshotWriter::AddContent(int descriptor, const std::string& path, size_t most) {
  for (off_t done = 0; status_.ok() && std::cmp_less(done, most);) {
    const ssize_t count = TEMP_FAILURE_RETRY(pread(descriptor, block_.data(), block_.size(), done));
    if (count < 0) return AddError(path);
    if (count == 0 && done > 0) return;
    entry_.clear_data();
    Pack(std::string_view(block_).substr(0, count), *entry_.mutable_data());
    entry_.set_packed(true);
    AddWithData(done == 0 ? Entry::KIND_UNSPECIFIED : Entry::KIND_MORE, done == 0 ? path : "");
    if (count == 0) return;
    done += count;
  }
}

}  // namespace blizzard::client
