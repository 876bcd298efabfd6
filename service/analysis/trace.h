#ifndef BLIZZARD_SERVICE_ANALYSIS_TRACE_H_
#define BLIZZARD_SERVICE_ANALYSIS_TRACE_H_

#include <absl/status/statusor.h>

#include <cstddef>

#include "blizzard/puzzle.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "engine/lab/replay.h"

// A case's replay as a message, for JudgeService.Explain and for the pages.
namespace blizzard::service {

inline constexpr size_t kUsualTraceBytes = 2 << 20;

// The request's case, which is `puzzle`, beside the mistake or the program that it asks for.
absl::StatusOr<lab::Replay> ReplayOf(const v1::ExplainRequest& request, const Puzzle& puzzle,
                                     const v1::CaseResult& result);

// `result` is that of the request's case. The steps end once they have passed `max_bytes`.
absl::StatusOr<v1::ExplainResponse> Trace(const v1::ExplainRequest& request,
                                          const v1::CaseResult& result,
                                          size_t max_bytes = kUsualTraceBytes);

// The request that plays `input` beside what `diagnosis` has to say of it.
v1::ExplainRequest TraceRequest(v1::Case input, v1::Diagnosis diagnosis);

// Adds a replay for each failure in the reply's diagnosis. One that passes `max_bytes` has no
// steps.
void AddReplays(v1::GetFeedbackResponse& reply, size_t max_bytes = kUsualTraceBytes / 4);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_TRACE_H_
