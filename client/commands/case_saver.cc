#include "client/commands/case_saver.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "client/terminal/output_file.h"
#include "proto/support/status_macros.h"
#include "service/files/text_file.h"

namespace blizzard::client {

bool HoldsOtherThan(const std::string& path, const std::string& text) {
  std::error_code error;
  return std::filesystem::exists(std::filesystem::symlink_status(path, error)) &&
         TextFile(path, TextFile::Accept::kRegularFile).ReadAtLeast(text.size()) != text;
}

CaseTexts::CaseTexts(const lab::EditableCase& draft, Rules rules) {
  const Puzzle puzzle = draft.ToPuzzle(rules);
  input = WriteCase(puzzle);
  answer = std::to_string(Solve(puzzle).score) + '\n';
}

bool CaseTexts::WouldReplace(const std::string& stem) const {
  return HoldsOtherThan(stem + ".in", input) || HoldsOtherThan(stem + ".ans", answer);
}

absl::Status CaseTexts::Save(const std::string& stem) const {
  RETURN_IF_ERROR(SaveFile(stem + ".in", input));
  return SaveFile(stem + ".ans", answer);
}

std::string NumberedName(int64_t number, int64_t most, const std::string& name) {
  const int digits = std::max(3, static_cast<int>(std::to_string(most).size()));
  return absl::StrFormat("%0*d-%s", digits, number, name);
}

}  // namespace blizzard::client
