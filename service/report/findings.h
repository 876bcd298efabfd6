#ifndef BLIZZARD_SERVICE_REPORT_FINDINGS_H_
#define BLIZZARD_SERVICE_REPORT_FINDINGS_H_

#include <optional>
#include <string>

#include "service/analysis/audit.h"
#include "service/analysis/hunter.h"
#include "service/analysis/stress.h"

// What `audit` and `hunt` found, for a terminal and as JSON. docs/reports.md lists the keys.
namespace blizzard::service {

struct HuntReport {
  Hunt hunt;  // Its diagnosis has its wordings.
  HuntOptions options;
  bool interrupted = false;
  bool builds = true;
  std::string before_case;               // What the program reads before each case.
  std::optional<std::string> case_file;  // Where the failing case was saved.
  std::optional<std::string> page_file;  // Where its replay was saved.
};

std::string HuntText(const HuntReport& report, bool colour);
std::string HuntJson(const HuntReport& report);

struct StressReport {
  Stress stress;
  int64_t first_seed = 1;
  bool interrupted = false;
  bool builds = true;
  std::optional<std::string> case_file;  // Where the failing input was saved.
};

std::string StressText(const StressReport& report, bool colour);
std::string StressJson(const StressReport& report);

// With `all`, it also lists the goals that are met, each with its case.
std::string AuditTable(const Audit& audit, bool all, bool colour);
std::string AuditJson(const Audit& audit);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_FINDINGS_H_
