#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <initializer_list>
#include <memory>
#include <system_error>
#include <utility>

#include "service/base/digest.h"
#include "service/base/status_macros.h"
#include "service/runner/attempt.h"
#include "service/runner/runner.h"
#include "service/runner/scratch_folder.h"

namespace blizzard::service {
namespace {

constexpr supervisor::Limits kBuildLimits = {
    .cpu_seconds = 30, .wall_seconds = 120, .memory_kib = 2 << 20, .output_bytes = 1 << 20};

std::string WhyStepFailed(const ProcessResult& step) {
  if (step.figures.exceeded != supervisor::Exceeded::kNothing) {
    return absl::StrCat("error: the build passed a limit: ", kBuildLimits.cpu_seconds, " s CPU, ",
                        kBuildLimits.wall_seconds, " s wall or ", kBuildLimits.memory_kib >> 10,
                        " MiB memory\n", step.errors);
  }
  if (step.figures.exec_error != 0) {
    return "cannot start: " + std::generic_category().message(step.figures.exec_error);
  }
  const std::string said = step.errors + step.output.substr(0, supervisor::kKeptErrorBytes);
  return said.empty() ? "the command failed, and printed nothing" : said;
}

// A compiler's exit code does not say why a write failed, but it passes on the C library's words,
// which are English in the locale that builds get.
bool Mentions(const ProcessResult& build, std::initializer_list<const char*> phrases) {
  return std::ranges::any_of(phrases, [&build](const char* phrase) {
    return absl::StrContains(build.errors, phrase) || absl::StrContains(build.output, phrase);
  });
}

std::string TooLarge(const RunOptions& options) {
  return absl::StrCat("error: the program is too large: over ", options.program_mib,
                      " MiB once built. A large array with an initial value, such as = {1}, is "
                      "stored whole in the program; fill it at run time instead");
}

class BuiltSolution final : public Solution {
 public:
  BuiltSolution(std::shared_ptr<const Toolchain> tools, Sources sources)
      : tools_(std::move(tools)),
        sources_(std::move(sources)),
        limits_(LimitsFor(tools_->options(), tools_->language().cpu_seconds)) {}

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

  std::string build_failure() const override { return failure_; }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& /*test*/,
                                      const std::string& input) const override {
    if (!failure_.empty()) return CompileError(failure_);
    ASSIGN_OR_RETURN(const ProcessResult result, Run(limits_, input));
    return AttemptOf(result, limits_);
  }

  // For a toolchain's test program: returns why it does not build and print 1, or an empty string.
  absl::StatusOr<std::string> SelfTest() {
    RETURN_IF_ERROR(Build());
    if (!failure_.empty()) return "the build failed: " + failure_;
    ASSIGN_OR_RETURN(const ProcessResult result, Run(kBuildLimits, ""));
    if (!result.succeeded()) return "the run failed: " + WhyStepFailed(result);
    return absl::StripAsciiWhitespace(result.output) == "1" ? "" : "the run printed other text";
  }

 private:
  absl::Status BuildOnce(bool alone) {
    if (folder_ != nullptr || !failure_.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto folder, ScratchFolder::Create(tools_->sandboxed()));
    ASSIGN_OR_RETURN(failure_, BuildIn(*folder, alone));
    if (failure_.empty()) folder_ = std::move(folder);
    return absl::OkStatus();
  }

  // Returns why the solution does not compile, or an empty string if it does.
  absl::StatusOr<std::string> BuildIn(const ScratchFolder& folder, bool alone) const {
    for (const auto& [path, text] : sources_.files) {
      const absl::Status written = folder.Write(path, text);
      if (absl::IsInvalidArgument(written)) return std::string(written.message());
      RETURN_IF_ERROR(written);
    }
    const std::optional<Launch> step = tools_->BuildLaunch(sources_, folder.path());
    if (!step) return "";
    const RunOptions& options = tools_->options();
    supervisor::Limits limits = kBuildLimits;
    limits.file_bytes = int64_t{options.program_mib} << 20;
    const int64_t source_bytes = folder.Bytes();
    ASSIGN_OR_RETURN(const ProcessResult built, RunStep(*step, folder, limits, ""));
    if (built.succeeded()) {
      return folder.Bytes() - source_bytes > limits.file_bytes ? TooLarge(options) : "";
    }
    if (built.figures.wait_status == SIGXFSZ ||
        Mentions(built, {"File size limit exceeded", "File too large"})) {
      rlimit own = {};
      getrlimit(RLIMIT_FSIZE, &own);
      if (std::cmp_greater_equal(own.rlim_max, limits.file_bytes)) return TooLarge(options);
      return absl::FailedPreconditionError(
          "a build met this shell's limit on file size; raise it with ulimit -f");
    }
    const bool no_room = Mentions(built, {"No space left on device", "Disk quota exceeded"});
    if (!alone && (no_room || Mentions(built, {"Killed signal terminated"}))) {
      return absl::ResourceExhaustedError("other builds may have taken the disk or the memory");
    }
    // A compiler removes its files when it fails, so the disk is to blame unless it has room for
    // all that a build may write. Outside a sandbox, that is also the assembly and the object file.
    const int files = tools_->sandboxed() ? 1 : 3;
    RETURN_IF_ERROR(ScratchFolder::CheckRoom(no_room ? files * limits.file_bytes : 0));
    return no_room ? TooLarge(options) : WhyStepFailed(built);
  }

  absl::StatusOr<ProcessResult> Run(const supervisor::Limits& limits,
                                    const std::string& input) const {
    std::unique_ptr<ScratchFolder> scratch;
    if (!tools_->sandboxed()) {
      ASSIGN_OR_RETURN(scratch, ScratchFolder::Create(/*for_sandbox=*/false));
    }
    const Launch step =
        tools_->RunLaunch(sources_, folder_->path(), scratch ? scratch->path() : "");
    return RunStep(step, *folder_, limits, input);
  }

  // Also removes the temporary folder's path from error messages, where it only takes up room.
  absl::StatusOr<ProcessResult> RunStep(const Launch& step, const ScratchFolder& folder,
                                        const supervisor::Limits& limits,
                                        const std::string& input) const {
    ASSIGN_OR_RETURN(ProcessResult result, RunProcess(step, limits, input));
    const std::string top = tools_->sandboxed() ? Sandbox::kSolutionFolder : folder.path();
    absl::StrReplaceAll({{top + '/', ""}}, &result.errors);
    return result;
  }

  const std::shared_ptr<const Toolchain> tools_;
  const Sources sources_;
  const supervisor::Limits limits_;
  std::unique_ptr<ScratchFolder> folder_;  // Null until the build has succeeded.
  std::string failure_;
};

absl::StatusOr<std::shared_ptr<const Toolchain>> VerifiedToolchain(
    const Language& language, const RunOptions& options, const std::optional<Sandbox>& sandbox) {
  ASSIGN_OR_RETURN(Toolchain found, Toolchain::Find(language, options, sandbox));
  auto tools = std::make_shared<const Toolchain>(std::move(found));
  const std::string suffix(language.suffixes.substr(0, language.suffixes.find(' ')));
  ASSIGN_OR_RETURN(
      const std::string fault,
      BuiltSolution(tools, *ArrangeSources({{"main" + suffix, std::string(language.test_program)}}))
          .SelfTest());
  if (fault.empty()) return tools;
  const std::string line = absl::StrReplaceAll(absl::StripAsciiWhitespace(fault), {{"\n", "; "}});
  return absl::FailedPreconditionError(
      absl::StrCat("the tools for ", std::string(language.title), " fail on a correct program",
                   sandbox ? " in the sandbox, where --sandbox-read can show what they lack" : "",
                   "; ", line.substr(0, 1000)));
}

}  // namespace

absl::Status Runner::Prepare(const Language& language) {
  if (toolchains_.contains(&language)) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto tools, VerifiedToolchain(language, options_, sandbox_));
  toolchains_[&language] = std::move(tools);
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Solution>> Runner::FromSources(Sources sources) {
  RETURN_IF_ERROR(Prepare(*sources.language));
  const std::shared_ptr<const Toolchain> tools = toolchains_[sources.language];
  return std::make_unique<BuiltSolution>(tools, std::move(sources));
}

}  // namespace blizzard::service
