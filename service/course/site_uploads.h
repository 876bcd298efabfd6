#ifndef BLIZZARD_SERVICE_COURSE_SITE_UPLOADS_H_
#define BLIZZARD_SERVICE_COURSE_SITE_UPLOADS_H_

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <vector>

#include "proto/report.h"
#include "service/course/download.h"
#include "service/course/site_names.h"
#include "service/files/tree.h"
#include "service/input/settings.h"

namespace blizzard::service {

// The file in which Gradescope says whose each folder is.
inline constexpr const char* kGradescopeMetadata = "submission_metadata.yml";

// An entry of a download.
struct SiteUpload {
  std::string path;
  SiteFileName name;
  bool from_site;  // Or else its name is not the site's, and stands for its student.
};

// Applies what is particular to `site`, which may be empty: who each student is, when they handed
// in, and which of their uploads count. `say` is told of each upload that does not.
absl::StatusOr<std::vector<Student>> StudentsOfSite(
    const std::string& site, const Tree& tree, const std::string& top,
    const std::map<std::string, std::vector<SiteUpload>>& by_student, const Settings& settings,
    const MessageSink& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_SITE_UPLOADS_H_
