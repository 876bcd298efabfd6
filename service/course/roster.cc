#include "service/course/roster.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/course/own_list.h"
#include "service/files/composed_name.h"
#include "service/files/csv_table.h"
#include "service/files/text_file.h"

namespace blizzard::service {
namespace {

using Row = Roster::Row;

constexpr size_t kMaxRowsAboveHeader = 10;
constexpr size_t kMaxPeople = 100'000;
constexpr int64_t kMaxCells = 2'000'000;
constexpr const char* kTooManyCells = "it has over 2 million cells";
constexpr const char* kDecimalDigits = "0123456789";

std::string Trimmed(const std::string& text) {
  return std::string(
      absl::StripAsciiWhitespace(absl::StrReplaceAll(text, {{"\u00A0", " "}, {"\u3000", " "}})));
}

std::optional<size_t> ColumnCalled(const Row& header, const std::string& heading) {
  const auto found = std::ranges::find_if(header, [&heading](const std::string& cell) {
    return absl::EqualsIgnoreCase(ComposedName(Trimmed(cell)), heading);
  });
  return found == header.end() ? std::nullopt : std::optional<size_t>(found - header.begin());
}

std::string CellOf(const Row& row, std::optional<size_t> column) {
  return column && *column < row.size() ? Trimmed(row[*column]) : "";
}

bool IsNumber(const std::string& cell) { return std::ranges::all_of(cell, absl::ascii_isdigit); }

// The number in "Participant 1042", whatever the language. Empty if it is not of that form.
std::string ParticipantIn(const std::string& cell) {
  const size_t number = cell.find_last_not_of(kDecimalDigits) + 1;
  return number > 0 && cell.find_first_of(kDecimalDigits) == number ? cell.substr(number) : "";
}

// The site whose header this row is, if any. Moodle's is in the site's language, so it is known by
// the row under it, which has a participant and a maximum grade such as 100.00.
std::string SiteOfHeader(const std::vector<Row>& rows, size_t place) {
  const auto has = [&](const char* heading) {
    return ColumnCalled(rows[place], heading).has_value();
  };
  const Row next = place + 1 < rows.size() ? rows[place + 1] : Row();
  if (has("ID") && (has("Student") || has("LastName")) &&
      (has("Section") || has("SIS User ID") ||
       IsNumber(CellOf(next, ColumnCalled(rows[place], "ID")))))
    return "canvas";
  if (has("Identifier") && has("Grade")) return "moodle";
  const auto is_maximum = [](const std::string& cell) {
    return NumberIn(cell) > 0 && cell.find_first_of(".,") != std::string::npos;
  };
  const bool is_moodle = rows[place].size() >= 3 && ParticipantIn(CellOf(rows[place], 0)).empty() &&
                         CellOf(next, 0).find_first_of(kDecimalDigits) >= 5 &&
                         !ParticipantIn(CellOf(next, 0)).empty() &&
                         std::ranges::any_of(next, is_maximum);
  return is_moodle ? "moodle" : "";
}

std::optional<absl::CivilSecond> MoodleTime(const std::string& cell) {
  for (const char* format : {"%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p"}) {
    if (absl::Time time; absl::ParseTime(format, cell, &time, nullptr))
      return absl::ToCivilSecond(time, absl::UTCTimeZone());
  }
  return std::nullopt;
}

class RosterReader {
 public:
  RosterReader(Roster& roster, const v1::RosterColumns& wanted)
      : roster_(roster), wanted_(wanted) {}

  // Spreadsheets save with commas, semicolons or tabs. The right one is that which shows a header,
  // or failing that, which parts every line.
  absl::Status Read(const std::string& text) {
    std::vector<CsvTable> tables;
    for (const char delimiter : {'\t', ';', ','}) {
      CsvTable& table = tables.emplace_back(ReadCsv(text, delimiter));
      for (size_t i = 0;
           wanted_.ByteSizeLong() == 0 && i < std::min(table.rows.size(), kMaxRowsAboveHeader);
           ++i) {
        roster_.site = SiteOfHeader(table.rows, i);
        if (!roster_.site.empty()) return TakeTable(std::move(table), i);
      }
    }
    const auto is_wide = [](const Row& row) { return row.size() > 1; };
    for (CsvTable& table : tables) {
      if (std::ranges::any_of(table.rows, is_wide) && OwnColumns::HasHeader(table, wanted_))
        return TakeOwnTable(std::move(table));
    }
    for (CsvTable& table : tables) {
      // "Han, Su" is one name.
      const auto has_columns = [](const Row& row) {
        return row.size() > 1 &&
               (!row[1].starts_with(' ') || (!row[0].empty() && IsNumber(row[0])));
      };
      if (!table.rows.empty() && std::ranges::all_of(table.rows, has_columns))
        return TakeOwnTable(std::move(table));
    }
    if (OwnColumns::HasHeader(tables[0], wanted_)) return TakeOwnTable(std::move(tables[0]));
    return TakeNames(text);
  }

 private:
  absl::Status Refuse(int line, const std::string& why) const {
    return absl::InvalidArgumentError(absl::StrCat(roster_.path, ":", line, ": ", why));
  }

  absl::Status TakeNames(const std::string& text) {
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      std::string name = Trimmed(std::string(line));
      if (name.size() > 2 && name.front() == '"' && name.back() == '"')
        name = name.substr(1, name.size() - 2);
      ++line_;
      // A spreadsheet ends its rows with commas if it once had more columns.
      name.erase(name.find_last_not_of(",;") + 1);
      if (LettersAndDigits(name).empty()) continue;
      const auto [id, rest] = IdAndName(ComposedName(name));
      RETURN_IF_ERROR(Add(rest, id, {}, {}, name));
    }
    return absl::OkStatus();
  }

  absl::Status TakeOwnTable(CsvTable table) {
    absl::StatusOr<OwnColumns> columns = OwnColumns::Of(table, wanted_);
    if (!columns.ok())
      return absl::InvalidArgumentError(
          absl::StrCat(roster_.path, ": ", columns.status().message()));
    own_ = *std::move(columns);
    if (!own_.header) {
      Row numbers(std::ranges::max(table.rows, {}, &Row::size).size());
      for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = absl::StrCat("column ", i + 1);
      table.rows.insert(table.rows.begin(), std::move(numbers));
      table.lines.insert(table.lines.begin(), 0);
    }
    const size_t header = own_.header.value_or(0);
    const auto heading = [&](std::string* out, size_t column) {
      *out += CellOf(table.rows[header], column);
    };
    roster_.columns_read = absl::StrCat(
        own_.id ? "ids from " + CellOf(table.rows[header], own_.id) : "no ids", ", and ",
        own_.name.empty() ? "no names"
                          : "names from " + absl::StrJoin(own_.name, " and ", heading));
    return TakeTable(std::move(table), header);
  }

  absl::Status TakeTable(CsvTable table, size_t header) {
    if (table.bad_line > 0)
      return Refuse(table.bad_line, "a quotation mark is out of place, or is not closed");
    const size_t width = table.rows[header].size();
    for (size_t i = header; i < table.rows.size(); ++i) {
      line_ = table.lines[i];
      Row& row = roster_.rows.emplace_back(std::move(table.rows[i]));
      if (row.size() > width) return Refuse(line_, "the row has more cells than the header");
      if (std::cmp_greater(width * roster_.rows.size(), kMaxCells))
        return Refuse(line_, kTooManyCells);
      row.resize(width);
      if (i == header) continue;
      RETURN_IF_ERROR(roster_.site.empty()       ? AddFromOwnTable()
                      : roster_.site == "canvas" ? AddFromCanvas()
                                                 : AddFromMoodle());
    }
    return absl::OkStatus();
  }

  // Of the last row.
  std::string Cell(std::optional<size_t> column) const {
    return CellOf(roster_.rows.back(), column);
  }
  std::string Under(const char* heading) {
    const auto [known, is_new] = columns_.try_emplace(heading);
    if (is_new) known->second = roster_.Column(heading);
    return Cell(known->second);
  }

  absl::Status AddFromOwnTable() {
    if (!own_.IsPerson(roster_.rows[0], roster_.rows.back())) return absl::OkStatus();
    std::string name;
    for (const size_t column : own_.name) {
      // A Korean name has no space in it.
      const bool needs_space = !name.empty() && absl::ascii_isascii(name.back());
      absl::StrAppend(&name, needs_space ? " " : "", Cell(column));
    }
    name = absl::StrJoin(absl::StrSplit(name, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()), " ");
    Row other_ids;
    for (const size_t column : own_.other_ids) other_ids.push_back(Cell(column));
    const std::optional<std::string> id = IdIn(ComposedName(Cell(own_.id)));
    if (id) return Add(name, *id, other_ids, {});
    return Refuse(line_, absl::StrCat("the spreadsheet has rounded the id to ", Cell(own_.id),
                                      "; format that column as text"));
  }

  // A row without any id is not a student's: it gives the points possible, or how marks are posted.
  absl::Status AddFromCanvas() {
    const Row other_ids = {Under("SIS User ID"), Under("SIS Login ID")};
    if (Under("ID").empty() && other_ids == Row(2)) return absl::OkStatus();
    Row parts = {Under("LastName"), Under("FirstName")};
    std::erase(parts, "");
    return Add(Under("Student").empty() ? absl::StrJoin(parts, ", ") : Under("Student"),
               Under("ID"), other_ids, {});
  }

  Roster::Line MoodlesLine() {
    const std::string status = Under("Status");
    Roster::Line line = {.handed_in = MoodleTime(Under("Last modified (submission)")),
                         .is_draft = status.starts_with("Draft"),
                         .is_locked = Under("Grade can be changed") == "No"};
    // The status does not mention an override for the student or their group.
    const std::optional<absl::CivilSecond> own_due = MoodleTime(Under("Due date"));
    if (absl::StrContains(status, "Extension granted") ||
        (line.handed_in && line.handed_in <= own_due))
      line.late = false;
    if (absl::StrContains(status, " late")) line.late = true;
    return line;
  }

  absl::Status AddFromMoodle() {
    const std::string identifier = Under("Identifier").empty() ? Cell(0) : Under("Identifier");
    if (ParticipantIn(identifier).empty()) return absl::OkStatus();
    // Under blind marking there is no column of names, and the second has the status.
    const std::string other_name = Cell(1) == Under("Status") ? identifier : Cell(1);
    RETURN_IF_ERROR(Add(Under("Full name").empty() ? other_name : Under("Full name"),
                        ParticipantIn(identifier), {Under("ID number"), Under("Email address")},
                        MoodlesLine()));
    // In another language, any of the first columns could be that of the teams.
    for (size_t column = 2; column < 8; ++column) roster_.people.AddTeamOfLast(Cell(column));
    if (!Under("Group").empty()) roster_.people.DistrustMoodlesNumbers();
    return absl::OkStatus();
  }

  absl::Status Add(std::string name, const std::string& id, const Row& other_ids, Roster::Line line,
                   const std::string& called = "") {
    v1::RosterEntry person;
    for (const std::string& other : other_ids) {
      if (other.empty()) continue;
      person.add_other_ids(ComposedName(other));
      if (const size_t at = other.find('@'); at != std::string::npos)
        person.add_other_ids(ComposedName(other.substr(0, at)));
    }
    // An export may have had its names taken out.
    if (name.empty() && !roster_.site.empty())
      name = person.other_ids().empty() ? "Student" : person.other_ids(0);
    person.set_name(ComposedName(name));
    person.set_id(ComposedName(id));
    person.set_site(roster_.site);
    person.set_student(ComposedName(name.empty() || id.empty() ? name + id : name + '_' + id));
    if (!called.empty()) person.set_student(ComposedName(called));
    // Two students with one name stay two.
    if (id.empty() && !person.other_ids().empty() &&
        !roster_.people.Called(person.student()).empty())
      person.set_student(person.student() + '_' + person.other_ids(0));

    if (person.ByteSizeLong() > kMaxStudentBytes)
      return Refuse(line_, "the name or an id is too long");
    if (roster_.lines.size() == kMaxPeople)
      return Refuse(line_, absl::StrCat("it lists over ", kMaxPeople, " people"));
    if (!roster_.site.empty() && !IsNumber(id))
      return Refuse(line_, "the ID " + Quoted(id) + " is not the site's; export the file again");
    if (!id.empty() && !ids_.insert(absl::AsciiStrToLower(id)).second)
      return Refuse(line_, "the ID " + id + " is on an earlier row too");
    line.row = std::max<size_t>(roster_.rows.size(), 1) - 1;
    roster_.lines.push_back(line);
    roster_.people.Add(std::move(person));
    return absl::OkStatus();
  }

  Roster& roster_;
  const v1::RosterColumns& wanted_;
  OwnColumns own_;
  std::map<std::string_view, std::optional<size_t>> columns_;  // Those that Under has looked for.
  std::set<std::string> ids_;
  int line_ = 0;
};

}  // namespace

std::optional<double> NumberIn(const std::string& cell) {
  double number = 0;
  const bool read = absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &number);
  return read ? std::optional(number) : std::nullopt;
}

absl::StatusOr<Roster> Roster::Read(const std::string& name, std::string bytes,
                                    const v1::RosterColumns& columns) {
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
  // A CR before an LF stays, since a site's comments go back as they came.
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  RETURN_IF_ERROR(RosterReader(roster, columns).Read(text));
  if (roster.lines.empty()) return refuse("it lists nobody");
  return roster;
}

std::optional<size_t> Roster::Column(const std::string& heading) const {
  return ColumnCalled(rows[0], heading);
}

std::string Roster::Cell(size_t row, std::optional<size_t> column) const {
  return CellOf(rows[row], column);
}

}  // namespace blizzard::service
