#ifndef BLIZZARD_PROTO_PRINT_WORDS_H_
#define BLIZZARD_PROTO_PRINT_WORDS_H_

#include <absl/strings/string_view.h>

#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "blizzard/v1/grading_service.pb.h"

// The words for the schema's values, in the client's listings and the service's reports alike.
namespace blizzard {

// An enum's value as users read it: "running" for "STATE_RUNNING" and the prefix "STATE_".
std::string EnumWord(absl::string_view name, absl::string_view prefix);
std::string StateName(v1::Batch::State state);
std::string StateName(v1::Submission::State state);

// The verdict itself, or judge_error for one that only a newer server knows.
v1::Verdict KnownVerdict(v1::Verdict verdict);

// "wrong_answer".
std::string VerdictName(v1::Verdict verdict);

// Every verdict that a result can have, in the schema's order.
const std::vector<v1::Verdict>& AllVerdicts();

bool Passed(v1::Verdict verdict);

// "3", "2.5" or "8.57"; and "7.5/10".
std::string PointsText(double points);
std::string OutOf(double points, double most);

// All that it holds as one list, in which two mistakes together are one named "a+b".
std::vector<v1::Mistake> Findings(const v1::Diagnosis& diagnosis);

// "stale-tail", "a or b", or for more than three, "a, b, c or 2 others".
std::string MistakeNames(const v1::Diagnosis& diagnosis);

// Why the batch has no complete results and what to do about it, or nothing.
std::string WhyIncomplete(const v1::Batch& batch);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PRINT_WORDS_H_
