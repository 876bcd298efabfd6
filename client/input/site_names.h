#ifndef BLIZZARD_CLIENT_INPUT_SITE_NAMES_H_
#define BLIZZARD_CLIENT_INPUT_SITE_NAMES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How course sites name the files in a download of a class's submissions.
namespace blizzard::client {

std::vector<std::string> CourseSites();

struct SiteFileName {
  std::string student;  // The name and the site's number for it, as in "kim_1042".
  std::string file;     // As the student named it. Empty for a folder of the site's making.
};

// Nothing if `site` does not name files like this.
std::optional<SiteFileName> ReadSiteName(std::string_view site, std::string_view name);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_INPUT_SITE_NAMES_H_
