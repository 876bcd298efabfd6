#include "service/course/mark_column.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/text/utf8.h"
#include "service/files/composed_name.h"

namespace blizzard::service {
namespace {

// "Blizzard" for Canvas's "Blizzard (4711)".
std::string WithoutAssignmentId(const std::string& heading) {
  const size_t open = heading.rfind(" (");
  const bool has_id = open != std::string::npos && heading.ends_with(')') &&
                      heading.size() > open + 3 &&
                      heading.find_first_not_of("0123456789", open + 2) == heading.size() - 1;
  return has_id ? heading.substr(0, open) : heading;
}

// Canvas takes any column with such words for one of the totals that it works out.
bool IsIgnoredByCanvas(const std::string& heading) {
  for (const char* when : {"Current ", "Final ", "Override "}) {
    for (const char* what : {"Score", "Points", "Grade"}) {
      if (absl::StrContains(heading, absl::StrCat(when, what))) return true;
    }
  }
  return false;
}

// All but the columns that say who a row is for, and Canvas's totals.
std::vector<size_t> ColumnsThatTakeMarks(const Roster& roster) {
  const auto of_people = {"student",     "lastname",     "firstname",      "id",
                          "sis user id", "sis login id", "integration id", "root account",
                          "section",     "notes",        "identifier",     ""};
  std::vector<size_t> columns;
  for (size_t i = 1; i < roster.rows[0].size(); ++i) {
    const std::string heading = roster.Cell(0, i);
    const bool is_total = IsIgnoredByCanvas(heading) && WithoutAssignmentId(heading) == heading;
    if (!is_total && std::ranges::count(of_people, absl::AsciiStrToLower(heading)) == 0)
      columns.push_back(i);
  }
  return columns;
}

// The columns that may be meant: the assignments, or just those whose titles point to this one.
std::vector<size_t> CanvasColumns(const Roster& roster, const std::string& assignment_id) {
  std::vector<size_t> all = ColumnsThatTakeMarks(roster);
  // In a real export, a column without an id is one of the teacher's notes.
  const auto lacks_id = [&](size_t i) {
    return WithoutAssignmentId(roster.Cell(0, i)) == roster.Cell(0, i);
  };
  if (!std::ranges::all_of(all, lacks_id)) std::erase_if(all, lacks_id);

  std::vector<size_t> by_id;
  std::vector<size_t> by_problem;
  for (const size_t i : all) {
    const std::string title = LettersAndDigits(WithoutAssignmentId(roster.Cell(0, i)));
    if (title == LettersAndDigits(assignment_id)) by_id.push_back(i);
    const auto says = [&title](const char* word) { return absl::StrContains(title, word); };
    if (says("blizzard") || says("21611") || says("블리자드")) by_problem.push_back(i);
  }
  return !by_id.empty() ? by_id : !by_problem.empty() ? by_problem : all;
}

// In any language, the grade comes just before the maximum, which is the same on every row.
std::vector<size_t> MoodleColumns(const Roster& roster) {
  if (const std::optional<size_t> grade = roster.Column("Grade")) return {*grade};
  for (size_t column = roster.rows[0].size() - 1; column > 1; --column) {
    const std::optional<double> most = NumberIn(roster.Cell(roster.lines[0].row, column));
    const auto has_it = [&](const Roster::Line& line) {
      return NumberIn(roster.Cell(line.row, column)) == most;
    };
    if (most > 0 && std::ranges::all_of(roster.lines, has_it)) return {column - 1};
  }
  return {};
}

// Empty if the site will take marks under this heading.
std::string WhyDropped(const Roster& roster, const std::string& heading) {
  if (roster.site == "canvas" && IsIgnoredByCanvas(heading)) {
    return "Canvas takes a column called " + Quoted(heading) +
           " for a total of its own, and would ignore it; give the assignment another name there";
  }
  if (roster.site != "moodle") return "";
  if (roster.Column("Scale"))
    return "the assignment is graded on a scale, so Moodle would drop points; set its grade type "
           "to Point";
  if (std::ranges::all_of(roster.lines, &Roster::Line::is_locked))
    return "no grade can be changed, so Moodle would drop the marks; unlock them in its gradebook";
  return "";
}

}  // namespace

absl::StatusOr<MarkColumn> MarkColumn::Find(Roster& roster, const std::string& wanted,
                                            const std::string& assignment_id) {
  const bool is_canvas = roster.site == "canvas";
  std::vector<size_t> columns =
      is_canvas ? CanvasColumns(roster, assignment_id) : MoodleColumns(roster);
  const bool has_none = is_canvas && columns.empty();
  if (!wanted.empty()) {
    columns = ColumnsThatTakeMarks(roster);
    std::erase_if(columns, [&, name = ComposedName(wanted)](size_t i) {
      const std::string heading = ComposedName(roster.Cell(0, i));
      return !absl::EqualsIgnoreCase(name, heading) &&
             !absl::EqualsIgnoreCase(name, WithoutAssignmentId(heading));
    });
  }
  if (has_none && (wanted.empty() || !roster.Column(wanted))) {
    columns = {roster.rows[0].size()};
    for (Roster::Row& row : roster.rows) row.emplace_back();
    roster.rows[0].back() = !wanted.empty()          ? wanted
                            : !assignment_id.empty() ? assignment_id
                                                     : "Blizzard";
  }
  if (const std::string why =
          WhyDropped(roster, columns.size() == 1 ? roster.Cell(0, columns[0]) : wanted);
      !why.empty())
    return absl::InvalidArgumentError(roster.path + ": " + why);
  if (columns.size() != 1) {
    const auto add_title = [&roster](std::string* out, size_t column) {
      *out += '"' + roster.rows[0][column] + '"';
    };
    return absl::InvalidArgumentError(
        absl::StrCat(roster.path, ": ",
                     columns.empty() ? "found no column for the marks" : "the marks could go in ",
                     absl::StrJoin(columns, " or ", add_title), "; name the column with --column"));
  }

  MarkColumn column = {columns[0]};
  std::string most = is_canvas ? "" : roster.Cell(roster.lines[0].row, column.index + 1);
  for (const Roster::Row& row : roster.rows) {
    if (absl::StrContains(row[0], "Points Possible")) most = row[column.index];
  }
  column.max_points = NumberIn(most).value_or(0);
  column.decimal_comma = !is_canvas && absl::StrContains(most, ',');
  return column;
}

}  // namespace blizzard::service
