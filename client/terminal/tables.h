#ifndef BLIZZARD_CLIENT_TERMINAL_TABLES_H_
#define BLIZZARD_CLIENT_TERMINAL_TABLES_H_

#include <memory>
#include <string>

#include "client/terminal/columns.h"
#include "service/report/findings.h"
#include "service/report/format.h"

// Results as people read them in a terminal. The formats for programs are in service/report.
namespace blizzard::client {

Colour ColourOf(v1::Verdict verdict);

// "7.5/10".
std::string OutOf(double points, double most);

// Without `all`, a long table lists only the cases that failed or have warnings.
std::unique_ptr<service::CaseFormat> CaseTable(bool all, bool colour);

std::unique_ptr<service::GradebookFormat> GradebookTable(bool colour);

// With `all`, it also lists the goals that are met, each with its case.
std::string AuditTable(const service::Audit& audit, bool all, bool colour);

std::string HuntText(const service::HuntReport& report, bool colour);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_TABLES_H_
