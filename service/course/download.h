#ifndef BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_
#define BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/hand_in.h"
#include "proto/report.h"
#include "service/files/sent_files.h"
#include "service/files/tree.h"
#include "service/input/settings.h"
#include "service/input/source_reader.h"
#include "service/program/language.h"

namespace blizzard::service {

struct Student {
  std::string name;                   // Composed UTF-8.
  std::vector<UploadedFile> uploads;  // Those that count.

  // What the course site tells, if it does.
  std::string site_id;
  std::optional<bool> late;
  std::optional<absl::Time> handed_in;
  std::optional<absl::CivilSecond> site_time;  // By a clock whose zone the site does not give.

  bool is_draft = false;
  bool is_in_team = false;  // These are a team's files, and `site_id` is its name.

  bool has_time() const { return late || handed_in || site_time; }
};

// A class's submissions, in a folder or an archive, as docs/course.md describes.
struct Download {
  // `files` must outlive it. `site` is one of CourseSites(), "none", or empty to tell by the names.
  // What is or holds a reserved path is passed over, as are class lists and reports. `say` is told
  // of each, and of whatever is assumed.
  //
  // INVALID_ARGUMENT if there is no student.
  static absl::StatusOr<Download> Read(const SentFiles& files, const std::string& site,
                                       const Settings& settings, const MessageSink& say);

  // One student's at a time, since a class's might not fit in memory. An error is as in
  // ReadUploads.
  absl::StatusOr<Files> FilesOf(const Student& student, const Languages& languages,
                                const MessageSink& say) const;

  std::string site;               // The one that named the files, if any.
  std::vector<Student> students;  // In natural order.

  std::unique_ptr<Tree> archive;
  const Tree* tree = nullptr;
  std::string top;  // The folder in `tree` that has an entry for each upload.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_DOWNLOAD_H_
