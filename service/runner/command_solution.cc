#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "proto/files/file_name.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/runner/attempt.h"
#include "service/runner/runner.h"
#include "service/runner/tool.h"

namespace blizzard::service {
namespace {

// The shell's $0. Its own error messages start with this, which tells them from the solution's.
constexpr const char* kShellName = "blizzard-shell";

bool IsFile(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

bool HasAny(const std::string& text, std::initializer_list<const char*> phrases) {
  return std::ranges::any_of(phrases,
                             [&](const char* one) { return absl::StrContains(text, one); });
}

// Returns the command as arguments if it needs no shell, which would add time to every run.
std::optional<std::vector<std::string>> WithoutShell(const std::string& command,
                                                     const std::vector<std::string>& words) {
  if (command.find_first_of("|&;<>()$`*?[#~{!\n") != std::string::npos) return std::nullopt;
  const std::optional<Tool> tool = FindTool(words.front());
  const std::string start = tool ? StartOfFile(tool->path) : "";
  if (!start.starts_with("#!") && !start.starts_with("\177ELF")) return std::nullopt;
  std::vector<std::string> direct = words;
  direct.front() = tool->path;
  return direct;
}

class ShellCommand final : public Solution {
 public:
  ShellCommand(std::string command, std::vector<std::string> words, const RunOptions& options,
               Launch launch)
      : command_(std::move(command)),
        words_(std::move(words)),
        limits_(LimitsFor(options, kSlowCpuSeconds)),
        limits_label_(options.Describe(kSlowCpuSeconds)),
        launcher_(launch),
        for_samples_(std::move(launch)) {
    for (const std::string& word : words_) {
      if (IsFile(word) && Languages().IsSource(word))
        trace_reader_.Add(word, word, StartOfFile(word, 1 << 20));
    }
  }

  Labels Identify() const override {
    Digest digest;
    digest.Add(command_);
    digest.Add(launcher_.launch().sandbox.empty() ? "" : "sandboxed");
    for (const std::string& word : words_) {
      if (IsFile(word)) digest.AddFile(word);
    }
    return {{kSolutionLabel, digest.Hex()}, {kLimitsLabel, limits_label_}};
  }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& input) const override {
    return AttemptWith(test.source().sample() ? for_samples_ : launcher_, input);
  }

  std::optional<Execution> RunAgain(const Bytes& input, Rerun how) const override {
    if (how != Rerun::kPlain) return std::nullopt;
    const absl::StatusOr<Execution> attempt = AttemptWith(Launcher(launcher_.launch()), input);
    return attempt.ok() ? std::optional(*attempt) : std::nullopt;
  }

 private:
  absl::StatusOr<Execution> AttemptWith(const Launcher& launcher, const Bytes& input) const {
    ASSIGN_OR_RETURN(const ProcessResult result, launcher.Run(limits_, input));
    const std::string why = WhyNotStarted(result);
    if (why.empty()) return AttemptOf(result, limits_, trace_reader_);
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot start the command of --run: ", why,
        launcher_.launch().sandbox.empty() ? ""
                                           : "; --sandbox-read can show the sandbox more files"));
  }

  // No exit code distinguishes a solution that failed from one that never started, so this looks
  // for the messages of shells, loaders and interpreters. Returns an empty string if it started.
  std::string WhyNotStarted(const ProcessResult& result) const {
    const supervisor::Figures& figures = result.figures;
    if (figures.exec_error != 0) {
      return absl::StrCat(words_.front(), ": ", std::generic_category().message(figures.exec_error),
                          figures.exec_error == ENOENT ? " (its interpreter may be missing)" : "");
    }
    if (result.output.size() > 0 || !WIFEXITED(figures.wait_status)) return "";
    const int code = WEXITSTATUS(figures.wait_status);
    std::string first = result.errors.substr(0, result.errors.find('\n'));
    const bool refused = code == 126 || code == 127;
    if (first.starts_with(kShellName) && (refused || code == 0 || code == 2)) {
      return "sh" + first.substr(std::string_view(kShellName).size());
    }
    if (refused && HasAny(first, {"not found", "No such file", "Permission denied"})) return first;
    if (HasAny(first, {": can't open file '", "Error: Could not find or load main class",
                       "Error: Unable to access jarfile"}) ||
        (first.starts_with(launcher_.launch().command.front() + ':') &&
         HasAny(first, {"No module named"})) ||
        (code == 2 && HasAny(first, {"nknown option"}) && HasAny(result.errors, {"usage: "}))) {
      return first;
    }
    return code == 0 ? "" : MissingScript(result.errors);
  }

  std::string MissingScript(const std::string& errors) const {
    for (const std::string& word : words_) {
      const auto scripts = {".js", ".lua", ".php", ".pl", ".py", ".rb", ".sh"};
      const bool is_script = std::ranges::count(scripts, SuffixOf(word)) > 0;
      const bool lacking = HasAny(errors, {"No such file", "Cannot find module", "not open"});
      if (is_script && lacking && !IsFile(word) && absl::StrContains(errors, word) &&
          std::ranges::count(words_, "cd") == 0) {
        return "there is no file " + word;
      }
    }
    return "";
  }

  const std::string command_;
  const std::vector<std::string> words_;
  const supervisor::Limits limits_;
  const std::string limits_label_;
  const Launcher launcher_;
  const Launcher for_samples_;
  StackTraceReader trace_reader_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Solution>> Runner::FromCommand(const std::string& command) const {
  // If a quote seems to be left open, as in a comment, the shell decides whether that is an error.
  const std::vector<std::string> words =
      SplitCommand(command, "|&;<>()").value_or(std::vector<std::string>{command});
  if (words.empty()) return absl::InvalidArgumentError("--run names no command");
  Launch launch = {
      .command = WithoutShell(command, words)
                     .value_or(std::vector<std::string>{"/bin/sh", "-c", command, kShellName}),
      .environment = CallersEnvironment()};
  if (std::optional<Sandbox> sandbox = sandbox_) {
    for (const std::string& word : words) {
      if (IsFile(word)) sandbox->Show(word);
      if (const std::optional<Tool> tool = FindTool(word)) sandbox->Show(*tool);
    }
    launch = sandbox->Wrap(launch.command, {.working_folder = std::filesystem::current_path()});
  }
  return std::make_unique<ShellCommand>(command, words, options_, std::move(launch));
}

}  // namespace blizzard::service
