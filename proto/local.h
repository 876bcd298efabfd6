#ifndef BLIZZARD_PROTO_LOCAL_H_
#define BLIZZARD_PROTO_LOCAL_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "blizzard/v1/puzzle.pb.h"
#include "blizzard/v1/settings.pb.h"
#include "proto/report.h"
#include "proto/rpc/connection.h"

// What `blizzard` does on the user's own machine, beyond calling. service/local has the code, and a
// build of the client alone has none.
namespace blizzard {

// How programs are run here.
struct RunPlace {
  bool insist_on_sandbox = false;
  bool no_sandbox = false;
  std::vector<std::string> sandbox_reads;
  std::vector<std::string> secrets;  // Paths to hide from them, besides the tests.
  int jobs = 0;                      // 0 is one for each core.
};

// At most one of the first three is set.
struct Program {
  std::optional<std::string> command;
  std::optional<std::string> source;
  std::optional<std::string> attempts;
  v1::RunSettings limits;  // What is set here goes over the settings of the tests.
  RunPlace place;
  bool case_count = false;  // It reads a number of cases, and labels each answer.

  bool given() const { return command || source || attempts; }
  // Source code may be a stranger's, but a command is the user's own.
  bool wants_sandbox() const { return place.insist_on_sandbox || (source && !place.no_sandbox); }
};

// A program on test files.
struct SolutionRun {
  Program program;
  std::vector<std::string> paths;
  std::optional<std::string> settings_file;
  std::optional<double> total_seconds;
  std::optional<std::string> report_file;  // It may not be a test.

  v1::JudgeRequest judging;                     // Only how to read, and the report.
  std::optional<v1::SubmitCasesRequest> batch;  // If set, they are stored, and not reported.
};

struct HuntRun {
  Program program;

  // For any problem: a right solution, and a program that prints an input for a seed. Both are set
  // or neither. Outputs are compared as the settings of these tests, or in this file, say.
  std::optional<std::string> reference;
  std::optional<std::string> generator;
  std::vector<std::string> test_paths;
  std::optional<std::string> settings_file;

  v1::Rules rules = v1::RULES_BOJ;
  v1::SizeLimits limits;
  int seed = 1;
  std::optional<double> search_seconds;
  double shrink_seconds = 10;
  std::optional<std::string> case_file;
  std::optional<std::string> page_file;
  std::string format = "table";
  bool colour = false;
};

struct AuditRun {
  v1::AuditRequest request;  // Without the files.
  std::vector<std::string> paths;
  std::optional<std::string> report_file;
  bool runs_solutions = true;
  std::vector<std::string> wrong_sources;  // Programs that the tests should catch.
  RunPlace place;
};

// A worker in this process. Unlike blizzard-worker, it ends the command at the first fault of the
// machine, since the user is there to mend it. A missing toolchain, or a run that the machine keeps
// spoiling, fails only the submissions that it concerns.
class OwnWorker {
 public:
  struct Options {
    RunPlace place;
    std::vector<std::string> test_paths;  // Their files are hidden too.
    bool keeps_builds = true;
    // It runs all that waits for this assignment, or for any if it is empty. Without it, it runs
    // what is handed in with its name.
    std::optional<std::string> assignment_id;
  };

  virtual ~OwnWorker() = default;

  virtual const std::string& name() const = 0;
  virtual bool lacked_a_toolchain() const = 0;

  // Is requested at a fault, which fault() then gives.
  virtual std::stop_token stopped() const = 0;
  virtual absl::Status fault() const = 0;
};

struct LocalWork {
  // The services in this process: on a SQLite file, or with an empty path in memory. Without a
  // `database`, only JudgeService.
  absl::StatusOr<Connection> (*host)(const std::optional<std::string>& database);

  absl::StatusOr<std::unique_ptr<OwnWorker>> (*start_worker)(const Connection&,
                                                             const OwnWorker::Options&);

  // It connects only once an autograder has left a report to fall back on.
  absl::Status (*judge)(const SolutionRun&, const std::function<absl::StatusOr<Connection>()>&,
                        const ReportSink&);
  absl::Status (*hunt)(const HuntRun&, const ReportSink&);

  // Adds to the request what the program does on its input. False if it does not compile.
  absl::StatusOr<bool> (*watch)(const Program&, v1::ExplainRequest&, const MessageSink&);

  absl::Status (*audit)(const AuditRun&, const ReportSink&);
  absl::Status (*generate)(const v1::GenerateRequest&, const ReportSink&);
  absl::Status (*solve)(const std::string& path, const v1::ReadOptions&, const ReportSink&);
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_LOCAL_H_
