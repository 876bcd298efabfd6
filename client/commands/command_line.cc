#include "client/commands/command_line.h"

#include <absl/strings/str_join.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "engine/text/utf8.h"
#include "proto/support/status_macros.h"
#include "service/program/language.h"

namespace blizzard::client {
namespace {

constexpr const char* kFooter = R"(Examples:
  blizzard judge tests/
  blizzard judge tests/ --source main.cpp
  blizzard grade submissions/ --tests tests/
  blizzard hunt --source main.py --html replay.html
  blizzard solve < case.in
  blizzard submit tests/ --id week-3 && blizzard results week-3 --wait
  blizzard judge --help

Exit codes:
  0  every case is solved or accepted, or the whole class is graded
  1  a case failed or is invalid, hunt found a failure, or audit a weakness
  2  wrong usage, no case found, or a compiler or command that cannot start
  3  judging did not finish)";

// CLI11 wants the arguments in reverse, and would read a path such as "[BOJ]" as a list. Appending
// a NUL, which no real argument can hold, prevents that. Unescape removes it.
std::vector<std::string> EscapedInReverse(int argc, char** argv) {
  std::vector<std::string> arguments;
  while (--argc > 0) {
    if (arguments.emplace_back(argv[argc]).ends_with(']')) arguments.back() += '\0';
  }
  return arguments;
}

std::string Unescape(std::string argument) {
  if (argument.ends_with('\0')) argument.pop_back();
  return argument;
}

template <typename T>
CLI::Option* Add(CLI::App& app, const Flags::Help& help, T& value) {
  return app.add_option(help.name, value, help.text)->type_name(help.value)->transform(Unescape);
}

CLI::Validator OneOf(const std::vector<std::string>& choices) {
  return {[choices](const std::string& value) {
            return std::ranges::find(choices, value) != choices.end()
                       ? ""
                       : Quoted(value) + " is not one of " + absl::StrJoin(choices, ", ");
          },
          ""};
}

// Written so that NaN is out of range too.
template <typename T>
CLI::Validator Between(T least, T most, const std::string& what) {
  return {[=](const std::string& text) {
            T value = {};
            const bool valid =
                CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
            return valid ? "" : Quoted(text) + " is not " + what;
          },
          ""};
}

std::string InsteadOfCommand(const std::string& word) {
  if (service::Languages().OfFile(word) != nullptr) return ". " + CommandsForProgram("", word);
  std::error_code error;
  if (std::filesystem::exists(word, error))
    return ". To judge these tests: blizzard judge " + ShellWord(word);
  return "; see blizzard --help";
}

// CLI11's own words for a repeated flag are "At Most 1 required but received 2".
std::string Reworded(const std::string& error) {
  const size_t cause = error.find(": At Most 1 required");
  return cause == std::string::npos ? error : error.substr(0, cause) + " may be given only once";
}

// For a command that was given a program and no tests.
std::vector<std::string> InsteadOfTests(const CLI::App& command) {
  const CLI::Option* const tests = command.get_option_no_throw("PATH");
  if (tests == nullptr || !tests->empty()) return {};
  for (const std::string flag : {"--source", "--run"}) {
    const CLI::Option* const program = command.get_option_no_throw(flag);
    if (program == nullptr || program->empty()) continue;
    return {"with no tests of your own, use: blizzard hunt " + flag + ' ' +
            ShellWord(program->results().front())};
  }
  return {};
}

ExitCode FlushAndExit(absl::StatusOr<ExitCode> code, Console& console) {
  if (absl::Status flushed = console.Flush(); code.ok() && !flushed.ok()) code = flushed;
  if (code.ok()) return *code;
  console.Say(std::string(code.status().message()));
  return ExitCodeFor(code.status());
}

}  // namespace

void Flags::Switch(const std::string& name, const std::string& text, bool& on,
                   const std::string& variable) {
  app_.add_flag(name, on, text)->envname(variable);
}

void Flags::Text(const Help& help, std::optional<std::string>& value, const std::string& variable) {
  Add(app_, help, value)->envname(variable);
}

void Flags::Texts(const Help& help, std::vector<std::string>& values) {
  Add(app_, help, values)->allow_extra_args(false);
}

void Flags::Required(const Help& help, std::string& value) { Add(app_, help, value)->required(); }

void Flags::Required(const Help& help, std::vector<std::string>& values) {
  Add(app_, help, values)->required();
}

void Flags::Choice(const Help& help, const std::vector<std::string>& choices, std::string& value) {
  Add(app_, {help.name, help.value, help.text + ": " + absl::StrJoin(choices, ", ")}, value)
      ->check(OneOf(choices))
      ->capture_default_str();
}

void Flags::Choices(const Help& help, const std::vector<std::string>& choices,
                    std::vector<std::string>& values) {
  Add(app_, help, values)->allow_extra_args(false)->delimiter(',')->check(OneOf(choices));
}

void Flags::Integer(const Help& help, int least, int most, int& value) {
  // CLI11 would read 010 as octal.
  const auto without_padding = [](std::string text) {
    while (text.size() > 1 && text[0] == '0') text.erase(0, 1);
    return text;
  };
  Add(app_, help, value)
      ->transform(without_padding)
      ->check(Between(least, most,
                      "an integer from " + std::to_string(least) + " to " + std::to_string(most)));
}

void Flags::Number(const Help& help, int most, std::optional<double>& value) {
  Add(app_, help, value)
      ->check(Between<double>(0, most, "a number from 0 to " + std::to_string(most)));
}

void Flags::Seconds(const Help& help, double& value) {
  Add(app_, help, value)->check(Between(0.0, 1e9, "a number of seconds"))->capture_default_str();
}

void Flags::Seconds(const Help& help, std::optional<double>& value) {
  Add(app_, help, value)->check(Between(0.0, 1e9, "a number of seconds"));
}

void Flags::TimeLimit(const Help& help, std::optional<double>& seconds) {
  Add(app_, help, seconds)->check(Between(0.001, 86400.0, "from 0.001 to 86400 seconds"));
}

void Flags::Check(const std::string& name,
                  const std::function<absl::Status(const std::string&)>& check) {
  app_.get_option(name)->check(
      [check](const std::string& value) { return std::string(check(value).message()); });
}

void Flags::AtMostOne(const std::vector<std::string>& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    for (size_t j = 0; j < i; ++j) app_.get_option(names[i])->excludes(names[j]);
  }
}

absl::StatusOr<ExitCode> PrintAndExit(Console& console, std::string_view text, ExitCode code) {
  RETURN_IF_ERROR(console.Print(text));
  return code;
}

std::string CommandsForProgram(const std::string& command, const std::string& path) {
  const std::string file = ShellWord(path);
  const std::string hand_in = "To hand it in: blizzard handin ASSIGNMENT " + file + ". ";
  return (command == "submit" ? hand_in : "") + "To look for a case that it fails: blizzard hunt " +
         file + ". To run it on tests: blizzard judge TESTS --source " + file;
}

ExitCode RunCommandLine(int argc, char** argv,
                        const std::vector<std::unique_ptr<Command>>& commands) {
  CLI::App app("Judges test cases for Baekjoon 21611, \"Wizard Shark and Blizzard\".", "blizzard");
  app.set_version_flag("--version", "blizzard " BLIZZARD_VERSION);
  app.require_subcommand(0, 1);
  app.footer(kFooter);
  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Help help = command->help();
    Flags flags(*app.add_subcommand(help.name, help.summary)->footer("Examples:" + help.examples));
    command->Declare(flags);
  }

  Console console;
  const std::string first = argc > 1 ? argv[1] : "--help";
  const auto is_named = [&first](const auto& command) { return command->help().name == first; };
  if (!first.starts_with('-') && std::ranges::none_of(commands, is_named)) {
    console.Say("there is no command " + Quoted(first) + InsteadOfCommand(first));
    return ExitCode::kUsage;
  }
  try {
    app.parse(EscapedInReverse(argc, argv));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return FlushAndExit(ExitCode::kPassed, console);
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    console.Say(Reworded(error.what()) + "; see blizzard " +
                (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help");
    if (!chosen.empty()) console.SayEach(InsteadOfTests(*chosen.front()));
    return ExitCode::kUsage;
  }
  for (const std::unique_ptr<Command>& command : commands) {
    if (app.got_subcommand(command->help().name))
      return FlushAndExit(command->Run(console), console);
  }
  std::cerr << app.help();
  return ExitCode::kUsage;
}

}  // namespace blizzard::client
