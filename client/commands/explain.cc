#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/files/send.h"
#include "client/files/snapshot.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "proto/batch_id.h"
#include "proto/files/file_role.h"
#include "proto/files/output_file.h"
#include "proto/limits.h"
#include "proto/print/text.h"
#include "proto/report.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Explain final : public ServerCommand {
 public:
  Help help() const override {
    return {"explain", "Replay a case step by step, as text or as a page", R"(
  blizzard explain case.in
  blizzard explain case.in --source main.py
  blizzard explain case.in --mistake stale-tail --html replay.html
  blizzard explain tests/ --case secret/03 --steps transform --line
  blizzard explain --batch week-3 --case secret/03)"};
  }

  void Declare(Flags& flags) override {
    flags.Text({"FILE", "", "A test file, folder or archive; by default standard input"}, path_);
    flags.Text({"--batch", "ID", "Take the case from this stored batch"}, batch_);
    flags.Check("--batch", CheckBatchId);
    flags.AtMostOne({"FILE", "--batch"});
    flags.Text({"--case", "NAME", "Which case, if there are several"}, case_name_);
    flags.Integer({"--index", "N", "The same by its index, from 0"}, 0, kMaxCasesPerBatch - 1,
                  index_);
    flags.AtMostOne({"--case", "--index"});
    flags.Text({"--mistake", "NAME", "Show a known mistake beside the right play"}, mistake_);
    DeclareProgram(flags, solution_);
    for (const char* name : {"--source", "--run"}) flags.AtMostOne({"--mistake", name});
    flags.Text({"--html", "FILE", "Write a page in place of the text"}, page_file_);
    flags.Choices({"--steps", "PHASES", "Which to print; by default all but close-up"},
                  PhaseNames(), phases_);
    flags.Switch("--line", "Print the marbles in spiral order, not the board", as_line_);
    DeclareRules(flags, reading_);
    flags.AtMostOne({"--batch", "--rules"});
    for (const char* text_only : {"--steps", "--line"}) flags.AtMostOne({"--html", text_only});
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    if (page_file_) RETURN_IF_ERROR(CheckOutputPath(*page_file_));
    ASSIGN_OR_RETURN(const Program program, solution_.Checked());
    // A file needs no server, so the full build does not send it to the one in BLIZZARD_SERVER.
    ASSIGN_OR_RETURN(
        const Connection connection,
        batch_ || !Local().ok() ? Connect(console) : client::Connect({}, Need::kJudging, console));
    ASSIGN_OR_RETURN(v1::ExplainRequest request,
                     batch_ ? FromBatch(connection) : FromFile(connection, console));
    if (program.given()) {
      ASSIGN_OR_RETURN(const bool compiles, AddProgram(program, connection, console, request));
      if (!compiles) return ExitCode::kFailed;
    }
    request.set_mistake(EscapeNonUtf8(mistake_.value_or("")));
    request.set_format(page_file_ ? "html" : "text");
    request.mutable_phases()->Add(phases_.begin(), phases_.end());
    request.set_as_line(as_line_);
    request.set_colour(console.colour());
    ASSIGN_OR_RETURN(const auto reply, connection.Call(&JudgeStub::Explain, request));
    console.SayEach(reply.notes());
    if (!reply.result().has_score()) return ExitCode::kFailed;

    if (!page_file_)
      return PrintAndExit(console, reply.text() + reply.conclusion() + '\n', ExitCode::kPassed);
    if (*page_file_ == "-" || console.WritesTo(*page_file_))
      return PrintAndExit(console, reply.text(), ExitCode::kPassed);
    RETURN_IF_ERROR(SaveFile(*page_file_, reply.text()));
    return PrintAndExit(console,
                        reply.conclusion() + " The replay is in " + Printable(*page_file_) + '\n',
                        ExitCode::kPassed);
  }

 private:
  // The service first picks the case out of any files. False if the program does not compile.
  static absl::StatusOr<bool> AddProgram(const Program& program, const Connection& connection,
                                         Console& console, v1::ExplainRequest& request) {
    ASSIGN_OR_RETURN(const LocalWork* const local, Local());
    ASSIGN_OR_RETURN(const auto chosen, connection.Call(&JudgeStub::Explain, request));
    if (!chosen.result().has_score()) return true;
    request.Clear();
    request.mutable_input()->set_name(chosen.result().name());
    request.mutable_input()->set_text(chosen.input());
    request.mutable_input()->set_rules(chosen.rules());
    return local->watch(program, request,
                        [&console](std::string_view text) { console.Say(std::string(text)); });
  }

  absl::StatusOr<v1::ExplainRequest> FromBatch(const Connection& connection) const {
    v1::GetCaseResultRequest wanted;
    wanted.set_batch_id(batch_.value_or(""));
    wanted.set_include_input(true);
    if (!ChooseCase(case_name_, index_, wanted))
      return absl::InvalidArgumentError("give --case or --index too");
    ASSIGN_OR_RETURN(const v1::Batch batch, GetBatch(connection, wanted.batch_id()));
    const auto found = connection.Call(&BatchStub::GetCaseResult, wanted);
    // If a closed batch has no such case, the user's argument was wrong.
    if (absl::IsNotFound(found.status()) && batch.state() != v1::Batch::STATE_OPEN)
      return absl::InvalidArgumentError(found.status().message());
    RETURN_IF_ERROR(found.status());
    v1::ExplainRequest request;
    *request.mutable_input() = found->input();
    return request;
  }

  absl::StatusOr<v1::ExplainRequest> FromFile(const Connection& connection,
                                              Console& console) const {
    v1::ExplainRequest request;
    Arguments tests = {Arguments::Kind::kTests, {path_.value_or(std::string(kStandardInput))}};
    if (page_file_) tests.reserved = {*page_file_};
    ASSIGN_OR_RETURN(*request.mutable_files(), SendFiles(connection, tests, console));
    *request.mutable_reading() = reading_.options();
    ChooseCase(case_name_, index_, request);
    return request;
  }

  std::optional<std::string> path_;
  std::optional<std::string> batch_;
  std::optional<std::string> case_name_;
  int index_ = -1;
  std::optional<std::string> mistake_;
  std::optional<std::string> page_file_;
  std::vector<std::string> phases_;
  bool as_line_ = false;
  ReadFlags reading_;
  SolutionFlags solution_;
};

}  // namespace

std::unique_ptr<Command> ExplainCommand() { return std::make_unique<Explain>(); }

}  // namespace blizzard::client
