#ifndef BLIZZARD_SERVICE_BATCH_COMPARE_H_
#define BLIZZARD_SERVICE_BATCH_COMPARE_H_

#include <absl/status/statusor.h>

#include "blizzard/v1/batch_service.pb.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"

namespace blizzard::service {

// The handler of CompareBatches, for a request that has been checked.
absl::StatusOr<v1::CompareBatchesResponse> CompareBatches(store::Store& store, Call& call,
                                                          const v1::CompareBatchesRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_COMPARE_H_
