#ifndef BLIZZARD_SERVICE_INPUT_SEARCH_H_
#define BLIZZARD_SERVICE_INPUT_SEARCH_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "proto/files/file_role.h"
#include "service/files/tree.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// A file that may be a case or an answer. With an empty name, it is a folder that could not be
// listed.
struct Candidate {
  enum class Origin : uint8_t {
    kNeighbour,  // Not asked for, but it may be the input or the answer of a file that was.
    kSearched,   // In a folder or an archive that was given.
    kGiven,
  };

  FileRef file;
  TestRole role = TestRole::kNone;
  // As in FileRole. For kUnknownSuffix, true if the content is a case.
  bool certain = false;
  Origin origin = Origin::kSearched;
  bool holds_answers = false;  // Known only of JSON tests, and of files whose role was in doubt.
  uint32_t argument = 0;       // Which of the given paths led to it.

  bool asked_for() const { return origin != Origin::kNeighbour; }
};

using Candidates = std::deque<Candidate>;

struct SearchResult {
  Candidates files;
  std::vector<bool> searched;         // For each path, whether it is a folder or an archive.
  std::vector<std::string> wrappers;  // For each, the one folder that an archive holds, if any.
  std::vector<std::string> notes;     // For the user, about files that were skipped.
};

// Lists the files that `paths` name or contain, in order, and the nearby files that may pair with
// them. Their roles come from their names alone.
//
// INVALID_ARGUMENT if a path does not exist, or is an archive that cannot be read.
absl::StatusOr<SearchResult> SearchPaths(const Tree& tree, const std::vector<std::string>& paths,
                                         FileTable& table);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_SEARCH_H_
