#ifndef BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
#define BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_

#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/history.pb.h"
#include "client/terminal/console.h"
#include "client/terminal/listing.h"

namespace blizzard::client {

// What `assign` has done: a line, and one more for each change.
std::string DescribePut(const v1::PutAssignmentResponse& put);

// A `format` is one of ListingFormats().
Listing AssignmentListing(const std::string& format, Console& console);
void AddTo(Listing& listing, const v1::Assignment& assignment);

// "kim has 80/100, from submission 3", or why they have no mark.
std::string StandingText(const v1::GetStudentResponse& student);

// That, and the decisions that hold.
std::string ShowStudent(const v1::GetStudentResponse& student, const std::string& format);

Listing EventListing(const std::string& format, Console& console);
void AddTo(Listing& listing, const v1::Event& event);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_ASSIGNMENT_TABLE_H_
