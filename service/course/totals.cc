// GradingService.GetCourse. Each cell is what service/marks gives, and a total is only their sum.

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "proto/files/file_name.h"
#include "service/course/class_list.h"
#include "service/course/course_parts.h"
#include "service/course/whole_class.h"

namespace blizzard::service {
namespace {

using CourseCell = v1::GetCourseResponse::Cell;
using CourseRow = v1::GetCourseResponse::Row;

CourseCell EmptyCell(CourseCell::State state, const v1::Assignment& assignment) {
  CourseCell cell;
  cell.set_state(state);
  if (state != CourseCell::STATE_WITHDRAWN) cell.set_max_points(assignment.max_points());
  return cell;
}

CourseCell CellOf(const marks::Standing& standing, const v1::Assignment& assignment) {
  if (standing.decisions.withdraw()) return EmptyCell(CourseCell::STATE_WITHDRAWN, assignment);
  if (!standing.row) return EmptyCell(CourseCell::STATE_MISSING, assignment);
  const marks::MarkedSubmission& row = standing.row->counted;
  const bool is_settled = row.has_mark() && !row.pending.regrade_failed;
  CourseCell cell = EmptyCell(row.is_waiting() ? CourseCell::STATE_WAITING
                              : is_settled     ? CourseCell::STATE_MARKED
                                               : CourseCell::STATE_TO_REVIEW,
                              assignment);
  if (!row.has_mark()) return cell;
  cell.set_points(row.mark.points.value_or(0));
  cell.set_max_points(row.mark.max_points);
  cell.set_late(row.mark.late);
  cell.set_overridden(row.mark.overridden);
  return cell;
}

bool IsUnfinished(const marks::Standing& standing) {
  if (!standing.row) return false;
  const marks::MarkedSubmission& row = standing.row->counted;
  return row.is_waiting() || row.pending.regrade_failed || !row.mark.points;
}

void AddCell(CourseCell cell, const std::string& student, CourseRow& row) {
  if (student != row.student()) cell.set_student(student);
  row.set_points(marks::Rounded(row.points() + cell.points()));
  row.set_max_points(marks::Rounded(row.max_points() + cell.max_points()));
  *row.add_cells() = std::move(cell);
}

void AddColumn(const v1::Assignment& assignment, const v1::Marking& marking,
               v1::GetCourseResponse& course) {
  v1::GetCourseResponse::Column& column = *course.add_assignments();
  column.set_assignment_id(assignment.id());
  column.set_title(assignment.title());
  column.set_max_points(assignment.max_points());
  if (marking.has_due()) *column.mutable_due() = marking.due();
  if (marking.has_opens()) *column.mutable_opens() = marking.opens();
}

// One assignment's marks, as its gradebook shows them.
struct MarksOfClass {
  v1::Assignment assignment;
  ClassNames names;
  std::map<std::string, CourseCell> cells;
  bool complete = true;

  static absl::StatusOr<MarksOfClass> Read(const GradingParts& parts,
                                           const store::GradebookHead& head) {
    MarksOfClass read = {head.assignment, {head.assignment.id()}};
    const auto add = [&read](const std::string& student, const marks::Standing& standing) {
      if (!standing.row && !standing.decisions.withdraw()) return true;
      AddName(student, standing, read.names);
      read.cells[student] = CellOf(standing, read.assignment);
      if (IsUnfinished(standing)) read.complete = false;
      return true;
    };
    RETURN_IF_ERROR(parts.store.ScanGradebook({head.key, {head.revision}}, add));
    return read;
  }

  CourseCell Of(const std::string& student) const {
    const auto found = cells.find(student);
    return found == cells.end() ? EmptyCell(CourseCell::STATE_MISSING, assignment) : found->second;
  }
};

void AddListedRows(const People& people, const std::vector<MarksOfClass>& classes,
                   const std::vector<ClassList>& lists, v1::GetCourseResponse& course) {
  for (size_t place = 0; place < people.all().size(); ++place) {
    const v1::RosterEntry& person = people.all()[place];
    if (person.withdrawn()) continue;
    CourseRow& row = *course.add_rows();
    row.set_student(person.student());
    row.set_name(person.name());
    row.set_id(person.id());
    for (size_t i = 0; i < classes.size(); ++i) {
      const v1::Assignment& assignment = classes[i].assignment;
      const std::vector<v1::LinkHolder>& own = lists[i].RowsOf(place);
      const std::string& student = own.empty() ? NameIn(person, assignment.id()) : own[0].student();
      AddCell(own.size() > 1 ? EmptyCell(CourseCell::STATE_TO_REVIEW, assignment)
                             : classes[i].Of(student),
              student, row);
    }
  }
}

// Those who are on no roster are joined by their names.
void AddOtherRows(bool has_roster, const std::vector<MarksOfClass>& classes,
                  const std::vector<ClassList>& lists, v1::GetCourseResponse& course) {
  std::set<std::string, decltype(&NaturallyBefore)> others(NaturallyBefore);
  for (size_t i = 0; i < classes.size(); ++i) {
    for (const v1::LinkHolder& row : classes[i].names.rows) {
      if (!lists[i].Has(row.student())) others.insert(row.student());
    }
  }
  for (const std::string& student : others) {
    CourseRow& row = *course.add_rows();
    row.set_student(student);
    row.set_not_on_roster(has_roster);
    for (size_t i = 0; i < classes.size(); ++i)
      AddCell(classes[i].Of(lists[i].Has(student) ? "" : student), student, row);
  }
}

absl::StatusOr<v1::GetCourseResponse> WholeCourse(const CourseParts& parts, const Call& call,
                                                  const CourseRoster& roster,
                                                  const std::vector<store::GradebookHead>& heads) {
  v1::GetCourseResponse course;
  course.set_complete(true);
  std::vector<MarksOfClass> classes;
  std::vector<ClassList> lists;
  for (const store::GradebookHead& head : heads) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    absl::StatusOr<MarksOfClass> read = MarksOfClass::Read(parts, head);
    if (absl::IsNotFound(read.status())) continue;  // It has just been deleted.
    RETURN_IF_ERROR(read.status());
    AddColumn(head.assignment, head.assignment.marking(), course);
    if (!read->complete || head.revision < head.assignment.revision()) course.set_complete(false);
    lists.emplace_back(roster.people, read->names);
    classes.push_back(*std::move(read));
  }
  AddListedRows(roster.people, classes, lists, course);
  AddOtherRows(roster.is_stored(), classes, lists, course);
  return course;
}

absl::StatusOr<v1::GetCourseResponse> OwnCourse(const CourseParts& parts, const Call& call,
                                                const CourseRoster& roster,
                                                const std::vector<store::GradebookHead>& heads) {
  const Caller& link = call.caller();
  v1::GetCourseResponse course;
  course.set_complete(true);
  CourseRow& row = *course.add_rows();
  row.set_student(link.student);
  for (const store::GradebookHead& head : heads) {
    if (!HasOpened(head.assignment, call) ||
        (link.assignment_key != 0 && link.assignment_key != head.key))
      continue;
    const std::string& id = head.assignment.id();
    const std::string student = StudentOfLink(link, roster.people, id);
    ASSIGN_OR_RETURN(const auto view, parts.store.GetStudent({link.owner, id, head.key}, student));
    AddColumn(view.assignment,
              marks::WithExtension(view.assignment.marking(), view.standing.decisions), course);
    AddCell(CellOf(view.standing, view.assignment), student, row);
    if (IsUnfinished(view.standing)) course.set_complete(false);
  }
  return course;
}

}  // namespace

absl::StatusOr<v1::GetCourseResponse> GetCourse(const CourseParts& parts, Call& call,
                                                const v1::GetCourseRequest& /*request*/) {
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(call.owner()));
  ASSIGN_OR_RETURN(const auto heads, parts.store.AssignmentsOf(call.owner()));
  return (call.caller().role == Role::kStudent ? OwnCourse : WholeCourse)(parts, call, *roster,
                                                                          heads);
}

}  // namespace blizzard::service
