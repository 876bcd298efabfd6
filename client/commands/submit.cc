#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/transfer.h"
#include "client/terminal/batch_table.h"
#include "proto/batch_id.h"
#include "proto/support/status_macros.h"
#include "service/worker/early_stop.h"

namespace blizzard::client {
namespace {

class Submit final : public BatchCommand {
 public:
  Help help() const override {
    return {"submit", "Store test files as a batch on the server, and print its id", R"(
  blizzard submit tests/
  blizzard submit tests/ --id week-3 --label course=cs101
  blizzard submit tests/ --source main.py --wait --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    DeclareCases(flags, paths_, case_options_);
    DeclareSolution(flags, solution_options_);
    flags.Text({"--id", "ID", "The batch's id; the same id and files resume an upload"}, id_);
    flags.Check("--id", CheckNewId);
    DeclareLabels(flags, labels_);
    flags.Switch("--wait", "Report as judge does; the id then goes to standard error", wait_);
    DeclareReport(flags, report_options_);
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    RETURN_IF_ERROR(CheckReportNeedsWait(report_options_, wait_));
    RETURN_IF_ERROR(CheckNotSource("submit", paths_, console));
    ASSIGN_OR_RETURN(CaseFiles files,
                     FindCases(paths_, report_options_, console, solution_options_.command));
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const Connection connection, Connect(console, Need::kNewData));
    ASSIGN_OR_RETURN(const Settings settings,
                     SettingsFor(solution_options_, paths_, files, console));
    ASSIGN_OR_RETURN(std::shared_ptr<service::Solution> solution,
                     OpenSolution(solution_options_, settings.run, paths_, connection_options(),
                                  files, console));
    ChunkSource cases = ReadCases(std::move(files), case_options_);
    if (!settings.marking.groups().empty()) {
      RETURN_IF_ERROR(PrepareForMarking(settings.marking, cases, console));
      solution = std::make_shared<service::EarlyStop>(solution, settings.marking);
    }

    const std::string id = id_.value_or(NewBatchId());
    if (wait_) console.SayPlainly(id);
    const UploadOptions upload = {.id = id,
                                  .labels = ParseLabels(labels_),
                                  .groups = settings.marking.groups(),
                                  .judge_now = wait_ || connection_options().database};
    ASSIGN_OR_RETURN(v1::Batch batch, StoreCases(connection, upload, cases, solution,
                                                 solution_options_.run.jobs, console));
    if (wait_) return ReportBatch(connection, batch, {}, /*wait=*/true, report, console);
    // With no server, nothing would be left to judge it.
    while (connection_options().database && !batch.has_end_time()) {
      ASSIGN_OR_RETURN(batch, GetBatch(connection, id, /*wait_seconds=*/1));
    }
    if (batch.state() == v1::Batch::STATE_CANCELLED)
      return absl::AbortedError(WhyIncomplete(batch));
    return PrintAndExit(console, id + '\n', ExitCode::kPassed);
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> id_;
  std::vector<std::string> labels_;
  bool wait_ = false;
  CaseOptions case_options_;
  SolutionOptions solution_options_;
  ReportOptions report_options_;
};

}  // namespace

std::unique_ptr<Command> SubmitCommand() { return std::make_unique<Submit>(); }

}  // namespace blizzard::client
