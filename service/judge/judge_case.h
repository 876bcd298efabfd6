#ifndef BLIZZARD_SERVICE_JUDGE_JUDGE_CASE_H_
#define BLIZZARD_SERVICE_JUDGE_JUDGE_CASE_H_

#include <functional>
#include <optional>
#include <span>

#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

// Called with results as they are made, on any thread, to count them. May be unset.
using ResultObserver = std::function<void(const Results&)>;

// The only place that turns a case into a verdict. Every case gets a result, and the same one every
// time. A caller that has ReadCase's result already may pass it as `parsed`. Thread-safe.
v1::CaseResult JudgeCase(const v1::Case& test, int index,
                         const Checked<ParsedCase>* parsed = nullptr);

// Judges `cases` on `pool`, and numbers the results from `first_index`. Gives
// nothing if `cancelled` says yes before they are done. `parsed` is empty, or has one for each
// case.
std::optional<Results> JudgeCases(ThreadPool& pool, const Cases& cases, int first_index,
                                  const std::function<bool()>& cancelled,
                                  std::span<const Checked<ParsedCase>> parsed = {});

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JUDGE_JUDGE_CASE_H_
