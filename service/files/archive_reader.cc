#include "service/files/archive_reader.h"

#include <absl/cleanup/cleanup.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <memory>
#include <string_view>
#include <system_error>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

constexpr size_t kBlockBytes = 64 << 10;

absl::Status OverLimit(const std::string& what) {
  return absl::InvalidArgumentError(what +
                                    ", the limit for an archive; unpack it, and judge the folder");
}

absl::Status ExpandsTooFar() {
  return OverLimit(absl::StrCat("it expands past ", kMaxArchiveBytes >> 20, " MiB"));
}

// Feeds libarchive from zlib, since libarchive's own gzip filter does not check
// the checksum, and a damaged digit would pass.
class Gunzip {
 public:
  explicit Gunzip(int descriptor) : file_(gzdopen(dup(descriptor), "rb"), gzclose) {}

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
    if (!status_.ok()) return -1;
    const int count = gzread(file_.get(), block_.data(), kBlockBytes);
    int error = Z_MEM_ERROR;
    gzerror(file_.get(), &error);
    // zlib 1.3.2 reports a cut along with the last bytes, and forgets it on the next read.
    if (count < 0 || error != Z_OK) {
      status_ = absl::InvalidArgumentError("it is damaged or cut short");
    }
    expanded_ += count;
    if (expanded_ > kMaxArchiveBytes) status_ = ExpandsTooFar();
    return status_.ok() ? count : -1;
  }

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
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
absl::StatusOr<std::string> ReadData(archive* reader, archive_entry* header) {
  if (archive_entry_is_encrypted(header) != 0)
    return absl::PermissionDeniedError("it needs a password");
  const auto size = static_cast<size_t>(archive_entry_size(header));
  std::string bytes(size + 1, 0);
  for (size_t filled = 0; filled <= size;) {
    const la_ssize_t count = archive_read_data(reader, &bytes[filled], bytes.size() - filled);
    if (count < 0) return absl::DataLossError(ErrorOf(reader));
    if (count == 0 && filled < size) break;
    if (count == 0) {
      bytes.pop_back();
      return bytes;
    }
    filled += count;
  }
  return absl::DataLossError("its size is not the one that the archive states");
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

// A search keeps the whole path of every folder, so a short archive could fill the memory.
class PathLimits {
 public:
  absl::Status Add(const ArchiveEntry& entry) {
    const std::string_view path = entry.path;
    const auto refuse = [path](const std::string& why) {
      return OverLimit(absl::StrCat("its entry ", Quoted(path), " ", why));
    };
    if (std::max(path.size(), entry.target.size()) > kMaxArchivePathBytes) {
      return refuse(absl::StrCat("has a path of over ", kMaxArchivePathBytes, " bytes"));
    }
    name_bytes_ += path.size() + entry.target.size();
    int depth = 0;
    for (size_t end = 0; (end = path.find_first_of("/\\", end + 1)) != std::string_view::npos;) {
      if (++depth > kMaxArchiveDepth) {
        return refuse(absl::StrCat("is over ", kMaxArchiveDepth, " folders deep"));
      }
      if (folders_.emplace(path.substr(0, end)).second) name_bytes_ += end;
    }
    if (std::ssize(folders_) > kMaxArchiveEntries) {
      return OverLimit(absl::StrCat("it has over ", kMaxArchiveEntries, " folders"));
    }
    if (name_bytes_ <= kMaxArchiveNameBytes) return absl::OkStatus();
    return OverLimit(absl::StrCat("its paths add up to over ", kMaxArchiveNameBytes >> 20, " MiB"));
  }

 private:
  absl::flat_hash_set<std::string> folders_;
  size_t name_bytes_ = 0;
};

absl::Status VisitAll(archive* reader, const std::function<void(const ArchiveEntry&)>& visit) {
  int64_t room = kMaxArchiveBytes;
  PathLimits paths;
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
    if (size < 0 || size > room) return ExpandsTooFar();
    const ArchiveEntry entry = EntryOf(reader, header);
    RETURN_IF_ERROR(paths.Add(entry));
    room -= size;
    visit(entry);
  }
}

absl::Status VisitArchive(int descriptor, const std::function<void(const ArchiveEntry&)>& visit) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_format_tar(reader.get());
  std::array<char, 2> magic = {};
  if (pread(descriptor, magic.data(), magic.size(), 0) == 2 &&
      magic == std::array{'\x1F', '\x8B'}) {
    Gunzip gunzip(descriptor);
    absl::Status visited =
        archive_read_open(reader.get(), &gunzip, nullptr, Gunzip::Feed, nullptr) == ARCHIVE_OK
            ? VisitAll(reader.get(), visit)
            : absl::InvalidArgumentError("it holds no tar archive");
    if (visited.ok()) gunzip.ReadToChecksum();
    return gunzip.status().ok() ? visited : gunzip.status();
  }
  // Only the reader that needs the directory at the end notices a zip that is cut short.
  archive_read_support_format_zip_seekable(reader.get());
  if (archive_read_open_fd(reader.get(), descriptor, kBlockBytes) != ARCHIVE_OK) {
    return absl::InvalidArgumentError("it is cut short, or is neither a zip nor a tar archive");
  }
  return VisitAll(reader.get(), visit);
}

}  // namespace

absl::Status ForEachEntry(const std::string& path,
                          const std::function<void(const ArchiveEntry&)>& visit) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return absl::InvalidArgumentError(std::generic_category().message(errno));
  // libarchive converts names to the thread's locale, and loses those that it cannot.
  const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [descriptor, utf8, before = uselocale(utf8)] {
    uselocale(before);
    if (utf8 != nullptr) freelocale(utf8);
    close(descriptor);
  };
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    return absl::InvalidArgumentError("it is not a regular file");
  }
  return VisitArchive(descriptor, visit);
}

}  // namespace blizzard::client
