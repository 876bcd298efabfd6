#include "client/solution/source_solution.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <system_error>
#include <utility>

#include "client/run/scratch_folder.h"
#include "client/solution/attempt.h"
#include "client/solution/digest.h"

namespace blizzard::client {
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

class BuiltSolution final : public Solution {
 public:
  BuiltSolution(std::shared_ptr<const Toolchain> tools, Sources sources)
      : tools_(std::move(tools)),
        sources_(std::move(sources)),
        limits_(tools_->options().LimitsFor(tools_->language().cpu_seconds)) {}

  Labels Identify() const override {
    Digest digest;
    digest.Add(tools_->recipe());
    digest.Add(tools_->sandboxed() ? "sandboxed" : "");
    for (const auto& [path, text] : sources_.files) {
      digest.Add(path);
      digest.Add(text);
    }
    return {{kSolutionLabel, digest.Hex()},
            {kLimitsLabel, tools_->options().Describe(tools_->language().cpu_seconds)}};
  }

  absl::Status Build(const Say& say) override {
    absl::StatusOr<std::unique_ptr<ScratchFolder>> made =
        ScratchFolder::Create(tools_->sandboxed());
    if (!made.ok()) return made.status();
    folder_ = *std::move(made);
    for (const auto& [path, text] : sources_.files) {
      absl::Status written = folder_->Write(path, text);
      if (absl::IsInvalidArgument(written)) return Fail(std::string(written.message()), say);
      if (!written.ok()) return written;
    }
    const std::optional<Launch> step = tools_->BuildStep(sources_, folder_->path());
    if (!step) return absl::OkStatus();
    const absl::StatusOr<ProcessResult> built = Tidied(RunProcess(*step, kBuildLimits, ""));
    if (!built.ok() || built->succeeded()) return built.status();
    if (absl::Status room = ScratchFolder::CheckRoom(); !room.ok()) return room;
    return Fail(WhyStepFailed(*built), say);
  }

  bool broken() const override { return !failure_.empty(); }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& /*test*/,
                                      const std::string& input) const override {
    if (broken()) return BrokenBuild(failure_);
    const absl::StatusOr<ProcessResult> result = Run(limits_, input);
    if (!result.ok()) return result.status();
    return AttemptOf(*result, limits_);
  }

  // Why this does not build or does not print 1, or nothing if it does.
  absl::StatusOr<std::string> Try() {
    if (absl::Status built = Build([](std::string_view) {}); !built.ok()) return built;
    if (broken()) return "the build failed: " + failure_;
    const absl::StatusOr<ProcessResult> result = Run(kBuildLimits, "");
    if (!result.ok()) return result.status();
    if (!result->succeeded()) return "the run failed: " + WhyStepFailed(*result);
    return absl::StripAsciiWhitespace(result->output) == "1" ? "" : "the run printed other text";
  }

 private:
  absl::Status Fail(std::string why, const Say& say) {
    failure_ = std::move(why);
    folder_.reset();
    for (const absl::string_view line : absl::StrSplit(failure_, '\n', absl::SkipEmpty())) {
      say(absl::StrReplaceAll(line, {{"\t", " "}}));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<ProcessResult> Run(const supervisor::Limits& limits,
                                    const std::string& input) const {
    absl::StatusOr<std::unique_ptr<ScratchFolder>> scratch = nullptr;
    if (!tools_->sandboxed()) scratch = ScratchFolder::Create(/*for_sandbox=*/false);
    if (!scratch.ok()) return scratch.status();
    const Launch step =
        tools_->RunStep(sources_, folder_->path(), *scratch ? (*scratch)->path() : "");
    return Tidied(RunProcess(step, limits, input));
  }

  // The folder's name means nothing to a reader, and there is little room.
  absl::StatusOr<ProcessResult> Tidied(absl::StatusOr<ProcessResult> result) const {
    const std::string top = tools_->sandboxed() ? Sandbox::kSolutionFolder : folder_->path();
    if (result.ok()) absl::StrReplaceAll({{top + '/', ""}}, &result->errors);
    return result;
  }

  const std::shared_ptr<const Toolchain> tools_;
  const Sources sources_;
  const supervisor::Limits limits_;
  std::unique_ptr<ScratchFolder> folder_;
  std::string failure_;
};

class NoSolution final : public Solution {
 public:
  explicit NoSolution(std::string why) : why_(std::move(why)) {}

  bool broken() const override { return true; }

  Labels Identify() const override {
    Digest digest;
    digest.Add(why_);
    return {{kSolutionLabel, digest.Hex()}};
  }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& /*test*/,
                                      const std::string& /*input*/) const override {
    return BrokenBuild(why_);
  }

 private:
  const std::string why_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Toolchain>> ProvenToolchain(
    const Language& language, const RunOptions& options, const std::optional<Sandbox>& sandbox) {
  absl::StatusOr<Toolchain> found = Toolchain::Find(language, options, sandbox);
  if (!found.ok()) return found.status();
  auto tools = std::make_shared<const Toolchain>(*std::move(found));
  const std::string suffix(language.suffixes.substr(0, language.suffixes.find(' ')));
  const absl::StatusOr<std::string> fault =
      BuiltSolution(tools, *ArrangeSources({{"main" + suffix, std::string(language.trial)}})).Try();
  if (!fault.ok()) return fault.status();
  if (fault->empty()) return tools;
  const std::string line = absl::StrReplaceAll(absl::StripAsciiWhitespace(*fault), {{"\n", "; "}});
  return absl::InvalidArgumentError(
      absl::StrCat("the tools for ", std::string(language.title), " fail on a correct program",
                   sandbox ? " in the sandbox, where --sandbox-read can show what they lack" : "",
                   "; ", line.substr(0, 1000)));
}

std::unique_ptr<Solution> SourceSolution(std::shared_ptr<const Toolchain> tools, Sources sources) {
  return std::make_unique<BuiltSolution>(std::move(tools), std::move(sources));
}

std::unique_ptr<Solution> MissingSolution(const std::string& why) {
  return std::make_unique<NoSolution>(why);
}

}  // namespace blizzard::client
