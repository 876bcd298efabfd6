#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "blizzard/text.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/text.h"
#include "proto/report.h"
#include "service/judge/wording.h"
#include "service/report/diagnosis_text.h"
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
  const Hunt& hunt = report.hunt;
  const Bounds& bounds = report.options.bounds;
  std::string text = absl::StrFormat(
      "%s: the solution passed %s, %d of them with N = %d and M = %d.\n",
      report.interrupted ? "Interrupted with no failure" : "No failure found",
      Counted(hunt.passed, "case"), hunt.passed_largest, bounds.size.most, bounds.spells.most);
  if (hunt.suspicious) {
    absl::StrAppend(
        &text, "Warning: on a case with ", Dimensions(*hunt.suspicious),
        " the answer is right only by luck, and another judge may differ. The sanitizers stop at ",
        Printable(LocationText(hunt.suspicious_location)), ".\n");
  }
  if (hunt.stage == Stage::kDirected && !report.interrupted) {
    text +=
        "The time ran out within the default set, so this proves little; give a larger --budget.\n";
  }
  return text;
}

std::string FailureText(const HuntReport& report, int index, bool colour) {
  const v1::Failure& failure = report.hunt.diagnosis.failures(index);
  const Hunt::Origin& origin = report.hunt.origins[index];
  std::string text = index == 0 ? "After " + Counted(report.hunt.passed, "passed case") +
                                      ", one with " + Dimensions(origin.found.draft) + " failed."
                                : "It also fails in another way, on a case with " +
                                      Dimensions(origin.found.draft) + '.';
  if (origin.shrunk.Cost() != origin.found.draft.Cost()) {
    absl::StrAppend(&text, origin.is_clearer ? " The cause is clearer with " : " It shrank to ",
                    Dimensions(origin.shrunk), ".");
  }
  if (!origin.fully_shrunk && !origin.is_clearer && index == 0) {
    text += report.interrupted ? " Shrinking was interrupted."
                               : " More --shrink-budget may shrink it further.";
  }
  absl::StrAppend(&text, "\n\n", report.before_case, failure.input(), "\n");

  const v1::CaseResult& result = failure.result();
  Columns fields("ll", colour);
  fields.AddField("verdict", {VerdictName(result.verdict()), ColourOf(result.verdict())});
  fields.AddField("expected", {std::to_string(result.score())});
  const std::string why = WhyFailed(result);
  fields.AddField("got", {result.has_claimed() ? std::to_string(result.claimed())
                          : why.empty()        ? "nothing"
                                               : why});
  if (index == 0) fields.AddField("saved", {report.case_file.value_or("")});
  if (index == 0) fields.AddField("replay", {report.page_file.value_or("")});
  fields.Write(text);
  const std::string explanation = ExplanationText(failure);
  return text + '\n' + (explanation.empty() ? "" : explanation + '\n');
}

std::string Conclusion(const HuntReport& report) {
  const Hunt& hunt = report.hunt;
  if (hunt.stage != Stage::kCompared) return "The comparison with known mistakes did not finish.\n";
  std::string text = MistakesText(hunt.diagnosis);
  if (text.empty()) text = "No known mistake is consistent with what the solution does.\n";
  const bool has_second_board =
      !hunt.diagnosis.mistakes().empty() || hunt.diagnosis.failures(0).has_divergence();
  return has_second_board && !report.page_file
             ? text + "To see it step by step, add --html replay.html.\n"
             : text;
}

std::string_view FamilyOf(const lab::Generated& made) {
  return made.name.starts_with(lab::kTrapFamily) ? lab::kTrapFamily : std::string_view(made.name);
}

Json DivergenceJson(const v1::Divergence& divergence) {
  const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  const auto list = [](const auto& values) {
    return Json(std::vector(values.begin(), values.end()));
  };
  std::vector<std::string> suspects(divergence.other_suspects().begin(),
                                    divergence.other_suspects().end());
  if (!divergence.function().empty()) suspects.insert(suspects.begin(), divergence.function());
  return {{"spell", divergence.spell()},
          {"phase", divergence.phase()},
          {"variable", text(divergence.variable())},
          {"expected", list(divergence.expected())},
          {"got", list(divergence.got())},
          {"function", text(divergence.function())},
          {"file", text(divergence.file())},
          {"line", divergence.line() > 0 ? Json(divergence.line()) : Json()},
          {"suspects", suspects}};
}

Json CaseJson(const v1::Failure& failure, const Hunt::Origin& origin) {
  Json json = ToJson(failure.result());
  for (const char* meaningless : {"index", "name", "warnings"}) json.erase(meaningless);
  json.update({{"input", failure.input()},
               {"size", origin.shrunk.size},
               {"spells", origin.shrunk.spells.size()},
               {"family", FamilyOf(origin.found)},
               {"repeats", !failure.varies()},
               {"fully_shrunk", origin.fully_shrunk}});
  return json;
}

Json CauseJson(const v1::Failure& failure) {
  const v1::Failure::Pattern& when = failure.when();
  Json json = {
      {"location", failure.has_location() ? ToJson(failure.location()) : Json()},
      {"divergence", failure.has_divergence() ? DivergenceJson(failure.divergence()) : Json()},
      {"when", failure.has_when() ? Json(when.condition().english()) : Json()}};
  if (failure.has_when())
    json["when_counts"] = {
        {"failed", when.failed()}, {"such", when.such()}, {"others", when.others()}};
  return json;
}

}  // namespace

std::string HuntText(const HuntReport& report, bool colour) {
  if (!report.hunt.failed()) return NothingFound(report);
  std::string text;
  for (int i = 0; i < report.hunt.diagnosis.failures_size(); ++i)
    text += FailureText(report, i, colour);
  return text + Conclusion(report);
}

std::string HuntJson(const HuntReport& report) {
  const Hunt& hunt = report.hunt;
  Json json = {{"found", hunt.failed()},
               {"passed", hunt.passed},
               {"passed_largest", hunt.passed_largest},
               {"seed", report.options.seed},
               {"largest_size", report.options.bounds.size.most},
               {"interrupted", report.interrupted},
               {"builds", report.builds},
               {"complete", report.builds && !report.interrupted && hunt.stage != Stage::kDirected},
               {"failures", Json::array()},
               {"divergence", nullptr},
               {"location", hunt.suspicious ? ToJson(hunt.suspicious_location) : Json()}};
  for (size_t i = 0; const v1::Failure& failure : hunt.diagnosis.failures()) {
    Json each = CaseJson(failure, hunt.origins[i]);
    if (i++ == 0) {
      json["case"] = each;
      json.update(CauseJson(failure));
    }
    each.update(CauseJson(failure));
    each.update({{"count", failure.count()}, {"explanation", Json::array()}});
    for (const v1::Phrase& sentence : failure.explanation())
      each["explanation"].push_back(sentence.english());
    json["failures"].push_back(std::move(each));
  }
  if (hunt.stage == Stage::kCompared) {
    const std::string& phase = hunt.diagnosis.failures(0).divergence().phase();
    json["compared"] = hunt.diagnosis.compared();
    json["phase"] = std::ranges::count(PhaseNames(), phase) > 0 ? Json(phase) : Json();
    json.update(ToJson(hunt.diagnosis));
  }
  if (hunt.suspicious) {
    json["warning"] = {{"code", "memory_error"},
                       {"input", WriteCase(hunt.suspicious->ToPuzzle(report.options.rules))}};
  }
  return Dump(json) + '\n';
}

}  // namespace blizzard::service
