#ifndef BLIZZARD_SERVICE_STORE_BATCHES_PACKED_TEXT_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_PACKED_TEXT_H_

#include "blizzard/v1/case.pb.h"

namespace blizzard::store {

// Release 1.1.0 stored some cases' texts packed, in a field that the schema now reserves. This
// gives such a case its `text`, and leaves any other as it is.
void RestorePackedText(v1::Case& test);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_PACKED_TEXT_H_
