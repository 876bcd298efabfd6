#include "service/worker/scheduler.h"

#include <absl/base/thread_annotations.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/analysis/diagnostic_runs.h"

namespace blizzard::service {
namespace {

// Long enough to avoid a message for each case, and short enough that results appear as they come.
constexpr std::chrono::milliseconds kHandOverInterval(250);

}  // namespace

absl::Status AddAttempt(const Solution& solution, v1::Case& test, const TestKit& kit) try {
  if (test.has_attempt()) return absl::OkStatus();
  const Problem& problem = ProblemOf(test);
  ASSIGN_OR_RETURN(const std::optional<Bytes> input, problem.InputFor(test, kit));
  if (!input) return absl::OkStatus();
  ASSIGN_OR_RETURN(Execution run, solution.Attempt(test, *input));
  *test.mutable_attempt() = std::move(run.attempt);
  return problem.TakeOutput(run.output, kit, test);
} catch (const std::exception& failure) {
  return absl::InternalError(failure.what());
}

Scheduler::Seat::Seat(Scheduler& scheduler) : slot(scheduler.slots_), scheduler_(scheduler) {
  std::unique_lock lock(scheduler_.mutex_);
  scheduler_.disk_changed_.wait(lock, [this] { return scheduler_.lone_builds_ == 0; });
  ++scheduler_.on_disk_;
}

Scheduler::Seat::~Seat() {
  const std::lock_guard lock(scheduler_.mutex_);
  --scheduler_.on_disk_;
  scheduler_.disk_changed_.notify_all();
}

void Scheduler::Seat::Alone(const std::function<void()>& build) {
  std::unique_lock lock(scheduler_.mutex_);
  ++scheduler_.lone_builds_;
  --scheduler_.on_disk_;
  scheduler_.disk_changed_.wait(lock, [this] { return scheduler_.on_disk_ == 0; });
  ++scheduler_.on_disk_;
  lock.unlock();
  build();
  lock.lock();
  --scheduler_.lone_builds_;
  scheduler_.disk_changed_.notify_all();
}

// One solution's work. Its own thread reads a chunk, gives the cases to the slots, and moves the
// finished ones to a queue from which the caller takes them.
class Scheduler::Job {
 public:
  Job(std::shared_ptr<Seat> seat, std::shared_ptr<Solution> solution, ChunkSource cases, int skip,
      TestKit kit)
      : seat_(std::move(seat)),
        skip_(skip),
        kit_(std::move(kit)),
        thread_([this, solution = std::move(solution),
                 cases = std::move(cases)](const std::stop_token& stop) mutable {
          stop_ = stop;
          Record(RunAll(*solution, cases));
          solution.reset();
          seat_.reset();
        }) {}

  absl::StatusOr<Chunk> TakeFinished() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !status_.ok() || !ready_.empty(); });
    RETURN_IF_ERROR(status_);
    Chunk part = std::move(ready_.front());
    ready_.pop_front();
    changed_.notify_all();
    return part;
  }

 private:
  absl::Status Build(Solution& solution) {
    absl::Status built;
    RunInSlot([&] { built = solution.BuildAmongOthers(); });
    if (absl::IsResourceExhausted(built))
      seat_->Alone([&] { RunInSlot([&] { built = solution.Build(); }); });
    return built;
  }

  absl::Status RunAll(Solution& solution, const ChunkSource& cases) {
    int to_skip = skip_;  // Counted from the start of the current chunk.
    double progress = 0;
    for (bool last = false; !last;) {
      WaitUntilTaken();
      RETURN_IF_ERROR(Status());
      ASSIGN_OR_RETURN(Chunk chunk, cases());
      if (to_skip < chunk.cases.size()) Record(Build(solution));
      RETURN_IF_ERROR(RunChunk(solution, chunk, to_skip, progress));
      to_skip -= chunk.cases.size();
      progress = chunk.progress;
      last = chunk.last;
    }
    return absl::OkStatus();
  }

  absl::Status RunChunk(const Solution& solution, Chunk& chunk, int to_skip,
                        double progress_before) {
    const int count = chunk.cases.size();
    std::vector<std::atomic<bool>> finished(count);
    int queued = 0;
    auto queued_at = std::chrono::steady_clock::now();
    const auto queue_finished = [&] {
      Chunk part;
      for (; queued < count && finished[queued]; ++queued) {
        if (queued >= to_skip) LookAgain(solution, chunk.cases[queued]);
        *part.cases.Add() = std::move(chunk.cases[queued]);
      }
      if (part.cases.empty()) return;
      part.progress = progress_before + (chunk.progress - progress_before) * queued / count;
      part.last = chunk.last && queued == count;
      queued_at = std::chrono::steady_clock::now();
      const std::lock_guard lock(mutex_);
      ready_.push_back(std::move(part));
      changed_.notify_all();
    };
    // After the first run that is stopped at a limit, no other starts until it has been handed
    // over. That may end the solution's turn, and would otherwise wait for one more long run.
    std::atomic<bool> paused = false;
    const auto run = [&](int i) {
      if (paused || finished[i]) return;
      const absl::Status ran =
          i >= to_skip ? AddAttempt(solution, chunk.cases[i], kit_) : absl::OkStatus();
      Record(ran);
      const bool met_limit =
          chunk.cases[i].attempt().run().exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED;
      if (met_limit && !has_met_limit_.exchange(true)) paused = true;
      finished[i] = ran.ok();
    };
    do {
      // The second function is called on this thread, every few milliseconds.
      seat_->slot.ForEach(count, run, [&] {
        const bool due = std::chrono::steady_clock::now() - queued_at >= kHandOverInterval;
        if (due) queue_finished();
        return !Status().ok();
      });
      RETURN_IF_ERROR(Status());
      queue_finished();
    } while (paused.exchange(false));
    return absl::OkStatus();
  }

  // In the order of the cases, so that which are looked at does not depend on timing.
  void LookAgain(const Solution& solution, v1::Case& test) {
    const std::function<void()> runs = rerun_.Plan(solution, test);
    if (!runs) return;
    RunInSlot([&] {
      try {
        runs();
      } catch (const std::exception& failure) {
        Record(absl::InternalError(failure.what()));
      }
    });
  }

  void RunInSlot(const std::function<void()>& work) {
    seat_->slot.ForEach(1, [&](int /*only*/) { work(); }, [this] { return !Status().ok(); });
  }

  void WaitUntilTaken() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop_, [this] { return ready_.empty(); });
  }

  // OK as long as the work should go on.
  absl::Status Status() {
    if (stop_.stop_requested()) return absl::CancelledError("the runs were cancelled");
    const std::lock_guard lock(mutex_);
    return status_;
  }

  void Record(const absl::Status& status) {
    if (status.ok()) return;
    const std::lock_guard lock(mutex_);
    status_.Update(status);
    changed_.notify_all();
  }

  std::shared_ptr<Seat> seat_;
  const int skip_;
  const TestKit kit_;
  DiagnosticRerun rerun_{kit_};
  std::atomic<bool> has_met_limit_ = false;
  std::stop_token stop_;  // Only `thread_` uses it.

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Chunk> ready_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);  // The first error. It overrides `ready_`.

  std::jthread thread_;  // Declared last, so that it stops before the rest is destroyed.
};

ChunkSource Scheduler::Start(std::shared_ptr<Solution> solution, ChunkSource cases, int skip,
                             TestKit kit) {
  return Start(std::make_shared<Seat>(*this), std::move(solution), std::move(cases), skip,
               std::move(kit));
}

ChunkSource Scheduler::Start(std::shared_ptr<Seat> seat, std::shared_ptr<Solution> solution,
                             ChunkSource cases, int skip, TestKit kit) {
  return std::bind_front(&Job::TakeFinished,
                         std::make_shared<Job>(std::move(seat), std::move(solution),
                                               std::move(cases), skip, std::move(kit)));
}

}  // namespace blizzard::service
