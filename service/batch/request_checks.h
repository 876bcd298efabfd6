#ifndef BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_
#define BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <cstdint>
#include <initializer_list>
#include <string>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/settings.pb.h"

// INVALID_ARGUMENT for a request that breaks the schema's rules, whatever is stored.
namespace blizzard::service {

// The parts that checks are made of.
template <typename... Words>
absl::Status Require(bool holds, const Words&... otherwise) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(absl::StrCat(otherwise...));
}

inline absl::Status FirstError(std::initializer_list<absl::Status> checks) {
  absl::Status first;
  for (const absl::Status& check : checks) first.Update(check);
  return first;
}

inline absl::Status NotNegative(const char* field, int64_t value) {
  return Require(value >= 0, field, " is negative");
}

// Written so that NaN is out of range too.
inline absl::Status InRange(const char* field, double value, int most) {
  return Require(value >= 0 && value <= most, field, " is not from 0 to ", most);
}

absl::Status CheckGroups(const google::protobuf::RepeatedPtrField<v1::Group>& groups);
absl::Status CheckWait(const google::protobuf::Duration& wait);
absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels);

absl::Status Check(const v1::ReadOptions& options);
absl::Status Check(const v1::SubmitCasesRequest& request);
absl::Status Check(const v1::GetBatchRequest& request);
absl::Status Check(const v1::ListBatchesRequest& request);
absl::Status Check(const v1::GetCaseResultRequest& request);
absl::Status Check(const v1::ListCaseResultsRequest& request);
absl::Status Check(const v1::WatchBatchRequest& request);
absl::Status Check(const v1::ExportBatchRequest& request);
absl::Status Check(const v1::CompareBatchesRequest& request);
absl::Status Check(const v1::CancelBatchRequest& request);
absl::Status Check(const v1::DeleteBatchRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_
