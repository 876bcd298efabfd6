#include <absl/strings/str_cat.h>

#include <string>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/columns.h"
#include "proto/print/json.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/wording.h"
#include "service/problem/answer_files.h"
#include "service/report/findings.h"
#include "service/report/format.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

std::string Section(const char* title, const std::string& text) {
  return absl::StrCat(title, ":\n", PrintableLines(text), text.ends_with('\n') ? "" : "\n", "\n");
}

}  // namespace

std::string StressText(const StressReport& report, bool colour) {
  const Stress& stress = report.stress;
  if (!stress.failure) {
    return absl::StrCat(
        report.interrupted ? "Interrupted with no failure" : "No failure found",
        ": the solution passed ", Counted(stress.passed, "different input"), ", from ",
        Counted(stress.seeds, "seed"), ".\n",
        stress.passed == 1 && stress.seeds > 1
            ? "The generator prints the same for every seed, which is its first argument.\n"
            : "");
  }
  const Stress::Failure& failure = *stress.failure;
  std::string text =
      absl::StrCat("The solution failed ", stress.failed, " of ",
                   Counted(stress.failed + stress.passed, "input"), ". The smallest is from seed ",
                   failure.seed, ".\n\n", Section("input", InputText(failure.test)),
                   Section("the reference prints", ExcerptText(failure.test.answer_content())),
                   Section("the solution prints", failure.test.attempt().output()));
  Columns fields("ll", colour);
  const v1::Verdict verdict = failure.result.verdict();
  fields.AddField("verdict", {VerdictName(verdict), ColourOf(verdict)});
  fields.AddField("reason", {WhyFailed(failure.result)});
  fields.AddField("saved", {report.case_file.value_or("")});
  fields.Write(text);
  const std::string hint = Hint(stress.diagnosis);
  return hint.empty() ? text : text + '\n' + hint + '\n';
}

std::string StressJson(const StressReport& report) {
  const Stress& stress = report.stress;
  Json json = {{"found", stress.failure.has_value()},
               {"passed", stress.passed},
               {"seed", report.first_seed},
               {"interrupted", report.interrupted},
               {"builds", report.builds},
               {"complete", report.builds && !report.interrupted},
               {"location", nullptr}};
  if (stress.failure) {
    const Stress::Failure& failure = *stress.failure;
    Json& failed = json["case"] = ToJson(failure.result);
    for (const char* meaningless : {"index", "name", "warnings"}) failed.erase(meaningless);
    failed.update({{"input", InputText(failure.test)},
                   {"answer", ExcerptText(failure.test.answer_content())},
                   {"output", EscapeNonUtf8(failure.test.attempt().output())},
                   {"seed", failure.seed}});
    json.update(ToJson(stress.diagnosis));
    if (failure.result.run().has_location())
      json["location"] = ToJson(failure.result.run().location());
  }
  return Dump(json) + '\n';
}

}  // namespace blizzard::service
