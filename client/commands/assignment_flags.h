#ifndef BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_

#include <absl/status/status.h>

#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"

namespace blizzard::client {

// What `assign` and `grade` both take: an assignment's tests, settings and labels.
struct AssignmentOptions {
  std::vector<std::string> test_paths;
  CaseOptions reading;
  RunFlags run;
  std::optional<std::string> settings_file;
  std::vector<std::string> labels;

  // Those of the files, with the flags over them.
  absl::StatusOr<Settings> ReadAllSettings(const CaseFiles& tests, Console& console) const;

  // Without the tests.
  v1::PutAssignmentRequest Request(const std::string& id, const Settings& settings) const;
};

// All but the flags of `run`.
void DeclareAssignment(Flags& flags, AssignmentOptions& options);

// The argument ID, for an assignment that exists.
void DeclareAssignmentId(Flags& flags, std::string& id);

// For one of PutAssignmentResponse.unknown_students.
std::string UnknownStudentWarning(const std::string& name, const Settings& settings);

// For a flag or an argument.
absl::Status CheckNewAssignmentId(const std::string& id);

// A name as it was typed, in the form in which it is stored.
std::string StudentName(const std::string& typed);

// A request that is safe to repeat, without the files.
v1::CreateSubmissionRequest HandInRequest(const std::string& assignment,
                                          const std::string& student);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_ASSIGNMENT_FLAGS_H_
