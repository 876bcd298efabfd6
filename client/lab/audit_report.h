#ifndef BLIZZARD_CLIENT_LAB_AUDIT_REPORT_H_
#define BLIZZARD_CLIENT_LAB_AUDIT_REPORT_H_

#include <string>

#include "client/lab/audit.h"

namespace blizzard::client {

// With `all`, also the goals that are met, each with its case.
std::string AuditTable(const Audit& audit, bool all, bool colour);

std::string AuditJson(const Audit& audit);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_LAB_AUDIT_REPORT_H_
