#ifndef BLIZZARD_PROTO_CONVERSIONS_H_
#define BLIZZARD_PROTO_CONVERSIONS_H_

#include <absl/strings/string_view.h>

#include "blizzard/diagnostic.h"
#include "blizzard/puzzle.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/puzzle.pb.h"

// Conversions between the engine's types and the schema's.
namespace blizzard {

Rules RulesOf(const auto& message) {
  return message.rules() == v1::RULES_CODETREE ? Rules::kCodeTree : Rules::kBoj;
}
v1::Rules ToProto(Rules rules);

// Text that is longer than the schema allows is cut.
v1::Diagnostic ToProto(const Diagnostic& diagnostic);

// The same for one whose place is in the answer file.
v1::Diagnostic InAnswerFile(const Diagnostic& diagnostic);

// A caller's diagnostic, cut to the schema's limits and without unknown fields.
v1::Diagnostic Capped(v1::Diagnostic diagnostic);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CONVERSIONS_H_
