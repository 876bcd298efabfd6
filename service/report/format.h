#ifndef BLIZZARD_SERVICE_REPORT_FORMAT_H_
#define BLIZZARD_SERVICE_REPORT_FORMAT_H_

#include <memory>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/grading/marks.h"
#include "service/grading/summary.h"

// The formats that other programs read. docs/reports.md describes each.
//
// A format turns rows into text as they arrive, in memory that does not grow with their number.
// Each call appends to `out` the text that is ready. Finish is called once, after the last row.
namespace blizzard::service {

// A row for each case.
class CaseFormat {
 public:
  virtual ~CaseFormat() = default;
  virtual void Add(const v1::CaseResult& result, std::string& out) = 0;

  // For a report on a single case. A format with room for it also shows the input.
  virtual void AddInFull(const v1::CaseResult& result, const v1::Case& /*input*/,
                         std::string& out) {
    Add(result, out);
  }

  virtual void Finish(const Summary& summary, std::string& out) = 0;
};

// A row for each student.
class GradebookFormat {
 public:
  virtual ~GradebookFormat() = default;
  // Whether it needs each mark's `cases`.
  virtual bool ShowsCases() const { return false; }

  virtual void Add(const Mark& mark, std::string& out) = 0;
  virtual void Finish(const v1::ClassSummary& summary, std::string& out) = 0;
};

// One JSON document, or with `lines` an object on each line and no summary.
std::unique_ptr<CaseFormat> CasesAsJson(bool lines);
std::unique_ptr<GradebookFormat> GradebookAsJson(bool lines);

// Excel needs a byte-order mark to read UTF-8, but a pipe is better without one. A gradebook is
// meant for a spreadsheet, so it always has one.
std::unique_ptr<CaseFormat> CasesAsCsv(bool byte_order_mark);
std::unique_ptr<GradebookFormat> GradebookAsCsv();

std::unique_ptr<CaseFormat> CasesAsJunit();
std::unique_ptr<GradebookFormat> GradebookAsJunit();

// Gradescope's results.json. Samples are always visible, and other cases get `visibility`.
std::unique_ptr<CaseFormat> CasesForGradescope(std::string visibility);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_FORMAT_H_
