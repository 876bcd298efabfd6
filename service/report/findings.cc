#include "service/report/findings.h"

#include <array>
#include <nlohmann/json.hpp>
#include <string_view>

#include "blizzard/text.h"
#include "engine/text/utf8.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

constexpr std::array kPhaseKeys = {"strike", "close-up", "explosion", "transform"};

std::string_view FamilyOf(const lab::Generated& made) {
  return made.name.starts_with(lab::kTrapFamily) ? lab::kTrapFamily : std::string_view(made.name);
}

}  // namespace

std::string HuntJson(const HuntReport& report) {
  const Hunt& hunt = report.hunt;
  Json json = {{"found", hunt.failure.has_value()},
               {"passed", hunt.passed},
               {"passed_largest", hunt.passed_largest},
               {"seed", report.options.seed},
               {"largest_size", report.options.bounds.size.most},
               {"interrupted", report.interrupted},
               {"builds", report.builds},
               {"complete", report.builds && !report.interrupted &&
                                (hunt.failure || hunt.stage != Hunt::Stage::kDirected)}};
  if (hunt.failure) {
    const auto& [draft, result] = *hunt.failure;
    Json& failed = json["case"] = ToJson(result);
    for (const char* meaningless : {"index", "name", "warnings"}) failed.erase(meaningless);
    failed.update({{"input", WriteCase(draft.ToPuzzle(report.options.rules))},
                   {"size", draft.size},
                   {"spells", draft.spells.size()},
                   {"family", FamilyOf(hunt.found)},
                   {"repeats", hunt.repeats},
                   {"fully_shrunk", hunt.fully_shrunk}});
  }
  if (hunt.stage == Hunt::Stage::kCompared) {
    const auto& [phase, when] = hunt.fault;
    json["compared"] = hunt.compared;
    json.update(ToJson(hunt.diagnosis));
    json["phase"] = phase ? Json(kPhaseKeys[static_cast<size_t>(*phase)]) : Json();
    json["when"] = when ? Json(when->text) : Json();
    if (when)
      json["when_counts"] = {
          {"failed", when->failed}, {"such", when->such}, {"others", when->others}};
  }
  json["location"] = hunt.location ? ToJson(*hunt.location) : Json();
  if (hunt.suspicious) {
    json["warning"] = {{"code", "memory_error"},
                       {"input", WriteCase(hunt.suspicious->ToPuzzle(report.options.rules))}};
  }
  return Dump(json) + '\n';
}

std::string AuditJson(const Audit& audit) {
  Json json = {{"sound", audit.sound()},
               {"total", audit.cases},
               {"legal", audit.legal},
               {"nothing_to_compare", audit.nothing_to_compare}};
  for (const char* list :
       {"faults", "unreached", "uncaught", "events", "known_mistakes", "filled", "solutions"}) {
    json[list] = Json::array();
  }
  for (const auto& [name, kind, code, detail] : audit.faults) {
    json["faults"].push_back({{"case", name}, {"fault", kind}, {"detail", detail}});
    if (!code.empty()) json["faults"].back()["code"] = code;
  }
  for (const Goal& goal : audit.goals) {
    if (!goal.met_by) json[goal.mistake ? "uncaught" : "unreached"].push_back(goal.name);
    json[goal.mistake ? "known_mistakes" : "events"].push_back(
        {{"name", goal.name},
         {"meaning", goal.meaning},
         {"case", goal.met_by ? Json(*goal.met_by) : Json()}});
  }
  const auto& [answer, points, max_points] = audit.best_constant;
  json["best_constant"] = {
      {"answer", answer}, {"points", PointsJson(points)}, {"max_points", PointsJson(max_points)}};
  for (const auto& [name, expected, earned, detail, cpu_seconds] : audit.jury.solutions) {
    json["solutions"].push_back({{"name", EscapeNonUtf8(name)},
                                 {"expected", expected},
                                 {"earned", earned ? Json(*earned) : Json()},
                                 {"detail", detail},
                                 {"cpu_seconds", cpu_seconds}});
  }
  const std::optional<double>& seconds = audit.jury.suggested_seconds;
  json["suggested_time_limit"] = seconds ? Json(*seconds) : Json();
  for (const auto& [file, closes] : audit.filled) {
    json["filled"].push_back({{"file", EscapeNonUtf8(file)}, {"closes", closes}});
  }
  return Dump(json) + '\n';
}

}  // namespace blizzard::service
