#ifndef BLIZZARD_SERVICE_INPUT_SETTINGS_H_
#define BLIZZARD_SERVICE_INPUT_SETTINGS_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <map>
#include <optional>
#include <string>

#include "blizzard/v1/settings.pb.h"
#include "proto/report.h"
#include "service/files/text_file.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// An assignment's settings. docs/settings.md describes the files that they come from.
struct Settings {
  v1::RunSettings run;
  v1::Marking marking;
  // That of the due time, or else the user's. Course sites give times without one.
  std::optional<absl::TimeZone> zone;
  std::map<std::string, std::string> student_origins;  // As in "assignment.yaml:9".
  std::optional<Folder> package;  // The top of the Kattis package that the tests are from.
};

// Reads the Kattis package that `tests` are from, if they are, and over that `file`, or if that is
// null the assignment.yaml at the top of the tests, if there is one.
//
// INVALID_ARGUMENT names the file and the line of a mistake.
absl::StatusOr<Settings> ReadSettings(TextFile* file, const CaseFiles& tests,
                                      std::optional<absl::TimeZone> zone, const MessageSink& say);

// `settings` with what `given` sets in place of their own. A limit then holds for every language.
v1::RunSettings Overridden(v1::RunSettings settings, v1::RunSettings given);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_SETTINGS_H_
