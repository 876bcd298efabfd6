#include "service/files/archive_reader.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

constexpr size_t kBlockBytes = 64 << 10;
constexpr std::string_view kGzipMagic = "\x1F\x8B";

absl::Status OverLimit(const std::string& what) {
  return absl::InvalidArgumentError(what +
                                    ", the limit for an archive; unpack it, and judge the folder");
}

absl::Status ExpandsTooFar(int64_t max_bytes) {
  return OverLimit(absl::StrCat("it expands past ", max_bytes >> 20, " MiB"));
}

// Feeds libarchive from zlib, since libarchive's own gzip filter does not check
// the checksum, and a damaged digit would pass.
class Gunzip {
 public:
  Gunzip(TextFile& file, int64_t max_bytes) : file_(file), max_bytes_(max_bytes) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK)
      status_ = absl::ResourceExhaustedError("zlib cannot start");
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  static la_ssize_t Feed(archive* /*reader*/, void* self, const void** block) {
    *block = static_cast<Gunzip*>(self)->block_.data();
    return static_cast<Gunzip*>(self)->Read();
  }

  // The checksum comes after the end of the tar, where libarchive stops reading.
  void ReadToChecksum() {
    while (Read() > 0) continue;
  }

  const absl::Status& status() const { return status_; }

 private:
  int Read() {
    stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
    stream_.avail_out = kBlockBytes;
    while (status_.ok() && stream_.avail_out == kBlockBytes) {
      if (stream_.avail_in == 0) {
        const std::string_view bytes = file_.NextBlock();
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
        stream_.avail_in = bytes.size();
      }
      // One gzip stream may be followed by another, or by padding.
      if (ended_ && (stream_.avail_in == 0 || *stream_.next_in != kGzipMagic[0])) return 0;
      if (ended_) inflateReset(&stream_);
      const int result = inflate(&stream_, Z_NO_FLUSH);
      ended_ = result == Z_STREAM_END;
      if (!ended_ && result != Z_OK)
        status_ = absl::InvalidArgumentError("it is damaged or cut short");
    }
    expanded_ += static_cast<int64_t>(kBlockBytes - stream_.avail_out);
    if (expanded_ > max_bytes_) status_ = ExpandsTooFar(max_bytes_);
    return status_.ok() ? static_cast<int>(kBlockBytes - stream_.avail_out) : -1;
  }

  TextFile& file_;
  const int64_t max_bytes_;
  z_stream stream_ = {};
  bool ended_ = false;
  std::string block_ = std::string(kBlockBytes, 0);
  int64_t expanded_ = 0;
  absl::Status status_;
};

std::string Text(const char* text) { return text == nullptr ? "" : text; }

std::string ErrorOf(archive* reader) {
  const std::string error = Text(archive_error_string(reader));
  return error.empty() ? "no cause given" : std::string(absl::StripAsciiWhitespace(error));
}

// The size in the header may be false, so it is checked against the data.
absl::Status ReadData(archive* reader, archive_entry* header,
                      const std::function<absl::Status(std::string_view)>& take) {
  if (archive_entry_is_encrypted(header) != 0) return absl::DataLossError("it needs a password");
  std::string block(std::min<size_t>(archive_entry_size(header) + 1, kBlockBytes), 0);
  for (int64_t left = archive_entry_size(header);;) {
    const la_ssize_t count = archive_read_data(reader, block.data(), block.size());
    if (count < 0) return absl::DataLossError(ErrorOf(reader));
    if (count > left || (count == 0 && left > 0))
      return absl::DataLossError("its size is not the one that the archive states");
    if (count == 0) return absl::OkStatus();
    RETURN_IF_ERROR(take(std::string_view(block).substr(0, count)));
    left -= count;
  }
}

ArchiveEntry EntryOf(archive* reader, archive_entry* header) {
  using Kind = ArchiveEntry::Kind;
  ArchiveEntry entry = {.kind = Kind::kOther, .path = Text(archive_entry_pathname(header))};
  const mode_t type = archive_entry_filetype(header);
  if (archive_entry_hardlink(header) != nullptr) {
    entry.kind = Kind::kHardLink;
    entry.target = archive_entry_hardlink(header);
  } else if (S_ISLNK(type)) {
    entry.kind = Kind::kSymbolicLink;
    entry.target = Text(archive_entry_symlink(header));
  } else if (S_ISDIR(type)) {
    entry.kind = Kind::kFolder;
  } else if (S_ISREG(type)) {
    entry.kind = Kind::kFile;
    entry.size = archive_entry_size(header);
    entry.read = std::bind_front(ReadData, reader, header);
  }
  return entry;
}

// A tar ends in blocks of zeros, but libarchive also accepts one that stops between two entries.
absl::Status CheckEnd(archive* reader) {
  constexpr int kTarBlockBytes = 512;
  const bool cut =
      (archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
      archive_filter_bytes(reader, 0) - archive_read_header_position(reader) < kTarBlockBytes;
  return cut ? absl::InvalidArgumentError("it is damaged or cut short") : absl::OkStatus();
}

absl::Status CheckPath(const ArchiveEntry& entry) {
  const auto refuse = [&entry](const std::string& why) {
    return OverLimit(absl::StrCat("its entry ", Quoted(entry.path), " ", why));
  };
  if (std::max(entry.path.size(), entry.target.size()) > kMaxArchivePathBytes)
    return refuse(absl::StrCat("has a path of over ", kMaxArchivePathBytes, " bytes"));
  const auto depth = std::ranges::count(entry.path, '/') + std::ranges::count(entry.path, '\\');
  return depth > kMaxArchiveDepth
             ? refuse(absl::StrCat("is over ", kMaxArchiveDepth, " folders deep"))
             : absl::OkStatus();
}

absl::Status VisitAll(archive* reader, int64_t max_bytes, const EntryVisitor& visit) {
  int64_t room = max_bytes;
  for (int64_t count = 0;; ++count) {
    archive_entry* header = nullptr;
    const int read = archive_read_next_header(reader, &header);
    if (read == ARCHIVE_EOF) return CheckEnd(reader);
    // A warning is about a name that is not in the encoding that it claims.
    if ((read != ARCHIVE_OK && read != ARCHIVE_WARN) || archive_entry_pathname(header) == nullptr) {
      return absl::InvalidArgumentError("it is damaged: " + ErrorOf(reader));
    }
    if (count == kMaxArchiveEntries) {
      return OverLimit(absl::StrCat("it has over ", kMaxArchiveEntries, " entries"));
    }
    const int64_t size = archive_entry_size(header);
    if (size < 0 || size > room) return ExpandsTooFar(max_bytes);
    const ArchiveEntry entry = EntryOf(reader, header);
    RETURN_IF_ERROR(CheckPath(entry));
    room -= size;
    RETURN_IF_ERROR(visit(entry));
  }
}

absl::Status VisitArchive(TextFile& file, int64_t max_bytes, const EntryVisitor& visit) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_format_tar(reader.get());
  const bool is_gzip = file.NextBlock().starts_with(kGzipMagic);
  if (file.error()) return absl::InvalidArgumentError(file.error()->message);
  file.Seek(0, SEEK_SET);
  if (is_gzip) {
    Gunzip gunzip(file, max_bytes);
    absl::Status visited =
        archive_read_open(reader.get(), &gunzip, nullptr, Gunzip::Feed, nullptr) == ARCHIVE_OK
            ? VisitAll(reader.get(), max_bytes, visit)
            : absl::InvalidArgumentError("it holds no tar archive");
    if (visited.ok()) gunzip.ReadToChecksum();
    return gunzip.status().ok() ? visited : gunzip.status();
  }
  // Only the reader that needs the directory at the end notices a zip that is cut short.
  archive_read_support_format_zip_seekable(reader.get());
  archive_read_set_seek_callback(
      reader.get(), [](archive*, void* self, la_int64_t offset, int whence) -> la_int64_t {
        const int64_t place = static_cast<TextFile*>(self)->Seek(offset, whence);
        return place < 0 ? ARCHIVE_FATAL : place;
      });
  const auto feed = [](archive*, void* self, const void** block) -> la_ssize_t {
    const std::string_view bytes = static_cast<TextFile*>(self)->NextBlock();
    *block = bytes.data();
    return std::ssize(bytes);
  };
  if (archive_read_open(reader.get(), &file, nullptr, feed, nullptr) != ARCHIVE_OK) {
    return absl::InvalidArgumentError("it is cut short, or is neither a zip nor a tar archive");
  }
  return VisitAll(reader.get(), max_bytes, visit);
}

}  // namespace

absl::Status ForEachEntry(TextFile& file, int64_t max_bytes, const EntryVisitor& visit) {
  // libarchive converts names to the thread's locale, and loses those that it cannot.
  const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [utf8, before = uselocale(utf8)] {
    uselocale(before);
    if (utf8 != nullptr) freelocale(utf8);
  };
  return VisitArchive(file, max_bytes, visit);
}

}  // namespace blizzard::service
