#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "blizzard/text.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/text.h"
#include "service/judge/wording.h"
#include "service/report/findings.h"
#include "service/report/format.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

using Stage = Hunt::Stage;

std::string Dimensions(const lab::EditableCase& draft) {
  return absl::StrFormat("N = %d, M = %d", draft.size, draft.spells.size());
}

std::string NothingFound(const HuntReport& report) {
  const auto& [hunt, options, interrupted, builds, case_file, page_file] = report;
  std::string text =
      absl::StrFormat("%s: the solution passed %s, %d of them with N = %d and M = %d.\n",
                      interrupted ? "Interrupted with no failure" : "No failure found",
                      Counted(hunt.passed, "case"), hunt.passed_largest, options.bounds.size.most,
                      options.bounds.spells.most);
  if (hunt.suspicious && hunt.location) {
    absl::StrAppend(
        &text, "Warning: on a case with ", Dimensions(*hunt.suspicious),
        " the answer is right only by luck, and another judge may differ. The sanitizers stop at ",
        Printable(LocationText(*hunt.location)), ".\n");
  }
  if (hunt.stage == Stage::kDirected && !interrupted) {
    text +=
        "The time ran out within the default set, so this proves little; give a larger --budget.\n";
  }
  return text;
}

std::string FaultLocationText(const lab::FaultLocation& fault) {
  constexpr std::array kPlaces = {" in the strike", " in closing up", " in the explosions",
                                  " in the transform"};
  const auto& [phase, when] = fault;
  if (!phase && !when) return "";
  const std::string text =
      absl::StrCat("It goes wrong", phase ? kPlaces[static_cast<size_t>(*phase)] : "");
  if (!when) return text + ".\n";
  return absl::StrFormat("%s%s when %s: %d of %d such cases fail, and 0 of %d others.\n", text,
                         phase ? "," : "", when->text, when->failed, when->such, when->others);
}

std::string Conclusion(const HuntReport& report) {
  const Hunt& hunt = report.hunt;
  const v1::Diagnosis& diagnosis = hunt.diagnosis;
  if (diagnosis.has_setup()) return Hint(diagnosis) + '\n';
  if (hunt.stage != Stage::kCompared) return "The comparison with known mistakes did not finish.\n";
  if (Findings(diagnosis).empty()) {
    return "No known mistake is consistent with what the solution does.\n" +
           FaultLocationText(hunt.fault);
  }
  std::string text = absl::StrCat("On all ", hunt.compared, " cases compared, the solution is ",
                                  ShortHint(diagnosis), ".\n");
  for (const v1::Mistake& mistake : diagnosis.together())
    absl::StrAppend(&text, mistake.name(), ": ", mistake.advice(), "\n");
  if (!diagnosis.together().empty()) return text;
  for (const v1::Mistake& mistake : diagnosis.mistakes()) text += mistake.advice() + '\n';
  if (report.page_file) return text;
  if (!report.case_file) return text + "To see where it goes wrong, add --html replay.html.\n";
  absl::StrAppend(&text, "To see where it goes wrong: blizzard explain ",
                  ShellWord(*report.case_file), " --mistake ", diagnosis.mistakes(0).name(),
                  report.options.rules == Rules::kCodeTree ? " --rules codetree\n" : "\n");
  return text;
}

constexpr std::array kPhaseKeys = {"strike", "close-up", "explosion", "transform"};

std::string_view FamilyOf(const lab::Generated& made) {
  return made.name.starts_with(lab::kTrapFamily) ? lab::kTrapFamily : std::string_view(made.name);
}

}  // namespace

std::string HuntText(const HuntReport& report, bool colour) {
  const auto& [hunt, options, interrupted, builds, case_file, page_file] = report;
  if (!hunt.failure) return NothingFound(report);
  const auto& [draft, result] = *hunt.failure;
  std::string text = absl::StrCat("After ", Counted(hunt.passed, "passed case"), ", one with ",
                                  Dimensions(hunt.found.draft), " failed.");
  if (draft.Cost() != hunt.found.draft.Cost())
    absl::StrAppend(&text, " It shrank to ", Dimensions(draft), ".");
  if (!hunt.fully_shrunk) {
    text += interrupted ? " Shrinking was interrupted."
                        : " More --shrink-budget may shrink it further.";
  }
  absl::StrAppend(&text, "\n\n", WriteCase(draft.ToPuzzle(options.rules)), "\n");

  Columns fields("ll", colour);
  fields.AddField("verdict", {VerdictName(result.verdict()), ColourOf(result.verdict())});
  fields.AddField("expected", {std::to_string(result.score())});
  const std::string why = WhyFailed(result);
  fields.AddField("got", {result.has_claimed() ? std::to_string(result.claimed())
                          : why.empty()        ? "nothing"
                                               : why});
  if (hunt.location && !result.run().has_location()) {
    const bool crashed = result.verdict() == v1::VERDICT_RUNTIME_ERROR;
    fields.AddField(crashed ? "crash at" : "sanitizers", {LocationText(*hunt.location)});
  }
  if (!hunt.repeats) {
    fields.AddField("warning", {"a second run ended otherwise; look for an uninitialised value",
                                Colour::kYellow});
  }
  fields.AddField("saved", {case_file.value_or("")});
  fields.AddField("replay", {page_file.value_or("")});
  fields.Write(text);
  return text + '\n' + Conclusion(report);
}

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

}  // namespace blizzard::service
