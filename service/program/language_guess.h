#ifndef BLIZZARD_SERVICE_PROGRAM_LANGUAGE_GUESS_H_
#define BLIZZARD_SERVICE_PROGRAM_LANGUAGE_GUESS_H_

#include <string>
#include <string_view>
#include <vector>

namespace blizzard::service {

// The names of the built-in languages that a pasted program could be in, the likeliest first. None
// if it shows no sign of any. Only a person who sees the guess, and can change it, should be given
// it.
std::vector<std::string> GuessLanguages(std::string_view text);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_LANGUAGE_GUESS_H_
