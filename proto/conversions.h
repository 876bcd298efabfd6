#ifndef BLIZZARD_PROTO_CONVERSIONS_H_
#define BLIZZARD_PROTO_CONVERSIONS_H_

#include <absl/strings/string_view.h>

#include <string>

#include "blizzard/diagnostic.h"
#include "blizzard/puzzle.h"
#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"

// Conversions between the engine's types and the schema's.
namespace blizzard {

Rules RulesOf(const v1::Case& test);
v1::Rules ToProto(Rules rules);

// An enum's value as users read it: "running" for "STATE_RUNNING" and the prefix "STATE_".
std::string EnumWord(absl::string_view name, absl::string_view prefix);

std::string StateName(v1::Batch::State state);

// Text that is longer than the schema allows is cut.
v1::Diagnostic ToProto(const Diagnostic& diagnostic);

// The same for one whose place is in the answer file.
v1::Diagnostic InAnswerFile(const Diagnostic& diagnostic);

// A caller's diagnostic, cut to the schema's limits and without unknown fields.
v1::Diagnostic Capped(v1::Diagnostic diagnostic);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CONVERSIONS_H_
