#ifndef BLIZZARD_SERVICE_FILES_TEXT_FILE_H_
#define BLIZZARD_SERVICE_FILES_TEXT_FILE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "blizzard/diagnostic.h"
#include "engine/text/text_window.h"
#include "service/files/decoder.h"

namespace blizzard::service {

// A file of any size, read once as UTF-8 text.
class TextFile {
 public:
  // A pipe or a device that turns up among test files could block for ever.
  enum class Accept : uint8_t { kRegularFile, kAnyStream };

  // A file on disk. Standard input is accepted whatever it is.
  TextFile(const std::string& path, Accept accept);

  // A file of `size` bytes, which `source` reads as pread does.
  using Source = std::function<ssize_t(int64_t offset, std::span<char> into)>;
  TextFile(std::string_view name, int64_t size, Source source);

  // A file that is held in memory.
  TextFile(std::string_view name, std::string bytes);

  // A file that cannot be read, for the reason in `error`.
  TextFile(std::string_view name, Diagnostic error);

  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile();

  // What to call it in a message, as UTF-8.
  const std::string& name() const { return name_; }

  // The file's text. The window must not outlive this object.
  TextWindow Window();

  // Reads all of the text, or stops once it has more than `bytes`. Use only one of Window,
  // ReadAtLeast and NextBlock on a file.
  std::string ReadAtLeast(size_t bytes);

  // The next bytes, not decoded, and valid until the next call. Empty at the end.
  std::string_view NextBlock();

  // For NextBlock on a regular file: as lseek.
  int64_t Seek(int64_t offset, int whence);

  // As pread, for a regular file. Thread-safe.
  ssize_t ReadAt(int64_t offset, std::span<char> into) const;
  int64_t size() const { return size_; }

  // Why the file could not be opened or read. The text then just ends, so check
  // this before trusting what was read.
  const std::optional<Diagnostic>& error() const { return error_; }

  // How much has been read, from 0 to 1; 0 if the size is unknown.
  double progress() const;

 private:
  bool ReadMore(std::string& text);

  std::string name_;
  int descriptor_ = -1;
  Source source_;
  int64_t size_ = 0;
  int64_t read_ = 0;
  std::string block_;
  Decoder decoder_;
  std::optional<Diagnostic> error_;
};

// The error of a file that cannot be read.
Diagnostic Unreadable(const std::string& why);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_TEXT_FILE_H_
