#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sys/resource.h>

#include <csignal>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/runner/attempt.h"
#include "service/runner/runner.h"
#include "service/runner/scratch_folder.h"

namespace blizzard::service {
namespace {

supervisor::Limits BuildLimits(const Language& language) {
  return {.cpu_seconds = language.build_seconds,
          .wall_seconds = 4 * language.build_seconds,
          .memory_kib = 2 << 20,
          .output_bytes = 1 << 20};
}

std::string WhyStepFailed(const ProcessResult& step, const supervisor::Limits& limits) {
  if (step.figures.exceeded != supervisor::Exceeded::kNothing) {
    return absl::StrCat("error: the build passed a limit: ", limits.cpu_seconds, " s CPU, ",
                        limits.wall_seconds, " s wall or ", limits.memory_kib >> 10,
                        " MiB memory\n", step.errors);
  }
  if (step.figures.exec_error != 0) {
    return "cannot start: " + std::generic_category().message(step.figures.exec_error);
  }
  const std::string said =
      step.errors + step.output.Start(supervisor::kKeptErrorBytes).value_or("");
  return said.empty() ? "the command failed, and printed nothing" : said;
}

// How many tries of one build have failed in each way.
struct BuildFailures {
  int ordinary = 0;
  int killed = 0;
  int stalled = 0;
};

// A stall takes minutes, so it gets fewer tries.
constexpr int kMaxKilledBuilds = 3;
constexpr int kMaxStalledBuilds = 2;

bool WasCostly(const supervisor::Figures& build, const supervisor::Limits& limits) {
  return build.cpu_seconds > limits.cpu_seconds / 3 ||
         build.peak_memory_kib > limits.memory_kib / 2;
}

std::string TooLarge(const RunOptions& options) {
  return absl::StrCat("error: the program is too large: over ", options.program_mib,
                      " MiB once built. A large array with an initial value, such as = {1}, is "
                      "stored whole in the program; fill it at run time instead");
}

class BuiltSolution final : public SourceSolution {
 public:
  BuiltSolution(std::shared_ptr<const Toolchain> tools, Sources sources, BuildCache cache,
                std::shared_ptr<PrecompiledHeader> header = nullptr, std::stop_token stop = {})
      : tools_(std::move(tools)),
        header_(std::move(header)),
        sources_(std::move(sources)),
        cache_(std::move(cache)),
        stop_(std::move(stop)),
        limits_(LimitsFor(tools_->options(), tools_->language().cpu_seconds)) {
    for (const auto& [path, text] : sources_.files)
      trace_reader_.Add(path, sources_.own_paths.at(path), text);
  }

  Labels Identify() const override {
    Digest digest;
    digest.Add(tools_->commands());
    digest.Add(tools_->sandboxed() ? "sandboxed" : "");
    for (const auto& [path, text] : sources_.files) {
      digest.Add(path);
      digest.Add(text);
    }
    return {{kSolutionLabel, digest.Hex()},
            {kLimitsLabel, tools_->options().Describe(tools_->language().cpu_seconds)}};
  }

  absl::Status Build() override { return BuildOnce(/*alone=*/true); }
  absl::Status BuildAmongOthers() override { return BuildOnce(/*alone=*/false); }

  std::string toolchain() const override { return tools_->Name(); }
  std::string build_failure() const override { return failure_; }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& input) const override {
    if (!failure_.empty()) return Execution{CompileError(failure_)};
    const std::optional<Launcher>& shared = test.source().sample() ? for_samples_ : for_hidden_;
    ASSIGN_OR_RETURN(const ProcessResult result, shared ? RunStep(*shared, *folder_, limits_, input)
                                                        : RunAlone(limits_, input));
    return AttemptOf(result, limits_, trace_reader_);
  }

  std::optional<Execution> RunAgain(const Bytes& input, Rerun how) const override {
    const BuiltSolution* const built = how == Rerun::kPlain ? this : BuiltFor(how);
    if (built == nullptr || built->folder_ == nullptr) return std::nullopt;
    const absl::StatusOr<ProcessResult> result = built->RunAlone(built->limits_, input);
    return result.ok() ? std::optional(AttemptOf(*result, built->limits_, trace_reader_))
                       : std::nullopt;
  }

  v1::File SourceFile(const std::string& path) const override {
    const auto found = sources_.files.find(path);
    return found == sources_.files.end() ? v1::File()
                                         : MakeFile(sources_.own_paths.at(path), found->second);
  }

  absl::StatusOr<Invoked> Invoke(const Invocation& invocation) const override {
    constexpr int64_t kMaxWrittenBytes = 8 << 20;
    ASSIGN_OR_RETURN(const auto given, ScratchFolder::Create(tools_->gives_up_root()));
    ASSIGN_OR_RETURN(const auto working, ScratchFolder::Create(tools_->gives_up_root()));
    for (const auto& [name, bytes] : invocation.files) RETURN_IF_ERROR(given->Write(name, bytes));
    Launch launch = tools_->InvokeLaunch(sources_, folder_->path(), given->path(), working->path());
    for (const std::string& word : invocation.arguments)
      launch.command.push_back(invocation.files.contains(word) ? given->path() + '/' + word : word);
    launch.stop = invocation.stop;
    ASSIGN_OR_RETURN(const ProcessResult result, RunStep(Launcher(std::move(launch)), *folder_,
                                                         invocation.limits, invocation.input));
    return Invoked{AttemptOf(result, invocation.limits, trace_reader_),
                   working->Read(kMaxWrittenBytes)};
  }

  // For a toolchain's test program: returns why it does not build and print 1, or an empty string.
  absl::StatusOr<std::string> SelfTest() {
    RETURN_IF_ERROR(Build());
    if (!failure_.empty()) return "the build failed: " + failure_;
    const supervisor::Limits limits = BuildLimits(tools_->language());
    ASSIGN_OR_RETURN(const ProcessResult result, RunAlone(limits, ""));
    if (!result.succeeded()) return "the run failed: " + WhyStepFailed(result, limits);
    ASSIGN_OR_RETURN(const std::string output, result.output.Start());
    return absl::StripAsciiWhitespace(output) == "1" ? "" : "the run printed other text";
  }

 private:
  // It is built when first needed. If that fails, there is just less to say.
  const BuiltSolution* BuiltFor(Rerun how) const {
    DiagnosticBuild& build = how == Rerun::kTraced ? traced_ : sanitized_;
    std::call_once(build.once, [&] {
      Sources sources = sources_;
      std::optional<Toolchain> tools =
          how == Rerun::kTraced ? tools_->Traced(sources) : tools_->Sanitized();
      if (!tools || folder_ == nullptr) return;
      build.solution =
          std::make_unique<BuiltSolution>(std::make_shared<const Toolchain>(*std::move(tools)),
                                          std::move(sources), BuildCache(), nullptr, stop_);
      build.solution->BuildAmongOthers().IgnoreError();
    });
    return build.solution.get();
  }

  absl::Status BuildOnce(bool alone) {
    if (folder_ != nullptr || !failure_.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto folder, ScratchFolder::Create(tools_->gives_up_root()));
    ASSIGN_OR_RETURN(failure_, BuildIn(*folder, alone));
    if (!failure_.empty()) return absl::OkStatus();
    folder_ = std::move(folder);
    if (!tools_->sandboxed()) return absl::OkStatus();
    const Launch launch = Stoppable(tools_->RunLaunch(sources_, folder_->path(), ""));
    for_samples_.emplace(launch);
    for_hidden_.emplace(launch);
    return absl::OkStatus();
  }

  // Returns why the solution does not compile, or an empty string if it does.
  absl::StatusOr<std::string> BuildIn(const ScratchFolder& folder, bool alone) const {
    for (const auto& [path, text] : sources_.files) {
      const absl::Status written = folder.Write(path, text);
      if (absl::IsInvalidArgument(written)) return std::string(written.message());
      RETURN_IF_ERROR(written);
    }
    ASSIGN_OR_RETURN(const std::unique_ptr<ScratchFolder> scratch, ScratchUnlessSandboxed());
    const std::string scratch_path = scratch ? scratch->path() : "";
    const std::optional<Launch> step = tools_->BuildLaunch(sources_, folder.path(), scratch_path);
    if (!step) return "";
    ASSIGN_OR_RETURN(const bool restored, RestoreBuild(folder));
    if (restored) return "";
    const RunOptions& options = tools_->options();
    supervisor::Limits limits = BuildLimits(tools_->language());
    limits.file_bytes = int64_t{options.program_mib} << 20;
    const int64_t source_bytes = folder.Size();
    ASSIGN_OR_RETURN(const ProcessResult built,
                     Compile(*step, folder, scratch_path, limits, alone));
    if (built.succeeded()) {
      if (folder.Size() - source_bytes > limits.file_bytes) return TooLarge(options);
      SaveBuild(folder);
      return "";
    }
    if (!built.figures.file_too_large) return WhyStepFailed(built, limits);
    rlimit own = {};
    getrlimit(RLIMIT_FSIZE, &own);
    if (std::cmp_greater_equal(own.rlim_max, limits.file_bytes)) return TooLarge(options);
    return absl::FailedPreconditionError(
        "a build met this shell's limit on file size; raise it with ulimit -f");
  }

  // Returns a build that has succeeded, or whose failure is the program's own. The compiler's words
  // are never asked, since the source can put any in them. A failure stands if it has passed one of
  // the program's limits, or has happened twice with no signal, no stall and room on the disk.
  //
  // Only the first try has the precompiled header. So that can neither fail a student nor change
  // the compiler's messages. But a failure that has used much of the limit is not tried again.
  absl::StatusOr<ProcessResult> Compile(const Launch& step, const ScratchFolder& folder,
                                        const std::string& scratch,
                                        const supervisor::Limits& limits, bool alone) const {
    std::string header = header_ ? header_->FolderFor(sources_) : "";
    for (BuildFailures failures;; header.clear()) {
      const Launcher launcher(Stoppable(
          header.empty() ? step : *tools_->BuildLaunch(sources_, folder.path(), scratch, header)));
      absl::StatusOr<ProcessResult> built = RunStep(launcher, folder, limits, "");
      if (!built.ok() && !header.empty()) continue;
      if (!built.ok() || built->succeeded()) return built;
      ASSIGN_OR_RETURN(const bool stands, FailureStands(*built, limits, alone, failures));
      if (stands && (header.empty() || WasCostly(built->figures, limits))) return built;
    }
  }

  // False if another try is wanted, and an error once the machine has spoilt too many.
  absl::StatusOr<bool> FailureStands(const ProcessResult& built, const supervisor::Limits& limits,
                                     bool alone, BuildFailures& failures) const {
    if (built.figures.exceeded == supervisor::Exceeded::kWallTime) {
      if (++failures.stalled < kMaxStalledBuilds) return false;
      return Disturbed(absl::StrCat("the compiler stalled for ", limits.wall_seconds, " s, twice"));
    }
    if (built.figures.exceeded != supervisor::Exceeded::kNothing || built.figures.file_too_large)
      return true;
    if (built.seems_signalled()) {
      if (!alone) return absl::ResourceExhaustedError("other builds may have taken the memory");
      if (++failures.killed < kMaxKilledBuilds) return false;
      return Disturbed("something keeps killing the compiler, as a machine short of memory does");
    }
    // A compiler removes its files when it fails, so the disk is to blame unless it has room for
    // all that the builds may write. Outside a sandbox, that is also the assembly and the object
    // file.
    const int files = tools_->sandboxed() ? 1 : 3;
    const int builds = alone ? 1 : tools_->options().jobs;
    RETURN_IF_ERROR(ScratchFolder::CheckRoom(limits.file_bytes * files * builds));
    return ++failures.ordinary == 2 || WasCostly(built.figures, limits);
  }

  // A sandbox has its own.
  absl::StatusOr<std::unique_ptr<ScratchFolder>> ScratchUnlessSandboxed() const {
    if (tools_->sandboxed()) return nullptr;
    return ScratchFolder::Create(tools_->gives_up_root());
  }

  // False if the cache has no build.
  absl::StatusOr<bool> RestoreBuild(const ScratchFolder& folder) const {
    const Files built = cache_.load ? cache_.load(tools_->Fingerprint()) : Files();
    if (!CheckFiles(built).ok()) return false;
    for (const v1::File& file : built) RETURN_IF_ERROR(folder.Write(file.name(), file.content()));
    return true;
  }

  // A build that is large, or that would not work in another folder, is not kept.
  void SaveBuild(const ScratchFolder& folder) const {
    if (!cache_.save) return;
    Files built;
    for (auto& [name, bytes] : folder.Read(2 * kMaxSubmittedBytes)) {
      if (const auto source = sources_.files.find(name);
          source != sources_.files.end() && source->second == bytes)
        continue;
      if (!IsUtf8(name) || absl::StrContains(bytes, folder.path())) return;
      v1::File& file = *built.Add();
      file.set_name(name);
      file.set_content(std::move(bytes));
    }
    if (CheckFiles(built).ok()) cache_.save(tools_->Fingerprint(), std::move(built));
  }

  Launch Stoppable(Launch launch) const {
    launch.stop = stop_;
    return launch;
  }

  // In a sandbox or a working folder of its own.
  absl::StatusOr<ProcessResult> RunAlone(const supervisor::Limits& limits,
                                         const Bytes& input) const {
    ASSIGN_OR_RETURN(const std::unique_ptr<ScratchFolder> scratch, ScratchUnlessSandboxed());
    const Launch launch =
        tools_->RunLaunch(sources_, folder_->path(), scratch ? scratch->path() : "");
    return RunStep(Launcher(Stoppable(launch)), *folder_, limits, input);
  }

  // Also removes the temporary folder's path from error messages, where it only takes up room.
  absl::StatusOr<ProcessResult> RunStep(const Launcher& step, const ScratchFolder& folder,
                                        const supervisor::Limits& limits,
                                        const Bytes& input) const {
    ASSIGN_OR_RETURN(ProcessResult result, step.Run(limits, input));
    const std::string top = tools_->sandboxed() ? Sandbox::kSolutionFolder : folder.path();
    // A compiler or an interpreter is the machine's, and may have gone since it was found.
    if (const std::string& program = step.launch().command.front();
        result.figures.exec_error != 0 && !program.starts_with(top + '/')) {
      return absl::FailedPreconditionError(absl::StrCat(
          "cannot start ", program, ": ",
          std::generic_category().message(result.figures.exec_error),
          tools_->sandboxed() ? "; --sandbox-read can show the sandbox more files" : ""));
    }
    absl::StrReplaceAll({{top + '/', ""}}, &result.errors);
    return result;
  }

  const std::shared_ptr<const Toolchain> tools_;
  const std::shared_ptr<PrecompiledHeader> header_;  // May be null.
  const Sources sources_;
  const BuildCache cache_;
  const std::stop_token stop_;
  const supervisor::Limits limits_;
  std::unique_ptr<ScratchFolder> folder_;  // Null until the build has succeeded.
  std::optional<Launcher> for_samples_;    // Both from then on, if there is a sandbox.
  std::optional<Launcher> for_hidden_;
  std::string failure_;
  StackTraceReader trace_reader_;

  struct DiagnosticBuild {
    std::once_flag once;
    std::unique_ptr<BuiltSolution> solution;
  };
  mutable DiagnosticBuild sanitized_;
  mutable DiagnosticBuild traced_;
};

absl::StatusOr<std::shared_ptr<const Toolchain>> VerifiedToolchain(
    const Language& language, const RunOptions& options, const std::optional<Sandbox>& sandbox) {
  ASSIGN_OR_RETURN(Toolchain found, Toolchain::Find(language, options, sandbox));
  auto tools = std::make_shared<const Toolchain>(std::move(found));
  if (language.test_program.empty()) return tools;
  v1::RunSettings settings;
  EntryFor(language.name, settings).add_suffixes(language.suffixes.front());
  ASSIGN_OR_RETURN(Sources trial,
                   ArrangeSources({{"main" + language.suffixes.front(), language.test_program}},
                                  Languages(settings)));
  ASSIGN_OR_RETURN(const std::string fault, BuiltSolution(tools, std::move(trial), {}).SelfTest());
  if (fault.empty()) return tools;
  const std::string line = absl::StrReplaceAll(absl::StripAsciiWhitespace(fault), {{"\n", "; "}});
  return absl::FailedPreconditionError(
      absl::StrCat("the tools for ", language.title, " fail on a correct program",
                   sandbox ? " in the sandbox, where --sandbox-read can show what they lack" : "",
                   "; ", line.substr(0, 1000)));
}

}  // namespace

absl::Status Runner::Prepare(const Language& language) {
  if (toolchains_.contains(language.name)) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto tools, VerifiedToolchain(language, options_, sandbox_));
  toolchains_[language.name] = {tools, PrecompiledHeader::For(tools)};
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<SourceSolution>> Runner::FromSources(Sources sources,
                                                                    BuildCache cache,
                                                                    const std::stop_token& stop) {
  RETURN_IF_ERROR(Prepare(sources.language));
  const auto& [tools, header] = toolchains_[sources.language.name];
  return std::make_unique<BuiltSolution>(tools, std::move(sources), std::move(cache), header, stop);
}

}  // namespace blizzard::service
