#ifndef BLIZZARD_TESTS_SERVICE_STORE_UPLOADING_H_
#define BLIZZARD_TESTS_SERVICE_STORE_UPLOADING_H_

#include <cstdint>
#include <string>

#include "blizzard/v1/file_service.pb.h"
#include "proto/sha256.h"

namespace blizzard::store {

// The request that uploads content.substr(offset, size).
inline v1::UploadFileRequest Piece(const std::string& content, size_t offset = 0,
                                   size_t size = std::string::npos) {
  Sha256 hash;
  hash.Add(content);
  v1::UploadFileRequest request;
  request.set_digest(hash.Hex());
  request.set_size(std::ssize(content));
  request.set_offset(static_cast<int64_t>(offset));
  request.set_data(content.substr(offset, size));
  return request;
}

}  // namespace blizzard::store

#endif  // BLIZZARD_TESTS_SERVICE_STORE_UPLOADING_H_
