#include "client/solution/toolchain.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "client/solution/command_words.h"
#include "engine/text/utf8.h"

namespace blizzard::client {
namespace {

// With less, Java does not start at all, and could not show that it needs more.
constexpr int kLeastHeapMib = 16;

// So that a student's file name cannot pass for an option.
std::string AsArgument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

// After the system's folders, so that a student's own string.h hides nothing.
Words IncludeOptions(const Sources& sources) {
  std::set<std::string> options;
  for (const auto& [path, text] : sources.files) {
    if (IsHeader(path)) options.insert("-idirafter./" + path.substr(0, path.rfind('/') + 1));
  }
  return {options.begin(), options.end()};
}

// Compilers then speak English and UTF-8, and their temporary files go with the folder.
Launch Unconfined(Words command, const std::string& folder) {
  Words environment = CallersEnvironment();
  std::erase_if(environment, [](const std::string& entry) {
    return entry.starts_with("LC_ALL=") || entry.starts_with("TMPDIR=");
  });
  environment.insert(environment.end(), {"LC_ALL=C.UTF-8", "TMPDIR=" + folder});
  return {.command = std::move(command), .environment = std::move(environment), .folder = folder};
}

}  // namespace

absl::Status CheckCommandOverride(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || LanguageNamed(text.substr(0, equals)) == nullptr) {
    return absl::InvalidArgumentError(Quoted(text) +
                                      " does not start with c=, cpp=, python= or java=");
  }
  return SplitCommand(text) ? absl::OkStatus()
                            : absl::InvalidArgumentError(Quoted(text) + " leaves a quote open");
}

absl::StatusOr<Toolchain> Toolchain::Find(const Language& language, const RunOptions& options,
                                          std::optional<Sandbox> sandbox) {
  Toolchain tools;
  tools.language_ = &language;
  tools.options_ = options;
  tools.sandbox_ = std::move(sandbox);
  absl::Status found =
      tools.Adopt(language.build, options.build_commands, "--build-command", tools.build_);
  found.Update(tools.Adopt(language.run, options.run_commands, "--run-command", tools.run_));
  if (!found.ok()) return found;
  if (tools.run_.empty()) return absl::InvalidArgumentError("--run-command names no command");
  return tools;
}

absl::Status Toolchain::Adopt(std::string_view usual, const Words& overrides, const char* flag,
                              Words& command) {
  const std::string key = std::string(language_->name) + '=';
  std::string text(usual);
  for (const std::string& given : overrides) {
    if (given.starts_with(key)) text = given.substr(key.size());
  }
  recipe_ += text + '\n';
  command = SplitCommand(text).value_or(Words());
  if (command.empty() || command.front().starts_with('{')) return absl::OkStatus();
  if (const auto known = found_.find(command.front()); known != found_.end()) {
    command.front() = known->second;
    return absl::OkStatus();
  }
  const std::optional<Tool> tool = FindTool(command.front());
  if (!tool) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "cannot find %s, which %s needs; install it, or name another with %s '%s...'",
        command.front(), std::string(language_->title), flag, key));
  }
  found_[command.front()] = tool->path;
  command.front() = tool->path;
  if (sandbox_) sandbox_->Show(*tool);
  return absl::OkStatus();
}

Words Toolchain::Expand(const Words& command, const Sources& sources,
                        const std::string& folder) const {
  const std::string top = sandbox_ ? Sandbox::kSolutionFolder : folder;
  Words words;
  for (const std::string& word : command) {
    if (word == "{sources}") {
      std::ranges::transform(sources.units, std::back_inserter(words), AsArgument);
    } else if (word == "{includes}") {
      std::ranges::copy(IncludeOptions(sources), std::back_inserter(words));
    } else {
      words.push_back(absl::StrReplaceAll(
          word, {{"{folder}", top},
                 {"{program}", top + "/.program"},
                 {"{main}", AsArgument(sources.main)},
                 {"{class}", AsArgument(sources.main_class)},
                 {"{memory}", std::to_string(std::max(options_.memory_mib, kLeastHeapMib))}}));
    }
  }
  return words;
}

std::optional<Launch> Toolchain::BuildStep(const Sources& sources,
                                           const std::string& folder) const {
  if (build_.empty()) return std::nullopt;
  Words command = Expand(build_, sources, folder);
  if (!sandbox_) return Unconfined(std::move(command), folder);
  return sandbox_->Enclose(
      std::move(command),
      {.solution = folder, .writable = true, .working_folder = Sandbox::kSolutionFolder});
}

Launch Toolchain::RunStep(const Sources& sources, const std::string& folder,
                          const std::string& scratch) const {
  Words command = Expand(run_, sources, folder);
  if (!sandbox_) return Unconfined(std::move(command), scratch);
  return sandbox_->Enclose(std::move(command), {.solution = folder});
}

}  // namespace blizzard::client
