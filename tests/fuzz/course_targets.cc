// The readers of what a course's staff send. In those that take several files, a form feed ends
// each.

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/text/utf8.h"
#include "service/course/download.h"
#include "service/course/roster.h"
#include "service/files/statement.h"
#include "service/input/kattis_solutions.h"
#include "service/input/test_source.h"
#include "service/problem/comparison.h"
#include "tests/fuzz/targets.h"

namespace blizzard::fuzz {
namespace {

void SayNothing(std::string_view /*note*/) {}

std::vector<std::string> PartsOf(std::string_view bytes, size_t count) {
  std::vector<std::string> parts = absl::StrSplit(std::string(bytes), '\f');
  parts.resize(count);
  return parts;
}

void RequireClearError(const absl::Status& status) {
  Require(status.ok() || (absl::IsInvalidArgument(status) && !status.message().empty()),
          "bad files are the caller's fault, and have a cause");
}

void FuzzRoster(std::string_view bytes) {
  const auto roster = service::Roster::Read("list.csv", std::string(bytes));
  if (!roster.ok()) return RequireClearError(roster.status());
  Require(roster->lines.size() == roster->people.all().size(), "each person has a line");
  for (const v1::RosterEntry& person : roster->people.all()) {
    Require(!person.student().empty() && IsUtf8(person.student()), "each person has a name");
    Require(!roster->people.Called(person.student()).empty(), "each is found by that name");
  }
}

void FuzzStatement(std::string_view bytes) {
  Files files;
  *files.Add() = MakeFile("task.md", std::string(bytes));
  *files.Add() = MakeFile("a.png", "PNG");
  service::PicturesIn(files[0]);
  const auto html = service::RenderStatement(files);
  if (!html.ok()) return RequireClearError(html.status());
  for (const char* active : {"<script", "<style", "<iframe", "href=\"javascript:", "<img src=\"h"})
    Require(!absl::StrContains(html->content(), active), "a statement runs and loads nothing");
}

void FuzzComparison(std::string_view bytes) {
  const std::vector<std::string> parts = PartsOf(bytes, 2);
  const auto accepts = [&parts](const std::string& output, const v1::Comparison& how) {
    return service::Compare(parts[0], output, how).value().line() == 0;
  };
  const auto tokens = [](const std::string& text) -> std::vector<std::string> {
    return absl::StrSplit(text, absl::ByAnyChar(" \t\r\n\v"), absl::SkipEmpty());
  };
  // Any other answer is decoded first.
  if (!std::ranges::all_of(parts[0], [](uint8_t byte) { return byte > 0 && byte < 0x80; })) {
    accepts(parts[1], {});
    return;
  }
  v1::Comparison lenient;
  lenient.set_ignore_case(true);
  lenient.set_float_absolute_tolerance(1e-6);
  lenient.set_float_relative_tolerance(1e-6);
  const size_t text_start = parts[1].starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const bool same = tokens(parts[0]) == tokens(parts[1].substr(text_start));
  Require(accepts(parts[1], {}) == same, "an output is right if it has the answer's tokens");
  Require(accepts(parts[1], lenient) || !same, "a tolerance rejects nothing more");
  Require(accepts(absl::StrJoin(tokens(parts[0]), "\n"), lenient), "the answer itself is right");
}

void FuzzPackage(std::string_view bytes) {
  const std::vector<std::string> names = {"assignment.yaml",
                                          "problem.yaml",
                                          "data/testdata.yaml",
                                          "data/secret/testdata.yaml",
                                          "data/secret/a/testdata.yaml",
                                          "data/secret/test_group.yaml",
                                          "data/secret/b/test_group.yaml",
                                          "submissions/submissions.yaml"};
  const std::vector<std::string> parts = PartsOf(bytes, names.size());
  Files files;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!parts[i].empty()) *files.Add() = MakeFile(names[i], parts[i]);
  }
  for (const std::string test : {"sample/1", "secret/a/1", "secret/a/2", "secret/b/1"}) {
    for (const char* suffix : {".in", ".ans"})
      *files.Add() = MakeFile("data/" + test + suffix, "1");
  }
  for (const char* name : {"check.py", "output_validator/a.py", "submissions/accepted/a.py"})
    *files.Add() = MakeFile(name, "print(1)");
  auto tests =
      service::TestSource::Open(service::SentFiles::From(files, {}).value(), {}, SayNothing);
  if (!tests.ok()) return RequireClearError(tests.status());
  const auto settings = tests->SettingsForRuns({}, SayNothing);
  if (!settings.ok()) return RequireClearError(settings.status());
  for (const v1::Group& group : settings->marking.groups())
    Require(!settings->unscorable.ok() || group.points() >= 0, "no group is worth less than 0");
  if (settings->package)
    RequireClearError(
        service::ReadJurySolutions(*settings->package, service::Languages()).status());
}

// Gradescope's metadata, and then the names of the entries, one a line.
void FuzzDownload(std::string_view bytes) {
  const std::vector<std::string> parts = PartsOf(bytes, 2);
  Files files;
  if (!parts[0].empty()) *files.Add() = MakeFile("submission_metadata.yml", parts[0]);
  for (const absl::string_view name : absl::StrSplit(parts[1], '\n', absl::SkipEmpty()))
    *files.Add() = MakeFile(EscapeNonUtf8(std::string(name)), "print(1)");
  const auto sent = service::SentFiles::From(files, {});
  if (!sent.ok()) return RequireClearError(sent.status());
  const auto download = service::Download::Read(*sent, "", {}, SayNothing);
  if (!download.ok()) return RequireClearError(download.status());
  for (const service::Student& student : download->students) {
    Require(!student.name.empty() && IsUtf8(student.name), "each student has a name");
    Require(std::ranges::count(download->students, student.name, &service::Student::name) == 1,
            "no two students have one name");
    download->FilesOf(student, service::Languages(), SayNothing).IgnoreError();
  }
}

}  // namespace

Targets CourseTargets() {
  return {{"comparison", FuzzComparison},
          {"download", FuzzDownload},
          {"package", FuzzPackage},
          {"roster", FuzzRoster},
          {"statement", FuzzStatement}};
}

}  // namespace blizzard::fuzz
