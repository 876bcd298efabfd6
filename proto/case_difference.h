#ifndef BLIZZARD_PROTO_CASE_DIFFERENCE_H_
#define BLIZZARD_PROTO_CASE_DIFFERENCE_H_

#include <string>

#include "blizzard/v1/case.pb.h"

namespace blizzard {

// Whether the result of `stored` may stand for `sent`, as SubmitCases defines it. Returns an empty
// string if so, and otherwise what `stored` has instead: "another answer".
std::string CaseDifference(const v1::Case& stored, const v1::Case& sent);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CASE_DIFFERENCE_H_
