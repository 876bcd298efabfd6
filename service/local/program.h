#ifndef BLIZZARD_SERVICE_LOCAL_PROGRAM_H_
#define BLIZZARD_SERVICE_LOCAL_PROGRAM_H_

#include <absl/status/statusor.h>

#include <memory>

#include "blizzard/v1/settings.pb.h"
#include "proto/local.h"
#include "proto/report.h"
#include "service/input/case_file.h"
#include "service/program/sources.h"
#include "service/runner/sandbox.h"
#include "service/runner/solution.h"

// From what the user has said of a program to a Solution.
namespace blizzard::service {

int JobsOf(const RunPlace& place);

// A sandbox that hides the place's secrets, and the paths and real folders of `tests`.
absl::StatusOr<Sandbox> MakeSandbox(const RunPlace& place, const CaseFiles& tests);

// The source code of `program`, which has some. An error is the fault of its files.
absl::StatusOr<Sources> ReadProgram(const Program& program, const v1::RunSettings& settings);

// Not yet built. `settings` are those of `tests`, which then need no answers, and are marked so.
// `as_nobody` is as in RunOptions.
absl::StatusOr<std::unique_ptr<Solution>> OpenSolution(const Program& program,
                                                       const v1::RunSettings& settings,
                                                       CaseFiles& tests, const MessageSink& say,
                                                       bool as_nobody = false);

// Builds `solution`, and shows the compiler's messages if that fails.
absl::Status BuildAndShowErrors(Solution& solution, const MessageSink& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_PROGRAM_H_
