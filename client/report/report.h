#ifndef BLIZZARD_CLIENT_REPORT_REPORT_H_
#define BLIZZARD_CLIENT_REPORT_REPORT_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/exit_code.h"
#include "client/report/console.h"
#include "client/report/destination.h"
#include "client/report/format.h"
#include "client/report/summary.h"
#include "service/judge/judge_case.h"

namespace blizzard::client {

struct ReportOptions {
  std::string format;  // One of ReportFormats(), or empty to go by the suffix of `output`.
  std::optional<std::string> output;
  std::string visibility = "hidden";  // In Gradescope, of the cases that are not samples.
  bool all = false;
};

std::vector<std::string> ReportFormats();

// Writes a run's results as they arrive, and decides its exit code. With an
// output file, standard output gets the table.
class Report {
 public:
  // INVALID_ARGUMENT if the output file cannot be written.
  static absl::StatusOr<Report> Open(const ReportOptions& options, Console& console);

  // A ResultSink.
  absl::Status Add(const service::Results& results, double progress);

  // What Finish will print. It counts the results added, unless changed through this.
  Summary& summary() { return summary_; }

  // Ends the report of a run that ended with `status`, and passes an error on. After
  // one, what was printed is still closed properly and marked as incomplete, and the
  // output file is left as it was.
  absl::StatusOr<ExitCode> Finish(const absl::Status& status);

  // A whole report on one case, in place of Add and Finish.
  absl::StatusOr<ExitCode> ShowInFull(const v1::CaseResult& result, const v1::Case& input);

 private:
  Report(const ReportOptions& options, Destination destination, Console& console);

  // Lets each format append its next text, and writes that.
  absl::Status Write(const std::function<void(Format&, std::string&)>& step);

  Console* console_;
  Destination destination_;
  std::unique_ptr<Format> printed_;
  std::unique_ptr<Format> saved_;
  bool prints_hint_;  // Or else it goes to standard error.
  Summary summary_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_REPORT_H_
