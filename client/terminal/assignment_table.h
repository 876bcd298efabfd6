#ifndef BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
#define BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_

#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"

namespace blizzard::client {

// What `assign` has done, as one line.
std::string DescribePut(const v1::PutAssignmentResponse& put);

// A line for each. `format` is one of BatchFormats().
std::string AssignmentList(const std::vector<v1::Assignment>& assignments,
                           const std::string& format, bool colour);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
