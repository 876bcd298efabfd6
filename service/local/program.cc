#include "service/local/program.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <system_error>

#include "proto/support/status_macros.h"
#include "service/input/settings.h"
#include "service/input/source_reader.h"
#include "service/judge/cores.h"
#include "service/local/case_count.h"
#include "service/local/saved_outputs.h"
#include "service/program/language.h"
#include "service/program/run_options.h"
#include "service/runner/runner.h"
#include "service/worker/toolchains.h"

namespace blizzard::service {

absl::StatusOr<std::optional<Sandbox>> SandboxFor(const Program& program, const CaseFiles& tests,
                                                  bool has_checker, const MessageSink& say,
                                                  bool as_nobody) {
  if (!program.wants_sandbox() && (!has_checker || program.place.no_sandbox)) return std::nullopt;
  absl::StatusOr<Sandbox> made = MakeSandbox(program.place, tests);
  if (made.ok() || program.place.insist_on_sandbox || !absl::IsFailedPrecondition(made.status()))
    return made;
  say(absl::StrCat("warning: the ", program.wants_sandbox() ? "program" : "checker",
                   " runs with no sandbox, ",
                   as_nobody ? "as the user nobody" : "with all of your rights", ", since ",
                   made.status().message()));
  return std::nullopt;
}

int JobsOf(const RunPlace& place) { return place.jobs > 0 ? place.jobs : Cores(); }

absl::StatusOr<Sandbox> MakeSandbox(const RunPlace& place, const CaseFiles& tests) {
  std::error_code error;
  std::set<std::filesystem::path> shown;
  for (const std::string& path : place.sandbox_reads)
    shown.insert(std::filesystem::canonical(path, error));
  std::set<std::string> hidden(place.secrets.begin(), place.secrets.end());
  hidden.insert(tests.paths.begin(), tests.paths.end());
  // In a folder that the user asked to show, only the test file itself is hidden.
  const auto hide = [&](const FileRef& file) {
    const std::filesystem::path real = std::filesystem::canonical(file.path(), error);
    hidden.insert(shown.contains(real.parent_path()) ? real : real.parent_path());
  };
  for (const CaseFile& file : tests.files) hide(file.file);
  for (const FileRef& answer : tests.answers) hide(answer);
  return Sandbox::Create(place.sandbox_reads, {hidden.begin(), hidden.end()});
}

absl::StatusOr<Sources> ReadProgram(const Program& program, const v1::RunSettings& settings) {
  // Untrusted code must not pull other files into the sandbox by including them.
  return ReadSources(program.source.value_or(""), Languages(Overridden(settings, program.limits)),
                     /*neighbours=*/!program.place.insist_on_sandbox);
}

absl::StatusOr<std::unique_ptr<Solution>> OpenSolution(const Program& program,
                                                       const v1::RunSettings& settings,
                                                       CaseFiles& tests,
                                                       const std::optional<Sandbox>& available,
                                                       bool as_nobody) {
  for (const v1::Language& language : program.limits.languages())
    RETURN_IF_ERROR(CheckLanguage(language));
  tests.needs_answers = false;
  const std::optional<Sandbox> sandbox = program.wants_sandbox() ? available : std::nullopt;
  const auto limits_of = [&](const std::string& language) {
    RunOptions limits = RunOptions::From(Overridden(settings, program.limits), language);
    limits.jobs = JobsOf(program.place);
    limits.as_nobody = as_nobody && !sandbox;
    return limits;
  };
  if (program.attempts) return SavedOutputs(*program.attempts, limits_of(""), tests);
  const auto open = [&]() -> absl::StatusOr<std::unique_ptr<Solution>> {
    if (program.command) return Runner(limits_of(""), sandbox).FromCommand(*program.command);
    const absl::StatusOr<Sources> sources = ReadProgram(program, settings);
    if (sources.ok())
      return Runner(limits_of(sources->language.name), sandbox).FromSources(*sources);
    return absl::InvalidArgumentError(
        absl::StrCat("--source ", program.source.value_or(""), ": ", sources.status().message()));
  };
  ASSIGN_OR_RETURN(std::unique_ptr<Solution> solution, open());
  return program.case_count ? WithCaseCount(std::move(solution)) : std::move(solution);
}

absl::StatusOr<std::unique_ptr<Solution>> BuiltWithoutTests(const Program& program,
                                                            const MessageSink& say) {
  CaseFiles no_tests;
  ASSIGN_OR_RETURN(const std::optional<Sandbox> sandbox,
                   SandboxFor(program, no_tests, /*has_checker=*/false, say));
  ASSIGN_OR_RETURN(std::unique_ptr<Solution> solution,
                   OpenSolution(program, {}, no_tests, sandbox));
  RETURN_IF_ERROR(BuildAndShowErrors(*solution, say));
  return solution;
}

absl::StatusOr<TestKit> KitFor(const TestSource& tests, const Settings& settings,
                               const std::optional<Sandbox>& sandbox) {
  TestKit kit = tests.Kit();
  if (!settings.checker) return kit;
  ASSIGN_OR_RETURN(std::shared_ptr<Checker> checker,
                   Toolchains(sandbox, /*jobs=*/1, /*trusted=*/true)
                       .CheckerFor(settings.checker->checker, settings.run));
  RETURN_IF_ERROR(checker->Build());
  kit.run_checker = std::bind_front(&Checker::Run, std::move(checker), std::stop_token());
  return kit;
}

absl::StatusOr<std::optional<v1::File>> ReadSettingsFile(const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  TextFile file(*path, TextFile::Accept::kAnyStream);
  std::string text = file.ReadAtLeast(1 << 20);  // Its reader refuses more.
  if (const auto& error = file.error())
    return absl::InvalidArgumentError(file.name() + ": " + error->message);
  return MakeFile(file.name(), std::move(text));
}

absl::Status BuildAndShowErrors(Solution& solution, const MessageSink& say) {
  RETURN_IF_ERROR(solution.Build());
  const std::string messages = absl::StrReplaceAll(solution.build_failure(), {{"\t", " "}});
  for (const absl::string_view line : absl::StrSplit(messages, '\n', absl::SkipEmpty()))
    say({line.data(), line.size()});
  return absl::OkStatus();
}

}  // namespace blizzard::service
