#include "service/report/summary.h"

#include <absl/strings/str_cat.h>

#include <numeric>

#include "engine/text/counted.h"
#include "service/judge/wording.h"

namespace blizzard::service {

void Summary::Add(const v1::CaseResult& result) {
  Add(result.verdict(), 1);
  AddWarned(result.warnings().empty() ? 0 : 1);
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

}  // namespace blizzard::service
