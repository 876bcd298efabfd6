#include "service/course/roster.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/composed_name.h"
#include "service/files/csv_table.h"
#include "service/files/text_file.h"

namespace blizzard::service {
namespace {

using Row = Roster::Row;

constexpr size_t kMaxRowsAboveHeader = 10;
constexpr size_t kNoColumn = std::string::npos;
constexpr const char* kDecimalDigits = "0123456789";

std::string Trimmed(const std::string& text) {
  return std::string(absl::StripAsciiWhitespace(absl::StrReplaceAll(text, {{"\u00A0", " "}})));
}

std::string LookupKey(const std::string& name) {
  return absl::AsciiStrToLower(ComposedName(Trimmed(name)));
}

size_t ColumnCalled(const Row& header, const std::string& title) {
  const auto found = std::ranges::find(header, LookupKey(title), LookupKey);
  return found == header.end() ? kNoColumn : found - header.begin();
}

std::string CellOf(const Row& row, size_t column) {
  return column < row.size() ? Trimmed(row[column]) : "";
}

// The number in "Participant 1042", whatever the language. Empty if it is not of that form.
std::string ParticipantIn(const std::string& cell) {
  const size_t number = cell.find_last_not_of(kDecimalDigits) + 1;
  return number > 0 && cell.find_first_of(kDecimalDigits) == number ? cell.substr(number) : "";
}

// The site whose header this row is, if any. Moodle's is in the site's language, so it is known by
// the row under it.
std::string SiteOfHeader(const std::vector<Row>& rows, size_t place) {
  const Row& header = rows[place];
  if (ColumnCalled(header, "ID") != kNoColumn && (ColumnCalled(header, "Student") != kNoColumn ||
                                                  ColumnCalled(header, "LastName") != kNoColumn)) {
    return "canvas";
  }
  if (ColumnCalled(header, "Identifier") != kNoColumn && ColumnCalled(header, "Grade") != kNoColumn)
    return "moodle";
  const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
  const bool is_moodle = std::ranges::count_if(header, is_filled) >= 3 && place + 1 < rows.size() &&
                         ParticipantIn(CellOf(header, 0)).empty() &&
                         !ParticipantIn(CellOf(rows[place + 1], 0)).empty();
  return is_moodle ? "moodle" : "";
}

void AddPerson(Roster::Person person, const std::vector<std::string>& other_names, Roster& roster) {
  std::set<std::string> keys = {LookupKey(person.name)};
  for (const std::string& name : other_names) keys.insert(LookupKey(name));
  for (const std::string& key : keys) {
    if (!key.empty()) roster.by_name.emplace(key, roster.people.size());
  }
  // An export may have had its names taken out.
  for (const std::string& name : other_names) {
    if (person.name.empty()) person.name = name;
  }
  if (person.name.empty()) person.name = "Student";
  roster.people.push_back(std::move(person));
}

// A row without any id is not a student's: it gives the points possible, or how marks are posted.
void AddFromCanvas(size_t place, Roster& roster) {
  const auto cell = [&](const char* title) {
    return CellOf(roster.rows[place], ColumnCalled(roster.rows[0], title));
  };
  if (cell("ID").empty() && cell("SIS User ID").empty() && cell("SIS Login ID").empty()) return;
  std::vector<std::string> parts = {cell("LastName"), cell("FirstName")};
  std::erase(parts, "");
  const std::string name = cell("Student").empty() ? absl::StrJoin(parts, ", ") : cell("Student");
  AddPerson({.name = ComposedName(name), .id = cell("ID"), .row = place},
            {cell("SIS User ID"), cell("SIS Login ID")}, roster);
}

void AddFromMoodle(size_t place, Roster& roster) {
  const Row& row = roster.rows[place];
  const auto cell = [&](const char* title) {
    return CellOf(row, ColumnCalled(roster.rows[0], title));
  };
  const std::string identifier = cell("Identifier").empty() ? CellOf(row, 0) : cell("Identifier");
  Roster::Person person = {.id = ParticipantIn(identifier), .row = place};
  if (person.id.empty()) return;
  // Under blind marking there is no column of names, and the second has the status.
  const bool blind = ColumnCalled(roster.rows[0], "Status") == 1;
  person.name = ComposedName(!cell("Full name").empty() ? cell("Full name")
                             : blind                    ? identifier
                                                        : CellOf(row, 1));
  const std::string status = cell("Status");
  if (absl::StrContains(status, "Extension granted")) person.late = false;
  if (absl::StrContains(status, " late")) person.late = true;
  for (const char* format : {"%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p"}) {
    if (absl::Time time;
        absl::ParseTime(format, cell("Last modified (submission)"), &time, nullptr))
      person.handed_in = absl::ToCivilSecond(time, absl::UTCTimeZone());
  }
  const std::string mail = cell("Email address");
  AddPerson(std::move(person),
            {identifier, cell("ID number"), mail, mail.substr(0, mail.find('@'))}, roster);
}

constexpr int64_t kMaxCells = 2'000'000;
constexpr const char* kTooManyCells = "it has over 2 million cells";

absl::Status TakeTable(CsvTable table, size_t header, Roster& roster) {
  const auto refuse = [&](int line, const std::string& why) {
    return absl::InvalidArgumentError(absl::StrCat(roster.path, ":", line, ": ", why));
  };
  if (table.bad_line > 0)
    return refuse(table.bad_line, "a quotation mark is out of place, or is not closed");
  for (size_t i = header; i < table.rows.size(); ++i) {
    Row& row = roster.rows.emplace_back(std::move(table.rows[i]));
    const size_t width = roster.rows[0].size();
    if (row.size() > width) return refuse(table.lines[i], "the row has more cells than the header");
    if (std::cmp_greater(width * roster.rows.size(), kMaxCells))
      return refuse(table.lines[i], kTooManyCells);
    row.resize(width);
    const size_t before = roster.people.size();
    if (i > header) (roster.site == "canvas" ? AddFromCanvas : AddFromMoodle)(i - header, roster);
    if (roster.people.size() == before || roster.people.back().id.empty()) continue;
    const std::string& id = roster.people.back().id;
    if (id.find_first_not_of(kDecimalDigits) != std::string::npos)
      return refuse(table.lines[i],
                    "the ID " + Quoted(id) + " is not the site's; export the file again");
    if (!roster.by_id.emplace(id, before).second)
      return refuse(table.lines[i], "the ID " + id + " is on an earlier row too");
  }
  return absl::OkStatus();
}

// Spreadsheets save with commas, semicolons or tabs. The right one is that which shows a header.
absl::Status TakeText(const std::string& text, Roster& roster) {
  for (const char delimiter : {',', ';', '\t'}) {
    CsvTable table = ReadCsv(text, delimiter);
    for (size_t i = 0; i < std::min(table.rows.size(), kMaxRowsAboveHeader); ++i) {
      roster.site = SiteOfHeader(table.rows, i);
      if (!roster.site.empty()) return TakeTable(std::move(table), i, roster);
    }
  }
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    std::string name = Trimmed(std::string(line));
    if (name.size() > 2 && name.front() == '"' && name.back() == '"')
      name = name.substr(1, name.size() - 2);
    if (!name.empty())
      AddPerson({.name = ComposedName(name), .row = roster.people.size()}, {}, roster);
  }
  return absl::OkStatus();
}

// "Blizzard" for Canvas's "Blizzard (4711)".
std::string WithoutAssignmentId(const std::string& heading) {
  const size_t open = heading.rfind(" (");
  const bool has_id = open != std::string::npos && heading.ends_with(')') &&
                      heading.size() > open + 3 &&
                      heading.find_first_not_of(kDecimalDigits, open + 2) == heading.size() - 1;
  return has_id ? heading.substr(0, open) : heading;
}

// All but the columns that say who a row is for, and the totals that Canvas works out.
std::vector<size_t> ColumnsThatTakeMarks(const Row& header) {
  const auto of_people = {"student",     "lastname",     "firstname",      "id",
                          "sis user id", "sis login id", "integration id", "root account",
                          "section",     "notes",        "identifier",     ""};
  std::vector<size_t> columns;
  for (size_t i = 1; i < header.size(); ++i) {
    bool is_total = false;
    for (const char* when : {"Current ", "Final ", "Override "}) {
      for (const char* what : {"Score", "Points", "Grade"})
        is_total = is_total || absl::StrContains(header[i], absl::StrCat(when, what));
    }
    if (!is_total && std::ranges::count(of_people, LookupKey(header[i])) == 0) columns.push_back(i);
  }
  return columns;
}

std::string LettersAndDigits(std::string text) {
  std::erase_if(text, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); });
  return LookupKey(text);
}

// The columns that may be meant: the assignments, or just those whose titles point to this one.
std::vector<size_t> CanvasColumns(const Row& header, const std::string& assignment_id) {
  std::vector<size_t> all = ColumnsThatTakeMarks(header);
  // In a real export, a column without an id is one of the teacher's notes.
  const auto lacks_id = [&](size_t i) {
    return WithoutAssignmentId(Trimmed(header[i])) == Trimmed(header[i]);
  };
  if (!std::ranges::all_of(all, lacks_id)) std::erase_if(all, lacks_id);
  std::vector<size_t> by_id;
  std::vector<size_t> by_problem;
  for (const size_t i : all) {
    const std::string title = LettersAndDigits(WithoutAssignmentId(Trimmed(header[i])));
    if (title == LettersAndDigits(assignment_id)) by_id.push_back(i);
    const auto says = [&title](const char* word) { return absl::StrContains(title, word); };
    if (says("blizzard") || says("21611") || says("블리자드")) by_problem.push_back(i);
  }
  return !by_id.empty() ? by_id : !by_problem.empty() ? by_problem : all;
}

// In any language, the grade comes just before the maximum, which is the same on every row.
std::vector<size_t> MoodleColumns(const Roster& roster) {
  if (const size_t grade = ColumnCalled(roster.rows[0], "Grade"); grade != kNoColumn)
    return {grade};
  for (size_t column = roster.rows[0].size() - 1; column > 1; --column) {
    const std::optional<double> most = NumberIn(roster.rows[roster.people[0].row][column]);
    const auto has_it = [&](const Roster::Person& person) {
      return NumberIn(roster.rows[person.row][column]) == most;
    };
    if (most > 0 && std::ranges::all_of(roster.people, has_it)) return {column - 1};
  }
  return {};
}

}  // namespace

std::optional<double> NumberIn(const std::string& cell) {
  double number = 0;
  const bool read = absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &number);
  return read ? std::optional(number) : std::nullopt;
}

absl::StatusOr<Roster> Roster::Read(const std::string& name, std::string bytes) {
  TextFile file(name, std::move(bytes));
  Roster roster = {.path = file.name()};
  const auto refuse = [&roster](const std::string& why) {
    return absl::InvalidArgumentError(roster.path + ": " + why);
  };
  std::string text = file.ReadAtLeast(kMaxRosterBytes);
  if (text.size() > kMaxRosterBytes)
    return refuse(absl::StrCat("it is over ", kMaxRosterBytes >> 20, " MiB"));
  if (text.find('\0') != std::string::npos) return refuse("it is not text; save it as CSV");
  if (std::ranges::count_if(text, [](char c) { return absl::StrContains(",;\t\r\n", c); }) >
      kMaxCells)
    return refuse(kTooManyCells);
  roster.byte_order_mark = text.starts_with(kByteOrderMark);
  if (roster.byte_order_mark) text.erase(0, kByteOrderMark.size());
  RETURN_IF_ERROR(TakeText(text, roster));
  if (roster.people.empty()) return refuse("it lists nobody");
  return roster;
}

std::vector<size_t> Roster::Find(const std::string& student, const std::string& from_site,
                                 const std::string& site_id) const {
  // One site's id for a person may be another's for someone else.
  if (!site.empty() && from_site == site && !site_id.empty()) {
    const auto known = by_id.find(site_id);
    return known == by_id.end() ? std::vector<size_t>() : std::vector{known->second};
  }
  const auto only_one_called = [this](const std::string& name) -> std::optional<size_t> {
    if (by_name.count(LookupKey(name)) != 1) return std::nullopt;
    return by_name.find(LookupKey(name))->second;
  };
  std::vector<size_t> found;
  const std::vector<std::string> ids = absl::StrSplit(site_id, ',', absl::SkipEmpty());
  for (const std::string& id : ids) {
    if (const std::optional<size_t> person = only_one_called(id)) found.push_back(*person);
  }
  if (!ids.empty() && found.size() == ids.size()) return found;
  std::optional<size_t> person = only_one_called(student);
  // The TA may have named each file after the site's id.
  if (const auto known = by_id.find(student); !person && known != by_id.end())
    person = known->second;
  // A list of names has "Kim Su" for the download's "Kim Su_1042".
  if (!person && site.empty() && student.ends_with('_' + site_id))
    person = only_one_called(student.substr(0, student.size() - site_id.size() - 1));
  // The gradebook calls someone who has handed in nothing "Kim Su_1042".
  const size_t id_start = student.rfind('_') + 1;
  if (const auto known = by_id.find(student.substr(id_start));
      !person && site_id.empty() && known != by_id.end() &&
      LookupKey(people[known->second].name) == LookupKey(student.substr(0, id_start - 1)))
    person = known->second;
  return person ? std::vector{*person} : std::vector<size_t>();
}

absl::StatusOr<Roster::MarkColumn> Roster::FindMarkColumn(const std::optional<std::string>& wanted,
                                                          const std::string& assignment_id) {
  std::vector<size_t> columns =
      site == "canvas" ? CanvasColumns(rows[0], assignment_id) : MoodleColumns(*this);
  const bool has_none = site == "canvas" && columns.empty();
  if (wanted) {
    columns.clear();
    for (const size_t i : ColumnsThatTakeMarks(rows[0])) {
      if (LookupKey(*wanted) == LookupKey(rows[0][i]) ||
          LookupKey(*wanted) == LookupKey(WithoutAssignmentId(rows[0][i])))
        columns.push_back(i);
    }
  }
  if (has_none && (!wanted || ColumnCalled(rows[0], *wanted) == kNoColumn)) {
    columns = {rows[0].size()};
    for (Row& row : rows) row.emplace_back();
    rows[0].back() = wanted.value_or(assignment_id.empty() ? "Blizzard" : assignment_id);
  }
  if (columns.size() != 1) {
    const auto add_title = [this](std::string* out, size_t column) {
      *out += '"' + rows[0][column] + '"';
    };
    return absl::InvalidArgumentError(absl::StrCat(
        path, ": ", columns.empty() ? "found no column for the marks" : "the marks could go in ",
        absl::StrJoin(columns, " or ", add_title), "; name the column with --column"));
  }
  MarkColumn column = {columns[0]};
  std::string most = site == "moodle" ? CellOf(rows[people[0].row], column.index + 1) : "";
  for (const Row& row : rows) {
    if (absl::StrContains(row[0], "Points Possible")) most = row[column.index];
  }
  column.max_points = NumberIn(most);
  column.decimal_comma = site == "moodle" && absl::StrContains(most, ',');
  return column;
}

}  // namespace blizzard::service
