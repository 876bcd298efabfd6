#ifndef BLIZZARD_SERVICE_PROBLEM_PROBLEM_H_
#define BLIZZARD_SERVICE_PROBLEM_PROBLEM_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <string>

#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "service/base/bytes.h"

namespace blizzard::service {

// What a machine that runs programs has for their tests, beyond the cases themselves. The puzzle
// needs neither. Both must be thread-safe.
struct TestKit {
  // All of a content of which a case has only the start.
  std::function<absl::StatusOr<Bytes>(const v1::Content&)> open;

  // Runs the checker. An error is never the fault of the program that wrote `output`.
  std::function<absl::StatusOr<v1::Check>(const v1::Case&, const Bytes& input, const Bytes& answer,
                                          const Bytes& output)>
      run_checker;
};

// All that depends on which problem is judged. There are two: the built-in puzzle (puzzle.cc), and
// any problem that has answer files (answer_files.cc). Thread-safe.
class Problem {
 public:
  virtual ~Problem() = default;

  // The rules by which the engine solves it, if it does. Only then are there boards to read,
  // generate or replay, and known mistakes to name.
  virtual std::optional<Rules> engine() const = 0;

  // These two are for JudgeCase. The first says whether the test is valid, with a verdict if it is
  // not or has no attempt. `parsed` may be null. The second gives the verdict of a finished run.
  virtual void JudgeTest(const v1::Case& test, const Checked<ParsedCase>* parsed,
                         v1::CaseResult& result) const = 0;
  virtual void JudgeOutput(const v1::Case& test, v1::CaseResult& result) const = 0;

  // These two are for the machine that runs a program. The first gives its standard input, or
  // nothing if the test is not one to run. The second gives the test's attempt all that JudgeOutput
  // will need of the whole output.
  virtual absl::StatusOr<std::optional<Bytes>> InputFor(const v1::Case& test,
                                                        const TestKit& kit) const = 0;
  virtual absl::Status TakeOutput(const Bytes& output, const TestKit& kit,
                                  v1::Case& test) const = 0;

  // Cuts an attempt from a worker to what may be stored. INVALID_ARGUMENT if it could not be judged
  // then.
  virtual absl::Status ShortenAttempt(v1::Attempt& attempt) const = 0;

  // The rest is for a valid test. These give the part of it that an assignment keeps, and the part
  // that a worker gets.
  virtual v1::Case ForAssignment(const v1::Case& test) const = 0;
  virtual v1::Case ForWorker(const v1::Case& test) const = 0;

  // Equal for tests that one attempt will do for, whatever their names or their spelling.
  virtual std::string AttemptKey(const v1::Case& test) const = 0;

  // What a student reads if the staff give no statement. It may be empty.
  struct Statement {
    std::string title;
    std::string markdown;
  };
  virtual Statement OwnStatement(bool korean) const = 0;

  // For people: the input as the test has it, even if that is invalid, or as the program reads it.
  enum class Spelling : uint8_t { kAsGiven, kAsRead };
  virtual std::string InputText(const v1::Case& test, Spelling spelling) const = 0;
};

const Problem& ProblemOf(v1::Rules rules);
inline const Problem& ProblemOf(const v1::Case& test) { return ProblemOf(test.rules()); }

// The problem's engine, or else INVALID_ARGUMENT, which says that `what` is only for the puzzle.
absl::StatusOr<Rules> EngineFor(const std::string& what, v1::Rules rules);

// The reverse: INVALID_ARGUMENT if the problem has an engine, since `what` is for answer files.
absl::Status NoEngineFor(const std::string& what, v1::Rules rules);

// For the two problems.
void Refuse(v1::Diagnostic error, v1::CaseResult& result);
void Warn(v1::Diagnostic warning, v1::CaseResult& result);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROBLEM_PROBLEM_H_
