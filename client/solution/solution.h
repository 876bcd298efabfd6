#ifndef BLIZZARD_CLIENT_SOLUTION_SOLUTION_H_
#define BLIZZARD_CLIENT_SOLUTION_SOLUTION_H_

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "blizzard/v1/case.pb.h"

namespace blizzard::client {

using Labels = std::map<std::string, std::string>;

// Takes a line for the user.
using Say = std::function<void(std::string_view)>;

// The keys of the labels that tell one solution's batch from another's.
inline constexpr const char* kSolutionLabel = "blizzard.solution";
inline constexpr const char* kLimitsLabel = "blizzard.limits";

// Where attempts come from. Whatever is the solution's fault is in the attempt; an error is
// the operator's (INVALID_ARGUMENT) or the machine's.
class Solution {
 public:
  virtual ~Solution() = default;

  // They change with anything that could change an attempt.
  virtual Labels Identify() const = 0;

  // Once, before any attempt. `say` gets what the compiler says of a failed build.
  virtual absl::Status Build(const Say& /*say*/) { return absl::OkStatus(); }

  // After Build: whether every attempt will be a compile error.
  virtual bool broken() const { return false; }

  // `input` is the case in the clean contest format. Thread-safe.
  virtual absl::StatusOr<v1::Attempt> Attempt(const v1::Case& test,
                                              const std::string& input) const = 0;

  // After every case has had its attempt.
  virtual void Finish(const Say& /*say*/) const {}
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_SOLUTION_H_
