#include "client/files/send.h"

#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/print/text.h"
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

// Puts the digest in place of the content.
absl::Status Upload(const Connection& connection, v1::File& file,
                    const std::string& batch_id = "") {
  const std::string content = std::exchange(*file.mutable_content(), {});
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash = {};
  SHA256(reinterpret_cast<const unsigned char*>(content.data()), content.size(), hash.data());
  file.set_digest(absl::BytesToHexString(std::string(hash.begin(), hash.end())));

  v1::UploadFileRequest request;
  request.set_digest(file.digest());
  request.set_batch_id(batch_id);
  request.set_size(std::ssize(content));
  while (true) {
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&FileStub::UploadFile, request));
    if (reply.stored_size() >= request.size()) return absl::OkStatus();
    request.set_offset(std::max<int64_t>(reply.stored_size(), 0));
    request.mutable_data()->assign(content, request.offset(), kBytesInCall);
  }
}

}  // namespace

absl::StatusOr<Files> SendFiles(const Connection& connection, const Arguments& arguments,
                                Console& console, const std::string& batch_id) {
  // A student's link may not upload, and a hand-in has the request to itself.
  const size_t most =
      arguments.kind == Arguments::Kind::kHandIn ? kMaxMessageBytes - 4096 : kMostInRequest;
  Files files;
  const bool is_in_process = connection.is_in_process();
  RETURN_IF_ERROR(TakeSnapshot(arguments, is_in_process, kPieceMib << 20, [&](v1::File piece) {
    if (files.size() == kMaxCasesPerMessage)
      return absl::InvalidArgumentError("the files are over the limit of " +
                                        SizeText(kMaxSentBytes));
    v1::File& file = *files.Add() = std::move(piece);
    if (is_in_process || (files.size() == 1 && file.content().size() <= most))
      return absl::OkStatus();
    console.ShowProgress(0, (files.size() - 1) * kPieceMib, "MiB sent");
    return Upload(connection, file, batch_id);
  }));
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
