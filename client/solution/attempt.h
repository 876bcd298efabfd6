#ifndef BLIZZARD_CLIENT_SOLUTION_ATTEMPT_H_
#define BLIZZARD_CLIENT_SOLUTION_ATTEMPT_H_

#include <string>

#include "blizzard/v1/case.pb.h"
#include "client/run/process.h"

namespace blizzard::client {

v1::Attempt AttemptOf(const ProcessResult& result, const supervisor::Limits& limits);

// That of a solution which could not be built.
v1::Attempt BrokenBuild(const std::string& why);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_ATTEMPT_H_
