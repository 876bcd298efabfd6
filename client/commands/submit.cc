#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/batch_command.h"
#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/rpc/transfer.h"
#include "client/terminal/batch_table.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "service/base/status_macros.h"
#include "service/grading/scheduler.h"

namespace blizzard::client {
namespace {

// Returns how many cases the batch already holds. The server does not compare attempts, so this
// checks the labels, or one solution could take over another's results.
absl::StatusOr<int> CountStored(const BatchClient& client, const std::string& id,
                                const Labels& solution) {
  const absl::StatusOr<v1::Batch> batch = client.GetBatch(id);
  if (absl::IsNotFound(batch.status())) return 0;
  RETURN_IF_ERROR(batch.status());
  for (const auto& [key, value] : solution) {
    const auto stored = batch->labels().find(key);
    if (stored != batch->labels().end() && stored->second == value) continue;
    return absl::AlreadyExistsError(
        "the batch " + Quoted(id) +
        " is not of this solution under these limits; choose another --id, or delete that batch");
  }
  return batch->case_count();
}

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
    if ((report_options_.output || !report_options_.format.empty()) && !wait_) {
      return absl::InvalidArgumentError(
          std::string(report_options_.output ? "--output" : "--format") +
          " needs --wait: without it there are no results");
    }
    ASSIGN_OR_RETURN(CaseFiles files,
                     FindCases(paths_, report_options_, console, solution_options_.command));
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const BatchClient client, Connect(console));
    ASSIGN_OR_RETURN(const std::shared_ptr<service::Solution> solution,
                     OpenSolution(solution_options_, paths_, connection_options(), files));

    const std::string id = id_.value_or(NewBatchId());
    if (wait_) console.SayPlainly(id);
    const ChunkSource cases = ReadCases(std::move(files), case_options_);
    ASSIGN_OR_RETURN(const v1::Batch batch,
                     solution ? UploadAttempts(client, id, cases, solution, console)
                              : Upload(client, id, ParseLabels(labels_), cases, &console));
    if (wait_) return ReportBatch(client, batch, {}, /*wait=*/true, report, console);
    if (batch.state() == v1::Batch::STATE_CANCELLED)
      return absl::AbortedError(WhyIncomplete(batch));
    return PrintAndExit(console, id + '\n', ExitCode::kPassed);
  }

 private:
  absl::StatusOr<v1::Batch> UploadAttempts(const BatchClient& client, const std::string& id,
                                           const ChunkSource& cases,
                                           const std::shared_ptr<service::Solution>& solution,
                                           Console& console) const {
    Labels labels = solution->Identify();
    ASSIGN_OR_RETURN(const int stored, CountStored(client, id, labels));
    if (stored > 0)
      console.Say("not running again the " + Counted(stored, "case") + " already stored");
    RETURN_IF_ERROR(BuildAndShowErrors(*solution, console));
    labels.merge(ParseLabels(labels_));
    service::Scheduler scheduler(solution_options_.run.jobs);
    const ChunkSource attempts = scheduler.Start(solution, cases, {.stored = stored});
    ASSIGN_OR_RETURN(v1::Batch batch, Upload(client, id, labels, attempts, &console));
    if (stored == 0) console.SayEach(solution->Notes());
    return batch;
  }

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
