#ifndef BLIZZARD_SERVICE_COURSE_PEOPLE_H_
#define BLIZZARD_SERVICE_COURSE_PEOPLE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"

namespace blizzard::service {

// The name of a person's row in an assignment.
const std::string& NameIn(const v1::RosterEntry& person, const std::string& assignment_id);

// `text` in lower case, with nothing but its letters and digits.
std::string LettersAndDigits(const std::string& text);

// Whether their ids show that these are two people, whatever their names.
bool AreTwo(const v1::RosterEntry& a, const v1::RosterEntry& b);

// The people on a roster, and the rules that say who a name means. They never guess: a name that
// could mean two people means nobody. People go by their places in all().
class People {
 public:
  using Places = std::vector<size_t>;

  // Those of a stored roster. It serves every assignment, and Moodle's numbers differ in each.
  static People Stored(google::protobuf::RepeatedPtrField<v1::RosterEntry> entries);

  void Add(v1::RosterEntry person);
  const std::vector<v1::RosterEntry>& all() const { return all_; }

  // Moodle names a team's folder after the team, with a number that may also be some participant's.
  // The first notes a name that the last person's team may have. After the second, one of Moodle's
  // numbers is believed only together with its person's name.
  void AddTeamOfLast(const std::string& team);
  void DistrustMoodlesNumbers() { trusts_moodles_numbers_ = false; }

  // All who have `text` as their whole name or id. It prefers those who are not withdrawn.
  Places Called(const std::string& text) const;

  // Those whom a row of an assignment is for: one, or a team, or nobody. Its name may be a file's,
  // with an id or a name among other words. Someone who has left still counts as a namesake.
  Places Find(const v1::LinkHolder& row, const std::string& assignment_id = "") const;
  Places TeamOf(const v1::LinkHolder& row) const;

  // Who someone on another list is, if they are on this one.
  std::optional<size_t> Same(const v1::RosterEntry& other) const;

 private:
  using Index = std::map<std::string, Places>;

  Places AllCalled(const std::string& text) const;
  Places BySitesIds(const v1::LinkHolder& row) const;
  Places ByParts(const std::string& name) const;

  std::vector<v1::RosterEntry> all_;
  Index by_row_;      // By `student` exactly, and by each of `earlier_names` with its assignment.
  Index by_name_;     // The keys of these three are from KeyOf.
  Index by_id_;       // Student numbers, logins and addresses.
  Index by_site_id_;  // One site's id for a person may be another's for someone else.
  Index by_team_;
  bool trusts_moodles_numbers_ = true;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_PEOPLE_H_
