#include "client/input/site_names.h"

#include <absl/strings/ascii.h>

#include "service/base/file_name.h"

namespace blizzard::client {
namespace {

// Removes `mark` and the digits after it from the front of `text`, if they are there.
bool SkipNumber(char mark, std::string_view& text) {
  if (!text.starts_with(mark)) return false;
  size_t end = 1;
  while (end < text.size() && absl::ascii_isdigit(text[end])) ++end;
  if (end > 1) text.remove_prefix(end);
  return end > 1;
}

// Canvas numbers a file that is uploaded again: "main-2.py".
std::string WithoutUploadNumber(std::string_view file) {
  const std::string_view stem = WithoutSuffix(file);
  const size_t dash = stem.rfind('-');
  if (dash == 0 || dash == std::string_view::npos) return std::string(file);
  std::string_view rest = stem.substr(dash);
  if (!SkipNumber('-', rest) || !rest.empty()) return std::string(file);
  return std::string(file).erase(dash, stem.size() - dash);
}

// Each reads the `rest` of a name, which follows "<person>_<number>".
std::optional<SiteFileName> ReadCanvas(std::string_view person, std::string_view number,
                                       std::string_view rest) {
  if (!SkipNumber('_', rest) || !rest.starts_with('_') || rest.size() == 1) return std::nullopt;
  for (const std::string_view late : {"_LATE", "_late"}) {
    if (person != late && person.ends_with(late)) {
      person.remove_suffix(late.size());
      break;
    }
  }
  return SiteFileName{std::string(person).append(number), WithoutUploadNumber(rest.substr(1))};
}

std::optional<SiteFileName> ReadMoodle(std::string_view person, std::string_view number,
                                       std::string_view rest) {
  constexpr std::string_view kMark = "_assignsubmission_file";
  if (!rest.starts_with(kMark)) return std::nullopt;
  rest.remove_prefix(kMark.size());
  if (rest.starts_with('_')) rest.remove_prefix(1);
  return SiteFileName{std::string(person).append(number), std::string(rest)};
}

}  // namespace

std::vector<std::string> CourseSites() { return {"canvas", "moodle"}; }

std::optional<SiteFileName> ReadSiteName(std::string_view site, std::string_view name) {
  if (site.empty()) return std::nullopt;
  const auto read = site == "canvas" ? ReadCanvas : ReadMoodle;
  // A person's name and a file's may both hold underscores and digits, so use the first split that
  // parses.
  for (size_t at = 1; at < name.size(); ++at) {
    std::string_view rest = name.substr(at);
    if (!SkipNumber('_', rest)) continue;
    const std::string_view number = name.substr(at, name.size() - rest.size() - at);
    if (auto uploaded = read(name.substr(0, at), number, rest)) return uploaded;
  }
  return std::nullopt;
}

}  // namespace blizzard::client
