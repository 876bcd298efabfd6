#ifndef BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_FLAGS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/local.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"

namespace blizzard::client {

struct GradebookFlags {
  std::string format;
  std::vector<std::string> outputs;
  int fail_under = 0;
  std::optional<std::string> roster;
  std::optional<std::string> column;
  v1::RosterColumns roster_columns;
  bool deduct_late = false;
  bool no_scaling = false;
  std::optional<std::string> feedback;
  std::optional<std::string> sources;

  // Opens the outputs, sends the roster, and has `request` ask for all this.
  absl::StatusOr<ReportOutput> Open(const Connection& connection,
                                    v1::ExportGradebookRequest& request, Console& console) const;
};

// The flags for all of those.
void DeclareGradebook(Flags& flags, GradebookFlags& options);

// Fetches the gradebook, and ends `output`. `worker` may be null.
absl::StatusOr<ExitCode> WriteGradebook(const Connection& connection,
                                        const v1::ExportGradebookRequest& request,
                                        const OwnWorker* worker, ReportOutput& output);

// All the steps, for the stored gradebook of `request`. To wait with --db, it runs what is waiting.
absl::StatusOr<ExitCode> ShowGradebook(const Connection& connection, const ServiceOptions& where,
                                       v1::ExportGradebookRequest request,
                                       const GradebookFlags& options, Console& console);

v1::ExportGradebookRequest GradebookOf(const std::string& id, bool wait);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_GRADEBOOK_FLAGS_H_
