#ifndef BLIZZARD_SERVICE_LOCAL_PROGRAM_H_
#define BLIZZARD_SERVICE_LOCAL_PROGRAM_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>

#include "blizzard/v1/settings.pb.h"
#include "proto/local.h"
#include "proto/report.h"
#include "service/input/case_file.h"
#include "service/input/test_source.h"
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

// The sandbox for `program` and for its checker, or none. Where bubblewrap does not work and the
// user has not insisted, `say` is warned. `as_nobody` is as in RunOptions.
absl::StatusOr<std::optional<Sandbox>> SandboxFor(const Program& program, const CaseFiles& tests,
                                                  bool has_checker, const MessageSink& say,
                                                  bool as_nobody = false);

// Not yet built. `settings` are those of `tests`, which then need no answers, and are marked so.
absl::StatusOr<std::unique_ptr<Solution>> OpenSolution(const Program& program,
                                                       const v1::RunSettings& settings,
                                                       CaseFiles& tests,
                                                       const std::optional<Sandbox>& available,
                                                       bool as_nobody = false);

// For cases that the caller makes. If it does not compile, `say` has been told why.
absl::StatusOr<std::unique_ptr<Solution>> BuiltWithoutTests(const Program& program,
                                                            const MessageSink& say);

// The kit of `tests`, with the checker of their settings built. That never runs as nobody, who
// could then read its files.
absl::StatusOr<TestKit> KitFor(const TestSource& tests, const Settings& settings,
                               const std::optional<Sandbox>& sandbox);

// For TestSource::Options, from a path that may be a pipe's.
absl::StatusOr<std::optional<v1::File>> ReadSettingsFile(const std::optional<std::string>& path);

// Builds `solution`, and shows the compiler's messages if that fails.
absl::Status BuildAndShowErrors(Solution& solution, const MessageSink& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_PROGRAM_H_
