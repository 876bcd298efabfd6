#include "proto/print/json.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/feedback.pb.h"
#include "engine/text/utf8.h"
#include "proto/print/words.h"

namespace blizzard {

Json GroupsJson(const v1::Submission& marks) {
  Json groups = Json::array();
  for (const v1::GroupPoints& group : marks.groups()) {
    groups.push_back({{"name", group.name()},
                      {"points", PointsJson(group.points())},
                      {"max_points", PointsJson(group.max_points())},
                      {"passed", group.passed()},
                      {"total", group.total()}});
  }
  return groups;
}

Json ToJson(const Summary& summary) {
  Json verdicts;
  for (const v1::Verdict verdict : AllVerdicts()) {
    if (verdict != v1::VERDICT_SKIPPED || summary.count(verdict) > 0)
      verdicts[VerdictName(verdict)] = summary.count(verdict);
  }
  Json json = {
      {"total", summary.total()},       {"passed", summary.passed()},
      {"failed", summary.failed()},     {"nothing_to_compare", summary.count(v1::VERDICT_SOLVED)},
      {"warned", summary.warned()},     {"complete", summary.complete()},
      {"verdicts", std::move(verdicts)}};
  json.update(ToJson(summary.diagnosis()));
  if (const v1::Submission& marks = summary.marks(); !marks.groups().empty()) {
    json.update({{"points", PointsJson(marks.points())},
                 {"max_points", PointsJson(marks.max_points())},
                 {"groups", GroupsJson(marks)}});
  }
  return json;
}

Json PointsJson(double points) {
  return points == std::floor(points) ? Json(static_cast<int64_t>(points)) : Json(points);
}

Json ToJson(const v1::Diagnosis& diagnosis) {
  const auto list_of = [](const auto& mistakes) {
    Json list = Json::array();
    for (const v1::Mistake& mistake : mistakes)
      list.push_back({{"name", mistake.name()}, {"advice", mistake.advice()}});
    return list;
  };
  Json json = {
      {"mistakes", list_of(diagnosis.mistakes())}, {"together", Json::array()}, {"setup", nullptr}};
  if (!diagnosis.partly().empty()) json["partly"] = list_of(diagnosis.partly());
  if (!diagnosis.together().empty()) json["together"].push_back(list_of(diagnosis.together()));
  if (diagnosis.has_setup())
    json["setup"] = {{"code", diagnosis.setup().name()}, {"advice", diagnosis.setup().advice()}};
  return json;
}

std::string Dump(const Json& json) {
  const auto dump = [&json](bool ascii) {
    return json.dump(-1, ' ', ascii, Json::error_handler_t::replace);
  };
  // JSON escapes only the control characters below the space. If the text has others that could
  // steer a terminal, everything beyond ASCII is escaped.
  std::string text = dump(false);
  const bool plain = std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x7F; });
  return plain || Printable(text) == text ? text : dump(true);
}

void JsonList::Add(const Json& json, std::string& out) {
  if (document_) out += std::exchange(started_, true) ? ",\n" : start_ + '\n';
  out += Dump(json);
  if (!document_) out += '\n';
}

void JsonList::Finish(const Json& rest, std::string& out) const {
  if (!document_) return;
  out += (started_ ? "\n" : start_) + (rest.empty() ? "]}" : "]," + Dump(rest).substr(1)) + '\n';
}

}  // namespace blizzard
