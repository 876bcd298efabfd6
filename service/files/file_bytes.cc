#include "service/files/file_bytes.h"

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/files/decoder.h"
#include "service/files/spool.h"

namespace blizzard::service {

absl::StatusOr<Bytes> BytesOf(std::shared_ptr<const TextFile> file) {
  if (const auto& error = file->error()) return absl::InvalidArgumentError(error->message);
  const int64_t size = file->size();
  return Bytes(size, std::bind_front(&TextFile::ReadAt, std::move(file)));
}

absl::StatusOr<Bytes> Decoded(const Bytes& bytes) {
  const auto spool = std::make_shared<Spool>();
  Decoder decoder;
  const auto add = [&](std::string_view block) {
    std::string text;
    decoder.Decode(block, text);
    if (spool->size() == 0 && text.starts_with(kByteOrderMark))
      text.erase(0, kByteOrderMark.size());
    return spool->Append(text, {});
  };
  RETURN_IF_ERROR(bytes.ForEachBlock(add));
  RETURN_IF_ERROR(add(""));
  return Bytes(spool->size(), std::bind_front(&Spool::Read, spool));
}

absl::StatusOr<Bytes> DecodedIfMarked(const Bytes& bytes) {
  ASSIGN_OR_RETURN(const std::string start, bytes.Start(4));
  return HasByteOrderMark(start) ? Decoded(bytes) : bytes;
}

}  // namespace blizzard::service
