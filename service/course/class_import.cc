#include "service/course/class_import.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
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
#include "service/course/whole_class.h"
#include "service/program/sources.h"

namespace blizzard::service {

absl::StatusOr<ClassImport> ClassImport::Read(const SentFiles& files,
                                              const v1::ImportSubmissionsRequest& request,
                                              const Settings& settings, const Roster* roster,
                                              const CourseRoster& stored,
                                              const ClassNames& existing, const MessageSink& say) {
  ASSIGN_OR_RETURN(Download download, Download::Read(files, request.site(), settings, say));
  ClassImport import(std::move(download), settings);
  const std::string& site = import.download_.site;
  if (roster != nullptr && (site == "canvas" || site == "moodle") && !roster->site.empty() &&
      roster->site != site) {
    return absl::InvalidArgumentError(absl::StrCat("the submissions are from ", site, ", but ",
                                                   roster->path, " is from ", roster->site));
  }
  const Roster* sheet = roster;
  Roster stored_sheet;
  if (roster == nullptr && !stored.sheet.content().empty()) {
    ASSIGN_OR_RETURN(stored_sheet, ReadRoster(stored.sheet, {}, {}));
    stored_sheet.people.DistrustMoodlesNumbers();  // It may be another assignment's.
    sheet = &stored_sheet;
  }
  // Times and drafts are of one assignment at one moment, so a stored sheet gives only names.
  if (roster != nullptr) import.TakeFromWorksheet(*roster);
  RETURN_IF_ERROR(import.CheckFits(settings, say));
  if (roster != nullptr) RETURN_IF_ERROR(import.CheckIsOfClass(roster->people, roster->path));
  if (!stored.is_stored()) return import;
  import.NameByRoster(stored.people, sheet, existing);
  if (roster == nullptr) RETURN_IF_ERROR(import.CheckIsOfClass(stored.people, ""));
  return import;
}

v1::LinkHolder ClassImport::RowOf(const Student& student) const {
  v1::LinkHolder row;
  row.set_student(student.name);
  row.set_site(student.is_in_team ? kSiteOfTeams : download_.site);
  row.set_site_id(std::string(Utf8Prefix(student.site_id, kMaxSiteIdBytes - row.site().size())));
  return row;
}

absl::Status ClassImport::CheckIsOfClass(const People& people,
                                         const std::string& roster_name) const {
  ClassNames names;
  for (const Student& student : students()) names.rows.push_back(RowOf(student));
  return ClassList(people, names).CheckSameClass(roster_name);
}

// Moodle has the times in its worksheet, and not in its download.
void ClassImport::TakeFromWorksheet(const Roster& sheet) {
  for (Student& student : download_.students) {
    const v1::LinkHolder row = RowOf(student);
    const People::Places found = sheet.people.Find(row);
    if (found.empty() || student.has_time()) continue;
    // Under another number, the line is about another assignment.
    if (row.site() == sheet.site && sheet.people.all()[found[0]].id() != row.site_id() &&
        sheet.people.TeamOf(row).empty())
      continue;
    const Roster::Line& line = sheet.lines[found[0]];
    student.late = line.late;
    student.site_time = line.handed_in;
    student.is_draft = line.is_draft;
  }
}

// A site's own list knows its numbers and teams, and can tell a namesake from the student.
People::Places ClassImport::OwnersOf(Student& student, const People& stored, const Roster* sheet,
                                     const std::string& assignment_id) const {
  const v1::LinkHolder row = RowOf(student);
  const People::Places listed = sheet != nullptr ? sheet->people.Find(row) : People::Places();
  People::Places owners;
  for (const size_t place : listed) {
    if (const auto same = stored.Same(sheet->people.all()[place])) owners.push_back(*same);
  }
  if (!owners.empty()) return owners;
  owners = stored.Find(row, assignment_id);
  if (listed.size() != 1 || owners.size() != 1) return owners;
  const v1::RosterEntry& person = sheet->people.all()[listed[0]];
  if (!AreTwo(person, stored.all()[owners[0]])) return owners;
  // The id keeps this row from being taken for the student's later on.
  student.name = person.site().empty() || person.other_ids().empty()
                     ? person.student()
                     : person.name() + '_' + person.other_ids(0);
  return {};
}

// Each member of a team gets its files, and one person's entries become one. Those that the site
// has under different ids keep their own names, and so are left to a person.
void ClassImport::NameByRoster(const People& stored, const Roster* sheet,
                               const ClassNames& existing) {
  const std::string& assignment_id = existing.assignment_id;
  std::vector<People::Places> owners;
  std::map<size_t, std::set<std::string>> site_ids;
  for (Student& student : download_.students) {
    for (const size_t place : owners.emplace_back(OwnersOf(student, stored, sheet, assignment_id)))
      site_ids[place].insert(student.site_id);
  }
  std::map<std::string, Student, decltype(&NaturallyBefore)> named(NaturallyBefore);
  const auto add = [&named](const Student& student) {
    const auto [entry, is_new] = named.emplace(student.name, student);
    if (!is_new) std::ranges::copy(student.uploads, std::back_inserter(entry->second.uploads));
  };
  for (size_t i = 0; i < owners.size(); ++i) {
    const Student& student = students()[i];
    // A team that has a row from before the roster keeps it, with its decisions.
    const bool has_row = owners[i].size() > 1 && std::ranges::count(existing.rows, student.name,
                                                                    &v1::LinkHolder::student) > 0;
    if (owners[i].empty() || has_row ||
        std::ranges::any_of(owners[i], [&](size_t place) { return site_ids[place].size() > 1; })) {
      add(student);
      continue;
    }
    Student member = student;
    member.is_in_team =
        owners[i].size() > 1 || (sheet != nullptr && !sheet->people.TeamOf(RowOf(student)).empty());
    if (member.is_in_team) member.site_id = student.name;
    for (const size_t place : owners[i]) {
      member.name = NameIn(stored.all()[place], assignment_id);
      add(member);
    }
  }
  download_.students.clear();
  for (auto& [name, student] : named) download_.students.push_back(std::move(student));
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

std::vector<std::string> ClassImport::Others(const People& people, const ClassNames& names,
                                             bool with_missing) const {
  const ClassList list(people, names);
  std::set<std::string> others;
  for (size_t place = 0; place < people.all().size(); ++place) {
    for (const v1::LinkHolder& row : list.RowsOf(place)) others.insert(row.student());
    if (with_missing && list.RowsOf(place).empty())
      others.insert(NameIn(people.all()[place], names.assignment_id));
  }
  for (const Student& student : students()) others.erase(student.name);
  return {others.begin(), others.end()};
}

absl::StatusOr<v1::CreateSubmissionRequest> ClassImport::RequestFor(const Student& student,
                                                                    const MessageSink& say) const {
  v1::CreateSubmissionRequest request;
  request.set_student(student.name);
  request.set_unless_unchanged(true);
  request.set_site(RowOf(student).site());
  request.set_site_id(RowOf(student).site_id());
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
  if (student.is_draft) {
    *request.mutable_review() = DraftReview();
    return request;
  }
  RETURN_IF_ERROR(SetFilesOrReview(download_.FilesOf(student, languages_, say), request));
  return request;
}

}  // namespace blizzard::service
