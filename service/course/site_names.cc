#include "service/course/site_names.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "proto/files/file_name.h"

namespace blizzard::service {
namespace {

// Removes `mark` and the digits after it from the front of `text`, if they are there.
bool SkipNumber(char mark, std::string_view& text) {
  if (!text.starts_with(mark)) return false;
  size_t end = 1;
  while (end < text.size() && absl::ascii_isdigit(text[end])) ++end;
  if (end > 1) text.remove_prefix(end);
  return end > 1;
}

// Whether `text` is `shape` with a hexadecimal digit for each x, and a decimal one for each 9.
bool HasShape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char c, char wanted) {
    return wanted == 'x'   ? absl::ascii_isxdigit(c)
           : wanted == '9' ? absl::ascii_isdigit(c)
                           : c == wanted;
  });
}

// Each reads the `rest` of a name, which follows "<person>_<id>".
std::optional<SiteFileName> ReadCanvas(std::string_view person, std::string_view id,
                                       std::string_view rest) {
  SiteFileName read = {.id = std::string(id)};
  const std::string_view whole = rest;
  const bool is_file = SkipNumber('_', rest) && rest.starts_with('_') && rest.size() > 1;
  if (!is_file && whole != "_text.html" && whole != "_link.html") return std::nullopt;
  if (is_file) read.version = whole.substr(1, whole.size() - rest.size() - 1);
  read.file = rest.substr(1);
  read.late = person.ends_with("_LATE") || person.ends_with("_late");
  if (read.late) person.remove_suffix(5);
  read.student = std::string(person) + '_' + read.id;
  return read;
}

std::optional<SiteFileName> ReadMoodle(std::string_view person, std::string_view id,
                                       std::string_view rest) {
  constexpr std::string_view kMark = "_assignsubmission_";
  if (!rest.starts_with(kMark)) return std::nullopt;
  const size_t end_of_kind = rest.find('_', kMark.size());  // "file", "onlinetext" and so on.
  return SiteFileName{.student = std::string(person) + '_' + std::string(id),
                      .id = std::string(id),
                      .file = end_of_kind == std::string_view::npos
                                  ? ""
                                  : std::string(rest.substr(end_of_kind + 1))};
}

// Under anonymous grading, the id has letters too.
std::optional<SiteFileName> ReadAnonymous(std::string_view name) {
  const bool late = name.starts_with("LATE_");
  if (late) name.remove_prefix(5);
  const size_t end_of_id = name.find('_', 6);
  if (!name.starts_with("anon_") || end_of_id == std::string_view::npos) return std::nullopt;
  return ReadCanvas(late ? "anon_LATE" : "anon", name.substr(5, end_of_id - 5),
                    name.substr(end_of_id));
}

std::optional<SiteFileName> ReadBlackboard(std::string_view name) {
  constexpr std::string_view kTime = "9999-99-99-99-99-99";
  // Before the time comes the word "attempt", in the site's language.
  for (size_t at = 0; (at = name.find('_', at + 1)) != std::string_view::npos;) {
    const size_t end_of_word = name.find('_', at + 1);
    if (end_of_word == std::string_view::npos) break;
    const std::string_view time = name.substr(end_of_word + 1, kTime.size());
    // In "HW1_kim_2026-03-01-11-00-00_main.py", that word would be the student.
    const bool follows_user = name.find('_') < at || name.substr(at).starts_with("_attempt_");
    if (!HasShape(time, kTime) || !follows_user) continue;
    const std::string_view rest = name.substr(end_of_word + 1 + kTime.size());
    if (rest != ".txt" && (!rest.starts_with('_') || rest.size() == 1)) continue;
    return SiteFileName{.student = std::string(name.substr(0, at)),
                        .file = rest == ".txt" ? "" : std::string(rest.substr(1)),
                        .version = std::string(time)};
  }
  return std::nullopt;
}

std::optional<SiteFileName> ReadGradescope(std::string_view name) {
  if (!name.starts_with("submission")) return std::nullopt;
  std::string_view rest = name.substr(std::string_view("submission").size());
  if (!SkipNumber('_', rest) || !rest.empty()) return std::nullopt;
  return SiteFileName{.student = std::string(name)};
}

}  // namespace

std::optional<SiteFileName> ReadSiteName(std::string_view site, std::string_view name) {
  if (site.empty()) return std::nullopt;
  if (site == "blackboard") return ReadBlackboard(name);
  if (site == "gradescope") return ReadGradescope(name);
  // A student who is called Anon and is late has "anon_LATE_" in front.
  if (site == "canvas" && !name.starts_with("anon_LATE_")) {
    if (auto anonymous = ReadAnonymous(name)) return anonymous;
  }
  const auto read = site == "canvas" ? ReadCanvas : ReadMoodle;
  // A person's name and a file's may both hold underscores and digits, so use the first split that
  // parses. Canvas may leave nothing of a name that is not in Latin letters.
  for (size_t at = site == "canvas" ? 0 : 1; at < name.size(); ++at) {
    std::string_view rest = name.substr(at);
    if (!SkipNumber('_', rest)) continue;
    const std::string_view id = name.substr(at + 1, name.size() - rest.size() - at - 1);
    if (auto uploaded = read(name.substr(0, at), id, rest)) return uploaded;
  }
  return std::nullopt;
}

std::string WithoutRepeatMark(std::string_view file) {
  const std::string_view stem = WithoutSuffix(file);
  for (const std::string_view shape : {"-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "-9"}) {
    if (stem.size() <= shape.size()) continue;
    const std::string_view mark = stem.substr(stem.size() - shape.size());
    if (HasShape(mark, shape) && mark != "-0" && mark != "-8" && mark != "-9")
      return std::string(file).erase(stem.size() - mark.size(), mark.size());
  }
  return std::string(file);
}

}  // namespace blizzard::service
