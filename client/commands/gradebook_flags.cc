#include "client/commands/gradebook_flags.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <system_error>

#include "client/commands/assignment_flags.h"
#include "client/commands/shared_flags.h"
#include "client/files/save.h"
#include "client/files/send.h"
#include "client/rpc/grading_calls.h"
#include "client/rpc/reports.h"
#include "proto/files/output_file.h"
#include "proto/print/text.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {

void DeclareGradebook(Flags& flags, GradebookFlags& options) {
  flags.Choice({"--format", "FORMAT", "The form of the gradebook"}, GradebookFormats(),
               options.format);
  flags.Texts(
      {"--output", "FILE",
       "Save it as .json, .jsonl, .csv, .xml or .html, and print the table; may be repeated"},
      options.outputs);
  flags.Integer({"--fail-under", "PERCENT", "Exit with 1 if a student passes less of the tests"}, 0,
                100, options.fail_under);
  flags.Text({"--roster", "FILE", "A class list or a site's export, in place of the stored roster"},
             options.roster);
  DeclareRosterColumns(flags, options.roster_columns);
  flags.Text({"--column", "NAME", "The roster's column for the marks, if it has several"},
             options.column);
  flags.Switch("--deduct-late",
               "In Canvas's upload, take off the penalty even where Canvas has called it late",
               options.deduct_late);
  flags.Switch("--no-scaling", "In a site's upload, do not scale the points to the site's maximum",
               options.no_scaling);
  flags.Text({"--feedback", "DIR", "Write a page for each student, safe to hand out"},
             options.feedback);
  flags.Text(
      {"--sources", "DIR", "Write the source that counts, a folder a student, for JPlag or Dolos"},
      options.sources);
  flags.AtMostOne({"--feedback", "--sources"});
  for (const char* name : {"--roster", "--column", "--feedback", "--sources"})
    flags.Check(name, CheckNotEmpty);
}

absl::StatusOr<ReportOutput> GradebookFlags::Open(const Connection& connection,
                                                  v1::ExportGradebookRequest& request,
                                                  Console& console) const {
  for (const std::string& output : outputs) {
    RETURN_IF_ERROR(CheckOutputPath(output));
    if (std::error_code error; roster && std::filesystem::equivalent(output, *roster, error))
      return absl::InvalidArgumentError("the output would replace the roster " + output);
  }
  if (feedback) RETURN_IF_ERROR(OutputFile::Open(*feedback + "/page.html").status());
  // Files from an earlier time would pass for part of a student's program.
  if (std::error_code error; sources && !std::filesystem::is_empty(*sources, error) && !error)
    return absl::InvalidArgumentError(*sources + " is not empty; give --sources a new folder");
  if (roster) {
    ASSIGN_OR_RETURN(*request.mutable_roster(), SendFile(connection, *roster));
  }
  ASSIGN_OR_RETURN(ReportOutput output, ReportOutput::Open(format, outputs, console));
  output.Fill(request);
  if (feedback) output.OnFiles(std::bind_front(SavePages, *feedback));
  if (sources) output.OnFiles(std::bind_front(SaveFiles, *sources));
  *request.mutable_roster_columns() = roster_columns;
  request.set_deduct_late(deduct_late);
  request.set_no_scaling(no_scaling);
  request.set_sources(sources.has_value());
  request.set_column(EscapeNonUtf8(column.value_or("")));
  request.set_fail_under(fail_under);
  request.set_feedback(feedback.has_value());
  return output;
}

absl::StatusOr<ExitCode> WriteGradebook(const Connection& connection,
                                        const v1::ExportGradebookRequest& request,
                                        const OwnWorker* worker, ReportOutput& output) {
  if (worker == nullptr) return output.Finish(FetchReport(connection, request, output));
  const absl::Status fetched = FetchReport(connection, request, output, worker->stopped());
  ASSIGN_OR_RETURN(const ExitCode code,
                   output.Finish(absl::IsCancelled(fetched) ? worker->fault() : fetched));
  return worker->lacked_a_toolchain() ? ExitCode::kUsage : code;
}

absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ServiceOptions& where,
                                       v1::ExportGradebookRequest request,
                                       const GradebookFlags& options, Console& console) {
  ASSIGN_OR_RETURN(ReportOutput output, options.Open(connection, request, console));
  std::unique_ptr<OwnWorker> worker;
  if (where.database && request.wait() != v1::ExportGradebookRequest::WAIT_UNSPECIFIED) {
    v1::GetGradebookRequest totals;
    totals.set_assignment_id(request.assignment_id());
    totals.set_page_size(1);
    if (request.has_at()) *totals.mutable_at() = request.at();
    v1::GetGradebookResponse book;  // That of a whole course is taken to be incomplete.
    if (!request.assignment_id().empty()) {
      ASSIGN_OR_RETURN(book, connection.Call(&GradingStub::GetGradebook, totals));
    }
    if (!book.summary().complete() || book.assignment().waiting_count() > 0) {
      ASSIGN_OR_RETURN(worker, WorkerForDatabase(connection, where, request.assignment_id()));
    }
  }
  return WriteGradebook(connection, request, worker.get(), output);
}

v1::ExportGradebookRequest GradebookOf(const std::string& id, bool wait) {
  v1::ExportGradebookRequest request;
  request.set_assignment_id(id);
  if (wait) request.set_wait(v1::ExportGradebookRequest::WAIT_ALL);
  return request;
}

}  // namespace blizzard::client
