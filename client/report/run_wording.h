#ifndef BLIZZARD_CLIENT_REPORT_RUN_WORDING_H_
#define BLIZZARD_CLIENT_REPORT_RUN_WORDING_H_

#include <string>

#include "blizzard/v1/case.pb.h"

// The words for a solution's run. They may hold what it printed.
namespace blizzard::client {

// Whether a program ran, which it did not after a broken build.
bool WasRun(const v1::RunFigures& run);

// "cpu_time".
std::string LimitName(v1::RunFigures::Limit limit);

// The limit that it passed, or how it ended with the most telling line of standard error.
std::string WhyRunFailed(const v1::RunFigures& run);

// "0.012 s" and "3.4 MiB".
std::string TimeText(double seconds);
std::string MemoryText(int kib);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_RUN_WORDING_H_
