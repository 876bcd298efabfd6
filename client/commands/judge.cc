#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/judge_client.h"
#include "proto/batch_id.h"
#include "service/base/status_macros.h"
#include "service/grading/diagnosis.h"
#include "service/grading/scheduler.h"

namespace blizzard::client {
namespace {

class Judge final : public Command {
 public:
  Help help() const override {
    return {"judge", "Judge test files, or a solution on them", R"(
  blizzard judge tests/
  blizzard judge tests/ --source Main.java
  blizzard judge tests/ --run 'python3 solution.py' --time-limit 2
  blizzard judge a.in b.in --strict
  blizzard judge problem.zip --require-answers --output junit.xml
  blizzard judge tests/ --server 127.0.0.1:50051 --format jsonl)"};
  }

  void Declare(Flags& flags) override {
    DeclareCases(flags, paths_, case_options_);
    DeclareSolution(flags, solution_options_);
    DeclareReport(flags, report_options_);
    DeclareServer(flags, connection_options_, "the service runs in this process");
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(CaseFiles files,
                     FindCases(paths_, report_options_, console, solution_options_.command));
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kJudging, console));
    ASSIGN_OR_RETURN(const std::shared_ptr<service::Solution> solution,
                     OpenSolution(solution_options_, paths_, connection_options_, files));

    std::optional<service::Scheduler> scheduler;
    ChunkSource cases = ReadCases(std::move(files), case_options_);
    if (connection_options_.database) {
      const std::string id = NewBatchId();
      console.Say("keeping the results as the batch " + id);
      ASSIGN_OR_RETURN(const v1::Batch batch, StoreCases(connection, id, {}, cases, solution,
                                                         solution_options_.run.jobs, console));
      return ReportBatch(connection, batch, {}, /*wait=*/true, report, console);
    }
    if (solution) {
      RETURN_IF_ERROR(BuildAndShowErrors(*solution, console));
      cases = scheduler.emplace(solution_options_.run.jobs).Start(solution, cases);
    }
    service::Diagnoser diagnoser(case_options_.rules());
    const absl::Status judged =
        JudgeOverStream(connection, cases, std::bind_front(&CaseReport::Add, &report),
                        std::bind_front(&service::Diagnoser::Add, &diagnoser));
    if (judged.ok()) report.summary().SetDiagnosis(diagnoser.Finish());
    if (judged.ok() && solution) console.SayEach(solution->Notes());
    RETURN_IF_ERROR(report.Finish(judged));
    return ExitCodeFor(report.summary());
  }

 private:
  std::vector<std::string> paths_;
  CaseOptions case_options_;
  SolutionOptions solution_options_;
  ReportOptions report_options_;
  ConnectionOptions connection_options_;
};

}  // namespace

std::unique_ptr<Command> JudgeCommand() { return std::make_unique<Judge>(); }

}  // namespace blizzard::client
