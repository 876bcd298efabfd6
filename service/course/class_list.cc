#include "service/course/class_list.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/hand_in.h"

namespace blizzard::service {

ClassNames ClassNames::Of(const v1::GetGradebookResponse& book) {
  ClassNames names = {
      book.assignment().id(), {}, {book.withdrawn().begin(), book.withdrawn().end()}};
  for (const v1::Submission& row : book.rows()) {
    v1::LinkHolder& named = names.rows.emplace_back();
    named.set_student(row.student());
    named.set_site(row.site());
    named.set_site_id(row.site_id());
    if (row.overridden()) names.overridden.insert(row.student());
  }
  return names;
}

ClassList::ClassList(const People& people, const ClassNames& names)
    : people_(people), assignment_id_(names.assignment_id), claims_(people.all().size()) {
  if (!names.rows.empty()) first_student_ = names.rows.front().student();
  std::set<std::string> decided = names.overridden;
  for (const v1::LinkHolder& row : names.withdrawn) decided.insert(row.student());
  for (const std::vector<v1::LinkHolder>* rows : {&names.rows, &names.withdrawn}) {
    for (const v1::LinkHolder& row : *rows) {
      const People::Places found = people.Find(row, assignment_id_);
      for (const size_t person : found) {
        // What the staff decide about one member stands in place of the team's row.
        if (found.size() > 1 && decided.contains(NameIn(people.all()[person], assignment_id_))) {
          people_of_.try_emplace(row.student());
          continue;
        }
        if (rows == &names.withdrawn && !claims_[person].empty()) continue;
        claims_[person].push_back(row);
        people_of_[row.student()].push_back(person);
      }
    }
  }
}

absl::Status ClassList::CheckSameClass(const std::string& roster_name) const {
  if (first_student_.empty() || !people_of_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("none of the students, such as ", first_student_, ", is on the roster ",
                   roster_name, roster_name.empty() ? "that is stored" : "", ", which has ",
                   people_.all().front().student(), "; a site's download may need --names"));
}

People::Places ClassList::Place(v1::Submission& row) const {
  if (row.review().code() == review::kNoSubmission) return {};
  const auto found = people_of_.find(row.student());
  People::Places places = found == people_of_.end() ? People::Places() : found->second;
  std::string doubt = found == people_of_.end() ? "the roster has no one row for this student" : "";
  for (const size_t place : places) {
    const v1::RosterEntry& person = people_.all()[place];
    const auto add_name = [](std::string* out, const auto& claim) { *out += claim.student(); };
    if (claims_[place].size() > 1) {
      doubt = absl::StrCat("the roster's ", person.student(), " could be ",
                           absl::StrJoin(claims_[place], " or ", add_name));
    } else if (places.size() == 1 && person.withdrawn()) {
      doubt = "this student is no longer on the roster";
    } else if (person.site().empty() && row.site_id().empty() && places.size() == 1) {
      row.set_site_id(person.id());
    }
  }
  if (doubt.empty()) return places;
  if (!row.has_review()) *row.mutable_review() = MakeReview(review::kNotOnRoster, doubt);
  return {};
}

std::vector<v1::Submission> ClassList::Missing() const {
  std::vector<v1::Submission> rows;
  for (size_t i = 0; i < claims_.size(); ++i) {
    const v1::RosterEntry& person = people_.all()[i];
    if (!claims_[i].empty() || person.withdrawn()) continue;
    v1::Submission& row = rows.emplace_back();
    row.set_assignment_id(assignment_id_);
    row.set_student(NameIn(person, assignment_id_));
    row.set_site_id(person.id());
    row.set_state(v1::Submission::STATE_MISSING);
    *row.mutable_review() =
        MakeReview(review::kNoSubmission, "on the roster, but handed in nothing");
  }
  return rows;
}

absl::Status CheckNamesDiffer(const People& people, const std::string& roster_name) {
  std::set<std::string_view> names;
  for (const v1::RosterEntry& person : people.all()) {
    if (names.insert(person.student()).second) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(roster_name, ": ", person.student(),
                     " is on it twice; give each an id or a name of their own, or they would see "
                     "each other's work"));
  }
  return absl::OkStatus();
}

}  // namespace blizzard::service
