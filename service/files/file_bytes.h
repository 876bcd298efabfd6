#ifndef BLIZZARD_SERVICE_FILES_FILE_BYTES_H_
#define BLIZZARD_SERVICE_FILES_FILE_BYTES_H_

#include <absl/status/statusor.h>

#include <memory>

#include "service/base/bytes.h"
#include "service/files/text_file.h"

namespace blizzard::service {

// The file as it is. INVALID_ARGUMENT if it could not be opened.
absl::StatusOr<Bytes> BytesOf(std::shared_ptr<const TextFile> file);

// As UTF-8 with no byte-order mark, from any encoding that Decoder knows.
absl::StatusOr<Bytes> Decoded(const Bytes& bytes);

// The same for bytes that start with a byte-order mark, and so are surely text. Others stay as they
// are.
absl::StatusOr<Bytes> DecodedIfMarked(const Bytes& bytes);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_FILE_BYTES_H_
