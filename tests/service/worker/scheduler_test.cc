#include "service/worker/scheduler.h"

#include <absl/cleanup/cleanup.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "service/runner/process.h"
#include "tests/support/cases.h"

namespace blizzard::service {
namespace {

constexpr int kStreamChunks = 3;
constexpr int kCasesInChunk = 20;

// Has a real process repeat each case's name.
class Echo final : public Solution {
 public:
  Labels Identify() const override { return {}; }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& /*input*/) const override {
    ++runs;
    EXPECT_LE(++running, jobs);
    const absl::Cleanup leave = [this] { --running; };
    if (test.name() == fails_at) return absl::UnavailableError("no room");
    const absl::StatusOr<ProcessResult> result = RunProcess(
        {.command = {"/bin/cat"}},
        {.cpu_seconds = 60, .wall_seconds = 60, .memory_kib = 1 << 20, .output_bytes = 9},
        test.name());
    if (!result.ok()) return result.status();
    return Execution{.output = result->output};
  }

  std::string fails_at;
  int jobs = 4;
  mutable std::atomic<int> runs = 0;
  mutable std::atomic<int> running = 0;
};

ChunkSource NumberedCases() {
  return [next = 0]() mutable {
    Chunk chunk;
    while (chunk.cases.size() < kCasesInChunk) {
      *chunk.cases.Add() = test::SampleCase(std::to_string(next++));
    }
    chunk.last = next == kStreamChunks * kCasesInChunk;
    return chunk;
  };
}

TEST(Scheduler, GivesEachCaseItsOwnAttemptInOrderAndSkipsTheStored) {
  constexpr int kStored = kCasesInChunk + 5;
  const auto echo = std::make_shared<Echo>();
  Scheduler scheduler(4);
  const ChunkSource source = scheduler.Start(echo, NumberedCases(), kStored);
  int seen = 0;
  for (bool last = false; !last;) {
    const Chunk chunk = source().value();
    for (const v1::Case& test : chunk.cases) {
      EXPECT_EQ(test.name(), std::to_string(seen));
      EXPECT_EQ(test.attempt().output(), seen < kStored ? "" : test.name());
      EXPECT_EQ(test.has_attempt(), seen >= kStored);
      ++seen;
    }
    last = chunk.last;
  }
  EXPECT_EQ(seen, kStreamChunks * kCasesInChunk);
  EXPECT_EQ(echo->runs, seen - kStored);
}

TEST(Scheduler, NeverPassesOnACaseThatCouldNotBeRun) {
  const auto echo = std::make_shared<Echo>();
  echo->fails_at = "27";
  Scheduler scheduler(4);
  const ChunkSource source = scheduler.Start(echo, NumberedCases());
  int seen = 0;
  absl::StatusOr<Chunk> chunk = source();
  for (; chunk.ok() && !chunk->last; chunk = source()) seen += chunk->cases.size();
  EXPECT_EQ(chunk.status(), absl::UnavailableError("no room"));
  EXPECT_GE(seen, kCasesInChunk);
  EXPECT_LE(seen, 27);
}

TEST(Scheduler, SolutionsShareItsJobs) {
  const auto echo = std::make_shared<Echo>();
  echo->jobs = 2;
  Scheduler scheduler(echo->jobs);
  std::vector<ChunkSource> sources(3);
  for (ChunkSource& source : sources) source = scheduler.Start(echo, NumberedCases());
  for (const ChunkSource& source : sources) {
    for (bool last = false; !last;) last = source().value().last;
  }
  EXPECT_EQ(echo->runs, 3 * kStreamChunks * kCasesInChunk);
}

TEST(Scheduler, StopsWhenNobodyReads) {
  const auto echo = std::make_shared<Echo>();
  Scheduler scheduler(echo->jobs);
  scheduler.Start(echo, NumberedCases());
  EXPECT_LE(echo->runs, kCasesInChunk);
}

// Runs out of time on every case, and notes its runs in order. It needs a scheduler of one job.
class Endless final : public Solution {
 public:
  Labels Identify() const override { return {}; }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& /*input*/) const override {
    runs.push_back(test.name());
    Execution run;
    run.attempt.set_end(v1::Attempt::END_TIME_LIMIT);
    run.attempt.mutable_run()->set_cpu_seconds(1);
    run.attempt.mutable_run()->set_exceeded(v1::RunFigures::LIMIT_CPU_TIME);
    return run;
  }
  std::optional<Execution> RunAgain(const Bytes& /*input*/, Rerun /*how*/) const override {
    runs.emplace_back("again");
    return std::nullopt;
  }

  mutable std::vector<std::string> runs;
};

TEST(Scheduler, FinishesWithTheFirstRunThatMeetsALimitBeforeItStartsAnother) {
  const auto endless = std::make_shared<Endless>();
  Scheduler scheduler(1);
  const ChunkSource source = scheduler.Start(endless, NumberedCases());
  Chunk chunk = source().value();
  EXPECT_EQ(chunk.cases.size(), 1);
  while (!chunk.last) chunk = source().value();
  std::vector<std::string> expected = {"0", "again"};
  for (int i = 1; i < kStreamChunks * kCasesInChunk; ++i) expected.push_back(std::to_string(i));
  EXPECT_EQ(endless->runs, expected);
}

// Fits the disk only by itself, and stays there until it is destroyed.
class Large final : public Solution {
 public:
  explicit Large(std::atomic<int>& on_disk) : on_disk_(on_disk) {}
  ~Large() override { on_disk_ -= is_built_ ? 1 : 0; }

  Labels Identify() const override { return {}; }
  absl::Status BuildAmongOthers() override {
    return is_built_ ? absl::OkStatus() : absl::ResourceExhaustedError("no room");
  }
  absl::Status Build() override {
    is_built_ = true;
    return ++on_disk_ == 1 ? absl::OkStatus() : absl::ResourceExhaustedError("it is not alone");
  }
  absl::StatusOr<Execution> Attempt(const v1::Case& /*test*/,
                                    const Bytes& /*input*/) const override {
    return Execution();
  }

 private:
  std::atomic<int>& on_disk_;
  bool is_built_ = false;
};

TEST(Scheduler, BuildsAloneOnlyOnceOthersHaveLeftTheDiskForGood) {
  constexpr int kSolutions = 4;
  Scheduler scheduler(kSolutions);
  std::atomic<int> on_disk = 0;
  const auto run_in_rounds = [&] {
    const auto seat = std::make_shared<Scheduler::Seat>(scheduler);
    const auto large = std::make_shared<Large>(on_disk);
    for (int round = 0; round < 3; ++round) {
      const ChunkSource source = Scheduler::Start(seat, large, NumberedCases());
      absl::StatusOr<Chunk> chunk = Chunk();
      while (chunk.ok() && !chunk->last) chunk = source();
      EXPECT_EQ(chunk.status(), absl::OkStatus());
    }
  };
  std::array<std::jthread, kSolutions> students;
  for (std::jthread& student : students) student = std::jthread(run_in_rounds);
}

}  // namespace
}  // namespace blizzard::service
