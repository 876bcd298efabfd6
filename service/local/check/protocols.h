#ifndef BLIZZARD_SERVICE_LOCAL_CHECK_PROTOCOLS_H_
#define BLIZZARD_SERVICE_LOCAL_CHECK_PROTOCOLS_H_

#include <string>
#include <vector>

#include "blizzard/puzzle.h"
#include "engine/bounds.h"

// The ways in which other judges call a validator or a checker. Each function gives the exit code.
namespace blizzard::service {

// In every protocol: the check could not be made. No judge takes it for a verdict.
inline constexpr int kExitJuryFault = 3;

struct CheckCall {
  std::vector<std::string> paths;  // As many as the protocol has.
  Rules rules = Rules::kBoj;
  Bounds bounds;
  bool several = false;
  bool xml_report = false;
};

int KattisInput(const CheckCall& call);
int KattisOutput(const CheckCall& call);  // INPUT ANSWER FEEDBACK_FOLDER
int TestlibInput(const CheckCall& call);
int TestlibOutput(const CheckCall& call);  // INPUT OUTPUT ANSWER [REPORT]

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_CHECK_PROTOCOLS_H_
