#include "client/solution/attempt_stream.h"

#include <gtest/gtest.h>

#include <atomic>
#include <string>

#include "client/run/process.h"
#include "tests/support/cases.h"

namespace blizzard::client {
namespace {

constexpr int kStreamChunks = 3;
constexpr int kCasesInChunk = 20;

// Has a real process repeat each case's name.
class Echo final : public Solution {
 public:
  Labels Identify() const override { return {}; }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& test,
                                      const std::string& /*input*/) const override {
    ++runs;
    if (test.name() == fails_at) return absl::UnavailableError("no room");
    const absl::StatusOr<ProcessResult> result = RunProcess(
        {.command = {"/bin/cat"}},
        {.cpu_seconds = 60, .wall_seconds = 60, .memory_kib = 1 << 20, .output_bytes = 9},
        test.name());
    if (!result.ok()) return result.status();
    v1::Attempt attempt;
    attempt.set_output(result->output);
    return attempt;
  }

  std::string fails_at;
  mutable std::atomic<int> runs = 0;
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

TEST(AttemptStream, GivesEachCaseItsOwnAttemptInOrderAndSkipsTheStored) {
  constexpr int kStored = kCasesInChunk + 5;
  const Echo echo;
  const ChunkSource source = WithAttempts(NumberedCases(), echo, 4, kStored);
  int seen = 0;
  for (bool last = false; !last;) {
    const Chunk chunk = source().value();
    for (const v1::Case& test : chunk.cases) {
      EXPECT_EQ(test.name(), std::to_string(seen));
      EXPECT_EQ(test.attempt().output(), seen < kStored ? "" : test.name());
      // Were a stand-in ever judged, it must not pass for the solution's work.
      EXPECT_EQ(service::JudgeCase(test, 0).verdict() == v1::VERDICT_INVALID_INPUT, seen < kStored);
      ++seen;
    }
    last = chunk.last;
  }
  EXPECT_EQ(seen, kStreamChunks * kCasesInChunk);
  EXPECT_EQ(echo.runs, seen - kStored);
}

TEST(AttemptStream, NeverPassesOnACaseThatCouldNotBeRun) {
  Echo echo;
  echo.fails_at = "27";
  const ChunkSource source = WithAttempts(NumberedCases(), echo, 4, 0);
  int seen = 0;
  absl::StatusOr<Chunk> chunk = source();
  for (; chunk.ok() && !chunk->last; chunk = source()) seen += chunk->cases.size();
  EXPECT_EQ(chunk.status(), absl::UnavailableError("no room"));
  EXPECT_GE(seen, kCasesInChunk);
  EXPECT_LE(seen, 27);
}

}  // namespace
}  // namespace blizzard::client
