#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/commands/test_run.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/batch_id.h"
#include "proto/print/words.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Submit final : public ServerCommand {
 public:
  Help help() const override {
    return {"submit", "Store test files as a batch on the server, and print its id", R"(
  blizzard submit tests/
  blizzard submit tests/ --id week-3 --label course=cs101
  blizzard submit tests/ --source main.py --wait --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    tests_.Declare(flags);
    flags.Text({"--id", "ID", "The batch's id; the same id and files resume an upload"}, id_);
    flags.Check("--id", CheckNewId);
    DeclareLabels(flags, labels_);
    flags.Switch("--wait", "Report as judge does; the id then goes to standard error", wait_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    RETURN_IF_ERROR(tests_.report().CheckNeedsWait(wait_));
    ASSIGN_OR_RETURN(ReportOutput output, tests_.Open("submit", connection_options(), console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console, Need::kNewData));
    const std::string id = id_.value_or(NewId());
    if (wait_) console.SayPlainly(id);

    // With no server, nothing would be left to judge it afterwards.
    const bool is_alone = connection.is_in_process();
    v1::SubmitCasesRequest request;
    request.set_batch_id(id);
    request.set_judge_now(wait_ || is_alone);
    *request.mutable_labels() = ParseLabels(labels_);
    RETURN_IF_ERROR(tests_.Store(connection, request, output, console));
    if (wait_) return output.Finish(tests_.Report(connection, id, output));
    ASSIGN_OR_RETURN(const v1::Batch batch,
                     is_alone ? AwaitBatch(connection, id) : GetBatch(connection, id));
    if (batch.state() == v1::Batch::STATE_CANCELLED)
      return absl::AbortedError(WhyIncomplete(batch));
    return PrintAndExit(console, id + '\n', ExitCode::kPassed);
  }

 private:
  TestRun tests_;
  std::optional<std::string> id_;
  std::vector<std::string> labels_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> SubmitCommand() { return std::make_unique<Submit>(); }

}  // namespace blizzard::client
