#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/columns.h"
#include "proto/print/json.h"
#include "service/judge/wording.h"
#include "service/report/findings.h"

namespace blizzard::service {
namespace {

void EndSection(Columns& columns, std::string& out) {
  if (columns.waiting() <= 1) return;
  columns.Write(out);
  out += '\n';
}

// Returns "12 of 21".
std::string AddGoals(const Audit& audit, bool mistakes, bool all, bool colour, std::string& out) {
  Columns columns("lll", colour);
  const char* const title = mistakes ? "MISTAKE THAT WOULD PASS" : "NOT REACHED";
  const char* const title_for_all = mistakes ? "MISTAKE" : "LIMIT OR EVENT";
  columns.AddHeader(all ? std::vector<std::string>{title_for_all, "FIRST CASE", "MEANING"}
                        : std::vector<std::string>{title, "MEANING"});
  int met = 0;
  int total = 0;
  for (const Goal& goal : audit.goals) {
    if ((goal.mistake != nullptr) != mistakes) continue;
    ++total;
    met += goal.met_by ? 1 : 0;
    const Columns::Cell name = {goal.name, goal.met_by ? Colour::kGreen : Colour::kRed};
    if (all) {
      columns.Add({name, {goal.met_by.value_or("-")}, {goal.meaning}});
    } else if (!goal.met_by) {
      columns.Add({name, {goal.meaning}});
    }
  }
  EndSection(columns, out);
  return absl::StrCat(met, " of ", total);
}

void AddMutants(const MutantTally& mutants, bool all, bool colour, std::string& out) {
  constexpr size_t kUsualBugs = 5;
  Columns columns("rl", colour);
  columns.AddHeader({"MUTANTS THAT PASS", "THEIR BUG"});
  for (size_t shown = 0; const auto& [bug, count] : mutants.survivors) {
    if (all || shown++ < kUsualBugs) columns.Add({{std::to_string(count)}, {bug}});
  }
  EndSection(columns, out);
  if (mutants.total == 0) return;
  absl::StrAppend(
      &out, "The set catches ", mutants.complete ? "" : "at least ", mutants.caught, " of ",
      mutants.total, " mutants",
      mutants.survivors.empty() ? "" : ", so a program with a mistake that has no name may pass",
      ".\n");
}

void AddSolutions(const JuryReport& jury, bool colour, std::string& out) {
  Columns columns("llrl", colour);
  columns.AddHeader({"SOLUTION", "OUTCOME", "SLOWEST", "DETAIL"});
  for (const auto& [name, expected, earned, detail, cpu_seconds] : jury.solutions) {
    const Columns::Cell outcome = !earned   ? Columns::Cell{"not run", Colour::kYellow}
                                  : *earned ? Columns::Cell{"as expected", Colour::kGreen}
                                            : Columns::Cell{"not as expected", Colour::kRed};
    columns.Add({{name}, outcome, {earned ? TimeText(cpu_seconds) : "-"}, {detail}});
  }
  EndSection(columns, out);
  if (!jury.suggested_seconds) return;
  absl::StrAppend(&out, "Suggested time limit: ", *jury.suggested_seconds, " s, which is ",
                  jury.time_multiplier, " times the slowest accepted run, rounded up.\n");
}

std::string Earned(const JuryReport& jury) {
  const auto count = [&jury](bool earned) {
    return std::ranges::count(jury.solutions, earned, &JuryReport::Entry::earned);
  };
  if (jury.solutions.empty()) return "";
  return absl::StrCat("; ", count(true), " of ", Counted(count(true) + count(false), "solution"),
                      " earned their verdicts");
}

}  // namespace

std::string AuditTable(const Audit& audit, bool all, bool colour) {
  std::string out;
  Columns faults("lll", colour);
  faults.AddHeader({"CASE", "FAULT", "DETAIL"});
  for (const auto& [name, kind, code, detail] : audit.faults) {
    faults.Add({{name}, {kind, Colour::kRed}, {detail}});
  }
  EndSection(faults, out);
  const std::string reached = AddGoals(audit, /*mistakes=*/false, all, colour, out);
  const std::string caught = AddGoals(audit, /*mistakes=*/true, all, colour, out);
  Columns filled("ll", colour);
  filled.AddHeader({"WRITTEN", "CLOSES"});
  for (const auto& [file, closes] : audit.filled)
    filled.Add({{file}, {absl::StrJoin(closes, ", ")}});
  EndSection(filled, out);
  AddSolutions(audit.jury, colour, out);
  AddMutants(audit.mutants, all, colour, out);
  if (const auto& [answer, points, most] = audit.best_constant; most > 0) {
    absl::StrAppendFormat(&out, "The best constant, %d, earns %s of %s points (%.0f%%).\n", answer,
                          PointsText(points), PointsText(most), 100 * points / most);
  }

  const std::string sentence = absl::StrFormat(
      "%s, %d legal%s: %s%s", Counted(audit.cases, "case"), audit.legal,
      audit.nothing_to_compare > 0
          ? absl::StrCat(", ", audit.nothing_to_compare, " with nothing to compare")
          : "",
      Counted(std::ssize(audit.faults), "fault"),
      audit.goals.empty() ? Earned(audit.jury)
                          : absl::StrCat("; ", reached, " limits and events reached; ", caught,
                                         " known mistakes caught", Earned(audit.jury)));
  return out + faults.Painted({sentence, audit.sound() ? Colour::kGreen : Colour::kRed}) + '\n' +
         (audit.filled.empty()
              ? ""
              : "That is the set as it was given. Audit again to count the new cases too.\n");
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
  const MutantTally& mutants = audit.mutants;
  json["mutants"] = {{"total", mutants.total},
                     {"caught", mutants.caught},
                     {"complete", mutants.complete},
                     {"survivors", Json::array()}};
  for (const auto& [bug, count] : mutants.survivors)
    json["mutants"]["survivors"].push_back({{"bug", bug}, {"count", count}});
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
