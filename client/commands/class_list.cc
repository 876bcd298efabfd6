#include "client/commands/class_list.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "proto/hand_in.h"

namespace blizzard::client {

absl::StatusOr<ClassList> ClassList::Match(const Roster& roster,
                                           const std::vector<v1::Submission>& students) {
  ClassList list;
  std::vector<std::vector<std::string>> claims(roster.people.size());
  for (const v1::Submission& student : students) {
    const std::vector<size_t> found =
        roster.Find(student.student(), student.site(), student.site_id());
    for (const size_t person : found) claims[person].push_back(student.student());
    if (found.empty())
      list.doubts_[student.student()] = "the roster has no one row for this student";
  }
  if (!students.empty() && list.doubts_.size() == students.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("none of the students, such as ", students.front().student(),
                     ", is on the roster ", roster.path, ", which has ", roster.people.front().name,
                     "; a roster is a site's export or has one name a line, and a site's download "
                     "may need --names"));
  }
  for (size_t i = 0; i < claims.size(); ++i) {
    const Roster::Person& person = roster.people[i];
    for (const std::string& student : claims[i]) {
      list.rows_[student].push_back(person.row);
      if (claims[i].size() > 1) {
        list.doubts_[student] = absl::StrCat("the roster's ", person.name, " could be ",
                                             absl::StrJoin(claims[i], " or "));
      }
    }
    if (!claims[i].empty()) continue;
    v1::Submission& row = list.missing_.emplace_back();
    row.set_student(person.id.empty() ? person.name : person.name + '_' + person.id);
    row.set_site_id(person.id);
    row.set_state(v1::Submission::STATE_MISSING);
    *row.mutable_review() =
        MakeReview(review::kNoSubmission, "on the roster, but handed in nothing");
  }
  return list;
}

void ClassList::Place(service::Mark& mark) const {
  v1::Submission& row = mark.submission;
  if (row.state() == v1::Submission::STATE_MISSING) return;
  if (const auto doubt = doubts_.find(row.student()); doubt == doubts_.end()) {
    mark.roster_rows = rows_.at(row.student());
  } else if (!row.has_review()) {
    *row.mutable_review() = MakeReview(review::kNotOnRoster, doubt->second);
  }
}

}  // namespace blizzard::client
