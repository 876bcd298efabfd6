#ifndef BLIZZARD_SERVICE_REPORT_FORMAT_H_
#define BLIZZARD_SERVICE_REPORT_FORMAT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/feedback.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "proto/print/columns.h"
#include "proto/print/summary.h"
#include "service/grading/gradebook.h"

// The formats of reports. docs/reports.md describes each.
//
// A format turns rows into text as they arrive, in memory that does not grow with their number.
// Each call appends to `out` the text that is ready. Finish is called once, after the last row.
namespace blizzard::service {

// A row for each case.
class CaseFormat {
 public:
  virtual ~CaseFormat() = default;

  // Called before the first row if the points are in groups, which the summary will have.
  virtual void ExpectGroups() {}

  virtual void Add(const v1::CaseResult& result, std::string& out) = 0;

  // For a report on a single case. A format with room for it also shows the input.
  virtual void AddInFull(const v1::CaseResult& result, const v1::Case& /*input*/,
                         std::string& out) {
    Add(result, out);
  }

  // For a format that shows some cases' inputs: whether it wants this one's, and the way to give
  // it.
  virtual bool WantsInput(const v1::CaseResult& /*result*/) const { return false; }
  virtual void AddInput(const v1::CaseResult& /*result*/, const v1::Case& /*input*/) {}

  virtual void Finish(const Summary& summary, std::string& out) = 0;

  // As Report.ending: what Finish would append now.
  virtual std::string Ending(const Summary& /*summary*/) const { return ""; }
};

// A row for each student.
class GradebookFormat {
 public:
  virtual ~GradebookFormat() = default;

  // Whether it needs each mark's `cases`, and its `files`.
  virtual bool ShowsCases() const { return false; }
  virtual bool ShowsFiles() const { return false; }

  // Called before the first row.
  virtual void Begin(const v1::Assignment& /*assignment*/) {}

  virtual void Add(const ReportRow& mark, std::string& out) = 0;
  virtual void Finish(const v1::ClassSummary& summary, std::string& out) = 0;
  virtual std::string Ending(const v1::ClassSummary& /*summary*/) const { return ""; }
};

std::string FinishCopy(auto format, const auto& summary) {
  std::string text;
  format.Finish(summary, text);
  return text;
}

Colour ColourOf(v1::Verdict verdict);

// The tables are for a terminal. Without `all`, a long table lists only the cases that failed or
// have warnings.
std::unique_ptr<CaseFormat> CaseTable(bool all, bool colour);
std::unique_ptr<GradebookFormat> GradebookTable(bool colour);

// One JSON document, or with `lines` an object on each line and no summary.
std::unique_ptr<CaseFormat> CasesAsJson(bool lines);
std::unique_ptr<GradebookFormat> GradebookAsJson(bool lines);

// Excel needs a byte-order mark to read UTF-8, but a pipe is better without one. A gradebook is
// meant for a spreadsheet, so it always has one.
std::unique_ptr<CaseFormat> CasesAsCsv(bool byte_order_mark);
std::unique_ptr<GradebookFormat> GradebookAsCsv();

// Any bytes as a cell that a spreadsheet takes for text, never for a formula.
std::string CsvText(std::string_view text);

// A course site's own export, to be written back with the marks in one column.
struct Sheet {
  std::vector<std::vector<std::string>> rows;  // The header too. All are equally long.
  size_t mark_column = 0;
  size_t first_read = 0;  // The site imports the columns from this one on.
  bool decimal_comma = false;
  bool byte_order_mark = false;
};

// Each mark goes to its `roster_rows`. Every other cell stays as it is.
std::unique_ptr<GradebookFormat> GradebookInSheet(Sheet sheet);

std::unique_ptr<CaseFormat> CasesAsJunit();
std::unique_ptr<GradebookFormat> GradebookAsJunit();

// Gradescope's results.json. Samples are always visible, and other cases get `visibility`.
std::unique_ptr<CaseFormat> CasesForGradescope(std::string visibility);

// One for when nothing could be run, which tells the student `why`.
std::string GradescopeNotice(const std::string& why, const v1::Marking& marking);

// A course's totals, in one of CourseFormats().
inline std::vector<std::string> CourseFormats() { return {"table", "json", "jsonl", "csv"}; }
std::string CourseReport(const v1::GetCourseResponse& course, const std::string& format,
                         bool colour);

// What a student reads where there is no page: all but the visible tests.
enum class Locale : uint8_t { kEnglish, kKorean };
std::string FeedbackText(const v1::Feedback& feedback, Locale locale = Locale::kEnglish);

// Whose it is, and of which assignment and version. It is the same in either language.
std::string FeedbackHeading(const v1::Feedback& feedback);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_FORMAT_H_
