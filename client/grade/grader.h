#ifndef BLIZZARD_CLIENT_GRADE_GRADER_H_
#define BLIZZARD_CLIENT_GRADE_GRADER_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/grade/marker.h"
#include "client/grade/roster.h"
#include "client/grade/test_set.h"
#include "client/report/gradebook_format.h"
#include "client/run/sandbox.h"
#include "client/solution/run_options.h"

namespace blizzard::client {

struct Entrant {
  std::string student;
  std::string language;  // Empty if the submission holds no program.
  std::unique_ptr<Solution> solution;
};

// Proves the toolchain of each language in the class, so that a missing one stops the run
// before anyone is graded.
absl::StatusOr<std::vector<Entrant>> Enter(std::vector<Student> students, const RunOptions& options,
                                           const std::optional<Sandbox>& sandbox);

// Builds and runs `jobs` programs at a time, and hands over the marks in order, on this thread.
absl::Status GradeAll(std::vector<Entrant> entrants, const TestSet& tests, const Marker& marker,
                      int jobs, const std::function<absl::Status(Mark)>& take);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_GRADE_GRADER_H_
