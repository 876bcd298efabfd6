#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/print/words.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/wording.h"
#include "service/problem/answer_files.h"
#include "service/report/format.h"

namespace blizzard::service {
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
  if (result.has_score()) columns.AddField("right answer", {std::to_string(result.score())});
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
  columns.AddField("team message", {result.check().team_message()});
  columns.AddField("stderr", {result.run().standard_error()});
}

// Empty if `given` is blank.
std::string Listing(std::string shown, const std::string& given) {
  const std::string text = absl::StrReplaceAll(given, {{"\r\n", "\n"}, {"\r", "\n"}, {"\t", " "}});
  const absl::string_view lines = absl::StripAsciiWhitespace(text);
  if (lines.empty()) return "";
  for (const absl::string_view line : absl::StrSplit(lines, '\n'))
    absl::StrAppend(&shown, "\n", Printable({line.data(), line.size()}));
  return shown + '\n';
}

// All that is known of one case, for a terminal.
std::string ShowCase(const v1::CaseResult& result, const v1::Case& input, bool colour) {
  Columns columns("ll", colour);
  AddResult(result, columns);
  if (input.has_attempt() && !input.has_answer_content()) {
    const std::string output(absl::StripTrailingAsciiWhitespace(input.attempt().output()));
    columns.AddField("output", {Quoted(output)});
  }
  if (input.rules() == v1::RULES_CODETREE) columns.AddField("rules", {"codetree"});
  columns.AddField("file", {input.source().file()});
  columns.AddField("answer file", {input.source().answer_file()});
  std::string shown;
  columns.Write(shown);

  if (!input.has_answer_content()) return shown + Listing("", InputText(input));
  return absl::StrCat(shown, Listing("\ninput:", InputText(input)),
                      Listing("\nanswer:", ExcerptText(input.answer_content())),
                      Listing("\noutput:", input.attempt().output()));
}

constexpr size_t kShortRun = 50;
constexpr size_t kRowsAlignedTogether = 500;

class ResultTable final : public CaseFormat {
 public:
  ResultTable(bool all, bool colour) : all_(all), colour_(colour) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    // The first results wait until it is clear whether the run is a long one.
    held_.push_back(result);
    if (!columns_) {
      timed_ = timed_ || WasRun(result.run());
      scored_ = scored_ && (result.has_score() || !HasValidInput(result));
    }
    if (++seen_ > kShortRun) ListHeld();
    if (columns_ && columns_->waiting() >= kRowsAlignedTogether) columns_->Write(out);
  }

  void AddInFull(const v1::CaseResult& result, const v1::Case& input, std::string& out) override {
    out += ShowCase(result, input, colour_) + '\n';
  }

  void Finish(const Summary& summary, std::string& out) override {
    ListHeld();
    if (columns_) {
      columns_->Write(out);
      out += '\n';
    }
    if (listed_ < seen_) {
      absl::StrAppend(&out, "Not listed: ", Counted(static_cast<int64_t>(seen_ - listed_), "case"),
                      " with no fault or warning; --all lists them.\n");
    }
    if (const std::string hint = Hint(summary.diagnosis()); !hint.empty()) out += hint + '\n';
    WritePoints(summary.marks(), out);
    const Colour colour = summary.all_passed() ? Colour::kGreen : Colour::kRed;
    absl::StrAppend(&out, Columns("", colour_).Painted({summary.Sentence(), colour}), "\n");
  }

  std::string Ending(const Summary& summary) const override { return FinishCopy(*this, summary); }

 private:
  void WritePoints(const v1::Submission& marks, std::string& out) const {
    if (marks.groups().empty()) return;
    Columns groups("lrl", colour_);
    groups.AddHeader({"GROUP", "POINTS", "TESTS"});
    for (const v1::GroupPoints& group : marks.groups())
      groups.Add(
          {{group.name()}, {OutOf(group.points(), group.max_points())}, {CountsText(group)}});
    groups.Add({{"total", Colour::kBold},
                {OutOf(marks.points(), marks.max_points()), Colour::kBold},
                {marks.late() ? "late" : ""}});
    groups.Write(out);
    out += '\n';
  }

  void ListHeld() {
    for (const v1::CaseResult& result : held_) {
      const bool needs_attention = !Passed(result.verdict()) || !result.warnings().empty();
      if (all_ || seen_ <= kShortRun || needs_attention) List(result);
    }
    held_.clear();
  }

  void List(const v1::CaseResult& result) {
    if (listed_++ == 0) Begin();
    std::vector<Columns::Cell> details;
    if (std::string why = WhyFailed(result); !why.empty()) details.push_back({std::move(why)});
    for (const std::string& warning : Warnings(result)) {
      details.push_back({"warning: " + warning, Colour::kYellow});
    }
    Columns::Row row = {{NameOf(result)},
                        {VerdictName(result.verdict()), ColourOf(result.verdict())}};
    if (scored_) row.push_back({result.has_score() ? std::to_string(result.score()) : "-"});
    if (const v1::RunFigures& run = result.run(); timed_) {
      row.push_back({WasRun(run) ? TimeText(run.cpu_seconds()) : "-"});
      row.push_back({WasRun(run) ? MemoryText(run.peak_memory_kib()) : "-"});
    }
    if (details.empty()) details.emplace_back();
    for (Columns::Cell& detail : details) {
      Columns::Row line = std::exchange(row, Columns::Row(row.size()));
      line.push_back(std::move(detail));
      columns_->Add(std::move(line));
    }
  }

  void Begin() {
    std::vector<std::string> titles = {"CASE", "VERDICT", "DETAIL"};
    if (scored_) titles.insert(titles.end() - 1, "RIGHT ANSWER");
    if (timed_) titles.insert(titles.end() - 1, {"TIME", "MEMORY"});
    columns_.emplace("ll" + std::string(titles.size() - 3, 'r') + 'l', colour_);
    columns_->AddHeader(titles);
  }

  const bool all_;
  const bool colour_;
  std::optional<Columns> columns_;  // From the first row on.
  bool timed_ = false;
  bool scored_ = true;  // Only the puzzle has one number for an answer.
  std::vector<v1::CaseResult> held_;
  size_t seen_ = 0;
  size_t listed_ = 0;
};

}  // namespace

Colour ColourOf(v1::Verdict verdict) {
  if (Passed(verdict)) return Colour::kGreen;
  const bool unjudged = verdict == v1::VERDICT_PENDING || verdict == v1::VERDICT_CANCELLED ||
                        verdict == v1::VERDICT_SKIPPED;
  return unjudged ? Colour::kYellow : Colour::kRed;
}

std::unique_ptr<CaseFormat> CaseTable(bool all, bool colour) {
  return std::make_unique<ResultTable>(all, colour);
}

}  // namespace blizzard::service
