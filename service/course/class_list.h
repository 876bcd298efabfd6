#ifndef BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_
#define BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "blizzard/v1/grading_service.pb.h"
#include "service/course/people.h"

namespace blizzard::service {

// The students of one assignment.
struct ClassNames {
  std::string assignment_id;
  std::vector<v1::LinkHolder> rows;
  std::vector<v1::LinkHolder> withdrawn;
  std::set<std::string> overridden;

  static ClassNames Of(const v1::GetGradebookResponse& book);
};

// Who is who between an assignment's students and a roster.
class ClassList {
 public:
  // `people` must outlive it.
  ClassList(const People& people, const ClassNames& names);

  // INVALID_ARGUMENT if none of the students is on the roster, since it is then another class's.
  absl::Status CheckSameClass(const std::string& roster_name) const;

  // The rows that may be one person's. Those that are withdrawn count only if there is no other.
  const std::vector<v1::LinkHolder>& RowsOf(size_t person) const { return claims_[person]; }

  // Whether the row is anyone's, even if another may be theirs too.
  bool Has(const std::string& student) const { return people_of_.contains(student); }

  // Returns whom the row is surely for. If that is nobody, it marks the row for review.
  People::Places Place(v1::Submission& row) const;

  // A row for each person who handed in nothing.
  std::vector<v1::Submission> Missing() const;

 private:
  const People& people_;
  std::string assignment_id_;
  std::string first_student_;
  std::vector<std::vector<v1::LinkHolder>> claims_;  // For each person.
  std::map<std::string, People::Places> people_of_;  // By the student's name.
};

// INVALID_ARGUMENT if two people would have one row.
absl::Status CheckNamesDiffer(const People& people, const std::string& roster_name);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_
