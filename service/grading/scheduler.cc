#include "service/grading/scheduler.h"

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "blizzard/text.h"
#include "service/base/status_macros.h"
#include "service/judge/judge_case.h"

namespace blizzard::service {
namespace {

// Long enough to avoid a message for each case, and short enough that results appear as they come.
constexpr std::chrono::milliseconds kHandOverInterval(250);

// The server judges a placeholder only if the batch has lost the case meanwhile. An end that the
// schema does not know then makes the case invalid, so it cannot pass for the solution's work.
constexpr auto kPlaceholderEnd = static_cast<v1::Attempt::End>(std::numeric_limits<int32_t>::max());

// Returns nothing for a case that must not be run.
std::optional<Puzzle> PuzzleToRun(const v1::Case& test) {
  // --require-answers has refused it. An attempt would turn that error into a warning.
  if (test.has_answer_error() && test.source().answer_file().empty()) return std::nullopt;
  Checked<ParsedCase> parsed = ReadCase(test);
  if (!parsed.ok()) return std::nullopt;
  return std::move(parsed->puzzle);
}

absl::Status AddPlaceholder(v1::Case& test) {
  if (PuzzleToRun(test)) test.mutable_attempt()->set_end(kPlaceholderEnd);
  return absl::OkStatus();
}

}  // namespace

absl::Status AddAttempt(const Solution& solution, v1::Case& test) try {
  const std::optional<Puzzle> puzzle = PuzzleToRun(test);
  if (!puzzle) return absl::OkStatus();
  ASSIGN_OR_RETURN(v1::Attempt attempt, solution.Attempt(test, WriteCase(*puzzle)));
  *test.mutable_attempt() = std::move(attempt);
  return absl::OkStatus();
} catch (const std::exception& failure) {
  return absl::InternalError(failure.what());
}

// One solution's work. Its own thread reads a chunk and gives the cases to the pool, while the
// caller takes the finished ones from the front of that chunk.
class Scheduler::Job {
 public:
  Job(Scheduler& scheduler, std::shared_ptr<Solution> solution, ChunkSource cases, RunPlan plan)
      : scheduler_(scheduler),
        plan_(plan),
        thread_([this, solution = std::move(solution),
                 cases = std::move(cases)](const std::stop_token& stop) mutable {
          Record(RunAll(*solution, cases, stop));
          solution.reset();
        }) {}

  absl::StatusOr<Chunk> TakeFinished() {
    std::unique_lock lock(mutex_);
    const auto some_ready = [this] { return !status_.ok() || finished_prefix_ > taken_; };
    const auto all_ready = [&] {
      return !status_.ok() || (some_ready() && finished_prefix_ == chunk_.cases.size());
    };
    if (!plan_.whole_chunks) changed_.wait_for(lock, kHandOverInterval, all_ready);
    changed_.wait(lock, [&] { return plan_.whole_chunks ? all_ready() : some_ready(); });
    RETURN_IF_ERROR(status_);

    const int count = chunk_.cases.size();
    Chunk part;
    while (taken_ < finished_prefix_) *part.cases.Add() = std::move(chunk_.cases[taken_++]);
    part.progress = progress_before_ + (chunk_.progress - progress_before_) * taken_ / count;
    part.last = chunk_.last && taken_ == count;
    changed_.notify_all();
    return part;
  }

 private:
  absl::Status RunAll(Solution& solution, const ChunkSource& cases, const std::stop_token& stop) {
    int stored = plan_.stored;  // Counted from the start of the current chunk.
    for (bool last = false; !last;) {
      ASSIGN_OR_RETURN(Chunk next, cases());
      last = next.last;
      const int count = next.cases.size();
      ReplaceChunk(std::move(next), stop);
      if (stored < count) {
        RETURN_IF_ERROR(ForEach(1, stop, [&](int /*only*/) { Record(solution.Build()); }));
      }
      RETURN_IF_ERROR(ForEach(count, stop, [&](int i) {
        v1::Case& test = chunk_.cases[i];
        Record(i < stored ? AddPlaceholder(test) : AddAttempt(solution, test), i);
      }));
      stored -= count;
    }
    return absl::OkStatus();
  }

  // Waits until the caller has taken all of the current chunk, or has gone.
  void ReplaceChunk(Chunk next, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return taken_ == chunk_.cases.size(); });
    progress_before_ = chunk_.progress;
    chunk_ = std::move(next);
    finished_.assign(chunk_.cases.size(), false);
    finished_prefix_ = taken_ = 0;
  }

  // Runs `work` on the pool, until it is done or the job fails or is cancelled.
  absl::Status ForEach(int count, const std::stop_token& stop,
                       const std::function<void(int)>& work) {
    const auto job_status = [&] {
      if (stop.stop_requested() || scheduler_.cancelled_) {
        return absl::CancelledError("the runs were cancelled");
      }
      const std::lock_guard lock(mutex_);
      return status_;
    };
    scheduler_.pool_.ForEach(count, work, [&] { return !job_status().ok(); });
    return job_status();
  }

  // Records how a step went. If the step was a case's run, `index` is that case.
  void Record(const absl::Status& status, std::optional<int> index = std::nullopt) {
    const std::lock_guard lock(mutex_);
    status_.Update(status);
    if (index) finished_[*index] = true;
    while (finished_prefix_ < std::ssize(finished_) && finished_[finished_prefix_])
      ++finished_prefix_;
    changed_.notify_all();
  }

  Scheduler& scheduler_;
  const RunPlan plan_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Chunk chunk_;  // Guarded by mutex_, except that an unfinished case belongs to its run.
  double progress_before_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<bool> finished_ ABSL_GUARDED_BY(mutex_);
  int finished_prefix_ ABSL_GUARDED_BY(mutex_) = 0;  // All cases before this one are finished.
  int taken_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);  // The first error.

  std::jthread thread_;  // Declared last, so that it stops before the rest is destroyed.
};

ChunkSource Scheduler::Start(std::shared_ptr<Solution> solution, ChunkSource cases, RunPlan plan) {
  return std::bind_front(&Job::TakeFinished,
                         std::make_shared<Job>(*this, std::move(solution), std::move(cases), plan));
}

}  // namespace blizzard::service
