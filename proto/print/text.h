#ifndef BLIZZARD_PROTO_PRINT_TEXT_H_
#define BLIZZARD_PROTO_PRINT_TEXT_H_

#include <string>

// Both sides escape, quote and count as the engine's own messages do.
#include "engine/text/counted.h"  // IWYU pragma: export
#include "engine/text/utf8.h"     // IWYU pragma: export

namespace blizzard {

// `path` as it must be typed in a shell.
std::string ShellWord(const std::string& path);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PRINT_TEXT_H_
