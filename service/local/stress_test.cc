// `hunt` with a reference solution and a generator, which needs no engine.

#include "service/analysis/stress.h"

#include <absl/strings/str_cat.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "proto/files/file_name.h"
#include "proto/files/output_file.h"
#include "proto/support/status_macros.h"
#include "service/input/source_reader.h"
#include "service/input/test_source.h"
#include "service/judge/wording.h"
#include "service/local/local.h"
#include "service/local/program.h"
#include "service/local/search_report.h"
#include "service/report/findings.h"
#include "service/runner/attempt.h"
#include "service/runner/runner.h"
#include "service/worker/checker.h"

namespace blizzard::service {
namespace {

// The generator or the reference. A slow one is usual, so neither has the problem's limits.
class Helper {
 public:
  static absl::StatusOr<Helper> Build(const char* flag, const std::string& path,
                                      const v1::RunSettings& settings,
                                      const std::optional<Sandbox>& sandbox) {
    const std::string name = absl::StrCat(flag, " ", path);
    const absl::StatusOr<Sources> sources =
        ReadSources(path, Languages(settings), /*neighbours=*/true);
    if (!sources.ok())
      return absl::InvalidArgumentError(absl::StrCat(name, ": ", sources.status().message()));
    ASSIGN_OR_RETURN(std::shared_ptr<SourceSolution> program,
                     Runner(Options(), sandbox).FromSources(*sources));
    RETURN_IF_ERROR(program->Build());
    if (program->build_failure().empty()) return Helper(name, std::move(program));
    return absl::InvalidArgumentError(
        name + " does not build: " + WhyRunFailed(CompileError(program->build_failure()).run()));
  }

  absl::StatusOr<Bytes> Generate(int64_t seed) const {
    ASSIGN_OR_RETURN(const Invoked invoked, program_->Invoke({.arguments = {std::to_string(seed)},
                                                              .limits = LimitsFor(Options(), 0)}));
    return OutputOf(invoked.run, seed);
  }

  absl::StatusOr<Bytes> Solve(int64_t seed, const Bytes& input) const {
    ASSIGN_OR_RETURN(const Execution run, program_->Attempt({}, input));
    return OutputOf(run, seed);
  }

 private:
  Helper(std::string name, std::shared_ptr<SourceSolution> program)
      : name_(std::move(name)), program_(std::move(program)) {}

  static RunOptions Options() {
    return {.cpu_seconds = 30,
            .memory_mib = kStaffProgramMemoryMib,
            .output_mib = kMaxContentBytes >> 20};
  }

  absl::StatusOr<Bytes> OutputOf(const Execution& run, int64_t seed) const {
    if (run.attempt.end() == v1::Attempt::END_FINISHED) return run.output;
    return absl::InvalidArgumentError(
        absl::StrCat(name_, " failed on seed ", seed, ": ", WhyRunFailed(run.attempt.run())));
  }

  std::string name_;
  std::shared_ptr<SourceSolution> program_;
};

absl::Status SaveBytes(const std::string& path, const Bytes& bytes) {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Open(path));
  RETURN_IF_ERROR(bytes.ForEachBlock(std::bind_front(&OutputFile::Write, file.get())));
  return file->Commit();
}

// The input is printed even if it cannot be saved.
absl::Status SaveAndSend(const HuntRun& run, StressReport report, const ReportSink& sink) {
  const std::optional<Stress::Failure>& failure = report.stress.failure;
  absl::Status status;
  if (failure && run.case_file) {
    status = SaveBytes(*run.case_file, failure->input);
    if (status.ok() && SuffixOf(*run.case_file) == ".in")
      status = SaveBytes(std::string(WithoutSuffix(*run.case_file)) + ".ans", failure->answer);
    if (status.ok()) report.case_file = run.case_file;
  }
  const std::string text = report.builds ? StressText(report, run.colour) : "";
  status.Update(sink(LastPart(failure || !report.builds ? v1::OUTCOME_FAILED : v1::OUTCOME_PASSED,
                              run.format == "json" ? StressJson(report) : text)));
  return status;
}

absl::StatusOr<TestSource> ProblemSource(const HuntRun& run, const MessageSink& say) {
  TestSource::Options options = {.zone = absl::LocalTimeZone()};
  options.reading.set_rules(v1::RULES_ANSWERS);
  ASSIGN_OR_RETURN(options.settings_file, ReadSettingsFile(run.settings_file));
  if (run.test_paths.empty()) return TestSource::WithoutTests(options);
  return TestSource::Open(SentFiles::OnDisk(run.test_paths, run.case_file), options, say);
}

}  // namespace

absl::Status StressTest(const HuntRun& run, const ReportSink& sink) {
  const MessageSink say = NotesTo(sink);
  ASSIGN_OR_RETURN(TestSource tests, ProblemSource(run, say));
  ASSIGN_OR_RETURN(const Settings settings, tests.SettingsForRuns(run.program.limits, say));
  ASSIGN_OR_RETURN(const std::optional<Sandbox> sandbox,
                   SandboxFor(run.program, tests.files(), /*has_checker=*/true, say));
  ASSIGN_OR_RETURN(const std::unique_ptr<Solution> solution,
                   OpenSolution(run.program, settings.run, tests.files(), sandbox));
  RETURN_IF_ERROR(BuildAndShowErrors(*solution, say));
  if (!solution->build_failure().empty()) {
    say("compile_error: the solution does not build, so no case was tried");
    return SaveAndSend(run, {.first_seed = run.seed, .builds = false}, sink);
  }
  ASSIGN_OR_RETURN(const Helper generator,
                   Helper::Build("--generator", run.generator.value_or(""), settings.run, sandbox));
  ASSIGN_OR_RETURN(const Helper reference,
                   Helper::Build("--reference", run.reference.value_or(""), settings.run, sandbox));
  ASSIGN_OR_RETURN(TestKit kit, KitFor(tests, settings, sandbox));
  StressTester tester(*solution, {.first_seed = run.seed,
                                  .search_seconds = run.search_seconds.value_or(10),
                                  .shrink_seconds = run.shrink_seconds,
                                  .jobs = JobsOf(run.program.place),
                                  .generate = std::bind_front(&Helper::Generate, generator),
                                  .solve = std::bind_front(&Helper::Solve, reference),
                                  .comparison = ComparisonFor(settings),
                                  .kit = std::move(kit)});
  return SearchAndReport(
      [&](const ShowProgress& show) {
        return tester.Run([&show](double done, const Stress& now) {
          show(done, now.passed, now.failure.has_value());
        });
      },
      [&tester] { return tester.state().failure.has_value(); },
      [&](bool interrupted) {
        return SaveAndSend(run, {tester.state(), run.seed, interrupted}, sink);
      },
      sink);
}

}  // namespace blizzard::service
