// A course's gradebook: students by assignments, with their totals.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/columns.h"
#include "proto/print/json.h"
#include "proto/print/words.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

using Course = v1::GetCourseResponse;

std::string StateOfCell(const Course::Cell& cell) {
  return EnumWord(Course::Cell::State_Name(cell.state()), "STATE_");
}

std::string CourseTable(const Course& course, bool colour) {
  Columns table("l" + std::string(course.assignments_size() + 1, 'r') + "l", colour);
  std::vector<std::string> titles = {"STUDENT"};
  for (const Course::Column& column : course.assignments())
    titles.push_back(column.assignment_id());
  titles.insert(titles.end(), {"TOTAL", ""});
  table.AddHeader(titles);
  for (const Course::Row& row : course.rows()) {
    Columns::Row cells = {{row.student()}};
    for (const Course::Cell& cell : row.cells()) {
      const bool is_marked = cell.state() == Course::Cell::STATE_MARKED;
      cells.push_back({absl::StrCat(is_marked ? "" : StateOfCell(cell),
                                    !is_marked && cell.has_points() ? " " : "",
                                    cell.has_points() ? PointsText(cell.points()) : ""),
                       is_marked ? Colour::kPlain : Colour::kYellow});
    }
    cells.push_back({OutOf(row.points(), row.max_points()), Colour::kBold});
    cells.push_back({row.not_on_roster() ? "not on the roster" : "", Colour::kYellow});
    table.Add(std::move(cells));
  }
  std::string text;
  table.Write(text);
  return absl::StrCat(text, "\n", Counted(course.rows_size(), "student"), " in ",
                      Counted(course.assignments_size(), "assignment"),
                      course.complete() ? "\n" : "; grading did not finish\n");
}

std::string CourseCsv(const Course& course) {
  std::string text = std::string(kByteOrderMark) + "student,name,id,points,max_points,review";
  for (const Course::Column& column : course.assignments())
    text += ',' + CsvText("points: " + column.assignment_id());
  for (const Course::Row& row : course.rows()) {
    std::vector<std::string> to_review;
    std::string cells;
    if (row.not_on_roster()) to_review.emplace_back("not_on_roster");
    for (int i = 0; i < row.cells_size(); ++i) {
      const Course::Cell& cell = row.cells(i);
      cells += ',' + (cell.has_points() ? PointsText(cell.points()) : "");
      if (cell.state() == Course::Cell::STATE_WAITING ||
          cell.state() == Course::Cell::STATE_TO_REVIEW)
        to_review.push_back(course.assignments(i).assignment_id());
    }
    absl::StrAppend(&text, "\r\n", CsvText(row.student()), ",", CsvText(row.name()), ",",
                    CsvText(row.id()), ",", PointsText(row.points()), ",",
                    PointsText(row.max_points()), ",", CsvText(absl::StrJoin(to_review, " ")),
                    cells);
  }
  return text + "\r\n";
}

std::string CourseJson(const Course& course, bool document) {
  JsonList list("students", document);
  std::string text;
  for (const Course::Row& row : course.rows()) {
    Json json = {{"student", row.student()},
                 {"name", row.name().empty() ? Json() : Json(row.name())},
                 {"id", row.id().empty() ? Json() : Json(row.id())},
                 {"points", PointsJson(row.points())},
                 {"max_points", PointsJson(row.max_points())},
                 {"not_on_roster", row.not_on_roster()},
                 {"assignments", Json::object()}};
    for (int i = 0; i < row.cells_size(); ++i) {
      const Course::Cell& cell = row.cells(i);
      json["assignments"][course.assignments(i).assignment_id()] = {
          {"points", cell.has_points() ? PointsJson(cell.points()) : Json()},
          {"max_points", PointsJson(cell.max_points())},
          {"state", StateOfCell(cell)},
          {"late", cell.late()},
          {"overridden", cell.overridden()}};
    }
    list.Add(json, text);
  }
  Json assignments = Json::array();
  for (const Course::Column& column : course.assignments()) {
    assignments.push_back({{"id", column.assignment_id()},
                           {"title", column.title()},
                           {"max_points", PointsJson(column.max_points())}});
  }
  list.Finish({{"assignments", assignments},
               {"summary", {{"students", course.rows_size()}, {"complete", course.complete()}}}},
              text);
  return text;
}

}  // namespace

std::string CourseReport(const Course& course, const std::string& format, bool colour) {
  if (format == "table") return CourseTable(course, colour);
  return format == "csv" ? CourseCsv(course) : CourseJson(course, /*document=*/format == "json");
}

}  // namespace blizzard::service
