#ifndef BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_
#define BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <limits>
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
absl::Status CheckVerdicts(const google::protobuf::RepeatedField<int>& verdicts);
absl::Status CheckWait(const google::protobuf::Duration& wait);
absl::Status CheckLabels(const google::protobuf::Map<std::string, std::string>& labels);

absl::Status Check(const v1::ReadOptions& options);
absl::Status Check(const v1::SubmitCasesRequest& request);
absl::Status Check(const v1::ExportBatchRequest& request);

// Page tokens and page sizes.

// Where a listing goes on: a key of the store's, and an index or a time that is never negative.
struct PagePosition {
  int64_t key = 0;
  int64_t offset = 0;

  int index() const {
    return static_cast<int>(std::min<int64_t>(offset, std::numeric_limits<int>::max() / 2));
  }
};

// `query` is any text that is equal only for the same listing. A token holds no
// secret and gives no access, so it is not signed, and it outlives the server.
std::string MakePageToken(const std::string& query, const PagePosition& position);

// INVALID_ARGUMENT unless MakePageToken gave `token` for the same query.
absl::StatusOr<PagePosition> ReadPageToken(const std::string& query, const std::string& token);

// The same, but it gives `first` if there is no token.
inline absl::StatusOr<PagePosition> StartOfPage(const std::string& query, const std::string& token,
                                                PagePosition first = {}) {
  return token.empty() ? first : ReadPageToken(query, token);
}

// What a request's page_size stands for.
inline int PageSize(int asked, int usual, int most) {
  return asked == 0 ? usual : std::min(asked, most);
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_REQUEST_CHECKS_H_
