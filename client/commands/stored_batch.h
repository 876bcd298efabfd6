#ifndef BLIZZARD_CLIENT_COMMANDS_STORED_BATCH_H_
#define BLIZZARD_CLIENT_COMMANDS_STORED_BATCH_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "client/commands/exit_code.h"
#include "client/rpc/transfer.h"
#include "client/terminal/report.h"
#include "service/runner/solution.h"

// The steps that store a batch and report on it, for the commands that do either.
namespace blizzard::client {

// Stores the cases as a batch, or resumes doing so. With a `solution`, which may be null, it
// is first run on those that are not stored yet, `jobs` at a time.
absl::StatusOr<v1::Batch> StoreCases(const Connection& connection, UploadOptions upload,
                                     const ChunkSource& cases,
                                     const std::shared_ptr<service::Solution>& solution, int jobs,
                                     Console& console);

// The batch's likely mistakes. None from a server of release 1.0.0, which cannot tell.
absl::StatusOr<v1::Diagnosis> Diagnose(const Connection& connection, const v1::Batch& batch);

// Prints the batch's results as `judge` would. The summary and the exit code cover the whole
// batch, even if `verdicts` filters the rows.
absl::StatusOr<ExitCode> ReportBatch(const Connection& connection, const v1::Batch& batch,
                                     const std::vector<v1::Verdict>& verdicts, bool wait,
                                     CaseReport& report, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_STORED_BATCH_H_
