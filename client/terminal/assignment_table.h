#ifndef BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
#define BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_

#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"

namespace blizzard::client {

// What `assign` has done: a line, and one more for each change.
std::string DescribePut(const v1::PutAssignmentResponse& put);

// A line for each. `format` is one of BatchFormats().
std::string AssignmentList(const std::vector<v1::Assignment>& assignments,
                           const std::string& format, bool colour);

// "kim has 80/100, from submission 3", or why they have no mark.
std::string StandingText(const std::string& name, const v1::GetStudentResponse& student);

// That, and the decisions that hold. `format` is one of BatchFormats(), here and below.
std::string ShowStudent(const std::string& name, const v1::GetStudentResponse& student,
                        const std::string& format);

std::string EventList(const std::vector<v1::Event>& events, const std::string& format, bool colour);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
