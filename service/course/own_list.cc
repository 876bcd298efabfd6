#include "service/course/own_list.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/course/people.h"

namespace blizzard::service {
namespace {

using Cells = std::vector<std::string>;
using ColumnList = std::vector<size_t>;

// Headings as LettersAndDigits gives them. "No" and "번호" are none of these: they count the rows,
// and so go to other people when the list changes.
constexpr std::string_view kNumberHeadings =
    "학번 학생번호 학생id 수험번호 교육생번호 studentid studentnumber studentno idnumber sid "
    "matriculationnumber matricnumber rollnumber rollno";
constexpr std::string_view kLoginHeadings =
    "id 아이디 사용자id userid username login loginid netid";
constexpr std::string_view kMailHeadings = "email emailaddress mail 이메일 이메일주소 메일";
constexpr std::string_view kNameHeadings =
    "이름 성명 학생명 학생이름 학생 수강생 name fullname studentname student";
constexpr std::string_view kGivenHeadings = "firstname givenname givennames forename";
constexpr std::string_view kFamilyHeadings = "lastname familyname surname";
constexpr std::string_view kKoreanFamilyHeading = "성";
constexpr std::string_view kTotalWords =
    "합계 총계 소계 계 총원 인원 평균 total totals sum count average";

constexpr size_t kRowsToSearch = 10;

// A heading may have a remark after it, as in "성명(Name)".
ColumnList Headed(const Cells& header, std::string_view headings) {
  const Cells known = absl::StrSplit(std::string(headings), ' ', absl::SkipEmpty());
  ColumnList found;
  for (size_t i = 0; i < header.size(); ++i) {
    const std::string start = header[i].substr(0, header[i].find_first_of("(/\n"));
    if (std::ranges::count(known, LettersAndDigits(start)) > 0) found.push_back(i);
  }
  return found;
}

// By its heading, or else by its number from 1.
std::optional<size_t> Chosen(const Cells& header, const std::string& wanted) {
  const auto found = std::ranges::find(header, LettersAndDigits(wanted), LettersAndDigits);
  if (found != header.end()) return found - header.begin();
  size_t number = 0;
  if (absl::SimpleAtoi(wanted, &number) && number >= 1 && number <= header.size())
    return number - 1;
  return std::nullopt;
}

std::optional<size_t> HeaderRow(const CsvTable& table, const v1::RosterColumns& wanted) {
  const bool is_wide = std::ranges::any_of(table.rows, [](auto& row) { return row.size() > 1; });
  const std::string known =
      absl::StrJoin({kNumberHeadings, kLoginHeadings, kMailHeadings, kNameHeadings, kGivenHeadings},
                    " ", [](std::string* out, std::string_view words) { *out += words; });
  const auto is_wanted = [&wanted](const std::string& cell) {
    return !cell.empty() && !absl::ascii_isdigit(cell[0]) &&
           (cell == wanted.id() || cell == wanted.name());
  };
  // Above a table there may be a title, but in a list of names the first line is the only place.
  for (size_t i = 0; i < std::min(table.rows.size(), is_wide ? kRowsToSearch : 1); ++i) {
    const Cells& row = table.rows[i];
    if (is_wide == (row.size() > 1) &&
        (!Headed(row, known).empty() || std::ranges::any_of(row, is_wanted)))
      return i;
  }
  return std::nullopt;
}

bool LooksLikeId(const std::string& cell) {
  return std::ranges::count_if(cell, absl::ascii_isdigit) >= 4 && !absl::StrContains(cell, '@');
}

bool LooksLikeName(const std::string& cell) {
  return !cell.empty() && cell.find_first_of("0123456789@") == std::string::npos;
}

// The columns whose cells all pass, from the row `first` on.
ColumnList Having(const CsvTable& table, size_t first,
                  const std::function<bool(const std::string&)>& passes) {
  ColumnList found;
  for (size_t i = 0; first < table.rows.size() && i < table.rows[first].size(); ++i) {
    if (std::all_of(table.rows.begin() + static_cast<ptrdiff_t>(first), table.rows.end(),
                    [&](const Cells& row) { return i < row.size() && passes(row[i]); }))
      found.push_back(i);
  }
  return found;
}

class ColumnChooser {
 public:
  ColumnChooser(const CsvTable& table, const v1::RosterColumns& wanted)
      : table_(table), wanted_(wanted), columns_{.header = HeaderRow(table, wanted)} {
    // A first row that has no id where the others do is a header whose words are unknown.
    if (!columns_.header &&
        Having(table, 0, LooksLikeId).size() < Having(table, 1, LooksLikeId).size())
      columns_.header = 0;
  }

  absl::StatusOr<OwnColumns> Choose() {
    ColumnList ids =
        Under(kNumberHeadings).empty() ? Under(kLoginHeadings) : Under(kNumberHeadings);
    ColumnList names = Under(kNameHeadings);
    if (!columns_.header) {
      ids = Having(table_, 0, LooksLikeId);
      names = Having(table_, 0, LooksLikeName);
    }
    const bool has_parts = Under(kGivenHeadings).size() == 1 && Under(kFamilyHeadings).size() == 1;
    if (columns_.header && ids.empty() && names.empty() && !has_parts) ids = Under(kMailHeadings);
    ASSIGN_OR_RETURN(columns_.id, One("id", wanted_.id(), ids));
    ASSIGN_OR_RETURN(const std::optional<size_t> name, One("name", wanted_.name(), names));
    if (name) {
      if (wanted_.name().empty()) columns_.name = Under(kKoreanFamilyHeading);
      columns_.name.push_back(*name);
    } else if (has_parts) {
      columns_.name = {Under(kGivenHeadings)[0], Under(kFamilyHeadings)[0]};
    }
    // Ids under an unknown heading must not be passed over.
    const bool has_other_ids =
        columns_.header && !Having(table_, *columns_.header + 1, LooksLikeId).empty();
    if (!columns_.id &&
        (columns_.name.empty() || (wanted_.name().empty() && (has_other_ids || !columns_.header))))
      return Unclear("cannot tell which column has the students' ids", "id");
    for (const std::string_view headings : {kNumberHeadings, kLoginHeadings, kMailHeadings}) {
      std::ranges::copy_if(
          Under(headings), std::back_inserter(columns_.other_ids),
          [&](size_t column) { return column != columns_.id || headings == kMailHeadings; });
    }
    return columns_;
  }

 private:
  const Cells& first_row() const { return table_.rows[columns_.header.value_or(0)]; }

  ColumnList Under(std::string_view headings) const {
    return columns_.header ? Headed(first_row(), headings) : ColumnList();
  }

  absl::StatusOr<std::optional<size_t>> One(const char* what, const std::string& wanted,
                                            const ColumnList& likely) const {
    if (!wanted.empty()) {
      const std::optional<size_t> chosen = Chosen(first_row(), wanted);
      if (!chosen) return Unclear("there is no column " + Quoted(wanted), what);
      return chosen;
    }
    if (likely.size() <= 1) return likely.empty() ? std::nullopt : std::optional(likely[0]);
    return Unclear(
        absl::StrCat("the ", what, "s could be in column ", likely[0] + 1, " or ", likely[1] + 1),
        what);
  }

  absl::Status Unclear(const std::string& why, const char* what) const {
    Cells shown;
    for (size_t i = 0; i < std::min(first_row().size(), kRowsToSearch); ++i)
      shown.push_back(absl::StrCat(i + 1, " ", Quoted(first_row()[i])));
    return absl::InvalidArgumentError(absl::StrCat(why, "; give its heading or number as --", what,
                                                   "-column. The columns start with ",
                                                   absl::StrJoin(shown, ", ")));
  }

  const CsvTable& table_;
  const v1::RosterColumns& wanted_;
  OwnColumns columns_;
};

}  // namespace

bool OwnColumns::HasHeader(const CsvTable& table, const v1::RosterColumns& wanted) {
  return HeaderRow(table, wanted).has_value();
}

absl::StatusOr<OwnColumns> OwnColumns::Of(const CsvTable& table, const v1::RosterColumns& wanted) {
  return ColumnChooser(table, wanted).Choose();
}

bool OwnColumns::IsPerson(const Cells& headings, const Cells& row) const {
  const std::string own_id = id ? row[*id] : "";
  std::string own_name;
  for (const size_t column : name) own_name += row[column];
  const size_t first = id ? *id : name[0];
  if (LettersAndDigits(row[first]) == LettersAndDigits(headings[first]) ||
      (!LooksLikeId(own_id) && !Headed({row[0], own_id, own_name}, kTotalWords).empty()))
    return false;
  if (!LettersAndDigits(own_name).empty()) return true;
  const bool is_one_word =
      std::ranges::all_of(absl::StripAsciiWhitespace(own_id), absl::ascii_isgraph);
  return !LettersAndDigits(own_id).empty() && (is_one_word || LooksLikeId(own_id) || name.empty());
}

std::optional<std::string> IdIn(const std::string& cell) {
  std::string id = cell;
  for (char digit = '0'; digit <= '9'; ++digit) {
    const std::string wide = {'\xEF', '\xBC', static_cast<char>('\x90' + digit - '0')};
    absl::StrReplaceAll({{wide, std::string(1, digit)}}, &id);
  }
  static const RE2 kScientific(R"((\d)(?:[.,](\d+))?[Ee]\+(\d+))");
  static const RE2 kWhole(R"((\d{1,3}(?:[,. '\x{202F}]\d{3}){2,}|\d{1,3},\d{3}|\d+)(?:[.,]00?)?)");
  std::string digits;
  std::string fraction;
  if (size_t power = 0; RE2::FullMatch(id, kScientific, &digits, &fraction, &power))
    return fraction.size() < power ? std::nullopt
                                   : std::optional(digits + fraction.substr(0, power));
  if (!RE2::FullMatch(id, kWhole, &digits)) return id;
  std::erase_if(digits, std::not_fn(absl::ascii_isdigit));
  return digits;
}

std::pair<std::string, std::string> IdAndName(const std::string& line) {
  static const RE2 kIdFirst(R"((\d{5,})\s+(\D+))");
  static const RE2 kNameFirst(R"((\D+?)\s+(\d{5,}))");
  std::string id;
  std::string name;
  if (RE2::FullMatch(line, kIdFirst, &id, &name) || RE2::FullMatch(line, kNameFirst, &name, &id))
    return {id, name};
  return {"", line};
}

}  // namespace blizzard::service
