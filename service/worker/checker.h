#ifndef BLIZZARD_SERVICE_WORKER_CHECKER_H_
#define BLIZZARD_SERVICE_WORKER_CHECKER_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <memory>
#include <mutex>
#include <stop_token>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "service/base/bytes.h"
#include "service/runner/runner.h"

namespace blizzard::service {

// What a checker or a generator may take, other than time.
inline constexpr int kStaffProgramMemoryMib = 2048;

// Whether the error is that a checker does not build, or has crashed, hung or given up. That is
// FAILED_PRECONDITION, and another try or another machine would not mend it.
bool IsCheckerFault(const absl::Status& status);

// A checker on this machine. It is built once, when it is first needed. Thread-safe.
class Checker {
 public:
  // `program` is made of the files in `settings`.
  Checker(const v1::Checker& settings, std::unique_ptr<SourceSolution> program)
      : protocol_(settings.protocol()),
        cpu_seconds_(settings.cpu_seconds()),
        program_(std::move(program)) {}

  absl::Status Build();

  // As TestKit::run_checker. Errors name the test.
  absl::StatusOr<v1::Check> Run(const std::stop_token& stop, const v1::Case& test,
                                const Bytes& input, const Bytes& answer, const Bytes& output);

 private:
  const v1::Checker::Protocol protocol_;
  const double cpu_seconds_;
  const std::unique_ptr<SourceSolution> program_;
  std::mutex building_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_CHECKER_H_
