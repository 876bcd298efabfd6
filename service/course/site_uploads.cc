#include "service/course/site_uploads.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/files/composed_name.h"
#include "service/files/yaml_file.h"
#include "service/program/language.h"

namespace blizzard::service {
namespace {

using SiteUploads = std::vector<SiteUpload>;

bool IsEarlier(const SiteUpload& a, const SiteUpload& b) {
  return NaturallyBefore(a.name.version, b.name.version);
}

// Whether another of the files has this one's name in it, as an #include would.
bool IsNamedByAnother(const SiteUpload& upload, const SiteUploads& uploads, const Tree& tree) {
  return std::ranges::any_of(uploads, [&](const SiteUpload& other) {
    return WithoutRepeatMark(other.name.file) != WithoutRepeatMark(upload.name.file) &&
           absl::StrContains(tree.Open(other.path)->ReadAtLeast(1 << 20), upload.name.file);
  });
}

// Of two uploads of one file the later counts, unless the settings have `chosen` the other.
void TakeFromCanvas(SiteUploads uploads, const Tree& tree, const Settings& settings,
                    const MessageSink& say, Student& taken) {
  const std::string chosen = SettingsOf(taken.name, settings.marking).file();
  const Languages languages(settings.run);
  std::ranges::sort(uploads, IsEarlier);
  std::map<std::string, const SiteUpload*> by_name;
  for (const SiteUpload& upload : uploads) {
    const std::string& file = upload.name.file;
    std::string plain = WithoutRepeatMark(file);
    if (languages.IsSourceSavedAsText(plain)) plain = WithoutRepeatMark(WithoutSuffix(plain));
    const bool keeps_name = plain == file || IsNamedByAnother(upload, uploads, tree);
    const SiteUpload*& counted = by_name[keeps_name ? file : plain];
    if (counted != nullptr && counted->name.file == chosen && file != chosen) continue;
    if (counted != nullptr) {
      say(absl::StrCat(taken.name, " uploaded ", plain, " again, so ", file,
                       " counts in place of the earlier ", counted->name.file));
    }
    counted = &upload;
  }
  taken.late = false;
  for (const auto& [name, upload] : by_name) {
    taken.uploads.push_back({upload->path, upload->name.file == chosen ? chosen : name});
    if (upload->name.late) taken.late = true;
  }
}

// The length of the assignment's title and its underscore, which every name starts with.
size_t BlackboardTitleLength(const std::map<std::string, SiteUploads>& by_student) {
  std::optional<std::string_view> shared;
  for (const auto& [name, uploads] : by_student) {
    if (!uploads.front().from_site) continue;
    const std::string_view known = shared.value_or(name);
    shared = known.substr(0, std::ranges::mismatch(known, name).in1 - known.begin());
  }
  return shared.value_or("").rfind('_') + 1;
}

// The last attempt counts.
void TakeFromBlackboard(const SiteUploads& uploads, const MessageSink& say, Student& taken) {
  const auto [first, last] = std::ranges::minmax_element(uploads, IsEarlier);
  const std::string& attempt = last->name.version;
  if (first->name.version != attempt)
    say(absl::StrCat(taken.name, " made several attempts, of which that of ", attempt, " counts"));
  if (absl::Time time; absl::ParseTime("%E4Y-%m-%d-%H-%M-%S", attempt, &time, nullptr))
    taken.site_time = absl::ToCivilSecond(time, absl::UTCTimeZone());
  for (const SiteUpload& upload : uploads) {
    if (upload.name.version == attempt && !upload.name.file.empty())
      taken.uploads.push_back({upload.path, upload.name.file});
  }
}

// A name that is taken gets the student's folder appended, so that no two students share one.
void NameAfterSubmitters(const YamlEntry& submission, YamlFile& file,
                         std::set<std::string>& taken_names, Student& student) {
  std::vector<std::string> names;
  std::vector<std::string> ids;
  for (const YamlEntry& person : YamlFile::List(submission[":submitters"])) {
    const std::string id = person[":sid"].is_set() ? file.Text(person[":sid"]) : "";
    names.push_back(ComposedName(person[":name"].value.Scalar()) + (id.empty() ? "" : '_' + id));
    if (!id.empty()) ids.push_back(id);
  }
  student.site_id = absl::StrJoin(ids, ",");
  std::string name = absl::StrJoin(names, ", ");
  if (name.empty() || name == submission.key) return;
  while (!taken_names.insert(name).second) absl::StrAppend(&name, "_", submission.key);
  student.name = name;
}

// Names each student after the submitters, and adds those whose folders are missing.
absl::Status ReadGradescopeMetadata(const Tree& tree, const std::string& top,
                                    std::vector<Student>& students) {
  if (!tree.Has(top + kGradescopeMetadata)) return absl::OkStatus();
  YamlFile file(*tree.Open(top + kGradescopeMetadata), /*max_bytes=*/64 << 20);
  const std::vector<YamlEntry> submissions = file.Map(file.top());
  std::map<std::string, size_t> by_folder;
  for (size_t i = 0; i < students.size(); ++i) by_folder[students[i].name] = i;
  for (const YamlEntry& submission : submissions) {
    if (submission.key.empty()) file.Refuse(submission, "the key must name a submission's folder");
    if (by_folder.emplace(submission.key, students.size()).second)
      students.push_back({.name = submission.key});
  }
  RETURN_IF_ERROR(file.status());
  std::set<std::string> taken_names;
  for (const Student& student : students) taken_names.insert(student.name);
  for (const YamlEntry& submission : submissions) {
    Student& student = students[by_folder[submission.key]];
    NameAfterSubmitters(submission, file, taken_names, student);
    student.handed_in = ReadTime(submission[":created_at"].value.Scalar(), absl::UTCTimeZone());
  }
  return file.status();
}

}  // namespace

absl::StatusOr<std::vector<Student>> StudentsOfSite(
    const std::string& site, const Tree& tree, const std::string& top,
    const std::map<std::string, std::vector<SiteUpload>>& by_student, const Settings& settings,
    const MessageSink& say) {
  const size_t title = site == "blackboard" ? BlackboardTitleLength(by_student) : 0;
  std::vector<Student> students;
  for (const auto& [name, uploads] : by_student) {
    Student& taken = students.emplace_back();
    taken = {.name = name, .site_id = ComposedName(uploads.front().name.id)};
    const bool from_site = uploads.front().from_site;
    if (from_site && site == "canvas") {
      TakeFromCanvas(uploads, tree, settings, say, taken);
    } else if (from_site && site == "blackboard") {
      // Two students must never share a name, as when a file has been added by hand.
      if (const std::string user = name.substr(title); !user.empty() && !by_student.contains(user))
        taken.name = user;
      taken.site_id = name.substr(title);
      TakeFromBlackboard(uploads, say, taken);
    } else {
      for (const SiteUpload& upload : uploads)
        taken.uploads.push_back({upload.path, upload.name.file});
    }
  }
  if (site == "gradescope") RETURN_IF_ERROR(ReadGradescopeMetadata(tree, top, students));
  return students;
}

}  // namespace blizzard::service
