#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_join.h"
#include "proto/hand_in.h"
#include "proto/print/words.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

constexpr size_t kHardestTestsShown = 5;
constexpr int kSpreadBands = 10;
constexpr int kLongestBar = 30;

// A smaller class is taken in at a glance.
constexpr int kMinClassForStatistics = 10;

class MarkTable final : public GradebookFormat {
 public:
  explicit MarkTable(bool colour)
      : colour_(colour),
        moved_("lrr", colour),
        passed_over_("lrl", colour),
        to_review_("lll", colour) {
    passed_over_.AddHeader({"EARLIER VERSION COUNTS", "SUBMISSION", "WHY"});
    moved_.AddHeader({"WHO HAS MOVED", "FROM", "TO"});
    to_review_.AddHeader({"TO REVIEW", "REASON", "DETAIL"});
  }

  // Otherwise the points are the tests passed.
  void Begin(const v1::Assignment& assignment) override {
    const v1::Marking& marking = assignment.marking();
    shows_points_ = !marking.groups().empty() || marking.late_penalty() > 0;
    std::vector<std::string> titles = {"STUDENT", "PASSED", "TOTAL",
                                       "TIME",    "MEMORY", "FIRST FAILURE"};
    if (shows_points_) titles.insert(titles.begin() + 1, "POINTS");
    columns_.emplace(shows_points_ ? "lrrrrrl" : "lrrrrl", colour_).AddHeader(titles);
  }

  void Add(const ReportRow& mark, std::string& /*out*/) override {
    const v1::Submission& row = mark.submission;
    if (row.has_review()) {
      to_review_.Add(
          {{row.student()}, {row.review().code(), Colour::kYellow}, {row.review().message()}});
    }
    if (row.moved()) AddMoved(row);
    if (!row.latest_id().empty() && !row.note().empty())
      passed_over_.Add({{row.student()}, {row.id()}, {row.note()}});
    if (!HasMark(row) || row.verdicts().empty()) {
      std::string state = StateName(row.state());
      if (!row.note().empty()) state += ": " + row.note();
      if (row.has_points())
        state = row.overridden() ? Overridden(row) : "to review: " + row.review().code();
      return AddRow(row, {{"-"}, {"-"}, {"-"}, {"-"}, {state, Colour::kYellow}});
    }
    const bool was_run = row.has_cpu_seconds();
    AddRow(row, {{std::to_string(marks::PassedCount(row)),
                  !row.has_first_failure() ? Colour::kGreen : Colour::kRed},
                 {std::to_string(row.verdicts_size())},
                 {was_run ? TimeText(row.cpu_seconds()) : "-"},
                 {was_run ? MemoryText(row.peak_memory_kib()) : "-"},
                 {RemarksOn(row)}});
  }

  void Finish(const v1::ClassSummary& summary, std::string& out) override {
    if (columns_) columns_->Write(out);
    WriteUnlessEmpty(moved_, out);
    WriteUnlessEmpty(passed_over_, out);
    Columns mistakes("lrl", colour_);
    mistakes.AddHeader({"CONSISTENT WITH", "STUDENTS", "ADVICE"});
    for (const auto& count : summary.mistakes()) {
      mistakes.Add({{count.mistake().name()},
                    {std::to_string(count.students())},
                    {count.mistake().advice()}});
    }
    WriteUnlessEmpty(mistakes, out);
    if (summary.graded_count() >= kMinClassForStatistics) {
      WriteHardestTests(summary, out);
      WriteSpread(summary, out);
    }
    Columns identical("l", colour_);
    identical.AddHeader({"IDENTICAL PROGRAMS"});
    for (const v1::Students& same : summary.identical())
      identical.Add({{absl::StrJoin(same.names(), " = ")}});
    WriteUnlessEmpty(identical, out);
    WriteUnlessEmpty(to_review_, out);
    absl::StrAppend(&out, "\n", Sentence(summary), "\n");
  }

 private:
  static std::string RemarksOn(const v1::Submission& row) {
    std::string failure;
    if (row.has_first_failure()) {
      failure = (row.has_cpu_seconds() ? NameOf(row.first_failure()) + ": " : "") +
                VerdictWithReason(row.first_failure());
    }
    if (const std::string hint = ShortHint(row.diagnosis()); !hint.empty()) failure += "; " + hint;
    if (row.late()) failure = failure.empty() ? "late" : "late; " + failure;
    if (row.overridden()) failure = Overridden(row) + (failure.empty() ? "" : "; " + failure);
    return failure;
  }

  static std::string Overridden(const v1::Submission& row) {
    return "overridden to " + OutOf(row.points(), row.max_points());
  }

  void AddMoved(const v1::Submission& row) {
    moved_.Add({{row.student()},
                {row.has_previous_points() ? OutOf(row.previous_points(), row.previous_max_points())
                                           : "review"},
                {HasMark(row) ? OutOf(row.points(), row.max_points()) : "review", Colour::kBold}});
  }

  void AddRow(const v1::Submission& row, Columns::Row cells) {
    if (shows_points_)
      cells.insert(cells.begin(), {HasMark(row) ? OutOf(row.points(), row.max_points()) : "-"});
    cells.insert(cells.begin(), {row.student()});
    columns_->Add(std::move(cells));
  }

  static void WriteUnlessEmpty(Columns& section, std::string& out) {
    if (section.waiting() > 1) section.Write(out += '\n');
  }

  void WriteHardestTests(const v1::ClassSummary& summary, std::string& out) const {
    std::multimap<int, const v1::ClassSummary::Test*, std::greater<>> hardest;
    for (const auto& test : summary.tests()) {
      if (test.failed() > 0) hardest.emplace(test.failed(), &test);
    }
    Columns section("lrr", colour_);
    section.AddHeader({"MOST FAILED TESTS", "STUDENTS", "SHARE"});
    for (const auto& [failed, test] : hardest) {
      if (section.waiting() > kHardestTestsShown) break;
      section.Add({{test->name()},
                   {std::to_string(failed)},
                   {absl::StrFormat("%.0f%%", 100 * test->failure_rate())}});
    }
    WriteUnlessEmpty(section, out);
  }

  // The bands are tenths of the full marks, which have one of their own. Empty ones are left out.
  void WriteSpread(const v1::ClassSummary& summary, std::string& out) const {
    std::map<int, int, std::greater<>> bands;
    for (const auto& count : summary.spread()) {
      bands[std::min(kSpreadBands, static_cast<int>(kSpreadBands * count.points() /
                                                    std::max(summary.max_points(), 1e-9)))] +=
          count.students();
    }
    Columns section("lrl", colour_);
    section.AddHeader({"MARKS", "STUDENTS", ""});
    for (const auto& [band, students] : bands) {
      section.Add(
          {{band == kSpreadBands ? "100%" : absl::StrCat(10 * band, "-", 10 * band + 9, "%")},
           {std::to_string(students)},
           {std::string(std::max(1, kLongestBar * students / summary.graded_count()), '#')}});
    }
    WriteUnlessEmpty(section, out);
  }

  const bool colour_;
  bool shows_points_ = false;
  std::optional<Columns> columns_;
  Columns moved_;
  Columns passed_over_;
  Columns to_review_;
};

}  // namespace

std::unique_ptr<GradebookFormat> GradebookTable(bool colour) {
  return std::make_unique<MarkTable>(colour);
}

}  // namespace blizzard::service
