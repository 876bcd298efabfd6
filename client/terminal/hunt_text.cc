#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "blizzard/text.h"
#include "client/terminal/tables.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "service/grading/diagnosis.h"
#include "service/judge/wording.h"

namespace blizzard::client {
namespace {

using Stage = service::Hunt::Stage;

std::string Dimensions(const lab::Draft& draft) {
  return absl::StrFormat("N = %d, M = %d", draft.size, draft.spells.size());
}

std::string NothingFound(const service::Hunt& hunt, bool interrupted) {
  std::string text =
      absl::StrFormat("%s: the solution passed %s, %d of them with N = 49 and M = 100.\n",
                      interrupted ? "Interrupted with no failure" : "No failure found",
                      Counted(hunt.passed, "case"), hunt.passed_largest);
  if (hunt.stage == Stage::kDirected && !interrupted) {
    text +=
        "The time ran out within the default set, so this proves little; give a larger --budget.\n";
  }
  return text;
}

std::string ShellWord(const std::string& path) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("./_-", c); };
  if (std::ranges::all_of(path, plain)) return path;
  return '\'' + absl::StrReplaceAll(Printable(path), {{"'", R"('\'')"}}) + '\'';
}

std::string Conclusion(const service::HuntReport& report) {
  const service::Hunt& hunt = report.hunt;
  if (hunt.stage != Stage::kCompared) return "The comparison with known mistakes did not finish.\n";
  if (hunt.mistakes.empty()) return "No known mistake is consistent with what the solution does.\n";
  std::string text = absl::StrCat(
      "On all ", hunt.compared, " cases compared, the solution is ", "consistent with ",
      service::MistakeNames(service::DiagnosisOf(hunt.mistakes)), ".\n");
  for (const lab::Mistake* mistake : hunt.mistakes) text += std::string(mistake->advice) + '\n';
  if (report.page_file) return text;
  if (!report.case_file) return text + "To see where it goes wrong, add --html replay.html.\n";
  absl::StrAppend(&text, "To see where it goes wrong: blizzard explain ",
                  ShellWord(*report.case_file), " --mistake ",
                  std::string(hunt.mistakes.front()->name),
                  report.options.rules == Rules::kCodeTree ? " --rules codetree\n" : "\n");
  return text;
}

}  // namespace

std::string HuntText(const service::HuntReport& report, bool colour) {
  const auto& [hunt, options, interrupted, builds, case_file, page_file] = report;
  if (!hunt.failure) return NothingFound(hunt, interrupted);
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
  fields.AddField("verdict", {service::VerdictName(result.verdict()), ColourOf(result.verdict())});
  fields.AddField("expected", {std::to_string(result.score())});
  const std::string why = service::WhyFailed(result);
  fields.AddField("got", {result.has_claimed() ? std::to_string(result.claimed())
                          : why.empty()        ? "nothing"
                                               : why});
  if (!hunt.repeats) {
    fields.AddField("warning", {"a second run ended otherwise; look for an uninitialised value",
                                Colour::kYellow});
  }
  fields.AddField("saved", {case_file.value_or("")});
  fields.AddField("replay", {page_file.value_or("")});
  fields.Write(text);
  return text + '\n' + Conclusion(report);
}

}  // namespace blizzard::client
