#include <absl/time/clock.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/commands.h"
#include "client/commands/gradescope.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/commands/stored_batch.h"
#include "client/rpc/judge_client.h"
#include "proto/batch_id.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/shown_cases.h"
#include "service/marks/points.h"
#include "service/worker/early_stop.h"
#include "service/worker/scheduler.h"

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
    flags.TimeLimit(
        {"--total-time", "SECONDS", "Start no run after this long; for Gradescope, by default 510"},
        total_seconds_);
    DeclareServer(flags, connection_options_, "the service runs in this process");
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    is_autograder_ = report_options_.format == "gradescope" &&
                     (solution_options_.source || solution_options_.command);
    if (is_autograder_) {
      if (!total_seconds_) total_seconds_ = kGradescopeSeconds;
      solution_options_.as_nobody = solution_options_.source && getuid() == 0;
    }
    RETURN_IF_ERROR(CheckNotSource("judge", paths_, console));
    if (total_seconds_) deadline_ = absl::Now() + absl::Seconds(*total_seconds_);
    absl::StatusOr<CaseFiles> files = FindCases(paths_, {}, console);
    const CaseFiles none;
    RETURN_IF_ERROR(
        CheckReportPath(report_options_, solution_options_.command, files.ok() ? *files : none));
    if (is_autograder_) RETURN_IF_ERROR(SaveUnfinishedReport(report_options_, console));
    RETURN_IF_ERROR(files.status());
    ASSIGN_OR_RETURN(Settings settings, SettingsFor(solution_options_, paths_, *files, console));
    if (is_autograder_) {
      FitMemoryToContainer(settings.run);
      RETURN_IF_ERROR(ReportIfNoProgram(solution_options_, settings, report_options_, console));
    }
    return JudgeAll(*std::move(files), settings, console);
  }

 private:
  absl::StatusOr<ExitCode> JudgeAll(CaseFiles files, const Settings& settings, Console& console) {
    ASSIGN_OR_RETURN(CaseReport report, CaseReport::Open(report_options_, console));
    ASSIGN_OR_RETURN(const Connection connection,
                     Connect(connection_options_, Need::kJudging, console));
    ASSIGN_OR_RETURN(
        std::shared_ptr<service::Solution> solution,
        OpenSolution(solution_options_, settings.run, paths_, connection_options_, files, console));

    ChunkSource cases = ReadCases(std::move(files), case_options_);
    const v1::Marking& marking = settings.marking;
    if (GivesPoints(marking)) RETURN_IF_ERROR(PrepareForMarking(marking, cases, console));
    if (solution) solution = std::make_shared<service::EarlyStop>(solution, marking, deadline_);
    if (!connection_options_.database)
      return JudgeNow(connection, cases, solution, marking, report, console);

    const std::string id = NewBatchId();
    console.Say("keeping the results as the batch " + id);
    const UploadOptions upload = {.id = id, .groups = marking.groups(), .judge_now = true};
    ASSIGN_OR_RETURN(const v1::Batch batch, StoreCases(connection, upload, cases, solution,
                                                       solution_options_.run.jobs, console));
    return ReportBatch(connection, batch, {}, /*wait=*/true, report, console);
  }

  bool GivesPoints(const v1::Marking& marking) const {
    return is_autograder_ || !marking.groups().empty();
  }

  // Stores nothing. `solution` may be null.
  absl::StatusOr<ExitCode> JudgeNow(const Connection& connection, const ChunkSource& tests,
                                    const std::shared_ptr<service::Solution>& solution,
                                    const v1::Marking& marking, CaseReport& report,
                                    Console& console) const {
    std::optional<service::Scheduler> scheduler;
    std::optional<service::FeedbackBuilder> feedback;
    ChunkSource cases = tests;
    if (solution) {
      RETURN_IF_ERROR(BuildAndShowErrors(*solution, console));
      const auto run_what_is_shown = [&](Cases& all) {
        ASSIGN_OR_RETURN(feedback, service::RunShownCases(*solution, case_options_.rules(), all,
                                                          *total_seconds_ / 20));
        return absl::OkStatus();
      };
      if (is_autograder_) RETURN_IF_ERROR(ChangeAll(cases, run_what_is_shown));
      cases = scheduler.emplace(solution_options_.run.jobs).Start(solution, cases);
    }
    if (!marking.groups().empty()) report.ExpectGroups();
    service::Diagnoser diagnoser(case_options_.rules());
    marks::VerdictTally tally(marking);
    const absl::Status judged =
        JudgeOverStream(connection, cases, std::bind_front(&CaseReport::Add, &report),
                        [&](const v1::Case& test, const v1::CaseResult& result) {
                          diagnoser.Add(test, result);
                          if (GivesPoints(marking)) tally.Add(result);
                          if (report.WantsInput(result)) report.AddInput(result, test);
                        });
    if (judged.ok()) {
      v1::Submission marked = tally.WithPoints();
      report.summary().SetDiagnosis(*marked.mutable_diagnosis() = diagnoser.Finish());
      if (solution) console.SayEach(solution->Notes());
      if (feedback)
        report.summary().SetFeedback(feedback->Finish(marked, solution->build_failure()));
      report.summary().SetMarks(std::move(marked));
    }
    RETURN_IF_ERROR(report.Finish(judged));
    return ExitCodeFor(report.summary());
  }

  std::optional<double> total_seconds_;
  absl::Time deadline_ = absl::InfiniteFuture();
  bool is_autograder_ = false;
  std::vector<std::string> paths_;
  CaseOptions case_options_;
  SolutionOptions solution_options_;
  ReportOptions report_options_;
  ConnectionOptions connection_options_;
};

}  // namespace

std::unique_ptr<Command> JudgeCommand() { return std::make_unique<Judge>(); }

}  // namespace blizzard::client
