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
#include "service/course/download.h"
#include "service/course/roster.h"
#include "service/files/sent_files.h"
#include "service/input/settings.h"
#include "service/program/language.h"

namespace blizzard::service {

// A class's files, checked against its settings and its roster, and ready to be handed in.
class ClassImport {
 public:
  // `files` must outlive it. INVALID_ARGUMENT as ImportSubmissions says.
  static absl::StatusOr<ClassImport> Read(const SentFiles& files, const std::string& site,
                                          const Settings& settings,
                                          const std::optional<Roster>& roster,
                                          const MessageSink& say);

  const std::vector<Student>& students() const { return download_.students; }

  // Those of a stored gradebook who are on the roster, and not among the files.
  std::vector<std::string> Others(const Roster& roster, const v1::GetGradebookResponse& book) const;

  // Without the assignment's id. Files that cannot be read leave their student to a person, and
  // must not stop the class.
  absl::StatusOr<v1::CreateSubmissionRequest> RequestFor(const Student& student,
                                                         const MessageSink& say) const;

 private:
  ClassImport(Download download, const Settings& settings)
      : download_(std::move(download)), languages_(settings.run), zone_(settings.zone) {}

  absl::Status TakeRoster(const Roster& roster);
  absl::Status CheckFits(const Settings& settings, const MessageSink& say) const;

  Download download_;
  Languages languages_;
  std::optional<absl::TimeZone> zone_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_CLASS_IMPORT_H_
