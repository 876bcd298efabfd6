#ifndef BLIZZARD_CLIENT_COMMANDS_CASE_SAVER_H_
#define BLIZZARD_CLIENT_COMMANDS_CASE_SAVER_H_

#include <absl/status/status.h>

#include <string>

#include "engine/lab/editable_case.h"

namespace blizzard::client {

// Whether `path` exists, and is not a file with just this text.
bool HoldsOtherThan(const std::string& path, const std::string& text);

// A case in the clean contest format, and its answer.
struct CaseTexts {
  CaseTexts(const lab::EditableCase& draft, Rules rules);

  // Whether STEM.in or STEM.ans exists, and holds something else.
  bool WouldReplace(const std::string& stem) const;

  // Writes both.
  absl::Status Save(const std::string& stem) const;

  std::string input;
  std::string answer;
};

// "007-overflow".
std::string NumberedName(int64_t number, int64_t most, const std::string& name);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_CASE_SAVER_H_
