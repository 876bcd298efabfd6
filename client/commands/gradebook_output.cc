#include "client/commands/gradebook_output.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <memory>
#include <system_error>

#include "client/commands/own_worker.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/grading_client.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/support/status_macros.h"
#include "service/web/saved_pages.h"

namespace blizzard::client {
namespace {

// Starts `worker` if something waits or has failed, and there is no server to run it.
absl::StatusOr<v1::GetGradebookResponse> AwaitGradebook(const Connection& connection,
                                                        const ConnectionOptions& where,
                                                        const v1::GetGradebookRequest& request,
                                                        std::unique_ptr<OwnWorker>& worker,
                                                        Console& console) {
  while (true) {
    ASSIGN_OR_RETURN(v1::GetGradebookResponse book, GradebookAt(connection).ReadGradebook(request));
    // A regrade may end while the rows are read, and then none of them is waiting.
    const bool is_old =
        !request.has_at() && book.summary().revision() < book.assignment().revision();
    if (where.database && worker == nullptr && (is_old || !book.summary().complete())) {
      ASSIGN_OR_RETURN(worker, OwnWorker::ForDatabase(connection, where, request.assignment_id()));
      continue;
    }
    if (std::ranges::none_of(book.rows(), IsWaiting) && !is_old) return book;
    const GradingWait wait(connection, worker.get(), console);
    int done = 0;
    for (const v1::Submission& row : book.rows()) {
      if (IsWaiting(row)) {
        RETURN_IF_ERROR(request.has_at()
                            ? wait.ForSubmission(row).status()
                            : wait.ForRow(row.assignment_id(), row.student()).status());
      }
      ++done;
      console.ShowProgress(static_cast<double>(done) / book.rows_size(), done, "graded");
    }
    // What is left may be a submission that no row shows, so there is nothing to wait on.
    if (request.has_at() || std::ranges::none_of(book.rows(), IsWaiting))
      absl::SleepFor(absl::Milliseconds(100));
  }
}

// A gradebook of one student, once their mark is settled.
absl::StatusOr<v1::GetGradebookResponse> AwaitOneRow(const Connection& connection,
                                                     const ConnectionOptions& where,
                                                     const StoredGradebook& wanted,
                                                     std::unique_ptr<OwnWorker>& worker,
                                                     Console& console) {
  ASSIGN_OR_RETURN(worker, OwnWorker::ForDatabase(connection, where, wanted.id));
  ASSIGN_OR_RETURN(
      const std::optional<v1::Submission> row,
      GradingWait(connection, worker.get(), console).ForRow(wanted.id, wanted.student));
  v1::GetGradebookResponse book;
  ASSIGN_OR_RETURN(const v1::Assignment assignment, GetAssignment(connection, wanted.id));
  *book.mutable_assignment() = assignment;
  service::ClassTally tally(assignment.revision(), assignment.test_count(), assignment.max_points(),
                            {});
  if (row) tally.Add(*book.add_rows() = *row);
  *book.mutable_summary() = tally.Summary();
  return book;
}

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

}  // namespace

void DeclareGradebook(Flags& flags, GradebookOptions& options) {
  flags.Choice({"--format", "FORMAT", "The form of the gradebook"}, GradebookFormats(),
               options.format);
  flags.Texts(
      {"--output", "FILE",
       "Save it as .json, .jsonl, .csv, .xml or .html, and print the table; may be repeated"},
      options.outputs);
  flags.Integer({"--fail-under", "PERCENT", "Exit with 1 if a student passes less of the tests"}, 0,
                100, options.fail_under);
  flags.Text(
      {"--roster", "FILE", "The class list: the site's exported gradebook, or one name a line"},
      options.roster);
  flags.Text({"--column", "NAME", "The roster's column for the marks, if it has several"},
             options.column);
  flags.Text({"--feedback", "DIR", "Write a page for each student, safe to hand out"},
             options.feedback);
  for (const char* name : {"--roster", "--column", "--feedback"}) flags.Check(name, CheckNotEmpty);
}

absl::StatusOr<GradebookOutput> GradebookOutput::Open(const GradebookOptions& options,
                                                      const std::string& id, const CaseFiles& tests,
                                                      Console& console) {
  for (const std::string& output : options.outputs) {
    RETURN_IF_ERROR(CheckReportPath({.output = output}, {}, tests));
    if (std::error_code error;
        options.roster && std::filesystem::equivalent(output, *options.roster, error))
      return absl::InvalidArgumentError("the output would replace the roster " + output);
  }
  if (options.feedback)
    RETURN_IF_ERROR(OutputFile::Open(*options.feedback + "/page.html").status());
  std::optional<Roster> roster;
  if (options.roster) {
    ASSIGN_OR_RETURN(roster, Roster::Read(*options.roster));
  }
  service::Sheet sheet;
  std::optional<Roster::MarkColumn> column;
  if (options.format == "canvas" || options.format == "moodle") {
    if (!roster || roster->site != options.format) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--format ", options.format, " needs --roster with ",
          options.format == "canvas"
              ? "the gradebook that Canvas exports, which has the columns Student and ID"
              : "the assignment's grading worksheet from Moodle"));
    }
    ASSIGN_OR_RETURN(column, roster->FindMarkColumn(options.column, id));
    console.Say("the marks go in the column " + roster->rows[0][column->index]);
    sheet = {roster->rows, column->index, column->decimal_comma, roster->byte_order_mark};
  } else if (options.column) {
    return absl::InvalidArgumentError("--column needs --format canvas or moodle");
  }
  ASSIGN_OR_RETURN(GradebookReport report,
                   OpenGradebook(options.format, options.outputs, sheet, console));
  GradebookOutput output(std::move(report), options, console);
  output.roster_ = std::move(roster);
  output.column_ = column;
  return output;
}

absl::Status GradebookOutput::MatchRoster(const std::vector<v1::Submission>& students) {
  if (!roster_) return absl::OkStatus();
  ASSIGN_OR_RETURN(class_list_, ClassList::Match(*roster_, students));
  return absl::OkStatus();
}

void GradebookOutput::Begin(const v1::Assignment& assignment) {
  report_.Prepare([&](service::GradebookFormat& format) { format.Begin(assignment); });
  if (!column_ || column_->max_points.value_or(assignment.max_points()) == assignment.max_points())
    return;
  console_->Say(absl::StrCat("warning: the course site marks this out of ", *column_->max_points,
                             ", but the tests are worth ", assignment.max_points(),
                             " points; groups in assignment.yaml set the points"));
}

absl::Status GradebookOutput::Add(const Connection& connection, const v1::Submission& row,
                                  bool is_stored) {
  ASSIGN_OR_RETURN(service::Mark mark, MarkOf(connection, row));
  if (!is_stored) mark.submission.clear_batch_id();
  RETURN_IF_ERROR(SaveFeedback(connection, row));
  return Write(std::move(mark));
}

absl::Status GradebookOutput::AddAll(
    const Connection& connection, const google::protobuf::RepeatedPtrField<v1::Submission>& rows) {
  // The next rows are fetched while these are written.
  constexpr int kRowsTogether = 16;
  const auto fetch = [this, quiet = connection.Telling({}),
                      &rows](int first) -> absl::StatusOr<std::vector<service::Mark>> {
    std::vector<service::Mark> marks;
    for (int i = first; i < std::min(first + kRowsTogether, rows.size()); ++i) {
      ASSIGN_OR_RETURN(marks.emplace_back(), MarkOf(quiet, rows[i]));
    }
    return marks;
  };
  auto next = std::async(std::launch::async, fetch, 0);
  for (int first = 0; first < rows.size(); first += kRowsTogether) {
    ASSIGN_OR_RETURN(std::vector<service::Mark> marks, next.get());
    next = std::async(std::launch::async, fetch, first + kRowsTogether);
    for (service::Mark& mark : marks) {
      RETURN_IF_ERROR(SaveFeedback(connection, mark.submission));
      RETURN_IF_ERROR(Write(std::move(mark)));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<service::Mark> GradebookOutput::MarkOf(const Connection& connection,
                                                      const v1::Submission& row) const {
  return GradebookAt(connection)
      .ReadMark(row, report_.Any(&service::GradebookFormat::ShowsCases),
                report_.Any(&service::GradebookFormat::ShowsFiles));
}

absl::Status GradebookOutput::SaveFeedback(const Connection& connection,
                                           const v1::Submission& row) {
  if (!options_.feedback || row.id().empty()) return absl::OkStatus();
  v1::GetFeedbackRequest request;
  request.set_assignment_id(row.assignment_id());
  request.set_submission_id(row.id());
  ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetFeedbackResponse>(request));
  const std::string stem = PageStem(row.student());
  std::string name = stem;
  // Some file systems ignore case, and one student must never get another's page.
  for (int number = 2; !page_names_.insert(absl::AsciiStrToLower(name)).second; ++number)
    name = absl::StrCat(stem, "~", number);
  if (name != row.student())
    console_->Say("the page of " + row.student() + " is " + name + ".html");
  return SaveFile(*options_.feedback + '/' + name + ".html", service::FeedbackPage(reply));
}

// Leaves to a person the cell of a row that is not settled, or of a student who is excused.
void GradebookOutput::ChooseCells(service::Mark& mark) const {
  const v1::Submission& row = mark.submission;
  const bool is_provisional = (row.regrade_failed() || IsWaiting(row)) && !row.overridden();
  if (!HasMark(row) || row.has_review() || is_provisional) mark.roster_rows.clear();
  std::erase_if(mark.roster_rows, [&](size_t place) {
    const std::string& cell = roster_->rows[place][column_->index];
    const bool excused = absl::EqualsIgnoreCase(cell, "EX");
    const std::string points = service::PointsText(row.points());
    if (excused) {
      console_->Say(row.student() + " is excused on the site, and stays so");
    } else if (const auto before = NumberIn(cell);
               before && service::PointsText(*before) != points) {
      console_->Say(
          absl::StrCat(row.student(), " has ", cell, " on the site, which becomes ", points));
    }
    return excused;
  });
}

void GradebookOutput::WarnAbout(const v1::Submission& row) const {
  if (row.overridden()) return;
  if (row.state() == v1::Submission::STATE_FAILED) {
    console_->Say("could not grade " + row.student() + ": " + row.note());
  } else if (row.regrade_failed()) {
    console_->Say("could not finish grading " + row.student() +
                  ", who keeps the earlier marks: " + row.note());
  } else if (!report_.Prints("table")) {
    if (row.has_review()) console_->Say("review " + row.student() + ": " + row.review().message());
    if (!row.latest_id().empty() && !row.note().empty())
      console_->Say(row.student() + " keeps submission " + row.id() + ": " + row.note());
  }
}

absl::Status GradebookOutput::Write(service::Mark mark) {
  if (class_list_) class_list_->Place(mark);
  if (column_) ChooseCells(mark);
  const v1::Submission& row = mark.submission;
  if (IsUnder(options_.fail_under, row)) ++students_under_;
  if (row.has_review()) ++to_review_;
  WarnAbout(row);
  return report_.Write([&mark](auto& format, std::string& text) { format.Add(mark, text); });
}

absl::StatusOr<ExitCode> GradebookOutput::Finish(v1::ClassSummary summary,
                                                 const absl::Status& status) {
  if (!status.ok()) summary.set_complete(false);
  if (status.ok() && class_list_) {
    for (const v1::Submission& row : class_list_->missing()) RETURN_IF_ERROR(Write({row}));
    summary.set_student_count(summary.student_count() +
                              static_cast<int>(class_list_->missing().size()));
  }
  summary.set_review_count(to_review_);
  RETURN_IF_ERROR(report_.Finish(summary, status));
  for (const auto& count : summary.differing_toolchains()) {
    console_->Say(absl::StrCat("warning: the toolchains for ", count.language(), " differ: ",
                               Counted(count.students(), "student"), " had ", count.toolchain()));
  }
  if (!summary.complete()) return ExitCode::kUnfinished;
  if (students_under_ == 0) return ExitCode::kPassed;
  console_->Say(Counted(students_under_, "student") + " passed under " +
                std::to_string(options_.fail_under) + "% of the tests");
  return ExitCode::kFailed;
}

absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ConnectionOptions& where,
                                       const StoredGradebook& wanted,
                                       const GradebookOptions& options, Console& console) {
  ASSIGN_OR_RETURN(GradebookOutput output, GradebookOutput::Open(options, wanted.id, {}, console));
  v1::GetGradebookRequest request;
  request.set_assignment_id(wanted.id);
  if (wanted.at) *request.mutable_at() = *wanted.at;
  std::unique_ptr<OwnWorker> worker;
  const auto read = [&] {
    if (!wanted.wait) return GradebookAt(connection).ReadGradebook(request);
    return wanted.student.empty() ? AwaitGradebook(connection, where, request, worker, console)
                                  : AwaitOneRow(connection, where, wanted, worker, console);
  };
  ASSIGN_OR_RETURN(const v1::GetGradebookResponse book, read());
  const bool lacked_a_toolchain = worker && worker->lacked_a_toolchain();
  worker.reset();
  if (const int left = book.assignment().regrading_count();
      left > 0 && !wanted.at && !wanted.wait) {
    console.Say(absl::StrCat("these are the marks from before the last change: ",
                             Counted(left, "submission"), " left to regrade"));
  }
  if (std::ranges::any_of(book.rows(), IsWaiting)) {
    console.Say(where.database ? "some submissions have not been run; with --db there is no "
                                 "worker, but --wait runs them here"
                               : "the class is still being graded; --wait waits for it");
  }
  RETURN_IF_ERROR(output.MatchRoster(EveryoneIn(book)));
  output.Begin(book.assignment());
  if (options.feedback && !book.assignment().marking().find_failing_board())
    console.Say("for a failing board on every page, set find_failing_board in assignment.yaml");
  ASSIGN_OR_RETURN(const ExitCode code,
                   output.Finish(book.summary(), output.AddAll(connection, book.rows())));
  return lacked_a_toolchain ? ExitCode::kUsage : code;
}

}  // namespace blizzard::client
