#include "client/commands/command_line.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <system_error>

#include "proto/files/file_role.h"
#include "proto/print/text.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

constexpr const char* kIntroduction =
    R"(Judges test cases for Baekjoon 21611, "Wizard Shark and Blizzard".

Submit a batch of test cases to a server:
  blizzard submit tests/ --id week-3
Judge in a grading pipeline, which reads the report and the exit code (0 passed, 1 failed):
  blizzard judge tests/ --source main.cpp --output junit.xml
Query the result of one case:
  blizzard results week-3 --case 01
)";

constexpr const char* kFooter = R"(Examples:
  blizzard judge tests/
  blizzard grade submissions/ --tests tests/
  blizzard hunt --source main.py --html replay.html
  blizzard solve < case.in
  blizzard judge --help

Exit codes:
  0  every case is solved or accepted, or the whole class is graded
  1  a case failed or is invalid, hunt found a failure, or audit a weakness
  2  wrong usage, no case found, or a compiler or command that cannot start
  3  judging did not finish)";

std::string InsteadOfCommand(const std::string& word) {
  if (IsProgramName(word)) return ". " + CommandsForProgram("", word);
  std::error_code error;
  if (std::filesystem::exists(word, error))
    return ". To judge these tests: blizzard judge " + ShellWord(word);
  return "; see blizzard --help";
}

// For a command that was given a program and no tests.
std::vector<std::string> InsteadOfTests(const Flags& command, const absl::Status& error) {
  if (error.message() != "PATH is required") return {};
  for (const std::string flag : {"--source", "--run"}) {
    if (const std::optional<std::string> program = command.Given(flag))
      return {"with no tests of your own, use: blizzard hunt " + flag + ' ' + ShellWord(*program)};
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

ExitCode RunCommandLine(int argc, char** argv, const std::vector<CommandGroup>& groups) {
  struct Declared {
    std::string name;
    Command* command;
    Flags flags;
  };
  Flags program("blizzard", kIntroduction, kFooter);
  std::vector<Declared> commands;
  for (const CommandGroup& group : groups) {
    for (const std::unique_ptr<Command>& command : group.commands) {
      const auto [name, summary, examples] = command->help();
      Flags flags = program.AddCommand(group.title, name, summary, "Examples:" + examples);
      command->Declare(flags);
      commands.push_back({name, command.get(), flags});
    }
  }

  Console console;
  const std::string first = argc > 1 ? argv[1] : "--help";
  if (!first.starts_with('-') && std::ranges::count(commands, first, &Declared::name) == 0) {
    console.Say("there is no command " + Quoted(first) + InsteadOfCommand(first));
    return ExitCode::kUsage;
  }
  const absl::StatusOr<bool> parsed = program.Parse(argc, argv);
  const auto chosen = std::ranges::find_if(commands, &Flags::WasChosen, &Declared::flags);
  const bool named = chosen != commands.end();
  if (!parsed.ok()) {
    console.Say(std::string(parsed.status().message()) + "; see blizzard " +
                (named ? chosen->name + " " : "") + "--help");
    if (named) console.SayEach(InsteadOfTests(chosen->flags, parsed.status()));
    return ExitCode::kUsage;
  }
  if (!*parsed) return FlushAndExit(ExitCode::kPassed, console);
  if (named) return FlushAndExit(chosen->command->Run(console), console);
  std::cerr << program.HelpText();
  return ExitCode::kUsage;
}

}  // namespace blizzard::client
