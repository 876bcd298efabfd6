#ifndef BLIZZARD_SERVICE_REPORT_JSON_H_
#define BLIZZARD_SERVICE_REPORT_JSON_H_

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/report/summary.h"

// The JSON that scripts depend on. docs/reports.md lists its keys.
namespace blizzard::service {

using Json = nlohmann::ordered_json;

Json ToJson(const v1::CaseResult& result);
Json ToJson(const Summary& summary);

// A whole number is written without a fraction.
Json PointsJson(double points);

// A list of objects with `name` and `advice`.
// An object with `mistakes`, `together` and `setup`.
Json ToJson(const v1::Diagnosis& diagnosis);

Json ToJson(const v1::RunFigures::Location& location);

// On one line, and safe to show on a terminal.
std::string Dump(const Json& json);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_JSON_H_
