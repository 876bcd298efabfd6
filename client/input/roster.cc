#include "client/input/roster.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <system_error>

#include "client/input/file_role.h"
#include "client/input/site_names.h"
#include "client/input/source_reader.h"
#include "client/input/tree.h"
#include "service/base/file_name.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;

// Names as they are listed: a folder's ends in a slash.
using Entries = std::vector<std::string>;

std::optional<SiteFileName> ReadEntryName(std::string_view site, const std::string& entry) {
  return ReadSiteName(site, entry.substr(0, entry.find('/')));
}

std::string StudentName(std::string_view site, const std::string& listed) {
  if (const auto uploaded = ReadEntryName(site, listed)) return ComposedName(uploaded->student);
  const std::string_view entry = listed;
  std::string_view stem =
      entry.ends_with('/') ? entry.substr(0, entry.size() - 1) : WithoutSuffix(entry);
  if (entry.ends_with(".tar.gz")) stem = WithoutSuffix(stem);
  return ComposedName(stem);
}

bool MayHoldProgram(const std::string& entry) {
  return entry.ends_with('/') || service::LanguageOfFile(entry) != nullptr ||
         RoleOfFile(entry).role == Role::kArchive;
}

// A class list or an earlier gradebook. Any other file is somebody's submission.
bool IsClassListOrReport(const std::string& entry) {
  const auto suffixes = {".ans", ".csv", ".html", ".in",  ".json", ".jsonl", ".log",
                         ".md",  ".out", ".tsv",  ".txt", ".xls",  ".xlsx",  ".xml"};
  const bool saved_by_notepad = service::LanguageOfFile(WithoutSuffix(entry)) != nullptr;
  return !saved_by_notepad &&
         std::ranges::count(suffixes, absl::AsciiStrToLower(std::string(SuffixOf(entry)))) > 0;
}

bool Holds(const std::string& outer, const std::string& inner) {
  std::error_code error;
  const fs::path real = fs::canonical(outer, error);
  return !error && AsFolder(fs::canonical(inner, error)).starts_with(AsFolder(real)) && !error;
}

// A course site puts the files of one program side by side, each with the student's name in front.
std::vector<RenamedFile> LooseSources(const std::string& top, std::string_view site,
                                      const Entries& entries) {
  std::vector<RenamedFile> files;
  for (const std::string& entry : entries) {
    const std::optional<SiteFileName> uploaded = ReadEntryName(site, entry);
    if (uploaded && (service::LanguageOfFile(entry) != nullptr || service::IsHeader(entry))) {
      files.push_back({top + entry, uploaded->file});
    } else if (MayHoldProgram(entry)) {
      return {};
    }
  }
  return files;
}

// A site is only suggested, and never assumed: "hw_3_2025001_kim.py" has the same shape as a name
// from Canvas.
void SuggestSite(const std::map<std::string, Entries>& by_student, const MessageSink& say) {
  for (const std::string& site : CourseSites()) {
    const auto fits = [&site](const auto& student) {
      return ReadEntryName(site, student.second.front()).has_value();
    };
    if (std::ranges::all_of(by_student, fits)) {
      return say("if a course site named these files, add --names " + site +
                 " to get one row for each student");
    }
  }
}

absl::StatusOr<Files> ReadSubmission(const std::string& top, std::string_view site,
                                     Entries entries) {
  if (const auto files = LooseSources(top, site, entries); !files.empty()) return ReadFiles(files);
  // Ignore a report or a compiled program that was handed in beside the source.
  if (std::ranges::any_of(entries, MayHoldProgram)) {
    std::erase_if(entries, [](const std::string& entry) { return !MayHoldProgram(entry); });
  }
  std::ranges::sort(entries);
  if (entries.size() > 1 && MayHoldProgram(entries.front())) {
    return absl::InvalidArgumentError("ambiguous: there is more than one submission: " +
                                      absl::StrJoin(entries, ", "));
  }
  std::string path = top + entries.front();
  if (path.ends_with('/')) path.pop_back();
  std::error_code error;
  if (fs::is_symlink(path, error) && Holds(top, path)) {
    return absl::InvalidArgumentError("it is a link to another submission");
  }
  return ReadFiles(path);
}

}  // namespace

absl::StatusOr<std::vector<Student>> ReadRoster(const std::string& folder, const std::string& site,
                                                const std::vector<std::string>& not_students,
                                                const MessageSink& say) {
  if (folder.empty()) return absl::InvalidArgumentError("SUBMISSIONS names no folder");
  if (std::error_code error;
      RoleOfFile(folder).role == Role::kArchive && fs::is_regular_file(folder, error)) {
    return absl::InvalidArgumentError(folder + " is an archive; unpack it, and grade the folder");
  }
  const std::string top = AsFolder(folder);
  std::map<std::string, Entries> by_student;
  const std::string error = Disk().List(top, [&](std::string_view listed) {
    const std::string entry(listed);
    const auto is_held = [&](const std::string& path) { return Holds(top + entry, path); };
    if (IsToolArtifact(entry)) return;
    if (IsClassListOrReport(entry) || std::ranges::any_of(not_students, is_held)) {
      return say("passed over " + top + entry + ": it is not a submission");
    }
    by_student[StudentName(site, entry)].push_back(entry);
  });
  if (!error.empty() || by_student.empty()) {
    return absl::InvalidArgumentError(
        "found no submission in " + folder + (error.empty() ? "" : " (" + error + ")") +
        ": it must be a folder with one source file, folder or zip for each student");
  }
  if (site.empty()) SuggestSite(by_student, say);
  std::vector<Student> students;
  students.reserve(by_student.size());
  for (const auto& [name, entries] : by_student) {
    students.push_back({name, ReadSubmission(top, site, entries)});
  }
  std::ranges::sort(students, NaturallyBefore, &Student::name);
  return students;
}

}  // namespace blizzard::client
