#ifndef BLIZZARD_SERVICE_ANALYSIS_WATCH_H_
#define BLIZZARD_SERVICE_ANALYSIS_WATCH_H_

#include <absl/status/statusor.h>

#include <functional>
#include <span>

#include "blizzard/v1/diagnosis.pb.h"
#include "engine/bounds.h"
#include "service/analysis/case_runner.h"

namespace blizzard::service {

// The case and the result alone.
v1::Failure FailureOf(const CaseRunner& runner, const CaseRun& run);

// Adds to `failure`, which is that of `run`, where in its own source the solution goes wrong: what
// the sanitizers find, the loop that it does not leave, or its divergence. `alike` are other runs
// that fail as this one does, and may be none. It makes more runs, all within `bounds`.
//
// If only another run shows the divergence, it is offered to `replace`. That returns whether it has
// made `failure` that run's.
absl::Status WatchFailure(CaseRunner& runner, const CaseRun& run, std::span<const CaseRun> alike,
                          const Bounds& bounds, v1::Failure& failure,
                          const std::function<bool(const CaseRun&)>& replace = nullptr);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_WATCH_H_
