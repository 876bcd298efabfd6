#ifndef BLIZZARD_SERVICE_PROBLEM_COMPARISON_H_
#define BLIZZARD_SERVICE_PROBLEM_COMPARISON_H_

#include <absl/status/statusor.h>

#include "blizzard/v1/case.pb.h"
#include "service/base/bytes.h"

namespace blizzard::service {

// Compares token by token, as Kattis's default output validator does, with no more in memory than
// the answer's longest token needs. docs/problems.md has the rules.
absl::StatusOr<v1::Check> Compare(const Bytes& answer, const Bytes& output,
                                  const v1::Comparison& how);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROBLEM_COMPARISON_H_
