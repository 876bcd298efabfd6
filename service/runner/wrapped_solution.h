#ifndef BLIZZARD_SERVICE_RUNNER_WRAPPED_SOLUTION_H_
#define BLIZZARD_SERVICE_RUNNER_WRAPPED_SOLUTION_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "service/runner/solution.h"

namespace blizzard::service {

// For a solution that changes only how another is run.
class WrappedSolution : public Solution {
 public:
  explicit WrappedSolution(std::shared_ptr<Solution> inner) : inner_(std::move(inner)) {}

  Labels Identify() const override { return inner_->Identify(); }
  std::string toolchain() const override { return inner_->toolchain(); }
  absl::Status Build() override { return inner_->Build(); }
  absl::Status BuildAmongOthers() override { return inner_->BuildAmongOthers(); }
  std::string build_failure() const override { return inner_->build_failure(); }
  v1::File SourceFile(const std::string& path) const override { return inner_->SourceFile(path); }
  std::vector<std::string> Notes() const override { return inner_->Notes(); }

 protected:
  const Solution& inner() const { return *inner_; }

 private:
  const std::shared_ptr<Solution> inner_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_WRAPPED_SOLUTION_H_
