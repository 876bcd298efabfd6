#include <absl/status/statusor.h>
#include <unistd.h>

#include <memory>
#include <optional>
#include <string>

#include "client/commands/assignment_flags.h"
#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "proto/files/file_name.h"
#include "proto/files/output_file.h"
#include "proto/print/text.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Download final : public ServerCommand {
 public:
  Help help() const override {
    return {"download", "Save the whole input or answer of one of an assignment's tests", R"(
  blizzard download week-3 secret/07 --output 07.in
  blizzard download week-3 secret/07 --answer --output 07.ans)"};
  }

  void Declare(Flags& flags) override {
    DeclareAssignmentId(flags, *request_.mutable_assignment_id());
    flags.Required({"TEST", "", "The test's name, as results show it"}, test_);
    flags.Switch("--answer", "Its answer file, and not its input", answer_);
    flags.Text({"--output", "FILE", "Save it there; by default it is printed"}, output_);
    flags.Check("--output", CheckNotEmpty);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    std::unique_ptr<OutputFile> file;
    if (output_) {
      ASSIGN_OR_RETURN(file, OutputFile::Open(*output_));
    }
    answer_ ? request_.set_answer_of(CaseName(test_)) : request_.set_input_of(CaseName(test_));
    for (bool more = true; more;) {
      ASSIGN_OR_RETURN(const auto piece, connection.Call(&GradingStub::GetTestFile, request_));
      // A test's bytes must not steer a terminal.
      const bool is_shown = !file && isatty(STDOUT_FILENO) != 0;
      RETURN_IF_ERROR(file ? file->Write(piece.data())
                           : console.Print(is_shown ? PrintableLines(piece.data()) : piece.data()));
      request_.set_digest(piece.digest());
      request_.set_offset(request_.offset() + std::ssize(piece.data()));
      more = request_.offset() < piece.size();
    }
    if (file) RETURN_IF_ERROR(file->Commit());
    return ExitCode::kPassed;
  }

 private:
  v1::GetTestFileRequest request_;
  std::string test_;
  bool answer_ = false;
  std::optional<std::string> output_;
};

}  // namespace

std::unique_ptr<Command> DownloadCommand() { return std::make_unique<Download>(); }

}  // namespace blizzard::client
