#include "service/files/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "blizzard/codes.h"
#include "engine/text/utf8.h"
#include "proto/files/file_role.h"

namespace blizzard::service {
namespace {

constexpr int64_t kLargestBlock = 128 << 10;

int Open(const std::string& path, TextFile::Accept accept) {
  if (path == kStandardInput) return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  // Without O_NONBLOCK, just opening a pipe waits for a writer.
  const int wait = accept == TextFile::Accept::kRegularFile ? O_NONBLOCK : 0;
  return open(path.c_str(), O_RDONLY | O_CLOEXEC | wait);
}

}  // namespace

TextFile::TextFile(const std::string& path, Accept accept)
    : name_(path == kStandardInput ? "stdin" : EscapeNonUtf8(path)),
      descriptor_(Open(path, accept)) {
  struct stat status = {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    error_ = Unreadable(std::generic_category().message(errno));
  } else if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  } else if (accept == Accept::kRegularFile && path != kStandardInput) {
    error_ = Unreadable(kNotRegularFile);
  }
  block_.resize(size_ > 0 ? std::clamp<int64_t>(size_, 256, kLargestBlock) : kLargestBlock);
}

TextFile::TextFile(std::string_view name, int64_t size, Source source)
    : name_(EscapeNonUtf8(name)),
      source_(std::move(source)),
      size_(size),
      block_(std::min(size, kLargestBlock), '\0') {}

TextFile::TextFile(std::string_view name, std::string bytes)
    : TextFile(name, std::ssize(bytes), nullptr) {
  source_ = [bytes = std::move(bytes)](int64_t offset, std::span<char> into) {
    return static_cast<ssize_t>(bytes.copy(into.data(), into.size(), offset));
  };
}

TextFile::TextFile(std::string_view name, Diagnostic error)
    : name_(EscapeNonUtf8(name)), error_(std::move(error)) {}

TextFile::~TextFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

TextWindow TextFile::Window() {
  return TextWindow([this](std::string& text) { return ReadMore(text); });
}

std::string TextFile::ReadAtLeast(size_t bytes) {
  std::string text;
  for (bool more = true; more && text.size() <= bytes;) more = ReadMore(text);
  return text;
}

double TextFile::progress() const {
  return size_ > 0 ? std::min(1.0, static_cast<double>(read_) / static_cast<double>(size_)) : 0;
}

bool TextFile::ReadMore(std::string& text) {
  if (error_) return false;
  const std::string_view block = NextBlock();
  decoder_.Decode(block, text);
  return !block.empty();
}

std::string_view TextFile::NextBlock() {
  if (error_ || (source_ && read_ >= size_)) return {};
  const ssize_t count =
      source_ ? source_(read_, {block_.data(), std::min<size_t>(block_.size(), size_ - read_)})
              : TEMP_FAILURE_RETRY(read(descriptor_, block_.data(), block_.size()));
  if (count < 0) {
    error_ = Unreadable(std::generic_category().message(errno));
    return {};
  }
  read_ += count;
  return {block_.data(), static_cast<size_t>(count)};
}

int64_t TextFile::Seek(int64_t offset, int whence) {
  offset += whence == SEEK_SET ? 0 : whence == SEEK_CUR ? read_ : size_;
  if (offset < 0 || (!source_ && lseek(descriptor_, offset, SEEK_SET) < 0)) return -1;
  read_ = offset;
  return offset;
}

ssize_t TextFile::ReadAt(int64_t offset, std::span<char> into) const {
  return source_ ? source_(offset, into)
                 : TEMP_FAILURE_RETRY(pread(descriptor_, into.data(), into.size(), offset));
}

Diagnostic Unreadable(const std::string& why) {
  return {.code = codes::kUnreadable, .message = "cannot read the file: " + why};
}

}  // namespace blizzard::service
