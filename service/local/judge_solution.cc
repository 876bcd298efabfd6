// Runs a program on test files here, and has a service judge or store its attempts.

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "blizzard/puzzle.h"
#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/chunk.h"
#include "proto/files/output_file.h"
#include "proto/local.h"
#include "proto/report.h"
#include "proto/rpc/batch_calls.h"
#include "proto/rpc/connection.h"
#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/diagnostic_runs.h"
#include "service/analysis/hunter.h"
#include "service/files/sent_files.h"
#include "service/grading/feedback.h"
#include "service/grading/test_set.h"
#include "service/input/case_stream.h"
#include "service/input/settings.h"
#include "service/input/test_source.h"
#include "service/judge/cores.h"
#include "service/local/program.h"
#include "service/marks/points.h"
#include "service/program/run_options.h"
#include "service/report/case_report.h"
#include "service/report/format.h"
#include "service/runner/solution.h"
#include "service/worker/early_stop.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {
namespace {

// Of Gradescope's ten minutes, this leaves time for the start and for the last run.
constexpr double kGradescopeSeconds = 510;

bool IsAutograder(const SolutionRun& run) {
  return !run.program.attempts &&
         (run.judging.format() == "gradescope" ||
          std::ranges::count(run.judging.options().file_formats(), "gradescope") > 0);
}

// Returns how many cases the batch already holds. The server does not compare attempts, so this
// checks the labels, or one solution could take over another's results.
absl::StatusOr<int> CountStored(const Connection& connection, const std::string& id,
                                const Labels& solution) {
  const absl::StatusOr<v1::Batch> batch = GetBatch(connection, id);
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

class SolutionJudge {
 public:
  SolutionJudge(const SolutionRun& run, const ReportSink& sink)
      : run_(run), sink_(sink), say_(NotesTo(sink)) {}

  absl::Status Run(const std::function<absl::StatusOr<Connection>()>& connect) {
    ASSIGN_OR_RETURN(TestSource tests, FindTests());
    ASSIGN_OR_RETURN(Settings settings, tests.SettingsForRuns(run_.program.limits, say_));
    RETURN_IF_ERROR(settings.unscorable);
    if (is_autograder_) RETURN_IF_ERROR(PrepareAutograder(settings));
    marking_ = settings.marking;
    rules_ = tests.rules();

    ASSIGN_OR_RETURN(const Connection connection, connect());
    const bool as_nobody = is_autograder_ && run_.program.source && getuid() == 0;
    ASSIGN_OR_RETURN(
        const std::optional<Sandbox> sandbox,
        SandboxFor(run_.program, tests.files(), settings.checker.has_value(), say_, as_nobody));
    is_confined_ = sandbox && run_.program.wants_sandbox();
    ASSIGN_OR_RETURN(program_,
                     OpenSolution(run_.program, settings.run, tests.files(), sandbox, as_nobody));
    ASSIGN_OR_RETURN(kit_, KitFor(tests, settings, sandbox));
    solution_ = std::make_shared<EarlyStop>(program_, marking_, deadline_);
    cases_ = tests.Cases();
    if (gives_points()) {
      ASSIGN_OR_RETURN(all_, AllCases(cases_));
      ASSIGN_OR_RETURN(const auto warnings, PrepareForMarking(marking_, all_));
      std::ranges::for_each(warnings, say_);
      for (const v1::Case& test : all_) {
        if (is_autograder_ && !test.source().sample())
          hidden_.insert(ProblemOf(test).AttemptKey(test));
      }
      cases_ = InChunks(all_);
    }
    return run_.batch ? Store(connection, *run_.batch) : JudgeNow(connection);
  }

 private:
  bool gives_points() const { return is_autograder_ || !marking_.groups().empty(); }

  // Whatever happens to an autograder must leave a results.json. So it first saves one that stands
  // unless a better one replaces it, even if this process is killed.
  absl::StatusOr<TestSource> FindTests() const {
    const absl::StatusOr<std::optional<v1::File>> settings = ReadSettingsFile(run_.settings_file);
    absl::StatusOr<TestSource> tests =
        settings.ok()
            ? TestSource::Open(SentFiles::OnDisk(run_.paths),
                               {run_.judging.reading(), *settings, absl::LocalTimeZone()}, say_)
            : settings.status();
    if (!run_.report_file) return tests;
    if (tests.ok()) RETURN_IF_ERROR(tests->files().CheckNotAmong(*run_.report_file));
    if (std::error_code error;
        is_autograder_ && !std::filesystem::is_other(*run_.report_file, error)) {
      // The cause goes only to the staff's output, since it may name a hidden test.
      RETURN_IF_ERROR(SaveFile(*run_.report_file,
                               GradescopeNotice("The autograder did not finish, so this is not "
                                                "your score. Please tell the course staff.",
                                                {})));
    }
    return tests;
  }

  absl::Status PrepareAutograder(Settings& settings) const {
    // Past the container's own limit the kernel would end a program before it earns its verdict.
    if (const std::optional<int> container = MemoryQuotaMib();
        container && settings.run.memory_mib() == 0)
      settings.run.set_memory_mib(std::clamp(*container / 3 * 2, 1, RunOptions().memory_mib));
    if (!run_.program.source) return absl::OkStatus();
    const absl::Status program = ReadProgram(run_.program, settings.run).status();
    if (program.ok()) return absl::OkStatus();
    const std::string notice =
        GradescopeNotice(absl::StrCat("Nothing was run: ", program.message(),
                                      ".\nHand in the source of one program."),
                         settings.marking);
    RETURN_IF_ERROR(run_.report_file ? SaveFile(*run_.report_file, notice)
                                     : sink_(LastPart(v1::OUTCOME_UNFINISHED, notice)));
    return absl::InvalidArgumentError(
        absl::StrCat("--source ", *run_.program.source, ": ", program.message()));
  }

  absl::Status RunVisibleTests() {
    DiagnosticRerun rerun(kit_);
    for (v1::Case& test : all_) {
      if (!test.source().sample()) continue;
      RETURN_IF_ERROR(AddAttempt(*solution_, test, kit_));
      rerun.Run(*solution_, test);
    }
    return absl::OkStatus();
  }

  // No mark depends on it, so one that fails only has less to say.
  v1::Diagnosis Hunt() const {
    const std::optional<Rules> engine = ProblemOf(rules_).engine();
    if (!engine || !program_->build_failure().empty() || absl::Now() > deadline_) return {};
    HuntOptions options = FeedbackHunt(*engine, hidden_);
    options.jobs = JobsOf(run_.program.place);
    options.total_seconds = std::min(options.total_seconds, total_seconds_ / 20);
    Hunter hunter(*program_, std::move(options));
    hunter.Run().IgnoreError();
    return hunter.state().diagnosis;
  }

  absl::Status JudgeNow(const Connection& connection) {
    RETURN_IF_ERROR(BuildAndShowErrors(*solution_, say_));
    // With no sandbox a program can keep what it reads. So all that its author will be shown then
    // comes before it meets a hidden test.
    FeedbackBuilder feedback(rules_);
    if (is_autograder_) RETURN_IF_ERROR(RunVisibleTests());
    if (is_autograder_ && !is_confined_) feedback.SetHunt(Hunt());
    CaseReport report(run_.judging.format(), run_.judging.options(), sink_);
    if (!marking_.groups().empty()) report.ExpectGroups();
    Diagnoser diagnoser(ProblemOf(rules_).engine().value_or(Rules::kBoj));
    marks::VerdictTally tally(marking_);
    Scheduler scheduler(JobsOf(run_.program.place));
    const ChunkSource attempts = scheduler.Start(solution_, cases_, /*skip=*/0, kit_);
    v1::JudgeRequest request;
    int index = 0;
    for (Chunk chunk; !chunk.last;) {
      ASSIGN_OR_RETURN(chunk, attempts());
      *request.mutable_cases() = std::move(chunk.cases);
      ASSIGN_OR_RETURN(v1::JudgeResponse reply, Judge(connection, request));
      for (int i = 0; i < reply.results_size(); ++i) {
        v1::CaseResult& result = *reply.mutable_results(i);
        result.set_index(index++);
        diagnoser.Add(request.cases(i), result);
        if (gives_points()) tally.Add(result);
        if (report.WantsInput(result)) report.AddInput(result, request.cases(i));
      }
      RETURN_IF_ERROR(report.Add(reply.results(), chunk.progress));
    }
    v1::Submission marked = tally.WithPoints();
    report.summary().SetDiagnosis(*marked.mutable_diagnosis() = diagnoser.Finish());
    std::ranges::for_each(solution_->Notes(), say_);
    if (is_autograder_ && is_confined_ && marked.has_first_failure()) feedback.SetHunt(Hunt());
    if (is_autograder_)
      report.summary().SetFeedback(feedback.Finish(marked, solution_->build_failure()));
    report.summary().SetMarks(std::move(marked));
    return report.Finish();
  }

  // Cases that the batch holds already are not run, but only compared, so this also resumes.
  absl::Status Store(const Connection& connection, v1::SubmitCasesRequest request) {
    const Labels identity = solution_->Identify();
    ASSIGN_OR_RETURN(const int stored, CountStored(connection, request.batch_id(), identity));
    if (stored > 0) say_("not running again the " + Counted(stored, "case") + " already stored");
    RETURN_IF_ERROR(BuildAndShowErrors(*solution_, say_));
    if (is_autograder_) RETURN_IF_ERROR(RunVisibleTests());
    request.mutable_labels()->insert(identity.begin(), identity.end());
    *request.mutable_groups() = marking_.groups();

    Scheduler scheduler(JobsOf(run_.program.place));
    const ChunkSource attempts = scheduler.Start(solution_, cases_, /*skip=*/stored, kit_);
    for (Chunk chunk; !chunk.last;) {
      ASSIGN_OR_RETURN(chunk, attempts());
      *request.mutable_cases() = std::move(chunk.cases);
      request.set_keep_open(!chunk.last);
      request.set_omitted_attempts(
          std::clamp(stored - request.first_index(), 0, request.cases_size()));
      RETURN_IF_ERROR(WithAdvice(connection, request.batch_id(),
                                 connection.Call(&BatchStub::SubmitCases, request).status()));
      request.set_first_index(request.first_index() + request.cases_size());
      RETURN_IF_ERROR(sink_(ProgressPart(chunk.progress, request.first_index(), "stored")));
    }
    if (stored == 0) std::ranges::for_each(solution_->Notes(), say_);
    return absl::OkStatus();
  }

  const SolutionRun& run_;
  const ReportSink& sink_;
  const MessageSink say_;
  const bool is_autograder_ = IsAutograder(run_);
  const double total_seconds_ = run_.total_seconds.value_or(
      is_autograder_ ? kGradescopeSeconds : std::numeric_limits<double>::infinity());
  const absl::Time deadline_ = absl::Now() + absl::Seconds(total_seconds_);
  v1::Marking marking_;
  v1::Rules rules_ = v1::RULES_UNSPECIFIED;
  TestKit kit_;
  Cases all_;  // Only if it gives points.
  ChunkSource cases_;
  std::set<std::string> hidden_;  // Only for an autograder: as in HuntOptions.
  bool is_confined_ = false;
  std::shared_ptr<Solution> program_;
  std::shared_ptr<Solution> solution_;  // The same, but for the tests that it need not run.
};

}  // namespace

absl::Status JudgeSolution(const SolutionRun& run,
                           const std::function<absl::StatusOr<Connection>()>& connect,
                           const ReportSink& sink) {
  return SolutionJudge(run, sink).Run(connect);
}

}  // namespace blizzard::service
