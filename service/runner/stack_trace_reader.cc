#include "service/runner/stack_trace_reader.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <regex>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "service/program/code_scan.h"

namespace blizzard::service {
namespace {

// The regular expressions recurse on each character, and no line of a trace is longer.
constexpr size_t kMaxTraceLineBytes = 1000;

// The words of a sanitizer or of the C++ library, and ours.
constexpr auto kCauses = std::to_array<std::pair<const char*, const char*>>({
    {"-buffer-", "an access outside an array"},
    {"stack-overflow", "the stack overflowed: the recursion is too deep or endless"},
    {"use-after-", "a use of memory that is no longer there"},
    {"attempting ", "memory freed wrongly or twice"},
    {"__n < this->size()", "an index outside a container"},
    {"__pos <= size()", "an index outside a string"},
    {"empty()' failed", "an element taken from an empty container"},
    {"std::out_of_range", "an index outside a container"},
    {"negative-size-param", "a range that ends before it starts"},
    {"AddressSanitizer: SEGV", "an access to memory that the program does not have"},
});

std::string CauseIn(const std::string& errors) {
  constexpr std::string_view kFinding = ": runtime error: ";
  if (!absl::StrContains(errors, "Sanitizer") && !absl::StrContains(errors, "    #0 0x")) return "";
  if (const size_t found = errors.find(kFinding); found != std::string::npos) {
    const size_t start = found + kFinding.size();
    const std::string said = EscapeNonUtf8(errors.substr(start, errors.find('\n', start) - start));
    return std::string(Utf8Prefix(said, kMaxLocationCauseBytes));
  }
  for (const auto& [theirs, ours] : kCauses) {
    if (absl::StrContains(errors, theirs)) return ours;
  }
  return "";
}

}  // namespace

void StackTraceReader::Add(const std::string& path, const std::string& own_path,
                           std::string_view text) {
  own_paths_[path] = own_path;
  // Behind such a guard the file is opened only on the author's machine.
  names_data_file_ = names_data_file_ || (NamesDataFile(text, SuffixOf(path) == ".py") &&
                                          !UsesName(text, "ONLINE_JUDGE"));
}

const std::string* StackTraceReader::OwnPathOf(std::string_view path) const {
  if (path.starts_with("./")) path.remove_prefix(2);
  if (const auto exact = own_paths_.find(std::string(path)); exact != own_paths_.end())
    return &exact->second;
  if (path.starts_with("/usr/")) return nullptr;
  const auto alike = std::ranges::find_if(
      own_paths_, [path](const auto& file) { return BaseName(file.first) == BaseName(path); });
  return alike == own_paths_.end() ? nullptr : &alike->second;
}

// Python lists the innermost call last. The others list it first, as FILE:LINE.
void StackTraceReader::Locate(const std::string& errors, v1::RunFigures& run) const {
  static const std::regex kPython(R"re(^  File "(.+)", line (\d+))re");
  static const std::regex kOther(R"re(([^\s(:]+\.\w[\w+]*):(\d+))re");
  std::vector<std::string> lines = absl::StrSplit(errors, '\n');
  const bool python = absl::StrContains(errors, "Traceback (most recent");
  if (python) std::ranges::reverse(lines);
  for (const std::string& line : lines) {
    std::smatch match;
    int number = 0;
    if (line.size() > kMaxTraceLineBytes ||
        !std::regex_search(line, match, python ? kPython : kOther) ||
        !absl::SimpleAtoi(match.str(2), &number))
      continue;
    const std::string* const file = OwnPathOf(match.str(1));
    if (file == nullptr || number == 0) continue;
    run.mutable_location()->set_file(EscapeNonUtf8(*file));
    run.mutable_location()->set_line(number);
    run.mutable_location()->set_cause(CauseIn(errors));
    return;
  }
}

bool StackTraceReader::OpensFile(const std::string& errors) const {
  return names_data_file_ || absl::StrContains(errors, "FileNotFound") ||
         absl::StrContains(errors, "NoSuchFileException") ||
         absl::StrContains(errors, "ENOENT: no such file");
}

}  // namespace blizzard::service
