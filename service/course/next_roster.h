#ifndef BLIZZARD_SERVICE_COURSE_NEXT_ROSTER_H_
#define BLIZZARD_SERVICE_COURSE_NEXT_ROSTER_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "blizzard/v1/course.pb.h"
#include "service/course/people.h"
#include "service/course/roster.h"

namespace blizzard::service {

// The roster that a new list makes of the stored one. Whoever is on both keeps their name, and so
// their work and links.
struct NextRoster {
  std::vector<v1::RosterEntry> people;  // The list's, and then those who are withdrawn.
  std::vector<std::string> returning;   // Withdrawn before, and on this list.
  v1::PutRosterResponse changes;

  // By places in `people`: the second person that an earlier list made of them, who is now gone.
  std::map<size_t, v1::RosterEntry> doubles;

  // `same` is as in PutRosterRequest. INVALID_ARGUMENT if work would go to the wrong people.
  static absl::StatusOr<NextRoster> Of(const People& stored, const Roster& list,
                                       const google::protobuf::Map<std::string, std::string>& same);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_NEXT_ROSTER_H_
