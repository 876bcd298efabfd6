#ifndef BLIZZARD_SERVICE_COURSE_ROSTER_H_
#define BLIZZARD_SERVICE_COURSE_ROSTER_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace blizzard::service {

// The class list: Canvas's exported gradebook, Moodle's grading worksheet, or one name a line.
struct Roster {
  using Row = std::vector<std::string>;

  struct Person {
    std::string name;
    std::string id;  // The site's, if it has one.
    size_t row = 0;  // In `rows`, or in a list of names the place in it.

    // What Moodle says of the submission, where its words are English.
    std::optional<bool> late;
    std::optional<absl::CivilSecond> handed_in;
  };

  std::string path;
  std::string site;  // "canvas", "moodle", or empty for a list of names.
  std::vector<Person> people;

  // A site's file from its header on, with all rows equally long.
  std::vector<Row> rows;
  bool byte_order_mark = false;

  // INVALID_ARGUMENT names the line of a fault.
  static absl::StatusOr<Roster> Read(const std::string& name, std::string bytes);

  // The places in `people` of those whom a gradebook's row is for: several for a team, and none
  // unless every one of them is on the roster exactly once.
  std::vector<size_t> Find(const std::string& student, const std::string& from_site,
                           const std::string& site_id) const;

  // Where the marks go, and what the site says they are out of.
  struct MarkColumn {
    size_t index;
    std::optional<double> max_points;
    bool decimal_comma = false;
  };

  // The column called `wanted`, or else the only one that can be meant. A gradebook that has no
  // assignment gains one. `assignment_id` may be empty.
  absl::StatusOr<MarkColumn> FindMarkColumn(const std::optional<std::string>& wanted,
                                            const std::string& assignment_id);

  // People's places by their ids, and by their names and other ids in lower case.
  std::map<std::string, size_t> by_id;
  std::multimap<std::string, size_t> by_name;
};

// A cell's number, with a decimal point or a comma.
std::optional<double> NumberIn(const std::string& cell);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_ROSTER_H_
