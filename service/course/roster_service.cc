// Storing the roster.

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/text/counted.h"
#include "proto/limits.h"
#include "service/base/log.h"
#include "service/batch/request_checks.h"
#include "service/course/course_parts.h"
#include "service/course/whole_class.h"

namespace blizzard::service {
namespace {

constexpr const char* kLeftTheRoster = "no longer on the roster";
constexpr const char* kBackOnTheRoster = "on the roster again";

// Replaces a course's roster. Whoever is on both keeps their name, and so their work and links.
class RosterChange {
 public:
  RosterChange(const CourseParts& parts, Call& call, const People& before)
      : parts_(parts), call_(call), before_(before) {}

  absl::Status Plan(const Roster& roster) {
    RETURN_IF_ERROR(CheckNamesDiffer(roster.people, roster.path));
    ASSIGN_OR_RETURN(const Matches matches, Match(roster));
    std::set<size_t> staying;
    for (size_t i = 0; i < roster.lines.size(); ++i) {
      v1::RosterEntry& person = *after_.add_students() = roster.people.all()[i];
      const auto match = matches.find(i);
      const v1::RosterEntry* const old =
          match == matches.end() ? nullptr : &before_.all()[match->second];
      if (old != nullptr) {
        staying.insert(match->second);
        person.set_student(old->student());
        *person.mutable_earlier_names() = old->earlier_names();
        if (old->withdrawn()) returning_.insert(person.student());
      }
      if (old == nullptr || old->withdrawn()) reply_.add_added(person.student());
    }
    for (size_t i = 0; i < before_.all().size(); ++i) {
      if (staying.contains(i)) continue;
      v1::RosterEntry& person = *after_.add_students() = before_.all()[i];
      if (!person.withdrawn()) reply_.add_withdrawn(person.student());
      person.set_withdrawn(true);
    }
    reply_.set_site(roster.site);
    reply_.set_student_count(static_cast<int>(roster.lines.size()));
    if (!roster.columns_read.empty()) reply_.add_notes("taking " + roster.columns_read);
    return FindEarlierWork(roster.path);
  }

  // The roster comes last, so that a call which is cut short leaves the rest to its repeat.
  absl::Status Apply(const v1::File& sheet, int64_t version) {
    const std::set<std::string> leaving(reply_.withdrawn().begin(), reply_.withdrawn().end());
    for (const v1::RosterEntry& person : after_.students()) {
      if (!leaving.contains(person.student()) && !returning_.contains(person.student())) continue;
      for (const store::GradebookHead& head : assignments_) {
        const absl::Status decided = Decide(person, head);
        if (!absl::IsNotFound(decided)) RETURN_IF_ERROR(decided);
      }
    }
    *after_.mutable_file() = sheet;
    return parts_.store.PutRoster(call_.owner(), after_, version);
  }

  const v1::PutRosterResponse& reply() const { return reply_; }

 private:
  using Matches = std::map<size_t, size_t>;  // From places on the new list to those on the old.

  absl::StatusOr<Matches> Match(const Roster& roster) const {
    std::map<size_t, std::vector<size_t>> claims;
    for (size_t i = 0; i < roster.lines.size(); ++i) {
      const v1::RosterEntry& person = roster.people.all()[i];
      const std::optional<size_t> old = before_.Same(person);
      if (!old) continue;
      claims[*old].push_back(i);
      // As when rows have been sorted without their ids. Work and links would go to the wrong
      // people.
      const std::string& old_name = before_.all()[*old].name();
      if (!person.name().empty() && LettersAndDigits(old_name) != LettersAndDigits(person.name()) &&
          std::ranges::any_of(before_.Called(person.name()),
                              [&](size_t other) { return other != *old; })) {
        return absl::InvalidArgumentError(
            absl::StrCat(roster.path, ": ", person.name(), " has the id that was ", old_name,
                         "'s; correct the list, or name a column of ids that stay the same"));
      }
    }
    Matches matches;
    for (const auto& [old, places] : claims) {
      // Of namesakes, only the same id tells which one it is.
      for (const size_t place : places) {
        if (places.size() == 1 ||
            roster.people.all()[place].student() == before_.all()[old].student())
          matches[place] = old;
      }
    }
    return matches;
  }

  // Notes the rows and links that people have under other names, so that they keep them.
  absl::Status FindEarlierWork(const std::string& roster_name) {
    People people;
    for (const v1::RosterEntry& person : after_.students()) people.Add(person);
    people.DistrustMoodlesNumbers();
    RETURN_IF_ERROR(CheckNamesDiffer(people, roster_name));
    ASSIGN_OR_RETURN(assignments_, parts_.store.AssignmentsOf(call_.owner()));
    for (const store::GradebookHead& head : assignments_) {
      const std::string& id = head.assignment.id();
      ASSIGN_OR_RETURN(const ClassNames names, ReadClassNames(parts_, {call_.owner(), id}));
      ASSIGN_OR_RETURN(const auto holders, parts_.store.LinkHolders(head.key));
      const ClassList with_work(people, names);
      const ClassList with_links(people, {id, holders});
      for (int i = 0; i < after_.students_size(); ++i) {
        const auto& rows = with_work.RowsOf(i).empty() ? with_links.RowsOf(i) : with_work.RowsOf(i);
        const auto is_other = [&rows](const auto& row) {
          return row.student() != rows[0].student();
        };
        if (rows.empty() || rows[0].student() == after_.students(i).student() ||
            std::ranges::any_of(rows, is_other) || people.Find(rows[0], id).size() > 1)
          continue;
        (*after_.mutable_students(i)->mutable_earlier_names())[id] = rows[0].student();
      }
      NoteStrangers(names, with_work);
    }
    return absl::OkStatus();
  }

  void NoteStrangers(const ClassNames& names, const ClassList& list) {
    const auto is_stranger = [&list](const v1::LinkHolder& row) {
      return !list.Has(row.student());
    };
    const auto first = std::ranges::find_if(names.rows, is_stranger);
    if (first == names.rows.end()) return;
    reply_.add_notes(
        absl::StrCat("warning: ", names.assignment_id, " has the work of ",
                     Counted(std::ranges::count_if(names.rows, is_stranger), "student"),
                     " whom this list lacks, such as ", first->student()));
  }

  // Coming back undoes only what leaving did.
  absl::Status Decide(const v1::RosterEntry& person, const store::GradebookHead& head) const {
    if (call_.cancelled() || call_.draining())
      return absl::UnavailableError("the call was stopped");
    v1::UpdateStudentRequest request;
    request.set_assignment_id(head.assignment.id());
    request.set_student(NameIn(person, head.assignment.id()));
    request.set_reason(person.withdrawn() ? kLeftTheRoster : kBackOnTheRoster);
    request.mutable_decision()->set_withdraw(person.withdrawn());
    request.mutable_decision()->set_reinstate(!person.withdrawn());
    ASSIGN_OR_RETURN(const store::StudentView view,
                     parts_.store.GetStudent(AssignmentOf(call_, request), request.student()));
    std::string why_withdrawn;
    for (const v1::Event& event : view.facts.events) {
      if (event.decision().withdraw()) why_withdrawn = event.reason();
    }
    if (!person.withdrawn() && why_withdrawn != kLeftTheRoster) return absl::OkStatus();
    return UpdateStudent(parts_, call_, request, /*is_on_roster=*/true).status();
  }

  const CourseParts& parts_;
  Call& call_;
  const People& before_;
  marks::StoredRoster after_;
  std::set<std::string> returning_;
  std::vector<store::GradebookHead> assignments_;
  v1::PutRosterResponse reply_;
};

absl::StatusOr<v1::PutRosterResponse> PutRoster(const CourseParts& parts, Call& call,
                                                const v1::PutRosterRequest& request) {
  RETURN_IF_ERROR(Require(request.file().name().size() <= kMaxSubmittedNameBytes,
                          "the file's name is too long"));
  ASSIGN_OR_RETURN(std::string content,
                   ContentOf(request.file(), parts.file_access(call), kMaxRosterBytes));
  const v1::File file = MakeFile(request.file().name(), std::move(content));
  ASSIGN_OR_RETURN(const Roster roster, ReadRoster(file, request.columns(), {}));
  ASSIGN_OR_RETURN(const auto before, parts.rosters.Get(call.owner()));
  RosterChange change(parts, call, before->people);
  RETURN_IF_ERROR(change.Plan(roster));
  if (request.validate_only()) return change.reply();
  RETURN_IF_ERROR(change.Apply(roster.site.empty() ? v1::File() : file, before->version));
  Log(Level::kInfo, "roster stored",
      {{"owner", call.owner()},
       {"person", call.caller().person},
       {"added", change.reply().added_size()},
       {"withdrawn", change.reply().withdrawn_size()}});
  return change.reply();
}

absl::StatusOr<v1::GetRosterResponse> GetRoster(const CourseParts& parts, Call& call,
                                                const v1::GetRosterRequest& /*request*/) {
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
  v1::GetRosterResponse reply;
  reply.mutable_students()->Add(roster->people.all().begin(), roster->people.all().end());
  return reply;
}

absl::StatusOr<v1::GetCallerResponse> GetCaller(const CourseParts& /*parts*/, Call& call,
                                                const v1::GetCallerRequest& /*request*/) {
  const Caller& caller = call.caller();
  v1::GetCallerResponse reply;
  reply.set_course(caller.owner);
  reply.set_role(caller.role == Role::kOwner       ? "owner"
                 : caller.role == Role::kAssistant ? "assistant"
                                                   : "reader");
  reply.set_person(caller.person);
  return reply;
}

}  // namespace

void AddRoster(Service& grading_service, const CourseParts& parts) {
  grading_service.methods.insert({{"PutRoster", Handle(parts, PutRoster)},
                                  {"GetRoster", Handle(parts, GetRoster)},
                                  {"GetCaller", Handle(parts, GetCaller)}});
  grading_service.for_readers.insert({"GetRoster", "GetCaller"});
}

}  // namespace blizzard::service
