#ifndef BLIZZARD_PROTO_HAND_IN_H_
#define BLIZZARD_PROTO_HAND_IN_H_

#include <absl/status/status.h>

#include <string>

#include "blizzard/v1/grading_service.pb.h"

// What both sides of GradingService need to know about handing in.
namespace blizzard {

using Files = google::protobuf::RepeatedPtrField<v1::File>;

// Both give INVALID_ARGUMENT, with the cause, unless the schema allows the value.
absl::Status CheckAssignmentId(const std::string& id);
absl::Status CheckFiles(const Files& files);

// "ASSIGNMENT/STUDENT", cut to leave room for a "~N".
std::string FirstBatchId(const v1::Submission& submission);

// Whether it waits to be graded, for the first time or again.
inline bool IsWaiting(const v1::Submission& submission) {
  return !submission.has_end_time() || submission.regrading();
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_HAND_IN_H_
