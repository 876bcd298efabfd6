#include "service/course/class_list.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>
#include <utility>

#include "proto/hand_in.h"

namespace blizzard::service {
namespace {

v1::Submission NewRowFor(const Roster::Person& person) {
  v1::Submission row;
  row.set_student(person.id.empty() ? person.name : person.name + '_' + person.id);
  row.set_site_id(person.id);
  return row;
}

// For each person on the roster, the students who may be that person.
using Claims = std::vector<std::vector<const v1::Submission*>>;

Claims ClaimsOn(const Roster& roster, const std::vector<v1::Submission>& students) {
  Claims claims(roster.people.size());
  for (const v1::Submission& student : students) {
    for (const size_t person : roster.Find(student.student(), student.site(), student.site_id()))
      claims[person].push_back(&student);
  }
  return claims;
}

}  // namespace

std::vector<v1::Submission> EveryoneIn(const v1::GetGradebookResponse& book) {
  std::vector<v1::Submission> students(book.rows().begin(), book.rows().end());
  for (const v1::LinkHolder& withdrawn : book.withdrawn()) students.push_back(NameOnly(withdrawn));
  return students;
}

absl::StatusOr<ClassList> ClassList::Match(const Roster& roster,
                                           const std::vector<v1::Submission>& students) {
  ClassList list;
  const Claims claims = ClaimsOn(roster, students);
  if (!students.empty() && std::ranges::all_of(claims, [](const auto& on) { return on.empty(); })) {
    return absl::InvalidArgumentError(
        absl::StrCat("none of the students, such as ", students.front().student(),
                     ", is on the roster ", roster.path, ", which has ", roster.people.front().name,
                     "; a roster is a site's export or has one name a line, and a site's download "
                     "may need --names"));
  }
  for (size_t i = 0; i < claims.size(); ++i) {
    const Roster::Person& person = roster.people[i];
    std::vector<std::string> names;
    for (const v1::Submission* student : claims[i]) names.push_back(student->student());
    for (const std::string& student : names) {
      list.rows_[student].push_back(person.row);
      if (claims[i].size() > 1) {
        list.doubts_[student] =
            absl::StrCat("the roster's ", person.name, " could be ", absl::StrJoin(names, " or "));
      }
    }
    if (!claims[i].empty()) continue;
    v1::Submission& row = list.missing_.emplace_back(NewRowFor(person));
    row.set_state(v1::Submission::STATE_MISSING);
    *row.mutable_review() =
        MakeReview(review::kNoSubmission, "on the roster, but handed in nothing");
  }
  for (const v1::Submission& student : students) {
    if (!list.rows_.contains(student.student()))
      list.doubts_[student.student()] = "the roster has no one row for this student";
  }
  return list;
}

void ClassList::Place(Mark& mark) const {
  v1::Submission& row = mark.submission;
  if (row.review().code() == review::kNoSubmission) return;
  if (const auto doubt = doubts_.find(row.student()); doubt == doubts_.end()) {
    mark.roster_rows = rows_.at(row.student());
  } else if (!row.has_review()) {
    *row.mutable_review() = MakeReview(review::kNotOnRoster, doubt->second);
  }
}

absl::StatusOr<std::vector<v1::Submission>> RowsOfRoster(
    const Roster& roster, const std::vector<v1::Submission>& students) {
  const Claims claims = ClaimsOn(roster, students);
  std::vector<v1::Submission> rows;
  std::set<std::string> names;
  for (size_t i = 0; i < claims.size(); ++i) {
    const bool known = claims[i].size() == 1;
    v1::Submission row = known ? *claims[i][0] : NewRowFor(roster.people[i]);
    if (!known) row.set_site(roster.site);
    if (names.insert(row.student()).second) {
      rows.push_back(std::move(row));
    } else if (!known) {
      return absl::InvalidArgumentError(absl::StrCat(
          roster.path, ": ", row.student(),
          " is on it twice; give each a name of their own, or they would see each other's work"));
    }
  }
  return rows;
}

}  // namespace blizzard::service
