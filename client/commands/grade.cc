#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/commands/commands.h"
#include "client/commands/shared_flags.h"
#include "client/commands/solution_flags.h"
#include "client/input/roster.h"
#include "client/input/site_names.h"
#include "client/rpc/transfer.h"
#include "engine/text/counted.h"
#include "proto/batch_id.h"
#include "service/base/status_macros.h"
#include "service/grading/grader.h"
#include "service/runner/runner.h"

namespace blizzard::client {
namespace {

// The rest of a batch's id is for the student's name.
constexpr size_t kMaxPrefixBytes = 64;

absl::Status CheckPrefix(const std::string& prefix) {
  if (prefix.size() <= kMaxPrefixBytes) return CheckNewId(prefix);
  return absl::InvalidArgumentError("it is over the limit of " + Counted(kMaxPrefixBytes, "byte"));
}

// Finds the toolchain of every language in the class, so that a missing one stops the command
// before anyone is graded.
absl::StatusOr<std::vector<service::Submission>> ToSubmissions(std::vector<Student> students,
                                                               service::Runner runner) {
  std::vector<service::Submission> submissions;
  for (auto& [name, sources] : students) {
    service::Submission& submission =
        submissions.emplace_back(service::Submission{.student = name});
    if (sources.ok()) {
      submission.language = sources->language->name;
      ASSIGN_OR_RETURN(submission.solution, runner.FromSources(*std::move(sources)));
    } else {
      submission.solution = service::MissingSolution(std::string(sources.status().message()));
    }
  }
  return submissions;
}

class Grade final : public Command {
 public:
  Help help() const override {
    return {"grade", "Build, run and judge a whole class, and print a gradebook", R"(
  blizzard grade submissions/ --tests tests/
  blizzard grade submissions/ --tests tests.zip --output grades.csv --output junit.xml
  blizzard grade submissions/ --tests tests/ --server 127.0.0.1:50051 --id week-3)"};
  }

  void Declare(Flags& flags) override {
    flags.Required({"SUBMISSIONS", "", "A folder with a source file, folder or zip a student"},
                   submissions_);
    flags.Choice({"--names", "SITE", "The course site that named the files"}, CourseSites(), site_);
    flags.Required({"--tests", "PATH", "Test files, folders or archives"}, test_paths_);
    DeclareReading(flags, case_options_);
    DeclareRunning(flags, run_options_);
    flags.Switch("--no-sandbox", "Run the submissions unconfined, with all of your rights",
                 no_sandbox_);
    flags.AtMostOne({"--no-sandbox", "--sandbox-read"});
    flags.Choice({"--format", "FORMAT", "The form of the gradebook"}, GradebookFormats(), format_);
    flags.Texts({"--output", "FILE",
                 "Save it as .json, .jsonl, .csv or .xml, and print the table; may be repeated"},
                outputs_);
    flags.Integer({"--fail-under", "PERCENT", "Exit with 1 if a student passes less of the tests"},
                  0, 100, fail_under_);
    DeclareServer(flags, connection_options_, "nothing is stored");
    flags.Text({"--id", "ID", "Store each student as the batch ID/STUDENT; the same ID resumes"},
               prefix_);
    flags.Check("--id", CheckPrefix);
    DeclareLabels(flags, labels_);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    ASSIGN_OR_RETURN(const service::GraderOptions options, MakeOptions());
    const MessageSink say = std::bind_front(&Console::Say, &console);
    ASSIGN_OR_RETURN(CaseFiles files, FindCases(test_paths_, {}, console));
    for (const std::string& output : outputs_) {
      RETURN_IF_ERROR(CheckReportPath({.output = output}, {}, files));
    }
    ASSIGN_OR_RETURN(std::vector<Student> students,
                     ReadRoster(submissions_, site_, test_paths_, say));
    ASSIGN_OR_RETURN(GradebookReport report, OpenGradebook(format_, outputs_, console));
    ASSIGN_OR_RETURN(const std::optional<service::Sandbox> sandbox, SandboxUnlessDeclined(files));
    ASSIGN_OR_RETURN(const Connection connection, ConnectOrHost(connection_options_, console));
    const service::GraderCalls calls = GraderCallsOver(connection);

    files.has_answers = false;
    ASSIGN_OR_RETURN(
        const service::TestSet tests,
        service::ValidateTests(ReadCases(std::move(files), case_options_), calls.judge, say));
    if (tests.invalid > 0) {
      console.Say("graded nobody, because of " + Counted(tests.invalid, "invalid test"));
      return ExitCode::kFailed;
    }
    if (tests.size == 0) return absl::InvalidArgumentError("no test is left to grade by");
    ASSIGN_OR_RETURN(std::vector<service::Submission> submissions,
                     ToSubmissions(std::move(students), service::Runner(run_options_, sandbox)));
    if (const auto& prefix = options.batch_prefix) {
      console.Say("storing each student's results as the batch " + *prefix + "/STUDENT");
    }
    return GradeAndReport(service::Grader(tests, options, calls), std::move(submissions), report,
                          console);
  }

 private:
  absl::StatusOr<service::GraderOptions> MakeOptions() const {
    service::GraderOptions options = {
        .rules = case_options_.rules(), .jobs = run_options_.jobs, .labels = ParseLabels(labels_)};
    if (connection_options_.server) {
      options.batch_prefix = prefix_.value_or(NewBatchId());
    } else if (prefix_ || !labels_.empty()) {
      return absl::InvalidArgumentError("--id and --label need --server");
    }
    if (!options.labels.contains("student")) return options;
    return absl::InvalidArgumentError("--label: the key student is for each student's name");
  }

  absl::StatusOr<std::optional<service::Sandbox>> SandboxUnlessDeclined(
      const CaseFiles& tests) const {
    if (no_sandbox_) return std::nullopt;
    std::vector<std::string> secrets = test_paths_;
    secrets.push_back(submissions_);
    secrets.insert(secrets.end(), outputs_.begin(), outputs_.end());
    absl::StatusOr<service::Sandbox> sandbox =
        MakeSandbox(run_options_, secrets, connection_options_, tests);
    if (sandbox.ok()) return *std::move(sandbox);
    return absl::Status(
        sandbox.status().code(),
        std::string(sandbox.status().message()) +
            "; to run the submissions unconfined, with all of your rights, add --no-sandbox");
  }

  absl::StatusOr<ExitCode> GradeAndReport(service::Grader grader,
                                          std::vector<service::Submission> submissions,
                                          GradebookReport& report, Console& console) const {
    const auto class_size = static_cast<double>(submissions.size());
    int students_under = 0;
    console.ShowProgress(0, 0, "graded");
    const absl::Status graded =
        grader.Grade(std::move(submissions), [&](const service::Mark& mark) {
          if (100 * mark.summary.passed() < fail_under_ * mark.summary.total()) ++students_under;
          RETURN_IF_ERROR(
              report.Write([&mark](auto& format, std::string& text) { format.Add(mark, text); }));
          const int done = grader.summary().students;
          console.ShowProgress(done / class_size, done, "graded");
          return absl::OkStatus();
        });
    RETURN_IF_ERROR(report.Finish(grader.summary(), graded));
    if (students_under == 0) return ExitCode::kPassed;
    console.Say(Counted(students_under, "student") + " passed under " +
                std::to_string(fail_under_) + "% of the tests");
    return ExitCode::kFailed;
  }

  std::string submissions_;
  std::vector<std::string> test_paths_;
  bool no_sandbox_ = false;
  std::optional<std::string> prefix_;
  std::vector<std::string> labels_;
  CaseOptions case_options_;
  service::RunOptions run_options_;
  std::string site_;
  std::string format_;
  std::vector<std::string> outputs_;
  int fail_under_ = 0;
  ConnectionOptions connection_options_;
};

}  // namespace

std::unique_ptr<Command> GradeCommand() { return std::make_unique<Grade>(); }

}  // namespace blizzard::client
