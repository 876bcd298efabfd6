#ifndef BLIZZARD_SERVICE_LOCAL_LOCAL_H_
#define BLIZZARD_SERVICE_LOCAL_LOCAL_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "proto/local.h"
#include "proto/report.h"
#include "proto/rpc/connection.h"

// The functions of a LocalWork.
namespace blizzard::service {

const LocalWork& ThisMachine();

absl::StatusOr<std::unique_ptr<OwnWorker>> StartOwnWorker(const Connection& connection,
                                                          const OwnWorker::Options& options);
absl::Status JudgeSolution(const SolutionRun& run,
                           const std::function<absl::StatusOr<Connection>()>& connect,
                           const ReportSink& sink);
absl::StatusOr<bool> WatchCase(const Program& program, v1::ExplainRequest& request,
                               const MessageSink& say);
absl::Status HuntFailure(const HuntRun& run, const ReportSink& sink);
absl::Status StressTest(const HuntRun& run, const ReportSink& sink);  // A hunt with a reference.

absl::Status SolveFile(const std::string& path, const v1::ReadOptions& options,
                       const ReportSink& sink);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_LOCAL_H_
