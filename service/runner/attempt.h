#ifndef BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_
#define BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_

#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/program/run_options.h"
#include "service/runner/process.h"
#include "service/runner/stack_trace_reader.h"

namespace blizzard::service {

// What the supervisor must enforce on each attempt.
supervisor::Limits LimitsFor(const RunOptions& options, double default_cpu_seconds);

// What the judge needs to know of a run: how it ended, its output and its figures.
v1::Attempt AttemptOf(const ProcessResult& result, const supervisor::Limits& limits,
                      const StackTraceReader& reader);

// The attempt of a solution that does not compile.
v1::Attempt CompileError(const std::string& why);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_
