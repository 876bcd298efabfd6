#ifndef BLIZZARD_CLIENT_SOLUTION_COMMAND_WORDS_H_
#define BLIZZARD_CLIENT_SOLUTION_COMMAND_WORDS_H_

#include <optional>
#include <string_view>

#include "client/run/process.h"

namespace blizzard::client {

// Splits a command at blanks and at the characters of `also`, and reads quotes and
// backslashes as a shell does. Nothing is expanded. Gives nothing if a quote is left open.
std::optional<Words> SplitCommand(std::string_view command, std::string_view also = "");

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_COMMAND_WORDS_H_
