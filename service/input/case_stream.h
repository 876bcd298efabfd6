#ifndef BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
#define BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_

#include <string>

#include "blizzard/puzzle.h"
#include "proto/chunk.h"
#include "service/input/case_file.h"

namespace blizzard::client {

struct CaseOptions {
  std::string rules_name = "boj";
  bool strict = false;
  bool require_answers = false;

  Rules rules() const { return rules_name == "codetree" ? Rules::kCodeTree : Rules::kBoj; }
};

// Reads `tests`, of which there must be at least one, into cases with their answers, a chunk at a
// time. The source never fails: a file that cannot be read gives a case that carries the error.
ChunkSource ReadCases(CaseFiles tests, CaseOptions options);

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
