#ifndef BLIZZARD_CLIENT_REPORT_MISTAKE_WORDING_H_
#define BLIZZARD_CLIENT_REPORT_MISTAKE_WORDING_H_

#include <string>
#include <vector>

#include "client/report/json.h"
#include "engine/lab/mistakes.h"

namespace blizzard::client {

// "stale-tail", "a or b", or for more than three, "a, b, c or 2 others".
std::string MistakeNames(const std::vector<const lab::Mistake*>& mistakes);

// "consistent with stale-tail: When the transform...". For several, how to tell them apart.
std::string Hint(const std::vector<const lab::Mistake*>& mistakes);

// A list of objects with `name` and `advice`.
Json ToJson(const std::vector<const lab::Mistake*>& mistakes);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_MISTAKE_WORDING_H_
