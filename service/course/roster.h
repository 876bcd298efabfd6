#ifndef BLIZZARD_SERVICE_COURSE_ROSTER_H_
#define BLIZZARD_SERVICE_COURSE_ROSTER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/civil_time.h"
#include "blizzard/v1/course.pb.h"
#include "service/course/people.h"

namespace blizzard::service {

// A class list as a file has it: the teacher's own table, Canvas's exported gradebook, Moodle's
// grading worksheet, or one name a line.
struct Roster {
  using Row = std::vector<std::string>;

  // What the file has for one person, besides who they are.
  struct Line {
    size_t row = 0;  // In `rows`.

    // What Moodle says of the submission, where its words are English.
    std::optional<bool> late;
    std::optional<absl::CivilSecond> handed_in;
    bool is_draft = false;
    bool is_locked = false;  // Its grade cannot be changed.
  };

  std::string path;
  std::string site;  // "canvas", "moodle", or empty for any other list.
  People people;
  std::vector<Line> lines;   // One for each of `people`.
  std::string columns_read;  // For the teacher's own table: "ids from 학번, names from 이름".

  // A table from its header on, with all rows equally long.
  std::vector<Row> rows;
  bool byte_order_mark = false;

  // INVALID_ARGUMENT names the line of a fault.
  static absl::StatusOr<Roster> Read(const std::string& name, std::string bytes,
                                     const v1::RosterColumns& columns = {});

  // The column with this heading, in any letter case.
  std::optional<size_t> Column(const std::string& heading) const;

  // Without spaces around it. Empty if there is no such column.
  std::string Cell(size_t row, std::optional<size_t> column) const;
};

// A cell's number, with a decimal point or a comma.
std::optional<double> NumberIn(const std::string& cell);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_ROSTER_H_
