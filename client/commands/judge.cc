#include <absl/status/statusor.h>

#include <memory>

#include "client/commands/command_line.h"
#include "client/commands/shared_flags.h"
#include "client/commands/test_run.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/batch_id.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Judge final : public Command {
 public:
  Help help() const override {
    return {"judge", "Judge test files, or a solution on them", R"(
  blizzard judge tests/
  blizzard judge tests/ --source Main.java
  blizzard judge tests/ --run 'python3 solution.py' --time-limit 2
  blizzard judge a.in b.in --strict
  blizzard judge problem.zip --require-answers --output junit.xml
  blizzard judge tests/ --server 127.0.0.1:50051 --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    tests_.Declare(flags);
    flags.TimeLimit(
        {"--total-time", "SECONDS", "Start no run after this long; for Gradescope, by default 510"},
        tests_.total_seconds());
    DeclareServer(flags, connection_options_, "the service runs in this process");
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(ReportOutput output, tests_.Open("judge", connection_options_, console));
    if (!connection_options_.database)
      return output.Finish(tests_.JudgeNow(connection_options_, output, console));

    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kJudging, console));
    v1::SubmitCasesRequest request;
    request.set_batch_id(NewId());
    request.set_judge_now(true);
    console.Say("keeping the results as the batch " + request.batch_id());
    RETURN_IF_ERROR(tests_.Store(connection, request, output, console));
    return output.Finish(tests_.Report(connection, request.batch_id(), output));
  }

 private:
  TestRun tests_;
  ServiceOptions connection_options_;
};

}  // namespace

std::unique_ptr<Command> JudgeCommand() { return std::make_unique<Judge>(); }

}  // namespace blizzard::client
