#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>

#include "client/commands/command_line.h"
#include "client/commands/shared_flags.h"
#include "client/files/save.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/local.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class AuditTests final : public Command {
 public:
  Help help() const override {
    return {"audit", "Check a test set, and name the mistakes that it would let through", R"(
  blizzard audit tests/
  blizzard audit tests/ --source wrong.py --fill tests/extra
  blizzard audit tests/small --size 3-7
  blizzard audit problem.zip --all --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareCases(flags, run_.paths, reading_);
    DeclareSizeLimits(flags, *run_.request.mutable_limits());
    flags.Switch("--no-solutions", "Do not run a package's own solutions", no_solutions_);
    flags.Texts({"--source", "FILE", "A wrong program that the tests should catch"},
                run_.wrong_sources);
    flags.AtMostOne({"--source", "--no-solutions"});
    flags.Switch("--no-sandbox", "Run them without bubblewrap; only for code that you trust",
                 run_.place.no_sandbox);
    flags.Text({"--fill", "DIR", "Write cases that close the holes"}, *run_.request.mutable_fill());
    flags.Check("--fill", CheckNotEmpty);
    flags.Choice({"--format", "FORMAT", "How to print"}, {"table", "json"}, report_.format);
    flags.Text({"--output", "FILE", "Save it, and print the table; .json implies the format"},
               report_.output);
    flags.Switch("--all", "Also list what is covered, and by which case", report_.all);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    const std::string format = FormatName(report_.format, report_.output.value_or(""));
    if (format != "json" && format != "table")
      return absl::InvalidArgumentError("an audit is a table or JSON, not " + format);
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    ASSIGN_OR_RETURN(ReportOutput output, report_.Open(run_.request, console));
    output.OnFiles(std::bind_front(SaveFiles, run_.request.fill()));
    *run_.request.mutable_reading() = reading_.options();
    run_.report_file = output.file();
    run_.runs_solutions = !no_solutions_;
    return output.Finish(local->audit(run_, output.sink()));
  }

 private:
  AuditRun run_;
  bool no_solutions_ = false;
  ReadFlags reading_;
  ReportFlags report_;
};

}  // namespace

std::unique_ptr<Command> AuditCommand() { return std::make_unique<AuditTests>(); }

}  // namespace blizzard::client
