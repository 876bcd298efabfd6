#ifndef BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_
#define BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_

#include <absl/status/statusor.h>

#include <optional>

#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "service/course/roster.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"
#include "service/rpc/call.h"

namespace blizzard::service {

// The whole gradebook, as one page in natural order.
absl::StatusOr<v1::GetGradebookResponse> ReadGradebook(const GradingParts& parts, Call& call,
                                                       v1::GetGradebookRequest request);

// A request's roster.
absl::StatusOr<Roster> ReadRoster(const v1::File& file, const FileAccess& access);

// The caller's stored one, if any.
absl::StatusOr<std::optional<Roster>> StoredRoster(const GradingParts& parts, const Call& call);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_WHOLE_CLASS_H_
