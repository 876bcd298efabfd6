#include "service/course/class_import.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <string_view>

#include "blizzard/v1/settings.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/course/class_list.h"
#include "service/course/hand_in.h"
#include "service/program/sources.h"

namespace blizzard::service {

absl::StatusOr<ClassImport> ClassImport::Read(const SentFiles& files, const std::string& site,
                                              const Settings& settings,
                                              const std::optional<Roster>& roster,
                                              const MessageSink& say) {
  ASSIGN_OR_RETURN(Download download, Download::Read(files, site, settings, say));
  ClassImport import(std::move(download), settings);
  if (roster) RETURN_IF_ERROR(import.TakeRoster(*roster));
  RETURN_IF_ERROR(import.CheckFits(settings, say));
  return import;
}

// Moodle has the times in its worksheet, and not in its download.
absl::Status ClassImport::TakeRoster(const Roster& roster) {
  const std::string& site = download_.site;
  if ((site == "canvas" || site == "moodle") && !roster.site.empty() && roster.site != site) {
    return absl::InvalidArgumentError(absl::StrCat("the submissions are from ", site, ", but ",
                                                   roster.path, " is from ", roster.site));
  }
  std::vector<v1::Submission> names;
  for (Student& student : download_.students) {
    v1::Submission& named = names.emplace_back();
    named.set_student(student.name);
    named.set_site(site);
    named.set_site_id(student.site_id);
    const std::vector<size_t> found = roster.Find(student.name, site, student.site_id);
    if (found.empty() || student.has_time()) continue;
    student.late = roster.people[found.front()].late;
    student.site_time = roster.people[found.front()].handed_in;
  }
  return ClassList::Match(roster, names).status();
}

// Refuses settings that name a file which is not there, and warns if a due time can have no effect.
absl::Status ClassImport::CheckFits(const Settings& settings, const MessageSink& say) const {
  int untimed = 0;
  for (const Student& student : students()) {
    const v1::StudentSettings own = SettingsOf(student.name, settings.marking);
    if (!student.has_time() && !own.has_late()) ++untimed;
    if (student.site_time && !student.late && !zone_ && settings.marking.has_due())
      return absl::InvalidArgumentError(
          "the course site's times have no zone, so the request needs a time_zone");
    const auto origin = settings.student_origins.find(student.name);
    if (origin == settings.student_origins.end() || own.file().empty()) continue;
    const absl::StatusOr<Files> files =
        download_.FilesOf(student, languages_, [](std::string_view) {});
    if (absl::IsResourceExhausted(files.status())) return files.status();
    if (!files.ok() || FileCalled(*files, own.file()) == nullptr)
      return absl::InvalidArgumentError(absl::StrCat(
          origin->second, ": ", student.name, " has no one source file called ", own.file()));
  }
  if (untimed > 0 && (settings.marking.has_due() || settings.marking.late_penalty() > 0)) {
    say(absl::StrCat("warning: nothing says when ", Counted(untimed, "student"),
                     " handed in, so they count as on time",
                     download_.site == "moodle" ? "; an English worksheet as --roster does" : ""));
  }
  return absl::OkStatus();
}

std::vector<std::string> ClassImport::Others(const Roster& roster,
                                             const v1::GetGradebookResponse& book) const {
  std::vector<std::string> others;
  for (const v1::Submission& stored : EveryoneIn(book)) {
    if (!std::ranges::binary_search(students(), stored.student(), NaturallyBefore,
                                    &Student::name) &&
        !roster.Find(stored.student(), stored.site(), stored.site_id()).empty())
      others.push_back(stored.student());
  }
  return others;
}

absl::StatusOr<v1::CreateSubmissionRequest> ClassImport::RequestFor(const Student& student,
                                                                    const MessageSink& say) const {
  v1::CreateSubmissionRequest request;
  request.set_student(student.name);
  request.set_unless_unchanged(true);
  request.set_site(download_.site);
  request.set_site_id(
      std::string(Utf8Prefix(student.site_id, kMaxSiteIdBytes - download_.site.size())));
  if (student.late) {
    request.set_handed_in_late(*student.late);
  } else if (student.handed_in || (student.site_time && zone_)) {
    const absl::TimeZone zone = zone_.value_or(absl::UTCTimeZone());
    const absl::Time time =
        student.handed_in ? *student.handed_in
                          : absl::FromCivil(student.site_time.value_or(absl::CivilSecond()), zone);
    *request.mutable_hand_in_time() = ToTimestamp(time);
    request.set_site_time(absl::FormatCivilTime(absl::ToCivilSecond(time, zone)));
  } else {
    // The time of grading, or of a file on disk, says nothing of when it was handed in.
    request.set_time_unknown(true);
  }
  RETURN_IF_ERROR(SetFilesOrReview(download_.FilesOf(student, languages_, say), request));
  return request;
}

}  // namespace blizzard::service
