#ifndef BLIZZARD_SERVICE_REPORT_TABLES_H_
#define BLIZZARD_SERVICE_REPORT_TABLES_H_

#include <memory>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "proto/print/columns.h"
#include "service/analysis/audit.h"
#include "service/report/findings.h"
#include "service/report/format.h"

// Results as people read them in a terminal. The formats for programs are in service/report.
namespace blizzard::service {

Colour ColourOf(v1::Verdict verdict);

// Without `all`, a long table lists only the cases that failed or have warnings.
std::unique_ptr<CaseFormat> CaseTable(bool all, bool colour);

std::unique_ptr<GradebookFormat> GradebookTable(bool colour);

// With `all`, it also lists the goals that are met, each with its case.
std::string AuditTable(const Audit& audit, bool all, bool colour);

std::string HuntText(const HuntReport& report, bool colour);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_TABLES_H_
