#ifndef BLIZZARD_SERVICE_INPUT_SETTINGS_H_
#define BLIZZARD_SERVICE_INPUT_SETTINGS_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <map>
#include <optional>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "proto/report.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// Where a checker's source is. It is read only by those who run programs.
struct CheckerPlace {
  const Tree* tree;
  std::string path;    // A folder's ends in a slash.
  std::string origin;  // What named it, for messages.

  // Its files, and with them the digest, are set by TestSource::SettingsForRuns.
  v1::Checker checker;
  std::string digest;
};

// Where a statement is. It is read only for an assignment.
struct StatementPlace {
  const Tree* tree;
  std::string path;
  std::string origin;  // What named it, for messages. Empty for a package's own.
};

// What is known of a Kattis package beyond its settings.
struct Package {
  Folder top;
  bool is_legacy = true;
  bool names_the_puzzle = false;

  // Without a time limit of its own, that is so many times the slowest accepted run, rounded up to
  // a multiple of the resolution.
  double time_multiplier = 0;
  double time_resolution = 1;
};

// An assignment's settings. docs/settings.md describes the files that they come from.
struct Settings {
  v1::RunSettings run;
  v1::Marking marking;
  // That of the due time, or else the user's. Course sites give times without one.
  std::optional<absl::TimeZone> zone;
  std::map<std::string, std::string> student_origins;  // As in "assignment.yaml:9".
  std::optional<Package> package;                      // That which the tests are from.

  // Why the package's own scores cannot be given, unless other groups have replaced its own.
  absl::Status unscorable;

  v1::Rules rules = v1::RULES_UNSPECIFIED;  // As assignment.yaml has them.
  v1::Comparison comparison;
  std::map<std::string, v1::Comparison> own_comparisons;  // In place of that, by an input's path.
  std::optional<CheckerPlace> checker;

  std::string title;
  std::optional<StatementPlace> statement;
};

// Reads the Kattis package that `tests` are from, if they are, and over that `file`, or if that is
// null the assignment.yaml at the top of the tests, if there is one. The package's way to check
// outputs is read only for `rules` that have no engine.
//
// INVALID_ARGUMENT names the file and the line of a mistake.
absl::StatusOr<Settings> ReadSettings(const v1::File* file, const CaseFiles& tests, v1::Rules rules,
                                      std::optional<absl::TimeZone> zone, const MessageSink& say);

// As PutAssignmentRequest.statement takes it. INVALID_ARGUMENT if it cannot be shown.
absl::StatusOr<Files> ReadStatement(const StatementPlace& place);

// `settings` with what `given` sets in place of their own. A limit then holds for every language.
v1::RunSettings Overridden(v1::RunSettings settings, v1::RunSettings given);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_SETTINGS_H_
