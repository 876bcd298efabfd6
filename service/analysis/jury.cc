#include "service/analysis/jury.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/worker/early_stop.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {
namespace {

// Kattis's verdicts, as bits.
enum : uint8_t { kRight = 1, kWrong = 2, kSlow = 4, kCrashed = 8, kFailed = 14, kUnbuilt = 16 };

struct VerdictFolder {
  std::string_view name;
  unsigned required;  // One of these on some test.
  unsigned forbidden;
};

constexpr auto kVerdictFolders = std::to_array<VerdictFolder>({
    {"accepted", kRight, kFailed},
    {"partially_accepted", kFailed, 0},
    {"wrong_answer", kWrong, kSlow | kCrashed},
    {"time_limit_exceeded", kSlow, kCrashed},
    {"run_time_error", kCrashed, 0},
    {"rejected", kFailed, 0},
    {"brute_force", kSlow | kCrashed, kWrong},
});

unsigned KattisVerdict(v1::Verdict verdict) {
  switch (verdict) {
    case v1::VERDICT_ACCEPTED:
      return kRight;
    case v1::VERDICT_WRONG_ANSWER:
    case v1::VERDICT_NO_OUTPUT:
    case v1::VERDICT_OUTPUT_LIMIT:
      return kWrong;
    case v1::VERDICT_TIME_LIMIT:
      return kSlow;
    case v1::VERDICT_RUNTIME_ERROR:
    case v1::VERDICT_MEMORY_LIMIT:
      return kCrashed;
    case v1::VERDICT_COMPILE_ERROR:
      return kUnbuilt;
    default:
      return 0;
  }
}

// After one time-out the rest would only take time.
absl::StatusOr<Results> ResultsOf(std::shared_ptr<Solution> solution, const Cases& tests) {
  Scheduler scheduler(Cores());
  const ChunkSource attempts = scheduler.Start(
      std::make_shared<EarlyStop>(std::move(solution), [](const v1::Case&) { return "all"; }),
      [&tests] { return Chunk{.cases = tests, .last = true}; });
  Results results;
  for (bool last = false; !last;) {
    ASSIGN_OR_RETURN(const Chunk chunk, attempts());
    for (const v1::Case& test : chunk.cases) *results.Add() = JudgeCase(test, 0);
    last = chunk.last;
  }
  return results;
}

void Assess(const Results& results, JuryReport::Entry& entry) {
  const VerdictFolder& folder =
      *std::ranges::find(kVerdictFolders, entry.expected, &VerdictFolder::name);
  const auto first_with = [&results](unsigned verdicts) -> const v1::CaseResult* {
    const auto found = std::ranges::find_if(results, [verdicts](const v1::CaseResult& result) {
      return (KattisVerdict(result.verdict()) & verdicts) != 0;
    });
    return found == results.end() ? nullptr : &*found;
  };
  const v1::CaseResult* shown = first_with(folder.forbidden | kUnbuilt);
  entry.earned = shown == nullptr && first_with(folder.required) != nullptr &&
                 (folder.name != "partially_accepted" || first_with(kRight) != nullptr);
  if (shown == nullptr)
    shown = first_with(*entry.earned ? folder.required & kFailed : unsigned{kFailed});
  entry.detail = shown ? NameOf(*shown) + ": " + VerdictWithReason(*shown) : "passes every test";
  for (const v1::CaseResult& result : results)
    entry.cpu_seconds = std::max(entry.cpu_seconds, result.run().cpu_seconds());
}

}  // namespace

bool JuryReport::sound() const {
  return std::ranges::all_of(solutions, [](const Entry& entry) { return entry.earned != false; });
}

absl::StatusOr<JuryReport> TryJurySolutions(std::vector<JurySolution> solutions, const Cases& tests,
                                            bool has_time_limit, const OpenJurySolution& open) {
  const auto accepted = [](const JurySolution& each) { return each.folder == "accepted"; };
  std::erase_if(solutions, [](const JurySolution& each) {
    return std::ranges::count(kVerdictFolders, each.folder, &VerdictFolder::name) == 0;
  });
  std::ranges::sort(solutions, {}, [&accepted](const JurySolution& each) {
    return std::tuple(!accepted(each), each.folder, each.name);
  });
  JuryReport report;
  for (const JurySolution& each : solutions) {
    JuryReport::Entry& entry = report.solutions.emplace_back(
        JuryReport::Entry{each.folder + '/' + each.name, each.folder});
    absl::StatusOr<std::unique_ptr<Solution>> solution =
        open(each, has_time_limit || accepted(each) ? std::nullopt : report.suggested_seconds);
    if (!solution.ok()) {
      entry.detail = std::string(solution.status().message());
      continue;
    }
    ASSIGN_OR_RETURN(const Results results, ResultsOf(*std::move(solution), tests));
    Assess(results, entry);
    if (accepted(each) && entry.earned == true) {
      report.suggested_seconds =
          std::max(report.suggested_seconds.value_or(1), std::ceil(2 * entry.cpu_seconds));
    }
  }
  return report;
}

}  // namespace blizzard::service
