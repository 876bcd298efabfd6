#include "service/report/class_report.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "blizzard/v1/file.pb.h"
#include "engine/text/counted.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/print/words.h"
#include "proto/support/status_macros.h"
#include "service/marks/points.h"
#include "service/program/sources.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

// Whether the student has passed less than this percentage of the tests, or has had it decided so.
bool IsUnder(int percent, const v1::Submission& row) {
  if (row.overridden())
    return marks::CompareShares(row.points(), row.max_points(), percent, 100) < 0;
  if (row.state() == v1::Submission::STATE_MISSING) return percent > 0;
  return 100 * marks::PassedCount(row) < percent * row.verdicts_size();
}

// A student's name as that of a visible file in one folder.
std::string PageStem(const std::string& student) {
  constexpr size_t kMaxStemBytes = 200;
  std::string stem(Utf8Prefix(Printable(student), kMaxStemBytes));
  std::ranges::replace_if(stem, [](char c) { return c == '/' || c == '\\'; }, '_');
  if (stem.starts_with('.')) stem[0] = '_';
  return stem;
}

// What Moodle's worksheet says against a row's mark.
void ReviewBySheet(const Roster& sheet, const People::Places& people, bool is_upload,
                   v1::Submission& row) {
  for (const size_t person : people) {
    const Roster::Line& line = sheet.lines[person];
    if (row.has_review()) return;
    if (line.is_draft && row.site() == sheet.site && !row.overridden())
      *row.mutable_review() = DraftReview();
    if (line.is_locked && is_upload && people.size() == 1)
      *row.mutable_review() = MakeReview(
          review::kLocked, "Moodle lets nobody change this grade, so it would drop the mark");
  }
}

std::unique_ptr<GradebookFormat> MakeGradebookFormat(const Sheet& sheet, bool colour,
                                                     const std::string& name, bool is_file) {
  if (name == "json" || name == "jsonl") return GradebookAsJson(/*lines=*/name == "jsonl");
  if (name == "csv") return GradebookAsCsv();
  if (name == "junit") return GradebookAsJunit();
  if (name == "html") return GradebookAsHtml();
  return name == "table" ? GradebookTable(colour && !is_file) : GradebookInSheet(sheet);
}

// "canvas" or "moodle" if the request asks for that site's upload, and otherwise empty.
std::string UploadFormatOf(const v1::ExportGradebookRequest& request) {
  for (const char* site : {"canvas", "moodle"}) {
    if (request.format() == site || std::ranges::count(request.options().file_formats(), site) > 0)
      return site;
  }
  return "";
}

}  // namespace

ClassReport::ClassReport(const v1::ExportGradebookRequest& request, const Sheet& sheet,
                         const ReportSink& sink)
    : request_(request),
      writer_(request.format(), request.options(),
              std::bind_front(MakeGradebookFormat, sheet, request.options().colour()), sink) {}

absl::StatusOr<ClassReport> ClassReport::Open(const v1::ExportGradebookRequest& request,
                                              std::optional<Roster> roster, const People& stored,
                                              const ReportSink& sink) {
  Sheet sheet;
  std::optional<MarkColumn> column;
  if (const std::string site = UploadFormatOf(request); !site.empty()) {
    if (!roster || roster->site != site) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--format ", site, " needs --roster with ",
          site == "canvas"
              ? "the gradebook that Canvas exports, which has the columns Student and ID"
              : "the assignment's grading worksheet from Moodle"));
    }
    ASSIGN_OR_RETURN(
        column, MarkColumn::Find(*roster, request.column(),
                                 request.has_title() ? request.title() : request.assignment_id()));
    // Canvas reads all from the ids on. Of the text, Moodle reads only the comments, which come
    // last.
    const size_t first_read =
        site == "canvas" ? roster->Column("ID").value_or(0) : roster->rows[0].size() - 1;
    sheet = {roster->rows, column->index, first_read, column->decimal_comma,
             roster->byte_order_mark};
  } else if (!request.column().empty()) {
    return absl::InvalidArgumentError("--column needs --format canvas or moodle");
  }
  ClassReport report(request, sheet, sink);
  if (column) report.Say("the marks go in the column " + sheet.rows[0][sheet.mark_column]);
  if (roster) report.roster_ = std::make_unique<Roster>(*std::move(roster));
  report.people_ = report.roster_ ? &report.roster_->people : &stored;
  report.column_ = column;
  return report;
}

absl::Status ClassReport::Begin(const v1::GetGradebookResponse& book) {
  if (!people_->all().empty()) class_list_.emplace(*people_, ClassNames::Of(book));
  if (class_list_ && roster_) RETURN_IF_ERROR(class_list_->CheckSameClass(roster_->path));
  summary_ = book.summary();
  summary_.set_review_count(0);  // The roster may give more rows a review.
  const v1::Assignment& assignment = book.assignment();
  writer_.Write([&](GradebookFormat& format, std::string& /*text*/) { format.Begin(assignment); });
  if (column_ && IsScaled(assignment.max_points())) {
    Say(absl::StrCat("the marks are scaled from ", PointsText(assignment.max_points()),
                     " to the site's maximum of ", PointsText(column_->max_points),
                     "; --no-scaling writes them as they are"));
  }
  return absl::OkStatus();
}

void ClassReport::AddFiles(const ReportRow& mark, const v1::GetFeedbackResponse* feedback) {
  const std::string& student = mark.submission.student();
  const std::string stem = PageStem(student);
  std::string name = stem;
  // Some file systems ignore case, and one student must never get another's page.
  for (int number = 2; !file_names_.insert(absl::AsciiStrToLower(name)).second; ++number)
    name = absl::StrCat(stem, "~", number);
  if (feedback != nullptr) {
    if (name != student) Say("the page of " + student + " is " + name + ".html");
    *writer_.part().add_files() = MakeFile(name + ".html", FeedbackPage(*feedback));
  }
  if (!request_.sources()) return;
  // Tools that look for copying go by a file's suffix, and read UTF-8.
  for (const v1::File& file : mark.files) {
    const std::string own(Languages().IsSourceSavedAsText(file.name()) ? WithoutSuffix(file.name())
                                                                       : file.name());
    *writer_.part().add_files() =
        MakeFile(absl::StrCat(name, "/", own), DecodeSource(own, file.content()));
  }
}

bool ClassReport::IsScaled(double max_points) const {
  return !request_.no_scaling() && max_points > 0 && column_->max_points > 0 &&
         max_points != column_->max_points;
}

// Canvas applies the course's late policy to an imported score too.
double ClassReport::PointsForSite(const v1::Submission& row) {
  const double scale = IsScaled(row.max_points()) ? column_->max_points / row.max_points() : 1;
  const double points = marks::Rounded(row.points() * scale);
  if (roster_->site != "canvas" || row.site() != "canvas" || !row.handed_in_late() ||
      row.late_deduction() == 0 || request_.deduct_late())
    return points;
  const double on_time = marks::Rounded((row.points() + row.late_deduction()) * scale);
  Say(absl::StrCat(
      row.student(), " is late, and goes in with ", PointsText(on_time),
      " for Canvas's late policy to deduct from; if the course has none, --deduct-late writes ",
      PointsText(points)));
  return on_time;
}

// Leaves to a person the cell of a row that is not settled, or of a student who is excused.
void ClassReport::ChooseCells(const People::Places& people, ReportRow& mark) {
  const v1::Submission& row = mark.submission;
  const bool is_provisional = (row.regrade_failed() || IsWaiting(row)) && !row.overridden();
  if (!HasMark(row) || row.has_review() || is_provisional || people.empty()) return;
  mark.site_points = PointsForSite(row);
  const std::string points = PointsText(mark.site_points);
  for (const size_t person : people) {
    const Roster::Line& line = roster_->lines[person];
    const std::string cell = roster_->Cell(line.row, column_->index);
    const std::string& name = people.size() == 1 ? row.student() : people_->all()[person].student();
    if (absl::EqualsIgnoreCase(cell, "EX") || line.is_locked) {
      Say(name + (line.is_locked ? " has a locked grade" : " is excused") +
          " on the site, and stays so");
      continue;
    }
    if (const auto before = NumberIn(cell); before && PointsText(*before) != points)
      Say(absl::StrCat(name, " has ", cell, " on the site, which becomes ", points));
    mark.roster_rows.push_back(line.row);
  }
}

void ClassReport::WarnAbout(const v1::Submission& row) {
  if (row.overridden()) return;
  if (row.state() == v1::Submission::STATE_FAILED) {
    Say("could not grade " + row.student() + ": " + row.note());
  } else if (row.regrade_failed()) {
    Say("could not finish grading " + row.student() +
        ", who keeps the earlier marks: " + row.note());
  } else if (request_.format() != "table") {
    if (row.has_review()) Say("review " + row.student() + ": " + row.review().message());
    if (!row.latest_id().empty() && !row.note().empty())
      Say(row.student() + " keeps submission " + row.id() + ": " + row.note());
  }
}

absl::Status ClassReport::Add(ReportRow mark, const v1::GetFeedbackResponse* feedback) {
  if (feedback != nullptr || !mark.files.empty()) AddFiles(mark, feedback);
  const People::Places people =
      class_list_ ? class_list_->Place(mark.submission) : People::Places();
  if (roster_) ReviewBySheet(*roster_, people, column_.has_value(), mark.submission);
  if (column_) ChooseCells(people, mark);
  const v1::Submission& row = mark.submission;
  if (IsUnder(request_.fail_under(), row)) ++students_under_;
  if (row.has_review()) summary_.set_review_count(summary_.review_count() + 1);
  WarnAbout(row);
  writer_.Write([&mark](GradebookFormat& format, std::string& text) { format.Add(mark, text); });
  if (writer_.part().ByteSizeLong() < kPageOfEntriesBytes / 4) return absl::OkStatus();
  v1::ClassSummary so_far = summary_;
  so_far.set_complete(false);
  return writer_.Send(so_far);
}

absl::Status ClassReport::Finish() {
  if (class_list_) {
    const std::set<std::string> only(request_.only().names().begin(),
                                     request_.only().names().end());
    for (const v1::Submission& row : class_list_->Missing()) {
      if (!roster_ && request_.has_only() && !only.contains(row.student())) continue;
      RETURN_IF_ERROR(Add({row}, nullptr));
      summary_.set_student_count(summary_.student_count() + 1);
    }
  }
  for (const auto& count : summary_.differing_toolchains()) {
    Say(absl::StrCat("warning: the toolchains for ", count.language(), " differ: ",
                     Counted(count.students(), "student"), " had ", count.toolchain()));
  }
  if (!summary_.complete()) return writer_.Finish(summary_, v1::OUTCOME_UNFINISHED);
  if (students_under_ == 0) return writer_.Finish(summary_, v1::OUTCOME_PASSED);
  Say(absl::StrCat(Counted(students_under_, "student"), " passed under ", request_.fail_under(),
                   "% of the tests"));
  return writer_.Finish(summary_, v1::OUTCOME_FAILED);
}

}  // namespace blizzard::service
