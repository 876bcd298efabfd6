#ifndef BLIZZARD_SERVICE_REPORT_JSON_H_
#define BLIZZARD_SERVICE_REPORT_JSON_H_

// The JSON of results. docs/reports.md lists its keys.
#include "proto/print/json.h"

namespace blizzard::service {

using blizzard::ToJson;

Json ToJson(const v1::CaseResult& result);
Json ToJson(const v1::RunFigures::Location& location);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_JSON_H_
