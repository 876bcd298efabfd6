#ifndef BLIZZARD_ENGINE_TEXT_OUTPUT_H_
#define BLIZZARD_ENGINE_TEXT_OUTPUT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "blizzard/diagnostic.h"

namespace blizzard {

// The score that a solution printed, or nothing if it printed nothing. As at
// other judges, only whitespace and a byte-order mark may surround it, and 05,
// +5 and 5.0 are errors. `output` may be any bytes.
Checked<std::optional<int32_t>> ParseOutput(std::string_view output);

// At most 260 bytes in which ParseOutput finds the same score, or the same lack of one. The end
// is kept, since a score mostly follows any other text.
std::string ShortenOutput(std::string_view output);

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_OUTPUT_H_
