#include "service/analysis/audit.h"

#include <absl/strings/str_cat.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/bounds_flags.h"
#include "client/commands/case_saver.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/terminal/tables.h"
#include "proto/support/status_macros.h"
#include "service/files/file_name.h"
#include "service/grading/groups.h"
#include "service/input/kattis.h"
#include "service/runner/runner.h"

namespace blizzard::client {
namespace {

// Writes cases that meet the goals which the audited ones did not. No file is replaced.
absl::Status SaveFillers(const std::string& folder, service::Audit& audit) {
  int number = 0;
  for (const auto& [generated, closes] : service::ChooseFillers(audit)) {
    const CaseTexts texts(generated.draft, audit.options.rules);
    std::string stem;
    do {
      stem = AsFolder(folder) + "fill-" + NumberedName(++number, 0, generated.name);
    } while (texts.WouldReplace(stem));
    RETURN_IF_ERROR(texts.Save(stem));
    audit.filled.push_back({stem + ".in", closes});
  }
  return absl::OkStatus();
}

class AuditTests final : public Command {
 public:
  Help help() const override {
    return {"audit", "Check a test set, and name the mistakes that it would let through", R"(
  blizzard audit tests/
  blizzard audit tests/ --fill tests/extra
  blizzard audit tests/small --size 3-7
  blizzard audit problem.zip --all --format json)"};
  }

  void Declare(Flags& flags) override {
    DeclareCases(flags, paths_, case_options_);
    bounds_.Declare(flags);
    flags.Switch("--no-solutions", "Do not run a package's own solutions", no_solutions_);
    flags.Switch("--no-sandbox", "Run them without bubblewrap; only for code that you trust",
                 no_sandbox_);
    flags.Text({"--fill", "DIR", "Write a few cases that close the holes"}, fill_);
    flags.Check("--fill", CheckNotEmpty);
    flags.Choice({"--format", "FORMAT", "How to print"}, {"table", "json"}, report_.format);
    flags.Text({"--output", "FILE", "Save it, and print the table; .json implies the format"},
               report_.output);
    flags.Switch("--all", "Also list what is covered, and by which case", report_.all);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    const std::string format = FormatName(report_.format, report_.output);
    // Scripts may rely on a table in a file that is called .html.
    if (format != "json" && format != "table" && format != "html") {
      return absl::InvalidArgumentError("an audit is a table or JSON, not " + format);
    }
    ASSIGN_OR_RETURN(CaseFiles files, FindCases(paths_, report_, console));
    ASSIGN_OR_RETURN(ReportOutput output,
                     ReportOutput::Open(report_.format, report_.paths(), console));
    ASSIGN_OR_RETURN(service::Audit audit, Examine(std::move(files), console));
    if (fill_) RETURN_IF_ERROR(SaveFillers(*fill_, audit));
    RETURN_IF_ERROR(output.Close(output.Write([&](size_t i) {
      const Destination& destination = output.destinations()[i];
      return destination.format == "json" ? service::AuditJson(audit)
                                          : AuditTable(audit, report_.all, destination.colour);
    })));
    return audit.sound() ? ExitCode::kPassed : ExitCode::kFailed;
  }

 private:
  // Settings that cannot be read do not keep the cases from being audited.
  absl::StatusOr<service::Audit> Examine(CaseFiles files, Console& console) const {
    const auto say = std::bind_front(&Console::Say, &console);
    const absl::StatusOr<Settings> read = ReadSettings({}, paths_, files, say);
    if (!read.ok()) say(absl::StrCat("warning: ", read.status().message()));
    Settings settings = read.value_or(Settings());
    std::vector<service::JurySolution> solutions;
    if (settings.package && !no_solutions_)
      solutions = ReadJurySolutions(*settings.package, service::Languages(settings.run));
    const service::OpenJurySolution open =
        solutions.empty() ? nullptr : Opener(settings.run, files);

    ChunkSource cases = ReadCases(std::move(files), case_options_);
    Cases tests;
    const auto keep = [&](Cases& all) {
      if (const auto grouped = service::AssignGroups(settings.marking, all); !grouped.ok()) {
        say(absl::StrCat("warning: ", grouped.status().message()));
        settings.marking.clear_groups();
      }
      if (!solutions.empty()) tests = all;
      return absl::OkStatus();
    };
    if (!solutions.empty() || !settings.marking.groups().empty())
      RETURN_IF_ERROR(ChangeAll(cases, keep));
    const Rules rules = case_options_.rules();
    ASSIGN_OR_RETURN(
        service::Audit audit,
        service::AuditCases(cases, {rules, bounds_.Under(rules), bounds_.given(), settings.marking},
                            [&console](double done, int64_t count) {
                              console.ShowProgress(done, count, "audited");
                            }));
    ASSIGN_OR_RETURN(audit.jury, service::TryJurySolutions(std::move(solutions), tests,
                                                           settings.run.cpu_seconds() > 0, open));
    return audit;
  }

  service::OpenJurySolution Opener(const v1::RunSettings& settings, const CaseFiles& files) const {
    absl::StatusOr<std::optional<service::Sandbox>> sandbox = std::nullopt;
    if (!no_sandbox_) sandbox = MakeSandbox({}, paths_, {}, files);
    return [settings, sandbox](const service::JurySolution& solution,
                               std::optional<double> cpu_seconds)
               -> absl::StatusOr<std::unique_ptr<service::Solution>> {
      RETURN_IF_ERROR(sandbox.status());
      ASSIGN_OR_RETURN(const service::Sources sources,
                       service::ProgramIn(solution.files, service::Languages(settings)));
      auto limits = service::RunOptions::From(settings, sources.language.name);
      if (!limits.cpu_seconds) limits.cpu_seconds = cpu_seconds;
      return service::Runner(limits, *sandbox).FromSources(sources);
    };
  }

  BoundsFlags bounds_;
  bool no_solutions_ = false;
  bool no_sandbox_ = false;
  std::vector<std::string> paths_;
  std::optional<std::string> fill_;
  CaseOptions case_options_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> AuditCommand() { return std::make_unique<AuditTests>(); }

}  // namespace blizzard::client
