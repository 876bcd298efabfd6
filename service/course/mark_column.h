#ifndef BLIZZARD_SERVICE_COURSE_MARK_COLUMN_H_
#define BLIZZARD_SERVICE_COURSE_MARK_COLUMN_H_

#include <string>

#include "absl/status/statusor.h"
#include "service/course/roster.h"

namespace blizzard::service {

// Where the marks go in a course site's export, and what the site says they are out of.
struct MarkColumn {
  size_t index;
  double max_points = 0;  // 0 if the export does not say.
  bool decimal_comma = false;

  // The column called `wanted`, or else the only one that can be meant. A gradebook that has no
  // assignment gains one. `wanted` and `assignment_id` may be empty. INVALID_ARGUMENT also if the
  // site would drop the marks in silence.
  static absl::StatusOr<MarkColumn> Find(Roster& roster, const std::string& wanted,
                                         const std::string& assignment_id);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_MARK_COLUMN_H_
