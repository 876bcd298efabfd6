#include "service/report/findings.h"

#include <nlohmann/json.hpp>
#include <string_view>

#include "blizzard/text.h"
#include "engine/text/utf8.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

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
    json.update({{"compared", hunt.compared}, {"mistakes", ToJson(DiagnosisOf(hunt.mistakes))}});
  }
  return Dump(json) + '\n';
}

std::string AuditJson(const Audit& audit) {
  Json json = {{"sound", audit.sound()},
               {"total", audit.cases},
               {"legal", audit.legal},
               {"nothing_to_compare", audit.nothing_to_compare}};
  for (const char* list :
       {"faults", "unreached", "uncaught", "events", "known_mistakes", "filled"}) {
    json[list] = Json::array();
  }
  for (const auto& [name, kind, code, detail] : audit.faults) {
    json["faults"].push_back({{"case", name}, {"fault", kind}, {"detail", detail}});
    if (!code.empty()) json["faults"].back()["code"] = code;
  }
  for (const Goal& goal : audit.goals) {
    if (!goal.met_by) json[goal.mistake ? "uncaught" : "unreached"].push_back(NameOf(goal));
    json[goal.mistake ? "known_mistakes" : "events"].push_back(
        {{"name", NameOf(goal)},
         {"meaning", MeaningOf(goal)},
         {"case", goal.met_by ? Json(*goal.met_by) : Json()}});
  }
  for (const auto& [file, closes] : audit.filled) {
    json["filled"].push_back({{"file", EscapeNonUtf8(file)}, {"closes", closes}});
  }
  return Dump(json) + '\n';
}

}  // namespace blizzard::service
