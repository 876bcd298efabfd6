#include "service/program/run_options.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <utility>

#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

std::string ChosenCommand(const Language& language, std::string_view usual,
                          const std::vector<std::string>& overrides) {
  const std::string key = std::string(language.name) + '=';
  std::string command(usual);
  for (const std::string& given : overrides) {
    if (given.starts_with(key)) command = given.substr(key.size());
  }
  return command;
}

}  // namespace

RunOptions RunOptions::From(const v1::RunSettings& settings) {
  RunOptions options = {
      .build_commands = {settings.build_commands().begin(), settings.build_commands().end()},
      .run_commands = {settings.run_commands().begin(), settings.run_commands().end()}};
  if (settings.cpu_seconds() > 0) options.cpu_seconds = settings.cpu_seconds();
  if (settings.wall_seconds() > 0) options.wall_seconds = settings.wall_seconds();
  if (settings.memory_mib() > 0) options.memory_mib = settings.memory_mib();
  if (settings.output_mib() > 0) options.output_mib = settings.output_mib();
  if (settings.program_mib() > 0) options.program_mib = settings.program_mib();
  return options;
}

v1::RunSettings RunOptions::ToSettings() const {
  v1::RunSettings settings;
  settings.set_cpu_seconds(cpu_seconds.value_or(0));
  settings.set_wall_seconds(wall_seconds.value_or(0));
  settings.set_memory_mib(memory_mib);
  settings.set_output_mib(output_mib);
  settings.set_program_mib(program_mib);
  settings.mutable_build_commands()->Add(build_commands.begin(), build_commands.end());
  settings.mutable_run_commands()->Add(run_commands.begin(), run_commands.end());
  return settings;
}

std::string RunOptions::BuildCommand(const Language& language) const {
  return ChosenCommand(language, language.build, build_commands);
}

std::string RunOptions::RunCommand(const Language& language) const {
  return ChosenCommand(language, language.run, run_commands);
}

RunOptions RunOptions::For(const Language& language) const {
  RunOptions options = *this;
  options.cpu_seconds = cpu_seconds.value_or(language.cpu_seconds);
  options.build_commands = {std::string(language.name) + '=' + BuildCommand(language)};
  options.run_commands = {std::string(language.name) + '=' + RunCommand(language)};
  return options;
}

std::string RunOptions::Describe(double default_cpu_seconds) const {
  return absl::StrCat(cpu_seconds.value_or(default_cpu_seconds), " s CPU, ",
                      wall_seconds ? absl::StrCat(*wall_seconds, " s wall, ") : "", memory_mib,
                      " MiB memory, ", output_mib, " MiB output",
                      program_mib == RunOptions().program_mib
                          ? ""
                          : absl::StrCat(", ", program_mib, " MiB program"));
}

std::optional<std::vector<std::string>> SplitCommand(std::string_view command,
                                                     std::string_view also) {
  const auto among = [](char c, std::string_view set) { return set.find(c) < set.size(); };
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && (absl::ascii_isspace(c) || among(c, also))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && among(command[i + 1], "\"\\$`")));
    if (quote == 0 && among(c, "\"'")) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += escapes ? command[++i] : c;
    }
  }
  if (quote != 0) return std::nullopt;
  return words;
}

absl::Status CheckCommandOverride(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || LanguageNamed(text.substr(0, equals)) == nullptr) {
    return absl::InvalidArgumentError(Quoted(text) +
                                      " does not start with c=, cpp=, python= or java=");
  }
  return SplitCommand(text) ? absl::OkStatus()
                            : absl::InvalidArgumentError(Quoted(text) + " leaves a quote open");
}

}  // namespace blizzard::service
