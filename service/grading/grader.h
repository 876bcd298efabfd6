#ifndef BLIZZARD_SERVICE_GRADING_GRADER_H_
#define BLIZZARD_SERVICE_GRADING_GRADER_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "service/grading/diagnosis.h"
#include "service/grading/summary.h"
#include "service/grading/test_set.h"
#include "service/runner/solution.h"

namespace blizzard::service {

struct Submission {
  std::string student;
  std::string language;  // Empty if the submission holds no program.
  std::shared_ptr<Solution> solution;
};

// How a Grader reaches the judge. Without a batch prefix, only `judge` is used.
struct GraderCalls {
  JudgeCall judge;

  // As BatchService.GetBatch.
  std::function<absl::StatusOr<v1::Batch>(const std::string& id)> get_batch;

  // The results so far of that batch that have one of the verdicts.
  std::function<absl::Status(const v1::Batch&, const std::vector<v1::Verdict>&, const ResultSink&)>
      list_results;

  // Stores the cases as a batch, or resumes doing so, and waits for all of their results.
  std::function<absl::Status(const std::string& id, const Labels&, const ChunkSource&,
                             const ResultSink&)>
      store;
};

struct GraderOptions {
  Rules rules = Rules::kBoj;
  int jobs = 1;  // Builds and runs at a time.

  // If set, each student's results are stored as the batch PREFIX/STUDENT, and what that already
  // holds is not run again. A batch of another student, of other code, limits or tests, or with a
  // result that the machine may have spoilt, is left as it is. The new one is PREFIX/STUDENT~2,
  // then ~3, and so on.
  std::optional<std::string> batch_prefix;
  Labels labels;  // For each of those batches.
};

// Turns a class's submissions into marks: it runs each on the tests, has the attempts judged, and
// names the likely mistake.
class Grader {
 public:
  // `tests` must not be empty, and must outlive this.
  Grader(const TestSet& tests, GraderOptions options, GraderCalls calls);

  // Calls `take` with each student's mark, in order and on this thread. Stops at the first error,
  // so a fault of the machine or the judge never becomes a mark: ABORTED if a case got no verdict.
  absl::Status Grade(std::vector<Submission> submissions,
                     const std::function<absl::Status(const Mark&)>& take);

  // The totals of the marks made so far.
  const ClassSummary& summary() const { return summary_; }

 private:
  // Where one student's results go.
  struct StoredBatch {
    std::string id;  // Empty if they are not stored.
    Labels labels;
    int case_count = 0;  // How many cases the batch already holds.
  };

  absl::StatusOr<StoredBatch> FindBatch(const Submission& submission);
  absl::StatusOr<bool> CanResume(const v1::Batch& batch, const Labels& labels) const;
  absl::StatusOr<Mark> MakeMark(const Submission& submission, const StoredBatch& batch,
                                const ChunkSource& attempts);

  const TestSet& tests_;
  const GraderOptions options_;
  const GraderCalls calls_;
  Diagnoser diagnoser_;
  ClassSummary summary_;
  std::set<std::string> batches_taken_;  // By this class, whether or not they are stored yet.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GRADER_H_
