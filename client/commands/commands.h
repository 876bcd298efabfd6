#ifndef BLIZZARD_CLIENT_COMMANDS_COMMANDS_H_
#define BLIZZARD_CLIENT_COMMANDS_COMMANDS_H_

#include <memory>

#include "client/commands/command_line.h"

// Each command is in the file of its name, except that batches.cc also has status, cancel and
// delete, assignments.cc has assign and gradebook, and decisions.cc student, rejudge and history.
namespace blizzard::client {

std::unique_ptr<Command> JudgeCommand();
std::unique_ptr<Command> GradeCommand();
std::unique_ptr<Command> HuntCommand();
std::unique_ptr<Command> ExplainCommand();
std::unique_ptr<Command> AuditCommand();
std::unique_ptr<Command> GenerateCommand();
std::unique_ptr<Command> SolveCommand();
std::unique_ptr<Command> SubmitCommand();
std::unique_ptr<Command> ResultsCommand();
std::unique_ptr<Command> DiffCommand();
std::unique_ptr<Command> StatusCommand();
std::unique_ptr<Command> BatchesCommand();
std::unique_ptr<Command> CancelCommand();
std::unique_ptr<Command> DeleteCommand();
std::unique_ptr<Command> AssignCommand();
std::unique_ptr<Command> HandInCommand();
std::unique_ptr<Command> GradebookCommand();
std::unique_ptr<Command> AssignmentsCommand();
std::unique_ptr<Command> StudentCommand();
std::unique_ptr<Command> RejudgeCommand();
std::unique_ptr<Command> HistoryCommand();
std::unique_ptr<Command> RosterCommand();
std::unique_ptr<Command> LinksCommand();
std::unique_ptr<Command> DownloadCommand();
std::unique_ptr<Command> HealthCommand();

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_COMMANDS_H_
