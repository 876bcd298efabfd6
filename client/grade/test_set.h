#ifndef BLIZZARD_CLIENT_GRADE_TEST_SET_H_
#define BLIZZARD_CLIENT_GRADE_TEST_SET_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "client/cases/case_stream.h"
#include "client/rpc/connection.h"
#include "client/solution/solution.h"

namespace blizzard::client {

// The cases that count towards a mark.
struct TestSet {
  std::vector<Chunk> chunks;
  int size = 0;
  int left_out = 0;  // For being outside the contest's guarantees.
  int invalid = 0;   // If there is any, nobody is to be graded.
  std::string digest;
};

// Has the server check every case, and tells `say` of each that is invalid, is left out or
// has a wrong answer file.
absl::StatusOr<TestSet> VetTests(CaseStream& cases, const Connection& connection, const Say& say);

// Gives `chunks` in turn.
ChunkSource SourceOf(std::vector<Chunk> chunks);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_GRADE_TEST_SET_H_
