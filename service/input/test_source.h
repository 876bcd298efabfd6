#ifndef BLIZZARD_SERVICE_INPUT_TEST_SOURCE_H_
#define BLIZZARD_SERVICE_INPUT_TEST_SOURCE_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/file.pb.h"
#include "proto/chunk.h"
#include "proto/report.h"
#include "service/files/sent_files.h"
#include "service/input/case_file.h"
#include "service/input/content_reader.h"
#include "service/input/settings.h"
#include "service/problem/problem.h"

namespace blizzard::service {

// The tests among some files, with their settings and the problem that they are of.
//
// That is the one that the caller names, or else assignment.yaml. Failing both it is the puzzle,
// unless the tests are a Kattis package's and do not look like boards.
class TestSource {
 public:
  struct Options {
    v1::ReadOptions reading;
    std::optional<v1::File> settings_file;  // In place of the tests' own assignment.yaml.
    std::optional<absl::TimeZone> zone = absl::UTCTimeZone();  // As in Settings.
  };

  // `say` is told what was passed over. Errors are INVALID_ARGUMENT, or the machine's. Settings
  // that cannot be read are none yet, if the caller has named the problem.
  static absl::StatusOr<TestSource> Open(SentFiles files, const Options& options,
                                         const MessageSink& say);

  // For a caller who has no tests, but wants what Options::settings_file says of other problems.
  static TestSource WithoutTests(const Options& options);

  CaseFiles& files() const { return *files_; }
  v1::Rules rules() const { return reading_.rules(); }

  // For a caller who will run programs, before Cases: the settings, with the limits in `given` over
  // theirs, and with the files of their checker. `say` is told what was taken.
  absl::StatusOr<Settings> SettingsForRuns(const v1::RunSettings& given, const MessageSink& say);

  // Of the files that are not boards. It needs no reading.
  int64_t content_bytes() const { return sizes_.total; }

  // Each may outlive this object. The kit has no checker.
  ChunkSource Cases() const;
  TestKit Kit() const;

 private:
  TestSource(SentFiles files, const Options& options);

  // Finds the tests and reads their settings, as those of a problem with these rules.
  absl::Status ReadAs(v1::Rules rules, const Options& options);
  void ReadSettingsAs(v1::Rules rules, const Options& options);

  // What the settings or the package that have been read say.
  v1::Rules RulesFound() const;

  std::shared_ptr<CaseFiles> files_;
  std::shared_ptr<ContentIndex> contents_ = std::make_shared<ContentIndex>();
  v1::ReadOptions reading_;
  absl::StatusOr<Settings> settings_;
  ContentSizes sizes_;
  std::vector<std::string> notes_on_files_;
  std::vector<std::string> notes_on_settings_;
};

// How to check the output on a test that has no way of its own, or on the one at `input_path`.
v1::Comparison ComparisonFor(const Settings& settings, const std::string& input_path = "");

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_TEST_SOURCE_H_
