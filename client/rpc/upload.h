#ifndef BLIZZARD_CLIENT_RPC_UPLOAD_H_
#define BLIZZARD_CLIENT_RPC_UPLOAD_H_

#include <absl/status/statusor.h>

#include <map>
#include <string>

#include "client/cases/chunk.h"
#include "client/report/console.h"
#include "client/rpc/batch_client.h"

namespace blizzard::client {

// Stores every chunk under `id` and closes the batch. Cases that it already holds
// are only compared, so this also resumes an upload. INVALID_ARGUMENT if the id
// belongs to other cases.
//
// `source` runs on another thread, so that reading files overlaps with storing.
absl::StatusOr<v1::Batch> Upload(const BatchClient& client, const std::string& id,
                                 const std::map<std::string, std::string>& labels,
                                 const ChunkSource& source, Console* progress = nullptr);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_UPLOAD_H_
