#ifndef BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_
#define BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_

#include "absl/status/statusor.h"
#include "service/course/class_list.h"
#include "service/course/course_parts.h"
#include "service/course/roster.h"

namespace blizzard::service {

// The whole gradebook, as one page in natural order.
absl::StatusOr<v1::GetGradebookResponse> ReadGradebook(const GradingParts& parts, Call& call,
                                                       v1::GetGradebookRequest request);

// Only who is in it.
absl::StatusOr<ClassNames> ReadClassNames(const GradingParts& parts,
                                          const store::AssignmentName& name);

void AddName(const std::string& student, const marks::Standing& standing, ClassNames& names);

// A request's roster.
absl::StatusOr<Roster> ReadRoster(const v1::File& file, const v1::RosterColumns& columns,
                                  const FileAccess& access);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_
