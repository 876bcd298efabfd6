// Storing the roster.

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/text/counted.h"
#include "proto/limits.h"
#include "service/base/log.h"
#include "service/batch/request_checks.h"
#include "service/course/course_parts.h"
#include "service/course/next_roster.h"
#include "service/course/whole_class.h"

namespace blizzard::service {
namespace {

constexpr const char* kLeftTheRoster = "no longer on the roster";
constexpr const char* kBackOnTheRoster = "on the roster again";

// Notes the rows and links that people have under other names in one assignment, so that they keep
// them. `people` are those of `roster`. Returns the rows that are nobody's.
absl::StatusOr<std::vector<v1::LinkHolder>> FindEarlierNames(const CourseParts& parts,
                                                             const store::AssignmentName& name,
                                                             const People& people,
                                                             marks::StoredRoster& roster) {
  ASSIGN_OR_RETURN(ClassNames names, ReadClassNames(parts, name));
  ASSIGN_OR_RETURN(const auto holders, parts.store.LinkHolders(name.key));
  const ClassList with_work(people, names);
  const ClassList with_links(people, {name.id, holders});
  for (int i = 0; i < roster.students_size(); ++i) {
    const auto& rows = with_work.RowsOf(i).empty() ? with_links.RowsOf(i) : with_work.RowsOf(i);
    if (rows.empty() || people.Find(rows[0], name.id).size() > 1) continue;
    v1::RosterEntry& person = *roster.mutable_students(i);
    const auto is_other = [&rows](const auto& row) { return row.student() != rows[0].student(); };
    const bool is_one = std::ranges::none_of(rows, is_other);
    // A row that has been theirs stays theirs.
    if (is_one ? rows[0].student() != NameIn(person, name.id)
               : !person.earlier_names().contains(name.id))
      (*person.mutable_earlier_names())[name.id] = is_one ? rows[0].student() : person.student();
  }
  std::erase_if(names.rows, [&](const auto& row) { return with_work.Has(row.student()); });
  return names.rows;
}

// Withdraws a person from an assignment, or undoes that if leaving the roster was its reason.
absl::Status Decide(const CourseParts& parts, Call& call, const v1::RosterEntry& person,
                    const std::string& assignment_id) {
  if (call.cancelled() || call.draining()) return absl::UnavailableError("the call was stopped");
  v1::UpdateStudentRequest request;
  request.set_assignment_id(assignment_id);
  request.set_student(NameIn(person, assignment_id));
  request.set_reason(person.withdrawn() ? kLeftTheRoster : kBackOnTheRoster);
  request.mutable_decision()->set_withdraw(person.withdrawn());
  request.mutable_decision()->set_reinstate(!person.withdrawn());
  ASSIGN_OR_RETURN(const store::StudentView view,
                   parts.store.GetStudent(AssignmentOf(call, request), request.student()));
  std::string why_withdrawn;
  for (const v1::Event& event : view.facts.events) {
    if (event.decision().withdraw()) why_withdrawn = event.reason();
  }
  if (!person.withdrawn() && why_withdrawn != kLeftTheRoster) return absl::OkStatus();
  return UpdateStudent(parts, call, request, /*is_on_roster=*/true).status();
}

// For everyone who leaves, and for those who come back under the names that they left with.
absl::Status DecideAll(const CourseParts& parts, Call& call, const NextRoster& next,
                       const marks::StoredRoster& roster,
                       const std::vector<store::GradebookHead>& assignments) {
  std::set<std::string> changing(next.returning.begin(), next.returning.end());
  changing.insert(next.changes.withdrawn().begin(), next.changes.withdrawn().end());
  for (int i = 0; i < roster.students_size(); ++i) {
    const v1::RosterEntry& person =
        next.people[i].withdrawn() ? roster.students(i) : next.people[i];
    if (!changing.contains(person.student())) continue;
    for (const store::GradebookHead& head : assignments) {
      const absl::Status decided = Decide(parts, call, person, head.assignment.id());
      if (!absl::IsNotFound(decided)) RETURN_IF_ERROR(decided);
    }
  }
  return absl::OkStatus();
}

bool HasWorkOrDecision(const store::StudentView& view) {
  return !view.facts.submissions.empty() ||
         std::ranges::any_of(view.facts.events, [](const v1::Event& event) {
           return event.reason() != kLeftTheRoster && event.reason() != kBackOnTheRoster;
         });
}

// Which of two names is that of one person's row. Nothing may be left behind under the other,
// unless the staff have withdrawn that.
absl::StatusOr<std::string> RowOfOne(const CourseParts& parts, const store::AssignmentName& name,
                                     const std::string& first, const std::string& second) {
  ASSIGN_OR_RETURN(const store::StudentView of_first, parts.store.GetStudent(name, first));
  ASSIGN_OR_RETURN(const store::StudentView of_second, parts.store.GetStudent(name, second));
  if (!HasWorkOrDecision(of_second)) return first;
  if (!HasWorkOrDecision(of_first)) return second;
  if (of_second.standing.decisions.withdraw()) return first;
  return absl::FailedPreconditionError(
      absl::StrCat(name.id, " has work or decisions under both ", first, " and ", second,
                   "; hand in or decide for ", first, " whatever should count, withdraw ", second,
                   " from it, and store the list again"));
}

absl::StatusOr<v1::PutRosterResponse> PutRoster(const CourseParts& parts, Call& call,
                                                const v1::PutRosterRequest& request) {
  RETURN_IF_ERROR(Require(request.file().name().size() <= kMaxSubmittedNameBytes,
                          "the file's name is too long"));
  ASSIGN_OR_RETURN(std::string content,
                   ContentOf(request.file(), parts.file_access(call), kMaxRosterBytes));
  const v1::File file = MakeFile(request.file().name(), std::move(content));
  ASSIGN_OR_RETURN(const Roster list, ReadRoster(file, request.columns(), {}));
  ASSIGN_OR_RETURN(const auto before, parts.rosters.Get(call.owner()));
  ASSIGN_OR_RETURN(const NextRoster next, NextRoster::Of(before->people, list, request.same()));
  v1::PutRosterResponse reply;
  reply.set_site(list.site);
  reply.set_student_count(static_cast<int>(list.lines.size()));
  if (!list.columns_read.empty()) reply.add_notes("taking " + list.columns_read);
  reply.MergeFrom(next.changes);

  marks::StoredRoster roster;
  roster.mutable_students()->Add(next.people.begin(), next.people.end());
  if (!list.site.empty()) *roster.mutable_file() = file;
  const People people = People::Stored(roster.students());
  ASSIGN_OR_RETURN(const auto assignments, parts.store.AssignmentsOf(call.owner()));
  for (const store::GradebookHead& head : assignments) {
    const std::string& id = head.assignment.id();
    ASSIGN_OR_RETURN(const auto strangers,
                     FindEarlierNames(parts, {call.owner(), id, head.key}, people, roster));
    for (const auto& [place, second] : next.doubles) {
      ASSIGN_OR_RETURN(
          (*roster.mutable_students(static_cast<int>(place))->mutable_earlier_names())[id],
          RowOfOne(parts, {call.owner(), id}, NameIn(next.people[place], id), NameIn(second, id)));
    }
    if (strangers.empty()) continue;
    reply.add_notes(absl::StrCat("warning: ", id, " has the work of ",
                                 Counted(std::ssize(strangers), "student"),
                                 " whom this list lacks, such as ", strangers[0].student()));
  }
  if (request.validate_only()) return reply;

  // The roster comes last, so that a call which is cut short leaves the rest to its repeat.
  RETURN_IF_ERROR(DecideAll(parts, call, next, roster, assignments));
  RETURN_IF_ERROR(parts.store.PutRoster(call.owner(), roster, before->version));
  Log(Level::kInfo, "roster stored",
      {{"owner", call.owner()},
       {"person", call.caller().person},
       {"added", reply.added_size()},
       {"withdrawn", reply.withdrawn_size()}});
  return reply;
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

absl::Status SettleNames(const CourseParts& parts, store::AssignmentName name,
                         const std::string& student) {
  ASSIGN_OR_RETURN(const auto stored, parts.rosters.Get(name.owner));
  const std::vector<v1::RosterEntry>& all = stored->people.all();
  const auto has_only_this_row = [&](size_t place) {
    return all[place].student() == student && !all[place].earlier_names().contains(name.id);
  };
  if (all.empty() || std::ranges::any_of(stored->people.Called(student), has_only_this_row))
    return absl::OkStatus();
  marks::StoredRoster roster;
  roster.mutable_students()->Add(all.begin(), all.end());
  *roster.mutable_file() = stored->sheet;
  ASSIGN_OR_RETURN(const store::GradebookHead head, parts.store.FindGradebook(name, std::nullopt));
  name.key = head.key;
  RETURN_IF_ERROR(FindEarlierNames(parts, name, stored->people, roster).status());
  return parts.store.PutRoster(name.owner, roster, stored->version);
}

void AddRoster(Service& grading_service, const CourseParts& parts) {
  grading_service.methods.insert({{"PutRoster", Handle(parts, PutRoster)},
                                  {"GetRoster", Handle(parts, GetRoster)},
                                  {"GetCaller", Handle(parts, GetCaller)}});
  grading_service.for_readers.insert({"GetRoster", "GetCaller"});
}

}  // namespace blizzard::service
