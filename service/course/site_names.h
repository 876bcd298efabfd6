#ifndef BLIZZARD_SERVICE_COURSE_SITE_NAMES_H_
#define BLIZZARD_SERVICE_COURSE_SITE_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

// How course sites name the files in a download of a class's submissions.
namespace blizzard::service {

struct SiteFileName {
  // The name and the site's number for it, as in "kim_1042". At Blackboard it is the assignment's
  // title and the user's name, which only the whole download can tell apart.
  std::string student;
  std::string id;

  // As the student named it. Empty for a folder of the site's making, and for a receipt.
  std::string file;

  // Later uploads come later in natural order: Canvas's file id, or the time of a Blackboard
  // attempt, as in "2026-03-01-11-00-00".
  std::string version;

  bool late = false;
};

// Nothing if `site` does not name files like this.
std::optional<SiteFileName> ReadSiteName(std::string_view site, std::string_view name);

// Canvas renames a file that the student has uploaded before, in any assignment: "main.py" becomes
// "main-1.py" to "main-7.py", and after that gets a UUID. This undoes it.
std::string WithoutRepeatMark(std::string_view file);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_SITE_NAMES_H_
