#ifndef BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_
#define BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_

#include <map>
#include <string>
#include <string_view>

#include "blizzard/v1/case.pb.h"
#include "service/program/run_options.h"
#include "service/runner/process.h"
#include "service/runner/solution.h"

namespace blizzard::service {

// Reads a program's error messages for what they say of its own source files.
class StackTraceReader {
 public:
  // Adds a source file. Messages call it `path`, and its author calls it `own_path`.
  void Add(const std::string& path, const std::string& own_path, std::string_view text);

  // Sets the run's location to the innermost line of these files in the stack trace that `errors`
  // holds, if there is one. It reads the traces of the sanitizers and of the built-in languages.
  void Locate(const std::string& errors, v1::RunFigures& run) const;

  // Whether a program that left its standard input alone seems to have wanted a file instead.
  bool OpensFile(const std::string& errors) const;

 private:
  const std::string* OwnPathOf(std::string_view path) const;

  std::map<std::string, std::string> own_paths_;
  bool names_data_file_ = false;
};

// What the supervisor must enforce on each attempt.
supervisor::Limits LimitsFor(const RunOptions& options, double default_cpu_seconds);

// What the judge needs to know of a run: how it ended, its output and its figures.
Execution AttemptOf(const ProcessResult& result, const supervisor::Limits& limits,
                    const StackTraceReader& reader);

// The attempt of a solution that does not compile.
v1::Attempt CompileError(const std::string& why);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_ATTEMPT_H_
