#include "service/grading/summary.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <numeric>

#include "blizzard/diagnostic.h"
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
  absl::StrAppend(&text, "; ", count(v1::VERDICT_SOLVED), " with nothing to compare");
  if (warned_ > 0) absl::StrAppend(&text, "; ", warned_, " with warnings");
  if (!complete()) absl::StrAppend(&text, "; judging did not finish");
  return text;
}

Mark::Mark(std::string student_name, std::string language_name, std::string batch_id,
           Results results)
    : student(std::move(student_name)),
      language(std::move(language_name)),
      batch(std::move(batch_id)),
      cases(std::move(results)) {
  for (const v1::CaseResult& result : cases) {
    summary.Add(result);
    was_run = was_run || WasRun(result.run());
    cpu_seconds = std::max(cpu_seconds, result.run().cpu_seconds());
    peak_memory_kib = std::max(peak_memory_kib, result.run().peak_memory_kib());
  }
}

const v1::CaseResult* Mark::first_failure() const {
  const auto first = std::ranges::find_if_not(cases, Passed, &v1::CaseResult::verdict);
  return first == cases.end() ? nullptr : &*first;
}

void ClassSummary::Add(const Mark& mark) {
  ++students;
  full_marks += mark.first_failure() == nullptr ? 1 : 0;
  using Entry = decltype(mistakes)::value_type;
  for (const lab::Mistake* mistake : mark.summary.mistakes()) {
    auto entry = std::ranges::find(mistakes, mistake, &Entry::first);
    if (entry == mistakes.end()) entry = mistakes.emplace(entry, mistake, 0);
    ++entry->second;
  }
  std::ranges::sort(mistakes, {},
                    [](const Entry& one) { return std::pair(-one.second, one.first->name); });
}

std::string ClassSummary::Sentence() const {
  return absl::StrCat(
      Counted(students, "student"), " on ", Counted(tests, "test"), ": ", full_marks,
      " with full marks",
      tests_left_out > 0 ? "; " + Counted(tests_left_out, "more test") + " left out" : "",
      complete ? "" : "; grading did not finish");
}

}  // namespace blizzard::service
