#ifndef BLIZZARD_CLIENT_INPUT_ROSTER_H_
#define BLIZZARD_CLIENT_INPUT_ROSTER_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "client/input/finder.h"
#include "proto/hand_in.h"

namespace blizzard::client {

struct Student {
  std::string name;             // Composed UTF-8.
  absl::StatusOr<Files> files;  // Or what is wrong with the submission.
};

// Returns a student for each source file, folder or archive in `folder`, in natural order. Entries
// that are or contain a path in `not_students` are skipped, as are class lists and reports, and
// `say` is told of each. `site` is empty, or the one of CourseSites() that named the files.
// INVALID_ARGUMENT if there is no student.
absl::StatusOr<std::vector<Student>> ReadRoster(const std::string& folder, const std::string& site,
                                                const std::vector<std::string>& not_students,
                                                const MessageSink& say);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_INPUT_ROSTER_H_
