// Finding the student whom the staff have named.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/text/utf8.h"
#include "service/batch/request_checks.h"
#include "service/course/class_list.h"
#include "service/course/course_parts.h"
#include "service/course/whole_class.h"
#include "service/files/composed_name.h"
#include "service/grading/grading_checks.h"

namespace blizzard::service {
namespace {

template <typename Request>
absl::StatusOr<Request> WithStudentFound(const CourseParts& parts, const Call& call,
                                         Request request) {
  ASSIGN_OR_RETURN(*request.mutable_student(),
                   FindStudent(parts, AssignmentOf(call, request), request.student()));
  return request;
}

template <typename Request, typename Reply>
Handler ByRoster(const CourseParts& parts,
                 absl::StatusOr<Reply> (*method)(const GradingParts&, Call&, const Request&)) {
  return Unary<Request, Reply>([=](Call& call, const Request& asked) -> absl::StatusOr<Reply> {
    ASSIGN_OR_RETURN(const Request request, WithStudentFound(parts, call, asked));
    return method(parts, call, request);
  });
}

absl::StatusOr<v1::GetStudentResponse> GetListedStudent(const CourseParts& parts, Call& call,
                                                        const v1::GetStudentRequest& asked) {
  ASSIGN_OR_RETURN(const auto request, WithStudentFound(parts, call, asked));
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
  return GetStudent(parts, call, request, /*is_on_roster=*/roster->is_stored());
}

absl::StatusOr<v1::UpdateStudentResponse> UpdateListedStudent(
    const CourseParts& parts, Call& call, const v1::UpdateStudentRequest& asked) {
  ASSIGN_OR_RETURN(const auto request, WithStudentFound(parts, call, asked));
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
  ASSIGN_OR_RETURN(auto reply,
                   UpdateStudent(parts, call, request, /*is_on_roster=*/roster->is_stored()));
  if (!request.validate_only() && (request.decision().withdraw() || request.decision().reinstate()))
    RETURN_IF_ERROR(SettleNames(parts, AssignmentOf(call, request), request.student()));
  return reply;
}

absl::StatusOr<v1::GetGradebookResponse> GetListedGradebook(
    const CourseParts& parts, Call& call, const v1::GetGradebookRequest& request) {
  ASSIGN_OR_RETURN(v1::GetGradebookResponse page, GetGradebook(parts, call, request));
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
  if (!roster->is_stored()) return page;
  const bool lists_missing = request.page_token().empty() && !request.has_only();
  ClassNames names = ClassNames::Of(page);
  if (lists_missing && !page.next_page_token().empty()) {
    ASSIGN_OR_RETURN(names, ReadClassNames(parts, AssignmentOf(call, request)));
  }
  const ClassList list(roster->people, names);
  for (v1::Submission& row : *page.mutable_rows()) list.Place(row);
  if (!lists_missing) return page;
  for (v1::Submission& row : list.Missing()) *page.add_missing() = std::move(row);
  return page;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const CourseRoster>> RosterCache::Get(const std::string& owner) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<const CourseRoster> known = by_owner_[owner];
  lock.unlock();
  ASSIGN_OR_RETURN(store::RosterVersion stored,
                   store_.GetRoster(owner, known ? known->version : 0));
  if (known && known->version == stored.version) return known;
  CourseRoster roster = {stored.version,
                         People::Stored(std::move(*stored.roster.mutable_students())),
                         stored.roster.file()};
  lock.lock();
  return by_owner_[owner] = std::make_shared<const CourseRoster>(std::move(roster));
}

absl::StatusOr<std::string> FindStudent(const CourseParts& parts, const store::AssignmentName& name,
                                        const std::string& typed) {
  std::string student = ComposedName(typed);
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(name.owner));
  if (!roster->is_stored() || typed.empty()) return student;
  RETURN_IF_ERROR(CheckStudent(typed));
  if (!name.id.empty()) {
    RETURN_IF_ERROR(CheckAssignmentId(name.id));
    ASSIGN_OR_RETURN(const store::StudentView view, parts.store.GetStudent(name, student));
    if (!view.facts.submissions.empty() || !view.facts.events.empty()) return student;
  }
  const People& people = roster->people;
  const People::Places found = people.Called(student);
  if (found.size() == 1) return NameIn(people.all()[found[0]], name.id);
  RETURN_IF_ERROR(Require(!found.empty(), "nobody on the roster has the name or id ",
                          Quoted(student),
                          "; check the spelling, or store a roster that has them"));
  const auto add_name = [&people](std::string* out, size_t place) {
    *out += people.all()[place].student();
  };
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(student), " could be ", absl::StrJoin(found, " or ", add_name), "; give the id"));
}

void AddStudentsByRoster(Service& grading_service, const CourseParts& parts) {
  auto& methods = grading_service.methods;
  methods["GetGradebook"] = Handle(parts, GetListedGradebook);
  methods["GetStudent"] = Handle(parts, GetListedStudent);
  methods["UpdateStudent"] = Handle(parts, UpdateListedStudent);
  methods["FreeSpace"] = ByRoster(parts, FreeSpace);
  methods["Rejudge"] = ByRoster(parts, Rejudge);
  methods["ListSubmissions"] = ByRoster(parts, ListSubmissions);
  grading_service.for_readers.insert({"GetGradebook", "GetStudent", "ListSubmissions"});
}

}  // namespace blizzard::service
