#ifndef BLIZZARD_SERVICE_STORE_UPLOADS_H_
#define BLIZZARD_SERVICE_STORE_UPLOADS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "blizzard/v1/file_service.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "proto/chunk.h"
#include "service/store/batches/store.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// Files that owners have uploaded, as FileService describes them. Thread-safe, and every method is
// safe to repeat after any failure.
class Uploads {
 public:
  // Store::Purge deletes an upload that has not been used for this long.
  static constexpr absl::Duration kLifetime = absl::Hours(1);

  // `store` must outlive it.
  explicit Uploads(Store& store) : store_(store) {}

  // As FileService.UploadFile, for a request whose fields are in range. Returns the stored size.
  absl::StatusOr<int64_t> Write(const std::string& owner, const v1::UploadFileRequest& request);

  // Gives `take` the content, a piece at a time, with no transaction open meanwhile.
  // FAILED_PRECONDITION unless the owner has uploaded all of it. The two ids may be empty; they
  // name what it is read for.
  absl::Status Read(const std::string& owner, const std::string& digest,
                    const std::string& batch_id, const std::string& assignment_id,
                    const std::function<absl::Status(std::string_view)>& take);

  // The piece at `offset` of a content that KeepUploads has kept for the assignment.
  // INVALID_ARGUMENT if there is none.
  absl::StatusOr<v1::GetTestFileResponse> ReadKept(int64_t assignment, const std::string& digest,
                                                   int64_t offset);

  // Deletes those that were last sent or read for the batch.
  absl::Status DeleteOfBatch(const BatchName& batch);

 private:
  // The first `size` bytes, which end with a piece. FAILED_PRECONDITION if it has been deleted.
  absl::Status ReadPieces(int64_t key, int64_t size,
                          const std::function<absl::Status(std::string_view)>& take);

  Store& store_;
};

// Keeps the uploads that hold the large contents of `tests` until the assignment is deleted.
// FAILED_PRECONDITION if one is not there.
absl::Status KeepUploads(Transaction& transaction, const std::string& owner, int64_t assignment,
                         const Cases& tests);

// Undoes that for an assignment that is being deleted. They then count as last read for its id.
void ReleaseUploads(Transaction& transaction, int64_t assignment, const std::string& id);

// These delete the uploads that were last read for a batch or an assignment, unless an assignment
// keeps them. They return the bytes that the caller must refund.
int64_t DeleteUploadsOfBatch(Transaction& transaction, const std::string& owner,
                             const std::string& id);
int64_t DeleteUploadsOfAssignment(Transaction& transaction, const std::string& owner,
                                  const std::string& id);

// Removes up to `pieces` pieces of an upload that is deleted or too old. False if there is none.
bool PurgeUploads(Transaction& transaction, int pieces);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_UPLOADS_H_
