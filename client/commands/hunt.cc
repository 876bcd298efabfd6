#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "client/commands/bounds_flags.h"
#include "client/commands/case_saver.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/terminal/output_file.h"
#include "client/terminal/tables.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/analysis/trace.h"
#include "service/files/file_name.h"
#include "service/runner/interrupt.h"
#include "service/web/saved_pages.h"

namespace blizzard::client {
namespace {

class HuntFailure final : public Command {
 public:
  Help help() const override {
    return {"hunt", "Find a small case that a solution fails, and name the likely mistake", R"(
  blizzard hunt main.cpp
  blizzard hunt --run 'python3 solution.py' --output small.in --html replay.html
  blizzard hunt Main.java --budget 60 --seed 2)"};
  }

  void Declare(Flags& flags) override {
    DeclareProgram(flags, solution_options_);
    flags.Text({"FILE", "", "The solution's source code, as for --source"}, file_);
    flags.AtMostOne({"FILE", "--source", "--run"});
    flags.Seconds({"--budget", "SECONDS",
                   "How long to search; by default 10, or until the default set is done"},
                  options_.search_seconds);
    flags.Seconds({"--shrink-budget", "SECONDS", "How long to shrink what is found"},
                  options_.shrink_seconds);
    DeclareSeed(flags, options_.seed);
    DeclareRules(flags, case_options_);
    bounds_.Declare(flags);
    flags.Text({"--output", "FILE", "Save the case; beside X.in, its answer goes in X.ans"},
               case_file_);
    flags.Text({"--html", "FILE", "Save a page that replays it, right beside wrong"}, page_file_);
    flags.Choice({"--format", "FORMAT", "How to print"}, {"table", "json"}, format_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    options_.rules = case_options_.rules();
    options_.bounds = bounds_.Under(options_.rules);
    if (file_) solution_options_.source = file_;
    options_.jobs = solution_options_.run.jobs;
    RETURN_IF_ERROR(CheckOutputs());
    CaseFiles no_tests;
    ASSIGN_OR_RETURN(const std::unique_ptr<service::Solution> solution,
                     OpenSolution(solution_options_, {}, {}, {}, no_tests, console));
    if (solution == nullptr) return absl::InvalidArgumentError("give a source FILE, or --run CMD");
    RETURN_IF_ERROR(BuildAndShowErrors(*solution, console));
    console.SayEach(bounds_.Notes(options_.rules));
    if (solution->build_failure().empty()) return HuntAndReport(*solution, console);
    console.Say("compile_error: the solution does not build, so no case was tried");
    const service::HuntReport report = {.options = options_, .builds = false};
    return PrintAndExit(console, format_ == "json" ? service::HuntJson(report) : "",
                        ExitCode::kFailed);
  }

 private:
  // Checked first, so that a long search is not wasted on a path that cannot be written.
  absl::Status CheckOutputs() const {
    if (case_file_ && case_file_ == page_file_) {
      return absl::InvalidArgumentError("--output and --html each need a file of their own");
    }
    for (const std::optional<std::string>& path : {case_file_, page_file_}) {
      if (!path) continue;
      if (*path == "-") return absl::InvalidArgumentError("--output and --html each need a file");
      RETURN_IF_ERROR(CheckNotProgram(*path, solution_options_.command));
      RETURN_IF_ERROR(OutputFile::Open(*path).status());
    }
    return absl::OkStatus();
  }

  // After Ctrl-C, another thread reports what has been found so far.
  absl::StatusOr<ExitCode> HuntAndReport(const service::Solution& solution, Console& console) {
    std::mutex console_mutex;  // Guards `console` and `reported`.
    bool reported = false;
    service::Hunter hunter(solution, options_, [&](double done, const service::Hunt& hunt) {
      const std::lock_guard lock(console_mutex);
      if (reported) return;
      console.ShowProgress(done, hunt.passed, hunt.failure ? "passed, 1 failed" : "passed");
    });
    const auto report = [&](bool interrupted) {
      const std::lock_guard lock(console_mutex);
      if (std::exchange(reported, true)) return absl::OkStatus();
      absl::Status status = SaveAndPrint({hunter.state(), options_, interrupted}, console);
      if (interrupted && !status.ok()) console.Say(std::string(status.message()));
      return status;
    };
    const service::OnInterrupt report_progress_so_far(
        [&report] { report(/*interrupted=*/true).IgnoreError(); });
    absl::Status status = hunter.Run();
    const bool found = hunter.state().failure.has_value();
    const service::InterruptDelay delay;
    if (status.ok() || found) status.Update(report(/*interrupted=*/false));
    RETURN_IF_ERROR(status);
    return found ? ExitCode::kFailed : ExitCode::kPassed;
  }

  // The case is printed even if it cannot be saved.
  absl::Status SaveAndPrint(service::HuntReport report, Console& console) const {
    absl::Status status;
    const std::optional<lab::EditableCase> draft =
        report.hunt.failure ? report.hunt.failure->draft : report.hunt.suspicious;
    if (draft && case_file_) {
      const CaseTexts texts(*draft, options_.rules);
      status = SuffixOf(*case_file_) == ".in" ? texts.Save(std::string(WithoutSuffix(*case_file_)))
                                              : SaveFile(*case_file_, texts.input);
      if (status.ok()) report.case_file = case_file_;
    }
    if (report.hunt.failure && page_file_) {
      const absl::Status saved = SavePage(report.hunt);
      if (saved.ok()) report.page_file = page_file_;
      status.Update(saved);
    }
    status.Update(console.Print(format_ == "json" ? service::HuntJson(report)
                                                  : HuntText(report, console.colour())));
    status.Update(console.Flush());
    return status;
  }

  absl::Status SavePage(const service::Hunt& hunt) const {
    v1::Case failing;
    failing.set_text(CaseTexts(hunt.failure->draft, options_.rules).input);
    failing.set_rules(ToProto(options_.rules));
    failing.mutable_attempt();
    v1::CaseResult result = hunt.failure->result;
    result.set_name(CaseName(case_file_.value_or("")));
    ASSIGN_OR_RETURN(
        const std::string page,
        service::ReplayPage(service::TraceRequest(std::move(failing), hunt.diagnosis), result));
    return SaveFile(*page_file_, page);
  }

  std::optional<std::string> file_;
  BoundsFlags bounds_;
  SolutionOptions solution_options_;
  service::HuntOptions options_;
  CaseOptions case_options_;
  std::optional<std::string> case_file_;
  std::optional<std::string> page_file_;
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> HuntCommand() { return std::make_unique<HuntFailure>(); }

}  // namespace blizzard::client
