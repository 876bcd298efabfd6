#include "service/runner/attempt.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <limits>
#include <regex>
#include <system_error>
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

using supervisor::Exceeded;

void SetStandardError(std::string_view errors, v1::Attempt& attempt) {
  attempt.mutable_run()->set_standard_error(
      std::string(Utf8Prefix(errors, kMaxStandardErrorBytes)));
}

// Python prints the exception on the last line, so a long traceback is shortened in the middle.
std::string WithLastLine(const std::string& errors) {
  constexpr size_t kMost = kMaxStandardErrorBytes;
  if (errors.size() <= kMost || !absl::StrContains(errors, "Traceback (most recent")) return errors;
  const std::string_view last = Utf8Prefix(
      std::string_view(errors).substr(errors.rfind('\n', errors.size() - 2) + 1), kMost / 3);
  return std::string(Utf8Prefix(errors, kMost - last.size() - 7)) + "\n  ...\n" + std::string(last);
}

// An allocation can fail before the supervisor sees the limit exceeded: Java's heap is set to the
// limit, and the kernel refuses a request for more than the machine has. Java's exit code is still
// 0 if the exception is in a thread other than the main one.
bool FailedToAllocate(const ProcessResult& result) {
  const absl::string_view errors = absl::StripTrailingAsciiWhitespace(result.errors);
  const auto said = [errors](const char* words) { return absl::StrContains(errors, words); };
  const bool failed = result.figures.wait_status != 0;
  if (said("java.lang.OutOfMemoryError: Java heap space") ||
      said("java.lang.OutOfMemoryError: Requested array size")) {
    return failed || result.output.size() == 0;
  }
  // Python's last line is the exception's type, and any message after a colon.
  const absl::string_view last_line = errors.substr(errors.rfind('\n') + 1);
  return failed &&
         (said("JavaScript heap out of memory") || said("fatal error: runtime: out of memory") ||
          absl::StartsWith(errors, "memory allocation of ") ||
          said("an instance of 'std::bad_alloc'") || said("exception of type std::bad_alloc") ||
          (said("Traceback (most recent") &&
           absl::EndsWith(last_line.substr(0, last_line.find(':')), "MemoryError")));
}

void SetEnd(const ProcessResult& result, const supervisor::Limits& limits, v1::Attempt& attempt) {
  const auto passed = [&attempt](v1::Attempt::End end, v1::RunFigures::Limit limit, double most) {
    attempt.set_end(end);
    attempt.mutable_run()->set_exceeded(limit);
    attempt.mutable_run()->set_allowed(most);
  };
  const Exceeded exceeded = result.figures.exceeded;
  if (exceeded == Exceeded::kCpuTime) {
    passed(v1::Attempt::END_TIME_LIMIT, v1::RunFigures::LIMIT_CPU_TIME, limits.cpu_seconds);
  } else if (exceeded == Exceeded::kWallTime) {
    passed(v1::Attempt::END_TIME_LIMIT, v1::RunFigures::LIMIT_WALL_TIME, limits.wall_seconds);
  } else if (exceeded == Exceeded::kOutput) {
    passed(v1::Attempt::END_OUTPUT_LIMIT, v1::RunFigures::LIMIT_OUTPUT,
           static_cast<double>(limits.output_bytes >> 20));
  } else if (exceeded == Exceeded::kProcesses) {
    passed(v1::Attempt::END_RUNTIME_ERROR, v1::RunFigures::LIMIT_PROCESSES,
           supervisor::kMaxProcesses);
  } else if (exceeded == Exceeded::kMemory || FailedToAllocate(result)) {
    passed(v1::Attempt::END_MEMORY_LIMIT, v1::RunFigures::LIMIT_MEMORY,
           static_cast<double>(limits.memory_kib >> 10));
  } else {
    attempt.set_end(result.succeeded() ? v1::Attempt::END_FINISHED
                                       : v1::Attempt::END_RUNTIME_ERROR);
  }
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

supervisor::Limits LimitsFor(const RunOptions& options, double default_cpu_seconds) {
  const double cpu = options.cpu_seconds.value_or(default_cpu_seconds);
  // With more jobs than cores a program waits for its turn, so it gets more wall time.
  const double jobs_per_core = std::max(1.0, static_cast<double>(options.jobs) / Cores());
  return {.cpu_seconds = cpu,
          .wall_seconds = options.wall_seconds.value_or((2 * cpu + 1) * jobs_per_core),
          .memory_kib = int64_t{options.memory_mib} << 10,
          .output_bytes = int64_t{options.output_mib} << 20};
}

Execution AttemptOf(const ProcessResult& result, const supervisor::Limits& limits,
                    const StackTraceReader& reader) {
  const supervisor::Figures& figures = result.figures;
  v1::Attempt attempt;
  v1::RunFigures& run = *attempt.mutable_run();
  run.set_cpu_seconds(figures.cpu_seconds);
  run.set_wall_seconds(figures.wall_seconds);
  run.set_waited_seconds(std::min(figures.waited_seconds, figures.wall_seconds));
  run.set_peak_memory_kib(static_cast<int32_t>(
      std::min<int64_t>(figures.peak_memory_kib, std::numeric_limits<int32_t>::max())));
  if (WIFSIGNALED(figures.wait_status)) {
    run.set_signal(WTERMSIG(figures.wait_status));
  } else {
    run.set_exit_code(WEXITSTATUS(figures.wait_status));
  }
  SetStandardError(figures.exec_error == 0
                       ? WithLastLine(result.errors)
                       : "cannot start: " + std::generic_category().message(figures.exec_error),
                   attempt);
  SetEnd(result, limits, attempt);
  if (attempt.end() == v1::Attempt::END_RUNTIME_ERROR) reader.Locate(result.errors, run);
  if (!result.read_input && figures.exec_error == 0) {
    if (reader.OpensFile(result.errors)) {
      run.set_reading(v1::RunFigures::READING_FILE);
    } else if (attempt.end() == v1::Attempt::END_FINISHED) {
      run.set_reading(v1::RunFigures::READING_NOTHING);
    }
  }
  return {std::move(attempt), result.output, result.errors};
}

v1::Attempt CompileError(const std::string& why) {
  // Skip ahead to the first error if a long list of includes or templates comes before it, since
  // only the start of the text is kept.
  const size_t error = std::min(
      {why.find("error: "), why.find("undefined reference"), why.find("multiple definition")});
  const bool far = error != std::string::npos && error > kMaxStandardErrorBytes / 2;
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_COMPILE_ERROR);
  SetStandardError(std::string_view(why).substr(far ? why.rfind('\n', error) + 1 : 0), attempt);
  return attempt;
}

}  // namespace blizzard::service
