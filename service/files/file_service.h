#ifndef BLIZZARD_SERVICE_FILES_FILE_SERVICE_H_
#define BLIZZARD_SERVICE_FILES_FILE_SERVICE_H_

#include "service/rpc/call.h"
#include "service/store/batches/store.h"

namespace blizzard::service {

// blizzard.v1.FileService on `store`, which must outlive it.
Service FileService(store::Store& store, int max_calls);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_FILE_SERVICE_H_
