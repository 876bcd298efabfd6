#ifndef BLIZZARD_SERVICE_COURSE_OWN_LIST_H_
#define BLIZZARD_SERVICE_COURSE_OWN_LIST_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "blizzard/v1/course.pb.h"
#include "service/files/csv_table.h"

namespace blizzard::service {

// Which columns of a teacher's own table say who each row is.
struct OwnColumns {
  std::optional<size_t> header;  // Its row, if it has one.
  std::optional<size_t> id;
  std::vector<size_t> name;  // Its parts, in the order in which they are said.
  std::vector<size_t> other_ids;

  // Whether a row of the table has a heading that is known or `wanted`.
  static bool HasHeader(const CsvTable& table, const v1::RosterColumns& wanted);

  // INVALID_ARGUMENT, which lists the columns, if it cannot tell.
  static absl::StatusOr<OwnColumns> Of(const CsvTable& table, const v1::RosterColumns& wanted);

  // Not a total, a section's title, or the header again.
  bool IsPerson(const std::vector<std::string>& headings,
                const std::vector<std::string>& row) const;
};

// An id as it was before a spreadsheet showed it as a number, such as "20,260,001.0". Nothing if
// digits are lost, as in "2.03E+07".
std::optional<std::string> IdIn(const std::string& cell);

// The two parts of a line such as "20260001 Kim Su". Any other line is all name.
std::pair<std::string, std::string> IdAndName(const std::string& line);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_OWN_LIST_H_
