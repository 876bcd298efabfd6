#ifndef BLIZZARD_SERVICE_INPUT_SETTINGS_H_
#define BLIZZARD_SERVICE_INPUT_SETTINGS_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "service/input/finder.h"

namespace blizzard::client {

// An assignment's settings. docs/settings.md describes the files that they come from.
struct Settings {
  v1::RunSettings run;
  v1::Marking marking;

  // That of the due time. Course sites give times without one.
  absl::TimeZone zone = absl::LocalTimeZone();

  std::map<std::string, std::string> student_origins;  // As in "assignment.yaml:9".

  std::optional<Folder> package;  // The top of the Kattis package that the tests are from.
};

// Reads the Kattis package that `tests` are from, if they are, and over that `file`, or else the
// assignment.yaml at the top of `paths`, if there is one.
//
// INVALID_ARGUMENT names the file and the line of a mistake.
absl::StatusOr<Settings> ReadSettings(const std::optional<std::string>& file,
                                      const std::vector<std::string>& paths, const CaseFiles& tests,
                                      const MessageSink& say);

// A time as in RFC 3339, or without its seconds, its offset or its time of day.
std::optional<absl::Time> ReadTime(std::string text, absl::TimeZone zone = absl::LocalTimeZone());

// The same, but a date alone is refused, since people mean its end and programs its start.
std::optional<absl::Time> ReadDeadline(const std::string& text,
                                       absl::TimeZone zone = absl::LocalTimeZone());

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_INPUT_SETTINGS_H_
