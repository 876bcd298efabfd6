#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "blizzard/puzzle.h"
#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "service/judge/wording.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

constexpr const char* kCaseColumns =
    "index,name,verdict,score,claimed,exploded_1,exploded_2,exploded_3,error_code,detail,"
    "warning_codes,warnings,cpu_seconds,wall_seconds,peak_memory_kib,exit_code,signal,"
    "standard_error\r\n";

// Spreadsheets may skip leading spaces, and East Asian ones also accept full-width signs.
bool StartsFormula(std::string_view text) {
  while (!text.empty()) {
    const CodePoint c = DecodeUtf8(text);
    const utf8proc_category_t kind = utf8proc_category(static_cast<int32_t>(c.value));
    if (kind != UTF8PROC_CATEGORY_ZS && kind != UTF8PROC_CATEGORY_CC &&
        kind != UTF8PROC_CATEGORY_CF) {
      return std::u32string_view(U"=+-@＝＋－＠").find(c.value) != std::u32string_view::npos;
    }
    text.remove_prefix(c.size);
  }
  return false;
}

std::string InQuotes(const std::string& cell) {
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

// A cell that a course site has written. One that it will read again stays as it is, since it would
// save any change and tell the student. The others, such as names, may be a student's own text, and
// are guarded if they could call a function or a program.
std::string SiteCell(const std::string& text, bool is_read_again) {
  std::string cell = absl::StrJoin(
      absl::StrSplit(text, "\r\n"), "\r\n",
      [](std::string* out, absl::string_view line) { *out += PrintableLines(std::string(line)); });
  if (!is_read_again && StartsFormula(cell) && cell.find_first_of("=(|!") != std::string::npos)
    cell.insert(0, "'");
  return cell.find_first_of("\",;\t\n") == std::string::npos ? cell : InQuotes(cell);
}

std::string NumberCell(bool present, int32_t value) { return present ? std::to_string(value) : ""; }

std::string SecondsCell(bool present, double value) {
  return present ? absl::StrFormat("%.3f", value) : "";
}

class CsvCases final : public CaseFormat {
 public:
  explicit CsvCases(bool byte_order_mark)
      : header_(std::string(byte_order_mark ? kByteOrderMark : "") + kCaseColumns) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    std::vector<std::string> cells = {std::to_string(result.index()), CsvText(result.name()),
                                      VerdictName(result.verdict()),
                                      NumberCell(result.has_score(), result.score()),
                                      NumberCell(result.has_claimed(), result.claimed())};
    for (int i = 0; i < kMaxMarble; ++i) {
      cells.push_back(i < result.exploded_size() ? std::to_string(result.exploded(i)) : "");
    }
    std::vector<std::string> codes;
    for (const v1::Diagnostic& warning : result.warnings()) codes.push_back(warning.code());
    const v1::RunFigures& run = result.run();
    cells.insert(
        cells.end(),
        {CsvText(result.error().code()), CsvText(WhyFailed(result)),
         CsvText(absl::StrJoin(codes, " ")), CsvText(absl::StrJoin(Warnings(result), "\n")),
         SecondsCell(WasRun(run), run.cpu_seconds()), SecondsCell(WasRun(run), run.wall_seconds()),
         NumberCell(WasRun(run), run.peak_memory_kib()),
         NumberCell(run.has_exit_code(), run.exit_code()),
         NumberCell(run.has_signal(), run.signal()), CsvText(run.standard_error())});
    absl::StrAppend(&out, std::exchange(header_, ""), absl::StrJoin(cells, ","), "\r\n");
  }

  void Finish(const Summary& /*summary*/, std::string& out) override { out += header_; }

 private:
  std::string header_;  // Until it is written.
};

class CsvGradebook final : public GradebookFormat {
 public:
  void Begin(const v1::Assignment& assignment) override {
    for (const v1::Group& group : assignment.marking().groups()) {
      groups_.push_back(group.name());
      header_.insert(header_.rfind(",submission,"), ',' + CsvText("points: " + group.name()));
    }
  }

  void Add(const ReportRow& mark, std::string& out) override {
    const v1::Submission& row = mark.submission;
    const bool graded = !row.verdicts().empty();
    const bool failed = row.has_first_failure();
    std::vector<std::string> mistakes;
    for (const v1::Mistake& mistake : Findings(row.diagnosis())) mistakes.push_back(mistake.name());
    std::vector<std::string> cells = {
        CsvText(row.student()),
        NumberCell(graded, marks::PassedCount(row)),
        NumberCell(graded, row.verdicts_size()),
        failed ? CsvText(NameOf(row.first_failure())) : "",
        OverallVerdict(row),
        CsvText(failed ? WhyFailed(row.first_failure()) : row.note()),
        CsvText(row.language()),
        SecondsCell(row.has_cpu_seconds(), row.cpu_seconds()),
        NumberCell(row.has_peak_memory_kib(), row.peak_memory_kib()),
        CsvText(row.batch_id()),
        CsvText(absl::StrJoin(mistakes, " ")),
        HasMark(row) ? PointsText(row.points()) : "",
        row.has_points() ? PointsText(row.max_points()) : "",
        row.has_previous_points() ? PointsText(row.previous_points()) : "",
        row.late() ? "true" : "false",
        CsvText(row.site_id()),
        CsvText(row.review().code())};
    for (const std::string& name : groups_) {
      const auto group = std::ranges::find(row.groups(), name, &v1::GroupPoints::name);
      cells.push_back(HasMark(row) && group != row.groups().end() ? PointsText(group->points())
                                                                  : "");
    }
    cells.insert(cells.end(), {CsvText(row.id()), row.overridden() ? "true" : "false"});
    absl::StrAppend(&out, std::exchange(header_, ""), absl::StrJoin(cells, ","), "\r\n");
  }

  void Finish(const v1::ClassSummary& /*summary*/, std::string& out) override { out += header_; }

 private:
  std::string header_ = std::string(kByteOrderMark) +
                        "student,passed,total,first_failure,verdict,detail,language,cpu_seconds,"
                        "peak_memory_kib,batch,mistakes,points,max_points,previous_points,"
                        "late,site_id,review,submission,overridden\r\n";
  std::vector<std::string> groups_;
};

class FilledSheet final : public GradebookFormat {
 public:
  explicit FilledSheet(Sheet sheet) : sheet_(std::move(sheet)) {}

  void Add(const ReportRow& mark, std::string& /*out*/) override {
    const std::string points = absl::StrReplaceAll(PointsText(mark.site_points),
                                                   {{".", sheet_.decimal_comma ? "," : "."}});
    for (const size_t place : mark.roster_rows) sheet_.rows[place][sheet_.mark_column] = points;
  }

  void Finish(const v1::ClassSummary& /*summary*/, std::string& out) override {
    if (sheet_.byte_order_mark) out += kByteOrderMark;
    for (const auto& row : sheet_.rows) {
      for (size_t i = 0; i < row.size(); ++i)
        absl::StrAppend(&out, SiteCell(row[i], i >= sheet_.first_read),
                        i + 1 < row.size() ? "," : "\r\n");
    }
  }

 private:
  Sheet sheet_;
};

}  // namespace

std::string CsvText(std::string_view text) {
  std::string cell = PrintableLines(text);
  if (StartsFormula(cell)) cell.insert(0, "'");
  return cell.find_first_of("\",; \t\n") == std::string::npos ? cell : InQuotes(cell);
}

std::unique_ptr<CaseFormat> CasesAsCsv(bool byte_order_mark) {
  return std::make_unique<CsvCases>(byte_order_mark);
}

std::unique_ptr<GradebookFormat> GradebookInSheet(Sheet sheet) {
  return std::make_unique<FilledSheet>(std::move(sheet));
}

std::unique_ptr<GradebookFormat> GradebookAsCsv() { return std::make_unique<CsvGradebook>(); }

}  // namespace blizzard::service
