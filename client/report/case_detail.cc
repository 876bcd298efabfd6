#include "client/report/case_detail.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "client/report/columns.h"
#include "client/report/run_wording.h"
#include "client/report/wording.h"
#include "engine/text/directions.h"
#include "engine/text/utf8.h"
#include "service/judge/judge_case.h"

namespace blizzard::client {
namespace {

std::string RunText(const v1::RunFigures& run) {
  std::string text = absl::StrFormat("%.3f s CPU, %.3f s wall, %d KiB", run.cpu_seconds(),
                                     run.wall_seconds(), run.peak_memory_kib());
  if (run.has_exit_code()) absl::StrAppend(&text, ", exit code ", run.exit_code());
  if (run.has_signal()) absl::StrAppend(&text, ", signal ", run.signal());
  return text;
}

void AddResult(const v1::CaseResult& result, Columns& columns) {
  columns.AddField("case", {result.name()});
  columns.AddField("index", {std::to_string(result.index())});
  columns.AddField("verdict", {VerdictName(result.verdict()), ColourOf(result.verdict())});
  columns.AddField("reason", {WhyFailed(result)});
  if (result.has_score()) columns.AddField("score", {std::to_string(result.score())});
  if (result.has_claimed()) columns.AddField("claimed", {std::to_string(result.claimed())});
  std::string exploded;
  for (int i = 0; i < result.exploded_size(); ++i) {
    absl::StrAppend(&exploded, i > 0 ? ", " : "", result.exploded(i), " of marble ", i + 1);
  }
  columns.AddField("exploded", {exploded});
  for (const std::string& warning : Warnings(result)) {
    columns.AddField("warning", {warning, Colour::kYellow});
  }
  if (WasRun(result.run())) columns.AddField("run", {RunText(result.run())});
  columns.AddField("stderr", {result.run().standard_error()});
}

}  // namespace

// Not WriteCase, which takes only a valid puzzle.
std::string InputText(const v1::Case& input) {
  if (!input.has_puzzle()) return input.text();
  const v1::Puzzle& puzzle = input.puzzle();
  const size_t width = std::max(puzzle.board().size(), 1);
  const std::string& cells = puzzle.board().cells();
  std::string text = absl::StrCat(puzzle.board().size(), " ", puzzle.spells_size(), "\n");
  for (size_t i = 1; i <= cells.size(); ++i) {
    absl::StrAppend(&text, static_cast<uint8_t>(cells[i - 1]) + 0,
                    i % width == 0 || i == cells.size() ? "\n" : " ");
  }
  const Rules rules = service::RulesOf(input);
  for (const v1::Spell& spell : puzzle.spells()) {
    absl::StrAppend(&text, NumberOfDirection(static_cast<Direction>(spell.direction()), rules), " ",
                    spell.distance(), "\n");
  }
  return text;
}

std::string ShowCase(const v1::CaseResult& result, const v1::Case& input, bool colour) {
  Columns columns("ll", colour);
  AddResult(result, columns);
  if (input.has_attempt()) columns.AddField("output", {Quoted(input.attempt().output())});
  if (input.rules() == v1::RULES_CODETREE) columns.AddField("rules", {"codetree"});
  columns.AddField("file", {input.source().file()});
  columns.AddField("answer file", {input.source().answer_file()});
  std::string shown;
  columns.Write(shown);

  const std::string text =
      absl::StrReplaceAll(InputText(input), {{"\r\n", "\n"}, {"\r", "\n"}, {"\t", " "}});
  const absl::string_view lines = absl::StripAsciiWhitespace(text);
  if (lines.empty()) return shown;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    absl::StrAppend(&shown, "\n", Printable({line.data(), line.size()}));
  }
  return shown + '\n';
}

}  // namespace blizzard::client
