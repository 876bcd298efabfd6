#include "client/files/send.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <system_error>
#include <utility>

#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/print/text.h"
#include "proto/sha256.h"
#include "proto/sizes.h"
#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// A request may have three such: tests, a class and a roster.
constexpr size_t kMostInRequest = 1 << 20;
constexpr size_t kBytesInCall = 1 << 20;  // The server holds several copies of it.

// As many of these as a request may have files come to kMaxSentBytes.
constexpr int64_t kPieceMib = 9;

// `read` gives up to kBytesInCall from an offset. Returns the digest.
absl::StatusOr<std::string> Upload(const Connection& connection, int64_t size,
                                   const std::function<std::string(int64_t)>& read,
                                   const std::string& batch_id) {
  Sha256 hash;
  for (int64_t offset = 0; offset < size; offset += kBytesInCall) hash.Add(read(offset));

  v1::UploadFileRequest request;
  request.set_digest(hash.Hex());
  request.set_batch_id(batch_id);
  request.set_size(size);
  while (true) {
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&FileStub::UploadFile, request));
    if (reply.stored_size() >= size) return request.digest();
    request.set_offset(std::max<int64_t>(reply.stored_size(), 0));
    request.set_data(read(request.offset()));
    if (request.data().empty()) return absl::UnavailableError("cannot read a file to its end");
  }
}

// Puts the digest in place of the content.
absl::Status Upload(const Connection& connection, v1::File& file,
                    const std::string& batch_id = "") {
  const std::string content = std::exchange(*file.mutable_content(), {});
  const auto read = [&content](int64_t offset) { return content.substr(offset, kBytesInCall); };
  ASSIGN_OR_RETURN(*file.mutable_digest(), Upload(connection, std::ssize(content), read, batch_id));
  return absl::OkStatus();
}

std::string BlockAt(int descriptor, int64_t offset) {
  std::string block(kBytesInCall, '\0');
  block.resize(std::max<ssize_t>(pread(descriptor, block.data(), block.size(), offset), 0));
  return block;
}

}  // namespace

absl::StatusOr<Files> SendFiles(const Connection& connection, const Arguments& arguments,
                                Console& console, const std::string& batch_id) {
  // A student's link may not upload, and a hand-in has the request to itself.
  const size_t most =
      arguments.kind == Arguments::Kind::kHandIn ? kMaxMessageBytes - 4096 : kMostInRequest;
  Files files;
  const bool is_in_process = connection.is_in_process();
  int64_t sent = 0;
  const auto show_progress = [&](int64_t more) {
    console.ShowProgress(0, std::exchange(sent, sent + more) >> 20, "MiB sent");
  };
  const auto upload = [&](int descriptor, int64_t size) {
    show_progress(size);
    return Upload(connection, size, std::bind_front(BlockAt, descriptor), batch_id);
  };
  const auto take = [&](v1::File piece) {
    if (files.size() == kMaxCasesPerMessage)
      return absl::InvalidArgumentError("the files are over the limit of " +
                                        SizeText(kMaxSentBytes));
    v1::File& file = *files.Add() = std::move(piece);
    if (is_in_process || (files.size() == 1 && file.content().size() <= most))
      return absl::OkStatus();
    show_progress(std::ssize(file.content()));
    return Upload(connection, file, batch_id);
  };
  RETURN_IF_ERROR(TakeSnapshot(arguments, is_in_process, kPieceMib << 20, take, upload));
  return files;
}

absl::StatusOr<v1::File> SendFile(const Connection& connection, const std::string& path) {
  const bool is_stdin = path == kStandardInput;
  const Descriptor descriptor(is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  v1::File file = MakeFile(is_stdin ? "stdin" : EscapeNonUtf8(path), "");
  std::string block(kMostInRequest / 16, '\0');
  // The service refuses one that is over the largest limit.
  for (ssize_t count = 1; count > 0 && file.content().size() <= kMaxRosterBytes;) {
    count = descriptor.ok() ? TEMP_FAILURE_RETRY(read(descriptor.get(), block.data(), block.size()))
                            : -1;
    if (count < 0)
      return absl::InvalidArgumentError(
          file.name() + ": cannot read the file: " + std::generic_category().message(errno));
    file.mutable_content()->append(block, 0, count);
  }
  if (file.content().size() > kMostInRequest) RETURN_IF_ERROR(Upload(connection, file));
  return file;
}

}  // namespace blizzard::client
