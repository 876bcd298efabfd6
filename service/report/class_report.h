#ifndef BLIZZARD_SERVICE_REPORT_CLASS_REPORT_H_
#define BLIZZARD_SERVICE_REPORT_CLASS_REPORT_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "engine/text/utf8.h"
#include "proto/report.h"
#include "service/course/class_list.h"
#include "service/course/mark_column.h"
#include "service/course/roster.h"
#include "service/grading/gradebook.h"
#include "service/report/format.h"
#include "service/report/report_writer.h"

namespace blizzard::service {

// A report on a class: its gradebook, a course site's upload, feedback pages and sources.
class ClassReport {
 public:
  // Checks the formats against `roster`, which is the request's. Without it, the class is `stored`,
  // if that has anyone. All but `roster` must outlive the report.
  static absl::StatusOr<ClassReport> Open(const v1::ExportGradebookRequest& request,
                                          std::optional<Roster> roster, const People& stored,
                                          const ReportSink& sink);

  // What each ReportRow must have.
  bool ShowsCases() const { return writer_.Any(&GradebookFormat::ShowsCases); }
  bool ShowsFiles() const {
    return request_.sources() || writer_.Any(&GradebookFormat::ShowsFiles);
  }

  // Comes first. INVALID_ARGUMENT if the roster is another class's.
  absl::Status Begin(const v1::GetGradebookResponse& book);

  // `feedback` may be null.
  absl::Status Add(ReportRow mark, const v1::GetFeedbackResponse* feedback);

  // Adds those on the roster who handed in nothing.
  absl::Status Finish();

 private:
  ClassReport(const v1::ExportGradebookRequest& request, const Sheet& sheet,
              const ReportSink& sink);

  void Say(const std::string& note) { writer_.part().add_notes(EscapeNonUtf8(note)); }
  void AddFiles(const ReportRow& mark, const v1::GetFeedbackResponse* feedback);
  void ChooseCells(const People::Places& people, ReportRow& mark);
  bool IsScaled(double max_points) const;
  double PointsForSite(const v1::Submission& row);
  void WarnAbout(const v1::Submission& row);

  const v1::ExportGradebookRequest& request_;
  ReportWriter<GradebookFormat> writer_;
  std::unique_ptr<Roster> roster_;    // May be null.
  const People* people_ = nullptr;    // Its people, or the stored ones.
  std::optional<MarkColumn> column_;  // Set if the roster is written back.
  std::optional<ClassList> class_list_;
  v1::ClassSummary summary_;
  std::set<std::string> file_names_;
  int students_under_ = 0;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_CLASS_REPORT_H_
