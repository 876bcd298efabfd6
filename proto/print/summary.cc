#include "proto/print/summary.h"

#include <absl/strings/str_cat.h>

#include <numeric>

#include "engine/text/counted.h"
#include "proto/print/words.h"

namespace blizzard {

Summary::Summary(const v1::Batch& batch)
    : warned_(batch.warned_count()), incomplete_(batch.state() != v1::Batch::STATE_COMPLETED) {
  for (const auto& each : batch.verdict_counts()) Add(each.verdict(), each.count());
}

v1::Outcome Summary::outcome() const {
  if (!complete()) return v1::OUTCOME_UNFINISHED;
  return all_passed() ? v1::OUTCOME_PASSED : v1::OUTCOME_FAILED;
}

void Summary::Add(const v1::CaseResult& result) {
  Add(result.verdict(), 1);
  if (!result.warnings().empty()) ++warned_;
}

void Summary::Add(v1::Verdict verdict, int64_t cases) { counts_[KnownVerdict(verdict)] += cases; }

int64_t Summary::total() const { return std::reduce(counts_.begin(), counts_.end()); }

int64_t Summary::passed() const { return count(v1::VERDICT_SOLVED) + count(v1::VERDICT_ACCEPTED); }

int64_t Summary::unjudged() const {
  return count(v1::VERDICT_PENDING) + count(v1::VERDICT_CANCELLED) + count(v1::VERDICT_JUDGE_ERROR);
}

std::string Summary::Sentence() const {
  std::string text = Counted(total(), "case");
  const char* separator = ": ";
  for (const v1::Verdict verdict : AllVerdicts()) {
    if (count(verdict) == 0) continue;
    absl::StrAppend(&text, separator, count(verdict), " ", VerdictName(verdict));
    separator = ", ";
  }
  if (count(v1::VERDICT_SOLVED) > 0)
    absl::StrAppend(&text, "; ", count(v1::VERDICT_SOLVED), " with nothing to compare");
  if (warned_ > 0) absl::StrAppend(&text, "; ", warned_, " with warnings");
  if (!complete()) absl::StrAppend(&text, "; judging did not finish");
  return text;
}

}  // namespace blizzard
