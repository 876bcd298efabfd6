#include "client/commands/test_run.h"

#include <utility>

#include "client/rpc/reports.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {

void TestRun::Declare(Flags& flags) {
  DeclareCases(flags, run_.paths, reading_);
  DeclareSolution(flags, solution_);
  DeclareReport(flags, report_);
}

absl::StatusOr<ReportOutput> TestRun::Open(const std::string& command, const ServiceOptions& where,
                                           Console& console) {
  RETURN_IF_ERROR(CheckNotSource(command, run_.paths, console));
  ASSIGN_OR_RETURN(run_.program, solution_.Checked(where));
  run_.settings_file = solution_.settings_file;
  *run_.judging.mutable_reading() = reading_.options();
  ASSIGN_OR_RETURN(ReportOutput output, report_.Open(run_.judging, console, run_.program.command));
  run_.report_file = output.file();
  return output;
}

absl::Status TestRun::JudgeNow(const ServiceOptions& where, ReportOutput& output,
                               Console& console) const {
  const auto connect = [&] { return Connect(where, Need::kJudging, console); };
  if (run_.program.given()) {
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    return local->judge(run_, connect, output.sink());
  }
  ASSIGN_OR_RETURN(const Connection connection, connect());
  return JudgeFiles(connection, run_.judging, tests(), output);
}

absl::Status TestRun::Store(const Connection& connection, v1::SubmitCasesRequest request,
                            ReportOutput& output, Console& console) {
  if (run_.program.given()) {
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    run_.batch = std::move(request);
    return local->judge(run_, [&connection] { return connection; }, output.sink());
  }
  *request.mutable_reading() = reading_.options();
  return SubmitFiles(connection, request, tests(), console);
}

absl::Status TestRun::Report(const Connection& connection, const std::string& id,
                             ReportOutput& output) const {
  v1::ExportBatchRequest request;
  request.set_batch_id(id);
  request.set_wait(true);
  request.set_format(run_.judging.format());
  *request.mutable_options() = run_.judging.options();
  return FetchReport(connection, request, output);
}

}  // namespace blizzard::client
