#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/commands/assignment_flags.h"
#include "client/commands/commands.h"
#include "client/commands/server_command.h"
#include "client/files/send.h"
#include "client/terminal/listing.h"
#include "proto/print/text.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Roster final : public ServerCommand {
 public:
  Help help() const override {
    return {"roster", "Store the course's class list, or print it", R"(
  blizzard roster class.csv
  blizzard roster class.csv --id-column Number --name-column 2
  blizzard roster --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    flags.NonEmptyText(
        {"FILE", "", "A spreadsheet saved as CSV, a course site's export, or one name a line"},
        file_);
    DeclareRosterColumns(flags, *request_.mutable_columns());
    flags.Texts({"--same", "OLD=NEW", "One person under a corrected id or name; may be repeated"},
                same_);
    flags.Check("--same", CheckLabel);
    DeclareListingFormat(flags, format_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(console, file_ ? Need::kNewData : Need::kExistingData));
    if (file_) {
      ASSIGN_OR_RETURN(*request_.mutable_file(), SendFile(connection, *file_));
      *request_.mutable_same() = ParseLabels(same_);
      ASSIGN_OR_RETURN(const auto put, connection.Call(&GradingStub::PutRoster, request_));
      console.SayEach(put.notes());
      for (const std::string& student : put.withdrawn())
        console.Say(student + " is withdrawn; their work is kept");
      console.Say(absl::StrCat("stored ", Counted(put.student_count(), "student"), ": ",
                               put.added_size(), " added, ", put.withdrawn_size(), " withdrawn"));
    }
    ASSIGN_OR_RETURN(const auto roster,
                     connection.Call(&GradingStub::GetRoster, v1::GetRosterRequest()));
    Listing listing("students", format_, "lll", {"STUDENT", "ID", "NAME"}, console);
    for (const v1::RosterEntry& person : roster.students()) {
      if (person.withdrawn()) continue;
      listing.Add({{person.student()}, {person.id()}, {person.name()}},
                  {{"student", person.student()}, {"id", person.id()}, {"name", person.name()}});
    }
    RETURN_IF_ERROR(listing.Finish());
    return ExitCode::kPassed;
  }

 private:
  std::optional<std::string> file_;
  std::vector<std::string> same_;
  v1::PutRosterRequest request_;
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> RosterCommand() { return std::make_unique<Roster>(); }

}  // namespace blizzard::client
