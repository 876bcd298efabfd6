#ifndef BLIZZARD_SERVICE_LOCAL_SEARCH_REPORT_H_
#define BLIZZARD_SERVICE_LOCAL_SEARCH_REPORT_H_

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "proto/report.h"
#include "service/runner/interrupt.h"

namespace blizzard::service {

using ShowProgress = std::function<void(double done, int64_t passed, bool has_failed)>;

// Runs a search for a failing case, and calls `report` once. After Ctrl-C, another thread does that
// with what has been found so far. After an error there is a report only if it `has_found` a case.
inline absl::Status SearchAndReport(const std::function<absl::Status(const ShowProgress&)>& search,
                                    const std::function<bool()>& has_found,
                                    const std::function<absl::Status(bool interrupted)>& report,
                                    const ReportSink& sink) {
  std::mutex mutex;  // Guards `sink` and `reported`.
  bool reported = false;
  const auto report_once = [&](bool interrupted) {
    const std::lock_guard lock(mutex);
    if (std::exchange(reported, true)) return absl::OkStatus();
    absl::Status status = report(interrupted);
    if (interrupted && !status.ok()) NotesTo(sink)(std::string(status.message()));
    return status;
  };
  const OnInterrupt report_so_far([&] { report_once(/*interrupted=*/true).IgnoreError(); });
  absl::Status status = search([&](double done, int64_t passed, bool has_failed) {
    const std::lock_guard lock(mutex);
    if (!reported)
      sink(ProgressPart(done, passed, has_failed ? "passed, 1 failed" : "passed")).IgnoreError();
  });
  const bool found = has_found();
  const InterruptDelay delay;
  if (status.ok() || found) status.Update(report_once(/*interrupted=*/false));
  return status;
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_SEARCH_REPORT_H_
