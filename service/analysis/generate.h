#ifndef BLIZZARD_SERVICE_ANALYSIS_GENERATE_H_
#define BLIZZARD_SERVICE_ANALYSIS_GENERATE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>

#include "blizzard/puzzle.h"
#include "blizzard/v1/judge_service.pb.h"
#include "engine/bounds.h"
#include "engine/lab/editable_case.h"
#include "proto/hand_in.h"
#include "proto/report.h"

namespace blizzard::service {

// JudgeService.Generate, with up to a hundred cases or a whole package in each part.
absl::Status Generate(const v1::GenerateRequest& request, const ReportSink& sink);

// What `limits` say, and for the rest what the rules do.
absl::StatusOr<Bounds> BoundsOf(const v1::SizeLimits& limits, Rules rules);

// Tells the user of a limit that is only inferred.
void NoteInferredLimit(const v1::SizeLimits& limits, Rules rules, const MessageSink& say);

// STEM.in in the clean contest format, and STEM.ans.
Files CaseWithAnswer(const std::string& stem, const lab::EditableCase& draft, Rules rules);

// "007-overflow".
std::string NumberedName(int64_t number, int64_t most, const std::string& name);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_GENERATE_H_
