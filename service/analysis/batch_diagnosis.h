#ifndef BLIZZARD_SERVICE_ANALYSIS_BATCH_DIAGNOSIS_H_
#define BLIZZARD_SERVICE_ANALYSIS_BATCH_DIAGNOSIS_H_

#include <absl/status/statusor.h>

#include <string>

#include "blizzard/v1/diagnosis.pb.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"

namespace blizzard::service {

// Diagnoses a stored batch under the rules of its first failure.
absl::StatusOr<v1::Diagnosis> DiagnoseBatch(store::Store& store, const Call& call,
                                            const std::string& id);

// Adds BatchService.DiagnoseBatch, from here so that no code which gives or stores a verdict
// depends on the known mistakes. `store` must outlive the service.
void AddDiagnoseBatch(Service& batch_service, store::Store& store);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_BATCH_DIAGNOSIS_H_
