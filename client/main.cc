#include <exception>
#include <iostream>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/commands.h"
#include "proto/rpc/process_setup.h"

namespace blizzard::client {
namespace {

std::vector<CommandGroup> AllCommands() {
  std::vector<CommandGroup> groups;
  const auto add = [&groups](const char* title, auto... make) {
    CommandGroup& group = groups.emplace_back(CommandGroup{title});
    (group.commands.push_back(make()), ...);
  };
  add("Batches", SubmitCommand, JudgeCommand, ResultsCommand, DiffCommand, StatusCommand,
      BatchesCommand, CancelCommand, DeleteCommand);
  add("Testing a solution", HuntCommand, ExplainCommand, SolveCommand);
  add("Test sets", GenerateCommand, AuditCommand);
  add("Courses", GradeCommand, AssignCommand, HandInCommand, GradebookCommand, AssignmentsCommand,
      StudentCommand, RejudgeCommand, HistoryCommand, RosterCommand, LinksCommand, DownloadCommand);
  add("Servers", HealthCommand);
  return groups;
}

}  // namespace
}  // namespace blizzard::client

int main(int argc, char** argv) {
  namespace client = blizzard::client;
  blizzard::SetUpProcess();
  try {
    return static_cast<int>(client::RunCommandLine(argc, argv, client::AllCommands()));
  } catch (const std::exception& failure) {
    std::cerr << "blizzard: " << failure.what() << '\n';
    return static_cast<int>(client::ExitCode::kUnfinished);
  }
}
