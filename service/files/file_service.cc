#include "service/files/file_service.h"

#include <cstdint>
#include <string>

#include "blizzard/v1/file_service.pb.h"
#include "proto/batch_id.h"
#include "proto/limits.h"
#include "proto/sha256.h"
#include "proto/support/status_macros.h"
#include "service/store/uploads.h"

namespace blizzard::service {
namespace {

absl::Status CheckUpload(const v1::UploadFileRequest& request) {
  if (!IsSha256Hex(request.digest())) {
    return absl::InvalidArgumentError("digest must be a SHA-256, as 64 lower-case hex digits");
  }
  if (request.size() < 0 || request.size() > kMaxUploadBytes)
    return absl::InvalidArgumentError("size must be from 0 to 2 GiB");
  if (request.offset() < 0 || request.offset() > request.size() - std::ssize(request.data()))
    return absl::InvalidArgumentError("the piece must lie within the file's size");
  return request.batch_id().empty() ? absl::OkStatus() : CheckBatchId(request.batch_id());
}

}  // namespace

Service FileService(store::Store& store, int max_calls) {
  const auto upload =
      [&store](const Call& call,
               const v1::UploadFileRequest& request) -> absl::StatusOr<v1::UploadFileResponse> {
    RETURN_IF_ERROR(CheckUpload(request));
    ASSIGN_OR_RETURN(const int64_t stored, store::Uploads(store).Write(call.owner(), request));
    v1::UploadFileResponse reply;
    reply.set_stored_size(stored);
    return reply;
  };
  return {.name = "blizzard.v1.FileService",
          .methods = {{"UploadFile", Unary<v1::UploadFileRequest, v1::UploadFileResponse>(upload)}},
          .max_calls = max_calls};
}

}  // namespace blizzard::service
