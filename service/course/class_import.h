#ifndef BLIZZARD_SERVICE_COURSE_CLASS_IMPORT_H_
#define BLIZZARD_SERVICE_COURSE_CLASS_IMPORT_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/report.h"
#include "service/course/class_list.h"
#include "service/course/course_parts.h"
#include "service/course/download.h"
#include "service/course/roster.h"
#include "service/files/sent_files.h"
#include "service/input/settings.h"
#include "service/program/language.h"

namespace blizzard::service {

// A class's files, checked against its settings and its roster, and ready to be handed in.
class ClassImport {
 public:
  // `files` must outlive it. `roster` is the request's, and may be null. INVALID_ARGUMENT as
  // ImportSubmissions says.
  static absl::StatusOr<ClassImport> Read(const SentFiles& files,
                                          const v1::ImportSubmissionsRequest& request,
                                          const Settings& settings, const Roster* roster,
                                          const CourseRoster& stored, const ClassNames& existing,
                                          const MessageSink& say);

  // Each under the name of their row.
  const std::vector<Student>& students() const { return download_.students; }

  // Those of `people` who are not among the files: by their rows, or if they have none and
  // `with_missing`, by the names that they would have.
  std::vector<std::string> Others(const People& people, const ClassNames& names,
                                  bool with_missing) const;

  // Without the assignment's id. Files that cannot be read leave their student to a person, and
  // must not stop the class.
  absl::StatusOr<v1::CreateSubmissionRequest> RequestFor(const Student& student,
                                                         const MessageSink& say) const;

 private:
  ClassImport(Download download, const Settings& settings)
      : download_(std::move(download)), languages_(settings.run), zone_(settings.zone) {}

  v1::LinkHolder RowOf(const Student& student) const;
  absl::Status CheckIsOfClass(const People& people, const std::string& roster_name) const;
  void TakeFromWorksheet(const Roster& sheet);
  People::Places OwnersOf(Student& student, const People& stored, const Roster* sheet,
                          const std::string& assignment_id) const;
  void NameByRoster(const People& stored, const Roster* sheet, const ClassNames& existing);
  absl::Status CheckFits(const Settings& settings, const MessageSink& say) const;

  Download download_;
  Languages languages_;
  std::optional<absl::TimeZone> zone_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_CLASS_IMPORT_H_
