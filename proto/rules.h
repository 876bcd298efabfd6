#ifndef BLIZZARD_PROTO_RULES_H_
#define BLIZZARD_PROTO_RULES_H_

#include <absl/strings/ascii.h>

#include <string>
#include <vector>

#include "blizzard/v1/puzzle.pb.h"

namespace blizzard {

// As --rules and assignment.yaml spell them.
inline std::vector<std::string> RulesNames() { return {"boj", "codetree", "answers"}; }

// RULES_UNSPECIFIED for any other word.
inline v1::Rules RulesNamed(const std::string& name) {
  v1::Rules rules = v1::RULES_UNSPECIFIED;
  return v1::Rules_Parse("RULES_" + absl::AsciiStrToUpper(name), &rules) ? rules
                                                                         : v1::RULES_UNSPECIFIED;
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RULES_H_
