#include <absl/status/statusor.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/commands/gradebook_flags.h"
#include "client/commands/server_command.h"
#include "client/commands/shared_flags.h"
#include "client/rpc/connect.h"
#include "client/rpc/grading_calls.h"
#include "client/rpc/reports.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "client/terminal/report_output.h"
#include "proto/limits.h"
#include "proto/print/text.h"
#include "proto/print/words.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class ShowResults final : public ServerCommand {
 public:
  Help help() const override {
    return {"results", "Show the results of a stored batch, or an assignment's gradebook", R"(
  blizzard results week-3 --wait
  blizzard results week-3 --verdict wrong_answer,invalid_input --format jsonl
  blizzard results week-3 --case secret/03)"};
  }

  void Declare(Flags& flags) override {
    DeclareId(flags, id_);
    flags.Text({"--case", "NAME", "Show one case in full, with its input"}, case_name_);
    flags.Integer({"--index", "N", "The same for the case at this index, from 0"}, 0,
                  kMaxCasesPerBatch - 1, index_);
    std::vector<std::string> names;
    for (const v1::Verdict verdict : AllVerdicts()) names.push_back(VerdictName(verdict));
    flags.Choices(
        {"--verdict", "VERDICT", "Show only these, such as wrong_answer; may be repeated"}, names,
        verdict_names_);
    flags.AtMostOne({"--case", "--index", "--verdict"});
    flags.Switch("--wait", "Wait for cases that are not judged yet", wait_);
    DeclareReport(flags, report_options_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    report_options_.all = report_options_.all || !verdict_names_.empty();
    v1::ExportBatchRequest request;
    request.set_batch_id(id_);
    request.set_wait(wait_);
    for (const v1::Verdict verdict : AllVerdicts()) {
      if (std::ranges::count(verdict_names_, VerdictName(verdict)) > 0)
        request.add_verdicts(verdict);
    }
    const bool is_of_cases = ChooseCase(case_name_, index_, request) || !verdict_names_.empty() ||
                             report_options_.format == "gradescope";
    ASSIGN_OR_RETURN(ReportOutput output, report_options_.Open(request, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    const absl::Status found = GetBatch(connection, id_).status();
    if (!absl::IsNotFound(found) || !IsAssignment(connection, id_)) {
      RETURN_IF_ERROR(found);
      return output.Finish(FetchReport(connection, request, output));
    }
    if (is_of_cases) {
      return absl::InvalidArgumentError(
          Quoted(id_) + " is an assignment; for one student's cases, name their batch, such as " +
          id_ + "/STUDENT");
    }
    return ShowGradebook(connection, connection_options(), GradebookOf(id_, wait_),
                         {.format = report_options_.format, .outputs = report_options_.paths()},
                         console);
  }

 private:
  std::string id_;
  std::optional<std::string> case_name_;
  int index_ = -1;
  std::vector<std::string> verdict_names_;
  bool wait_ = false;
  ReportFlags report_options_;
};

}  // namespace

std::unique_ptr<Command> ResultsCommand() { return std::make_unique<ShowResults>(); }

}  // namespace blizzard::client
