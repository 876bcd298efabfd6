#include "service/files/sent_files.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/io/coded_stream.h>

#include <cstdint>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/packing.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

// More than a shell can pass to a program.
constexpr size_t kMaxArgumentBytes = size_t{16} << 20;
constexpr size_t kMaxPackedBytes = 256 << 10;

absl::Status ReadContent(const v1::File& file, const FileAccess& access,
                         const FileAccess::Take& take) {
  if (file.digest().empty()) return take(file.content());
  if (!file.content().empty() || !access.read_upload)
    return absl::InvalidArgumentError("the file " + Quoted(file.name()) + " may not have a digest");
  return access.read_upload(file.digest(), take);
}

}  // namespace

absl::StatusOr<std::string> ContentOf(const v1::File& file, const FileAccess& access,
                                      size_t max_bytes) {
  std::string content;
  RETURN_IF_ERROR(ReadContent(file, access, [&](std::string_view bytes) {
    if (content.size() + bytes.size() > max_bytes)
      return absl::InvalidArgumentError(
          absl::StrCat(file.name(), ": it is over ", max_bytes >> 20, " MiB"));
    content += bytes;
    return absl::OkStatus();
  }));
  return content;
}

absl::StatusOr<SentFiles> SentFiles::From(const Files& files, const FileAccess& access) {
  if (files.empty()) return absl::InvalidArgumentError("the request has no files");
  SentFiles sent(access.owner);
  RETURN_IF_ERROR(sent.Add(files, access));
  return sent;
}

SentFiles SentFiles::OnDisk(std::vector<std::string> paths,
                            const std::optional<std::string>& reserved) {
  SentFiles files;
  files.sent_.reset();
  files.is_snapshot_ = true;
  files.paths_ = std::move(paths);
  if (reserved) files.reserved_ = {*reserved};
  return files;
}

absl::Status SentFiles::Add(const Files& files, const FileAccess& access) {
  for (const v1::File& file : files) {
    if (file.is_snapshot() != is_snapshot_ && (is_snapshot_ || !paths_.empty()))
      return absl::InvalidArgumentError("only some of the files are pieces of a snapshot");
    is_snapshot_ = file.is_snapshot();
    RETURN_IF_ERROR(is_snapshot_ ? AddPiece(file, access) : AddFile(file, access));
  }
  return absl::OkStatus();
}

absl::Status SentFiles::AddFile(const v1::File& file, const FileAccess& access) {
  const std::string path = '/' + file.name();
  RETURN_IF_ERROR(CheckFileName(file.name(), /*is_repeated=*/sent_->KindAt(path).has_value()));
  RETURN_IF_ERROR(sent_->Add(path, SpooledTree::Kind::kFile, ""));
  paths_.push_back(file.name());
  return AppendContent(file, access);
}

absl::Status SentFiles::AppendContent(const v1::File& file, const FileAccess& access) {
  return ReadContent(file, access, [this](std::string_view bytes) { return sent_->Append(bytes); });
}

absl::Status SentFiles::AddPiece(const v1::File& piece, const FileAccess& access) {
  const auto damaged = [] {
    return absl::InvalidArgumentError("a piece of the snapshot is damaged");
  };
  std::string begun;  // An entry whose end is still to come.
  v1::DiskEntry entry;
  std::string buffer;
  RETURN_IF_ERROR(ReadContent(piece, access, [&](std::string_view bytes) {
    if (!begun.empty()) bytes = begun += bytes;
    while (true) {
      google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                    static_cast<int>(bytes.size()));
      int size = 0;
      if (!stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size)) break;
      const int end = stream.CurrentPosition();
      if (!entry.ParseFromArray(bytes.data() + end - size, size)) return damaged();
      std::optional<std::string_view> data = entry.data();
      if (entry.packed())
        data = data->size() > kMaxPackedBytes ? std::nullopt : Unpack(*data, buffer);
      if (!data) return damaged();
      RETURN_IF_ERROR(AddEntry(entry, *data, access));
      bytes.remove_prefix(end);
    }
    begun = std::string(bytes);
    return begun.size() > kMaxMessageBytes ? damaged() : absl::OkStatus();
  }));
  return begun.empty() ? absl::OkStatus() : damaged();
}

absl::Status SentFiles::AddEntry(const v1::DiskEntry& entry, std::string_view data,
                                 const FileAccess& access) {
  using Kind = SpooledTree::Kind;
  const std::string& path = entry.path();
  if (entry.kind() == v1::DiskEntry::KIND_ARGUMENT ||
      entry.kind() == v1::DiskEntry::KIND_RESERVED) {
    (entry.kind() == v1::DiskEntry::KIND_ARGUMENT ? paths_ : reserved_).push_back(path);
    path_bytes_ += sizeof(std::string) + path.size();
    return path_bytes_ > kMaxArgumentBytes ? absl::InvalidArgumentError("there are too many paths")
                                           : absl::OkStatus();
  }
  if (!sent_ || (entry.kind() == v1::DiskEntry::KIND_NOT_SENT && !access.disk))
    return absl::InvalidArgumentError("a server reads only the files that it is sent");
  switch (entry.kind()) {
    case v1::DiskEntry::KIND_UNSPECIFIED:
      return sent_->Add(path, Kind::kFile, data);
    case v1::DiskEntry::KIND_MORE:
      return sent_->Append(data, entry.packed() ? entry.data() : std::string_view());
    case v1::DiskEntry::KIND_UPLOADED: {
      v1::File file = MakeFile(EscapeNonUtf8(path), "");
      file.set_digest(EscapeNonUtf8(data));
      RETURN_IF_ERROR(sent_->Add(path, Kind::kFile, ""));
      return AppendContent(file, access);
    }
    case v1::DiskEntry::KIND_LINK:
      return sent_->Add(path, Kind::kSymbolicLink, data);
    case v1::DiskEntry::KIND_UNREADABLE_FILE:
      return sent_->Add(path, Kind::kUnreadable, data);
    case v1::DiskEntry::KIND_NAME_ONLY:
      return sent_->KindAt(path) ? absl::OkStatus()
                                 : sent_->Add(path, Kind::kUnreadable, "it was not sent");
    case v1::DiskEntry::KIND_WORKING_FOLDER:
      sent_->set_working_folder(AsFolder(path));
      [[fallthrough]];
    case v1::DiskEntry::KIND_FOLDER:
    case v1::DiskEntry::KIND_UNREADABLE_FOLDER:
      return sent_->AddFolder(path, data);
    case v1::DiskEntry::KIND_NOT_SENT:
      sent_.reset();
      return absl::OkStatus();
    default:
      return absl::InvalidArgumentError("an entry of the snapshot is of an unknown kind");
  }
}

}  // namespace blizzard::service
