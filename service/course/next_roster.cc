#include "service/course/next_roster.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/course/class_list.h"
#include "service/files/composed_name.h"

namespace blizzard::service {
namespace {

using Same = google::protobuf::Map<std::string, std::string>;

class Successor {
 public:
  Successor(const People& stored, const Roster& list) : stored_(stored), list_(list) {}

  absl::StatusOr<NextRoster> Make(const Same& same) {
    RETURN_IF_ERROR(CheckNamesDiffer(list_.people, list_.path));
    Match();
    for (const auto& [old_name, new_name] : same) RETURN_IF_ERROR(Join(old_name, new_name));
    for (const auto& [place, old] : matches_) staying_.insert(old);
    for (const v1::RosterEntry& person : stored_.all()) names_.insert(person.student());
    for (size_t place = 0; place < list_.lines.size(); ++place) {
      next_.people.push_back(list_.people.all()[place]);
      if (matches_.contains(place)) {
        RETURN_IF_ERROR(Keep(next_.people.back(), place));
      } else {
        Add(next_.people.back());
      }
    }
    for (size_t old = 0; old < stored_.all().size(); ++old) {
      if (staying_.contains(old)) continue;
      if (absorbed_.contains(old)) {
        next_.doubles[absorbed_[old]] = stored_.all()[old];
        continue;
      }
      v1::RosterEntry& person = next_.people.emplace_back(stored_.all()[old]);
      if (!person.withdrawn()) next_.changes.add_withdrawn(person.student());
      person.set_withdrawn(true);
    }
    return std::move(next_);
  }

 private:
  absl::Status Refuse(const auto&... why) const {
    return absl::InvalidArgumentError(absl::StrCat(list_.path, ": ", why...));
  }

  void Match() {
    std::map<size_t, std::vector<size_t>> claims;
    for (size_t place = 0; place < list_.lines.size(); ++place) {
      if (const auto old = stored_.Same(list_.people.all()[place])) claims[*old].push_back(place);
    }
    for (const auto& [old, places] : claims) {
      // Of namesakes, only the same id tells which one it is.
      for (const size_t place : places) {
        if (places.size() == 1 ||
            list_.people.all()[place].student() == stored_.all()[old].student())
          matches_[place] = old;
      }
    }
  }

  absl::Status Join(const std::string& old_name, const std::string& new_name) {
    const People::Places old = stored_.Called(ComposedName(old_name));
    const People::Places now = list_.people.Called(ComposedName(new_name));
    if (old.size() != 1) return Refuse(Quoted(old_name), " is not one person on the stored roster");
    if (now.size() != 1) return Refuse(Quoted(new_name), " is not one person on this list");
    // If the corrected list was stored before, it made a second person of them.
    if (matches_.contains(now[0]) && !joined_.contains(now[0]))
      absorbed_[matches_[now[0]]] = now[0];
    std::erase_if(matches_, [&old](const auto& match) { return match.second == old[0]; });
    matches_[now[0]] = old[0];
    joined_.insert(now[0]);
    return absl::OkStatus();
  }

  absl::Status Keep(v1::RosterEntry& person, size_t place) {
    const v1::RosterEntry& old = stored_.all()[matches_[place]];
    if (!joined_.contains(place) && !person.name().empty() && !old.name().empty() &&
        LettersAndDigits(old.name()) != LettersAndDigits(person.name())) {
      if (HasMoved(person.name())) {
        return Refuse(person.name(), " has the id that was ", old.name(),
                      "'s; correct the list, or name a column of ids that stay the same");
      }
      next_.changes.add_notes(absl::StrCat(old.student(), " is now called ", person.name()));
    }
    person.set_student(old.student());
    *person.mutable_earlier_names() = old.earlier_names();
    if (!old.withdrawn()) return absl::OkStatus();
    next_.returning.push_back(person.student());
    next_.changes.add_added(person.student());
    return absl::OkStatus();
  }

  // Whether someone of this name is no longer under their id, as when rows have been sorted
  // without their ids.
  bool HasMoved(const std::string& name) const {
    return std::ranges::any_of(stored_.Called(name), [&](size_t old) {
      const auto stays = [&](size_t place) {
        return matches_.contains(place) && matches_.at(place) == old;
      };
      return !stored_.all()[old].withdrawn() &&
             std::ranges::none_of(list_.people.Called(name), stays);
    });
  }

  void Add(v1::RosterEntry& person) {
    const std::string wanted = person.student();
    for (int number = 2; !names_.insert(person.student()).second; ++number)
      person.set_student(absl::StrCat(wanted, "_", number));
    next_.changes.add_added(person.student());
    for (const size_t old : stored_.Called(person.name())) {
      const v1::RosterEntry& namesake = stored_.all()[old];
      if (staying_.contains(old) || namesake.withdrawn()) continue;
      next_.changes.add_notes(absl::StrCat("warning: ", person.student(),
                                           " is taken for another person than ", namesake.student(),
                                           "; if they are one, store the list again with --same '",
                                           namesake.student(), "=", wanted, "'"));
    }
  }

  const People& stored_;
  const Roster& list_;
  std::map<size_t, size_t> matches_;   // From places on the list to those on the stored roster.
  std::set<size_t> joined_;            // On the list, and matched by the caller.
  std::set<size_t> staying_;           // On the stored roster.
  std::map<size_t, size_t> absorbed_;  // The other way, for those whom the caller has displaced.
  std::set<std::string> names_;        // Those that are taken.
  NextRoster next_;
};

}  // namespace

absl::StatusOr<NextRoster> NextRoster::Of(const People& stored, const Roster& list,
                                          const Same& same) {
  return Successor(stored, list).Make(same);
}

}  // namespace blizzard::service
