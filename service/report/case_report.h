#ifndef BLIZZARD_SERVICE_REPORT_CASE_REPORT_H_
#define BLIZZARD_SERVICE_REPORT_CASE_REPORT_H_

#include <absl/status/status.h>

#include <string>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/report.pb.h"
#include "proto/chunk.h"
#include "proto/print/summary.h"
#include "proto/report.h"
#include "service/report/format.h"
#include "service/report/report_writer.h"

namespace blizzard::service {

// A report on cases, which also counts their results.
class CaseReport {
 public:
  // The formats must have passed CheckFormats. `sink` must outlive it.
  CaseReport(const std::string& format, const v1::ReportOptions& options, const ReportSink& sink);

  // Comes before the first result, if the summary will have points by group.
  void ExpectGroups();

  // `progress` is the share of all cases that is then done.
  absl::Status Add(const Results& results, double progress);

  // In place of Add, for a report on a single case.
  void AddInFull(const v1::CaseResult& result, const v1::Case& input);

  // As in CaseFormat. They come before the result's Add.
  bool WantsInput(const v1::CaseResult& result) const;
  void AddInput(const v1::CaseResult& result, const v1::Case& input);

  // What Finish will write. It counts the results added, unless the caller changes it.
  Summary& summary() { return summary_; }

  absl::Status Finish();

 private:
  const bool shows_diagnosis_;
  ReportWriter<CaseFormat> writer_;
  Summary summary_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_CASE_REPORT_H_
