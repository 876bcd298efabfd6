#ifndef BLIZZARD_SERVICE_GRADING_TEST_SET_H_
#define BLIZZARD_SERVICE_GRADING_TEST_SET_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/chunk.h"

namespace blizzard::service {

// Judges every case of the source, and gives the sink their results in order.
using JudgeCall = std::function<absl::Status(const ChunkSource&, const ResultSink&)>;

// The cases that count towards a mark. They carry no answers, since the engine is the authority.
struct TestSet {
  std::vector<Chunk> chunks;
  int size = 0;
  int left_out = 0;    // Cases that break the contest's guarantees, and so would be unfair.
  int invalid = 0;     // If there are any, nobody should be graded.
  std::string digest;  // Changes whenever the cases in `chunks` do.
};

// Judges each case by itself, to decide whether it counts. `say` gets a line for each case that is
// invalid or left out, and for each warning about the others.
absl::StatusOr<TestSet> ValidateTests(const ChunkSource& cases, const JudgeCall& judge,
                                      const std::function<void(std::string_view)>& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_TEST_SET_H_
