#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>

#include "client/commands/command_line.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/files/output_file.h"
#include "proto/local.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class HuntFailure final : public Command {
 public:
  Help help() const override {
    return {"hunt", "Find small cases that a solution fails, and where it goes wrong", R"(
  blizzard hunt main.cpp
  blizzard hunt --run 'python3 solution.py' --output small.in --html replay.html
  blizzard hunt Main.java --budget 60 --seed 2
  blizzard hunt main.cpp --reference right.cpp --generator gen.py)"};
  }

  void Declare(Flags& flags) override {
    DeclareProgram(flags, solution_options_);
    flags.Text({"FILE", "", "The solution's source code, as for --source"}, file_);
    flags.AtMostOne({"FILE", "--source", "--run"});
    flags.Text({"--reference", "FILE", "For any problem: the source of a right solution"},
               run_.reference);
    flags.Text({"--generator", "FILE", "With it: a program that prints an input, given a seed"},
               run_.generator);
    flags.Texts({"--tests", "PATH", "With it: tests or a package whose comparison and limits hold"},
                run_.test_paths);
    flags.Text({"--assignment", "FILE", "With it: the settings that have those"},
               run_.settings_file);
    flags.Seconds({"--budget", "SECONDS",
                   "How long to search; by default 10, or until the default set is done"},
                  run_.search_seconds);
    flags.Seconds({"--shrink-budget", "SECONDS", "How long to shrink what is found"},
                  run_.shrink_seconds);
    DeclareSeed(flags, run_.seed);
    DeclareRules(flags, reading_);
    DeclareSizeLimits(flags, run_.limits);
    flags.Text({"--output", "FILE", "Save the case; beside X.in, its answer goes in X.ans"},
               run_.case_file);
    flags.Text({"--html", "FILE", "Save a page with all that was found, and its replays"},
               run_.page_file);
    flags.Choice({"--format", "FORMAT", "How to print"}, {"table", "json"}, run_.format);
    for (const char* name : {"--size", "--spells", "--html", "--case-count"})
      flags.AtMostOne({"--reference", name});
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (file_) solution_options_.program.source = file_;
    RETURN_IF_ERROR(CheckOutputs());
    ASSIGN_OR_RETURN(run_.program, solution_options_.Checked());
    if (!run_.program.given())
      return absl::InvalidArgumentError("give a source FILE, or --run CMD");
    if (run_.reference.has_value() != run_.generator.has_value() ||
        (!run_.reference && (run_.settings_file || !run_.test_paths.empty())))
      return absl::InvalidArgumentError("give both --reference and --generator");
    run_.rules = reading_.options().rules();
    run_.colour = console.colour();
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    ReportOutput output(console);
    return output.Finish(local->hunt(run_, output.sink()));
  }

 private:
  // Checked first, so that a long search is not wasted on a path that cannot be written.
  absl::Status CheckOutputs() const {
    if (run_.case_file && run_.case_file == run_.page_file) {
      return absl::InvalidArgumentError("--output and --html each need a file of their own");
    }
    for (const std::optional<std::string>& path : {run_.case_file, run_.page_file}) {
      if (!path) continue;
      if (*path == "-") return absl::InvalidArgumentError("--output and --html each need a file");
      RETURN_IF_ERROR(CheckNotProgram(*path, solution_options_.program.command));
      RETURN_IF_ERROR(OutputFile::Open(*path).status());
    }
    return absl::OkStatus();
  }

  std::optional<std::string> file_;
  SolutionFlags solution_options_;
  ReadFlags reading_;
  HuntRun run_;
};

}  // namespace

std::unique_ptr<Command> HuntCommand() { return std::make_unique<HuntFailure>(); }

}  // namespace blizzard::client
