#ifndef BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_
#define BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "service/course/roster.h"
#include "service/grading/gradebook.h"

namespace blizzard::service {

// What a roster goes by, from a v1::LinkHolder or a v1::CreateSubmissionRequest.
v1::Submission NameOnly(const auto& named) {
  v1::Submission row;
  row.set_student(named.student());
  row.set_site(named.site());
  row.set_site_id(named.site_id());
  return row;
}

// Its rows, and the names of those who are withdrawn.
std::vector<v1::Submission> EveryoneIn(const v1::GetGradebookResponse& book);

// Who is who between a gradebook and a roster.
class ClassList {
 public:
  // `students` have a name, a site and a site_id each. INVALID_ARGUMENT if none is on the roster,
  // since it is then another class's.
  static absl::StatusOr<ClassList> Match(const Roster& roster,
                                         const std::vector<v1::Submission>& students);

  // Gives a row its places on the roster, or marks it for review.
  void Place(Mark& mark) const;

  // A row for each person who handed in nothing.
  const std::vector<v1::Submission>& missing() const { return missing_; }

 private:
  std::map<std::string, std::vector<size_t>> rows_;  // These two are by the student's name.
  std::map<std::string, std::string> doubts_;
  std::vector<v1::Submission> missing_;
};

// For everyone on the roster, their row among `students`, or else a new one with only a name, a
// site and a site_id. A team has one row. INVALID_ARGUMENT if two people would have the same new
// row.
absl::StatusOr<std::vector<v1::Submission>> RowsOfRoster(
    const Roster& roster, const std::vector<v1::Submission>& students);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_CLASS_LIST_H_
