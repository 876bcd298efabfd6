#include "service/course/download.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string_view>

#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/support/status_macros.h"
#include "service/course/site_names.h"
#include "service/course/site_uploads.h"
#include "service/files/archive.h"
#include "service/files/composed_name.h"
#include "service/program/sources.h"

namespace blizzard::service {
namespace {

// Names as they are listed: a folder's ends in a slash.
using Entries = std::vector<std::string>;

std::string WithoutSlash(const std::string& entry) { return entry.substr(0, entry.find('/')); }

bool FitsSite(const std::string& site, const std::string& entry) {
  return ReadSiteName(site, WithoutSlash(entry)).has_value();
}

bool Holds(const Tree& tree, const std::string& outer, const std::string& inner) {
  const std::string real = tree.RealPath(outer);
  return !real.empty() && AsFolder(tree.RealPath(inner)).starts_with(AsFolder(real));
}

// "hw_3_2025001_kim.py" has the shape of a name from Canvas, but there each id has one name, and
// each file an id of its own.
bool HasCanvasIds(const Entries& entries) {
  std::map<std::string, std::string> students;
  std::set<std::string> files;
  for (const std::string& entry : entries) {
    const std::optional<SiteFileName> read = ReadSiteName("canvas", entry);
    if (!read) continue;
    if (students.emplace(read->id, read->student).first->second != read->student ||
        (!read->version.empty() && !files.insert(read->version).second)) {
      return false;
    }
  }
  return students.size() > 1 || entries.size() == 1;
}

class DownloadReader {
 public:
  DownloadReader(const Tree& tree, const Settings& settings,
                 const std::vector<std::string>& not_students, const MessageSink& say)
      : tree_(tree),
        settings_(settings),
        languages_(settings.run),
        not_students_(not_students),
        say_(say) {}

  absl::Status Read(const std::string& path, Download& download) {
    const std::string& top = download.top = Unwrapped(AsFolder(path));
    Entries entries;
    const std::string error = List(top, entries);
    if (download.site.empty()) download.site = GuessSite(top, entries);
    if (download.site == "none") download.site.clear();
    std::map<std::string, std::vector<SiteUpload>> by_student;
    for (const std::string& entry : entries) {
      std::optional<SiteFileName> name = ReadSiteName(download.site, WithoutSlash(entry));
      if (!name && !IsSubmission(top, entry)) {
        if (entry != kGradescopeMetadata)
          say_(absl::StrCat("passed over ", top, entry, ": it is not a submission"));
        continue;
      }
      const bool from_site = name.has_value();
      if (!name) name = {.student = StemOf(entry), .file = WithoutSlash(entry)};
      by_student[ComposedName(name->student)].push_back({top + entry, *name, from_site});
    }
    if (!error.empty() || by_student.empty()) {
      return absl::InvalidArgumentError("found no submission in " +
                                        (path.empty() ? "the files" : path) +
                                        (error.empty() ? "" : " (" + error + ")") +
                                        ": it must be a folder or an archive with one source file, "
                                        "folder or zip for each student");
    }
    ASSIGN_OR_RETURN(download.students,
                     StudentsOfSite(download.site, tree_, top, by_student, settings_, say_));
    std::ranges::sort(download.students, NaturallyBefore, &Student::name);
    return absl::OkStatus();
  }

 private:
  std::string List(const std::string& folder, Entries& entries) const {
    const std::string error = tree_.List(folder, [&](std::string_view name) {
      // A student's name may start like a README's.
      const bool has_site_name = !name.starts_with('.') && !SiteOf(std::string(name)).empty();
      if (has_site_name || !IsToolArtifact(name, languages_)) entries.emplace_back(name);
    });
    std::ranges::sort(entries, NaturallyBefore);
    return error;
  }

  static std::string SiteOf(const std::string& entry) {
    for (const std::string& site : CourseSites()) {
      if (FitsSite(site, entry)) return site;
    }
    return "";
  }

  std::string StemOf(const std::string& entry) const {
    if (entry.ends_with('/')) return WithoutSlash(entry);
    const bool has_two = entry.ends_with(".tar.gz") || languages_.IsSourceSavedAsText(entry);
    return std::string(WithoutSuffix(has_two ? WithoutSuffix(entry) : entry));
  }

  // Any file is somebody's submission, except a class list, a report, settings and the tests.
  bool IsSubmission(const std::string& top, const std::string& entry) const {
    const auto is_held = [&](const std::string& path) {
      return !tree_.IsArchive() && Holds(tree_, top + entry, path);
    };
    const auto document_suffixes = {".ans",  ".csv", ".html", ".in",  ".json", ".jsonl",
                                    ".log",  ".md",  ".out",  ".tsv", ".txt",  ".xls",
                                    ".xlsx", ".xml", ".yaml", ".yml"};
    return std::ranges::none_of(not_students_, is_held) &&
           (languages_.IsSource(entry) || languages_.IsSourceSavedAsText(entry) ||
            std::ranges::count(document_suffixes,
                               absl::AsciiStrToLower(std::string(SuffixOf(entry)))) == 0);
  }

  bool IsNotSubmission(const std::string& top, const std::string& entry) const {
    return SiteOf(entry).empty() && !IsSubmission(top, entry);
  }

  // The folder below `top` that holds the class, if `top` only wraps it.
  std::string Unwrapped(const std::string& top) const {
    constexpr int kMaxWrappers = 4;
    std::string folder = top;
    Entries entries;
    for (int depth = 0; depth <= kMaxWrappers; ++depth) {
      entries.clear();
      List(folder, entries);
      std::erase_if(entries,
                    [&](const std::string& entry) { return IsNotSubmission(folder, entry); });
      if (entries.size() != 1 || !entries[0].ends_with('/') || !SiteOf(entries[0]).empty()) break;
      folder += entries[0];
    }
    if (folder == top || !IsClass(folder, entries)) return top;
    say_("taking what is in " + folder + " for the class");
    return folder;
  }

  // Or else they are the files of the only student.
  bool IsClass(const std::string& folder, const Entries& entries) const {
    if (!LikelySite(entries).empty()) return true;
    std::set<std::string> stems;
    for (const std::string& entry : entries) stems.insert(absl::AsciiStrToLower(StemOf(entry)));
    const auto is_students_own = [&stems](const std::string& stem) {
      // As in "blizzard_old" or "blizzard (1)" beside "blizzard".
      const std::string first_word = stem.substr(0, stem.find_first_of(" _-(."));
      return first_word == "main" || first_word == "solution" || stem == "src" ||
             (first_word != stem && stems.contains(first_word) && stems.size() < 4);
    };
    if (stems.size() < 2 || std::ranges::any_of(stems, is_students_own)) return false;
    const absl::StatusOr<Files> files = ReadUploads(tree_, {{folder, ""}}, languages_);
    return !files.ok() || !ProgramIn(*files, languages_).ok();
  }

  // The site whose names most of the entries have, if any.
  static std::string LikelySite(const Entries& entries) {
    for (const std::string& site : CourseSites()) {
      const auto fits = std::ranges::count_if(entries, std::bind_front(FitsSite, site));
      if (fits > 0 && 2 * fits >= std::ssize(entries)) return site;
    }
    return "";
  }

  std::string GuessSite(const std::string& top, Entries entries) const {
    std::erase_if(entries, [&](const std::string& entry) { return IsNotSubmission(top, entry); });
    std::string site = LikelySite(entries);
    // The staff may have added a file or two.
    const auto fits = std::ranges::count_if(entries, std::bind_front(FitsSite, site));
    if (site.empty() || 4 * fits < 3 * std::ssize(entries) ||
        (site == "canvas" && !HasCanvasIds(entries)))
      return "";
    say_("these files have a course site's names, so this is read as with --names " + site);
    return site;
  }

  const Tree& tree_;
  const Settings& settings_;
  const Languages languages_;
  const std::vector<std::string>& not_students_;
  const MessageSink& say_;
};

}  // namespace

absl::StatusOr<Download> Download::Read(const SentFiles& files, const std::string& site,
                                        const Settings& settings, const MessageSink& say) {
  std::string path = files.paths().size() == 1 ? files.paths()[0] : "";
  if (files.is_snapshot() && path.empty())
    return absl::InvalidArgumentError("SUBMISSIONS names no folder");
  Download download = {.site = site, .tree = &files.tree()};
  if (RoleOfFile(path).role == TestRole::kArchive && files.tree().Has(path) &&
      !files.tree().IsFolder(path)) {
    const Languages languages(settings.run);
    ASSIGN_OR_RETURN(download.archive,
                     ReadArchive(files.tree(), path, [&languages](std::string_view name) {
                       return MayBeSubmitted(name, languages) || name == kGradescopeMetadata;
                     }));
    download.tree = download.archive.get();
  } else if (!files.is_snapshot()) {
    path.clear();
  }
  RETURN_IF_ERROR(
      DownloadReader(*download.tree, settings, files.reserved(), say).Read(path, download));
  return download;
}

absl::StatusOr<Files> Download::FilesOf(const Student& student, const Languages& languages,
                                        const MessageSink& say) const {
  for (const UploadedFile& upload : student.uploads) {
    const std::string path = top + WithoutSlash(upload.path.substr(top.size()));
    if (tree->IsLink(path) && (tree->IsArchive() || Holds(*tree, top, path)))
      return absl::InvalidArgumentError("it is a link to another submission");
  }
  return ReadUploads(*tree, student.uploads, languages, [&](std::string_view unread) {
    say(absl::StrCat("warning: ", student.name, " also handed in ", std::string(unread),
                     ", which is not graded"));
  });
}

}  // namespace blizzard::service
