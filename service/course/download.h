#ifndef BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_
#define BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <optional>
#include <string>
#include <vector>

#include "proto/hand_in.h"
#include "service/input/finder.h"
#include "service/input/settings.h"

namespace blizzard::client {

struct Student {
  std::string name;                       // Composed UTF-8.
  absl::StatusOr<Files> files = Files();  // Or what is wrong with the submission, for ReviewOf.

  // What the course site tells, if it does.
  std::string site_id;
  std::optional<bool> late;
  std::optional<absl::Time> handed_in;
};

struct Download {
  std::string site;               // The one that named the files, if any.
  std::string suggested_site;     // Or else one that may have.
  std::vector<Student> students;  // In natural order.
};

// Reads a class's submissions from a folder or an archive, as docs/grading.md describes. `site` is
// empty, or the one of CourseSites() that named the files. Entries that are or contain a path in
// `not_students` are passed over, as are class lists and reports. `say` is told of each, and of
// whatever is assumed.
//
// INVALID_ARGUMENT if there is no student.
absl::StatusOr<Download> ReadDownload(const std::string& path, const std::string& site,
                                      const Settings& settings,
                                      const std::vector<std::string>& not_students,
                                      const MessageSink& say);

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_
