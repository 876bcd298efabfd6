#ifndef BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/terminal/console.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"

namespace blizzard::client {

// What `assign` and `grade` both take: an assignment's tests, settings and labels.
struct AssignmentFlags {
  std::vector<std::string> test_paths;
  ReadFlags reading;
  RunFlags run;
  std::optional<std::string> settings_file;
  std::vector<std::string> labels;

  // Sends the files. None of `outputs` may be a test.
  absl::StatusOr<v1::PutAssignmentRequest> Request(
      const Connection& connection, const std::string& id, Console& console,
      const std::vector<std::string>& outputs = {}) const;
};

// All but the flags of `run`.
void DeclareAssignment(Flags& flags, AssignmentFlags& options);

// The argument ID, for an assignment that exists.
void DeclareAssignmentId(Flags& flags, std::string& id);

// The same, but without it the command is about the whole course.
void DeclareAssignmentOrCourse(Flags& flags, std::optional<std::string>& id);

// --id-column and --name-column.
void DeclareRosterColumns(Flags& flags, v1::RosterColumns& columns);

// For a flag or an argument.
absl::Status CheckNewAssignmentId(const std::string& id);

// A name as it was typed, in the form in which it is stored.
std::string StudentName(const std::string& typed);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_
