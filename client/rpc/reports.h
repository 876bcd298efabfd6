#ifndef BLIZZARD_CLIENT_RPC_REPORTS_H_
#define BLIZZARD_CLIENT_RPC_REPORTS_H_

#include <absl/status/status.h>

#include <stop_token>

#include "client/files/snapshot.h"
#include "client/terminal/console.h"
#include "client/terminal/report_output.h"
#include "proto/rpc/connection.h"

// The calls that stream a report. Each is repeated through restarts and overloads, and `output`
// still gets every byte once. An error is for ReportOutput::Finish.
namespace blizzard::client {

// For these two, `request` has no files.
absl::Status JudgeFiles(const Connection& connection, const v1::JudgeRequest& request,
                        const Arguments& tests, ReportOutput& output);
absl::Status SubmitFiles(const Connection& connection, const v1::SubmitCasesRequest& request,
                         const Arguments& tests, Console& console);

absl::Status FetchReport(const Connection& connection, const v1::ExportBatchRequest& request,
                         ReportOutput& output);
absl::Status FetchReport(const Connection& connection, const v1::ExportGradebookRequest& request,
                         ReportOutput& output, const std::stop_token& stop = {});

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_REPORTS_H_
