#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>

#include "client/commands/command_line.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/files/file_role.h"
#include "proto/local.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class SolveFile final : public Command {
 public:
  Help help() const override {
    return {"solve", "Print the score of each case in one file, as a contest solution would", R"(
  blizzard solve < case.in
  blizzard solve many-cases.in > many-cases.ans)"};
  }

  void Declare(Flags& flags) override {
    flags.Text({"FILE", "", "The input; by default standard input"}, path_);
    DeclareReading(flags, options_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    ReportOutput output(console);
    return output.Finish(local->solve(path_.value_or(std::string(kStandardInput)),
                                      options_.options(), output.sink()));
  }

 private:
  std::optional<std::string> path_;
  ReadFlags options_;
};

}  // namespace

std::unique_ptr<Command> SolveCommand() { return std::make_unique<SolveFile>(); }

}  // namespace blizzard::client
