#ifndef BLIZZARD_CLIENT_COMMANDS_TEST_RUN_H_
#define BLIZZARD_CLIENT_COMMANDS_TEST_RUN_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/files/snapshot.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/report_output.h"
#include "proto/local.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"

namespace blizzard::client {

// What `judge` and `submit` share: test files, perhaps a solution to run on them, and a report.
class TestRun {
 public:
  void Declare(Flags& flags);
  const ReportFlags& report() const { return report_; }

  // Checks the flags, and opens the output. `command` is the one that was typed.
  absl::StatusOr<ReportOutput> Open(const std::string& command, const ServiceOptions& where,
                                    Console& console);

  // Stores nothing.
  absl::Status JudgeNow(const ServiceOptions& where, ReportOutput& output, Console& console) const;

  // Stores the cases as the batch of `request`, or resumes doing so.
  absl::Status Store(const Connection& connection, v1::SubmitCasesRequest request,
                     ReportOutput& output, Console& console);

  // Waits for the stored batch, and reports on it.
  absl::Status Report(const Connection& connection, const std::string& id,
                      ReportOutput& output) const;

  std::optional<double>& total_seconds() { return run_.total_seconds; }

 private:
  Arguments tests() const { return {Arguments::Kind::kTests, run_.paths, report_.paths()}; }

  ReadFlags reading_;
  SolutionFlags solution_;
  ReportFlags report_;
  SolutionRun run_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_TEST_RUN_H_
