#include "service/grading/grader.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "service/base/status_macros.h"
#include "service/grading/scheduler.h"

namespace blizzard::service {
namespace {

// Release 1.0.0 stored such results.
bool MayBeTheMachinesFault(const v1::CaseResult& result) {
  const v1::RunFigures& run = result.run();
  return (run.exceeded() == v1::RunFigures::LIMIT_WALL_TIME && !run.has_waited_seconds()) ||
         absl::StrContains(run.standard_error(), "No space left on device");
}

}  // namespace

Grader::Grader(const TestSet& tests, GraderOptions options, GraderCalls calls)
    : tests_(tests),
      options_(std::move(options)),
      calls_(std::move(calls)),
      diagnoser_(options_.rules),
      summary_{.tests = tests.size, .tests_left_out = tests.left_out} {}

absl::Status Grader::Grade(std::vector<Submission> submissions,
                           const std::function<absl::Status(const Mark&)>& take) {
  // Later students start early, so that one slow build leaves no core idle.
  const size_t most_started = options_.jobs + std::min(3 * options_.jobs, 32);
  Scheduler scheduler(options_.jobs);
  std::deque<std::pair<StoredBatch, ChunkSource>> started;
  const absl::Cleanup cancel_the_rest = [&scheduler] { scheduler.Cancel(); };
  for (size_t next = 0; next < submissions.size(); ++next) {
    while (started.size() < std::min(most_started, submissions.size() - next)) {
      Submission& submission = submissions[next + started.size()];
      ASSIGN_OR_RETURN(const StoredBatch batch, FindBatch(submission));
      started.emplace_back(batch,
                           scheduler.Start(std::move(submission.solution), SourceOf(tests_.chunks),
                                           {.stored = batch.case_count, .run_ahead = true}));
    }
    const auto& [batch, attempts] = started.front();
    ASSIGN_OR_RETURN(const Mark mark, MakeMark(submissions[next], batch, attempts));
    summary_.Add(mark);
    RETURN_IF_ERROR(take(mark));
    started.pop_front();
  }
  summary_.complete = true;
  return absl::OkStatus();
}

absl::StatusOr<Grader::StoredBatch> Grader::FindBatch(const Submission& submission) {
  if (!options_.batch_prefix) return StoredBatch();
  StoredBatch wanted = {.labels = submission.solution->Identify()};
  wanted.labels["student"] = Utf8Prefix(submission.student, kMaxLabelValueBytes);
  wanted.labels["blizzard.tests"] = tests_.digest;
  wanted.labels.insert(options_.labels.begin(), options_.labels.end());
  constexpr size_t kVersionBytes = 8;
  const std::string id(Utf8Prefix(*options_.batch_prefix + '/' + Printable(submission.student),
                                  kMaxBatchIdBytes - kVersionBytes));
  for (int version = 1;; ++version) {
    wanted.id = version > 1 ? absl::StrCat(id, "~", version) : id;
    // Long names are cut to the same id, and one name may be another's with "~2".
    if (batches_taken_.contains(wanted.id)) continue;
    const absl::StatusOr<v1::Batch> found = calls_.get_batch(wanted.id);
    if (absl::IsNotFound(found.status())) break;
    RETURN_IF_ERROR(found.status());
    ASSIGN_OR_RETURN(const bool usable, CanResume(*found, wanted.labels));
    if (usable) {
      wanted.case_count = found->case_count();
      break;
    }
  }
  batches_taken_.insert(wanted.id);
  return wanted;
}

absl::StatusOr<bool> Grader::CanResume(const v1::Batch& batch, const Labels& labels) const {
  if (batch.state() == v1::Batch::STATE_CANCELLED || batch.state() == v1::Batch::STATE_FAILED ||
      Labels(batch.labels().begin(), batch.labels().end()) != labels) {
    return false;
  }
  std::vector<v1::Verdict> doubtful;
  for (const v1::Batch::VerdictCount& each : batch.verdict_counts()) {
    if (each.verdict() == v1::VERDICT_TIME_LIMIT || each.verdict() == v1::VERDICT_COMPILE_ERROR) {
      doubtful.push_back(each.verdict());
    }
  }
  if (doubtful.empty()) return true;
  bool spoilt = false;
  RETURN_IF_ERROR(
      calls_.list_results(batch, doubtful, [&](const Results& results, double /*progress*/) {
        spoilt |= std::ranges::any_of(results, MayBeTheMachinesFault);
        return absl::OkStatus();
      }));
  return !spoilt;
}

absl::StatusOr<Mark> Grader::MakeMark(const Submission& submission, const StoredBatch& batch,
                                      const ChunkSource& attempts) {
  // All runs end before anything is sent, so that a failed run leaves no open batch behind.
  ASSIGN_OR_RETURN(std::vector<Chunk> chunks, ReadAllChunks(attempts));
  const ChunkSource cases = SourceOf(std::move(chunks));
  Results results;
  const ResultSink collect = [&results](const Results& more, double /*progress*/) {
    results.MergeFrom(more);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(batch.id.empty() ? calls_.judge(cases, collect)
                                   : calls_.store(batch.id, batch.labels, cases, collect));

  Mark mark(submission.student, submission.language, batch.id, std::move(results));
  if (!mark.summary.complete() || mark.summary.total() != tests_.size ||
      mark.summary.count(v1::VERDICT_INVALID_INPUT) > 0) {
    return absl::AbortedError("not every case of " + mark.student +
                              " was judged: " + mark.summary.Sentence());
  }
  int index = 0;
  for (const Chunk& chunk : tests_.chunks) {
    for (const v1::Case& test : chunk.cases) diagnoser_.Add(test, mark.cases[index++]);
  }
  mark.summary.SetMistakes(diagnoser_.Finish());
  return mark;
}

}  // namespace blizzard::service
