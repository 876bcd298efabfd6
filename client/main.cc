#include <exception>
#include <iostream>
#include <memory>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/commands.h"
#include "proto/rpc/process_setup.h"

int main(int argc, char** argv) {
  namespace client = blizzard::client;
  blizzard::SetUpProcess();
  try {
    std::vector<std::unique_ptr<client::Command>> commands;
    for (const auto make :
         {client::JudgeCommand,     client::GradeCommand,       client::HuntCommand,
          client::ExplainCommand,   client::AuditCommand,       client::GenerateCommand,
          client::SolveCommand,     client::SubmitCommand,      client::ResultsCommand,
          client::StatusCommand,    client::BatchesCommand,     client::CancelCommand,
          client::DeleteCommand,    client::AssignCommand,      client::HandInCommand,
          client::GradebookCommand, client::AssignmentsCommand, client::StudentCommand,
          client::RejudgeCommand,   client::HistoryCommand,     client::LinksCommand,
          client::HealthCommand}) {
      commands.push_back(make());
    }
    return static_cast<int>(client::RunCommandLine(argc, argv, commands));
  } catch (const std::exception& failure) {
    std::cerr << "blizzard: " << failure.what() << '\n';
    return static_cast<int>(client::ExitCode::kUnfinished);
  }
}
