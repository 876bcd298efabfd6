#include "client/commands/assignment_flags.h"

#include <absl/strings/ascii.h>

#include "client/files/send.h"
#include "client/files/snapshot.h"
#include "proto/files/file_name.h"
#include "proto/hand_in.h"
#include "proto/print/text.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"

namespace blizzard::client {

absl::StatusOr<v1::PutAssignmentRequest> AssignmentFlags::Request(
    const Connection& connection, const std::string& id, Console& console,
    const std::vector<std::string>& outputs) const {
  v1::PutAssignmentRequest request;
  request.set_assignment_id(id);
  request.set_count_invalid(true);
  request.set_time_zone(LocalZoneText());
  *request.mutable_reading() = reading.options();
  *request.mutable_settings() = run.settings();
  *request.mutable_labels() = ParseLabels(labels);
  if (settings_file) {
    ASSIGN_OR_RETURN(*request.mutable_settings_file(), SendFile(connection, *settings_file));
  }
  ASSIGN_OR_RETURN(
      *request.mutable_files(),
      SendFiles(connection, {Arguments::Kind::kAssignment, test_paths, outputs, settings_file},
                console));
  return request;
}

void DeclareAssignment(Flags& flags, AssignmentFlags& options) {
  flags.Required({"--tests", "PATH", "Test files, folders or archives"}, options.test_paths);
  DeclareSettingsFile(flags, options.settings_file);
  DeclareReading(flags, options.reading);
  DeclareLabels(flags, options.labels);
}

void DeclareAssignmentId(Flags& flags, std::string& id) {
  flags.Required({"ID", "", "The assignment's id"}, id);
  flags.Check("ID", CheckAssignmentId);
}

void DeclareAssignmentOrCourse(Flags& flags, std::optional<std::string>& id) {
  flags.NonEmptyText({"ID", "", "The assignment's id; without it, the whole course"}, id);
  flags.Check("ID", CheckAssignmentId);
}

void DeclareRosterColumns(Flags& flags, v1::RosterColumns& columns) {
  flags.Text({"--id-column", "HEADING", "The roster's column of ids, by its heading or its number"},
             *columns.mutable_id());
  flags.Text({"--name-column", "HEADING", "Likewise its column of names"}, *columns.mutable_name());
  for (const char* name : {"--id-column", "--name-column"}) {
    flags.Check(name, [](const std::string& text) {
      return EscapeNonUtf8(text) == text ? absl::OkStatus()
                                         : absl::InvalidArgumentError("it is not UTF-8");
    });
  }
}

absl::Status CheckNewAssignmentId(const std::string& id) {
  RETURN_IF_ERROR(CheckAssignmentId(id));
  return CheckNewId(id);
}

std::string StudentName(const std::string& typed) {
  return CaseName(std::string(absl::StripAsciiWhitespace(typed)));
}

}  // namespace blizzard::client
