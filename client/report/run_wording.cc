#include "client/report/run_wording.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <cstring>

#include "engine/text/utf8.h"

namespace blizzard::client {
namespace {

constexpr size_t kTellingLineBytes = 160;

// Compilers and tracebacks give the cause after some lines about the place, which they indent.
std::string TellingLine(const std::string& errors) {
  absl::string_view chosen;
  for (const absl::string_view line : absl::StrSplit(errors, '\n', absl::SkipWhitespace())) {
    if (absl::ascii_isspace(line[0]) || absl::StartsWith(line, "Traceback (") ||
        absl::StartsWith(line, "====="))
      continue;
    const bool is_cause = absl::StrContains(line, "rror") || absl::StrContains(line, "Exception") ||
                          absl::StrContains(line, "undefined reference") ||
                          absl::StrContains(line, "multiple definition");
    if (is_cause || chosen.empty()) chosen = absl::StripTrailingAsciiWhitespace(line);
    if (is_cause) break;
  }
  const std::string_view start = Utf8Prefix({chosen.data(), chosen.size()}, kTellingLineBytes);
  return EscapeNonUtf8(start) + (start.size() < chosen.size() ? "..." : "");
}

std::string LimitPassed(const v1::RunFigures& run) {
  switch (run.exceeded()) {
    case v1::RunFigures::LIMIT_CPU_TIME:
      return absl::StrCat("over ", run.allowed(), " s of CPU time");
    case v1::RunFigures::LIMIT_WALL_TIME:
      return absl::StrCat("over ", run.allowed(), " s of wall time");
    case v1::RunFigures::LIMIT_MEMORY:
      return absl::StrCat("over ", run.allowed(), " MiB of memory");
    case v1::RunFigures::LIMIT_OUTPUT:
      return absl::StrCat("over ", run.allowed(), " MiB of output");
    case v1::RunFigures::LIMIT_PROCESSES:
      return absl::StrCat("over ", run.allowed(), " processes");
    default:
      return "";
  }
}

std::string HowItEnded(const v1::RunFigures& run) {
  if (run.exit_code() != 0) return absl::StrCat("exit code ", run.exit_code());
  if (!run.has_signal()) return "";
  const char* const meaning = sigdescr_np(run.signal());
  return absl::StrCat("signal ", run.signal(), meaning ? absl::StrCat(" (", meaning, ")") : "");
}

}  // namespace

bool WasRun(const v1::RunFigures& run) {
  return run.status_case() != v1::RunFigures::STATUS_NOT_SET || run.cpu_seconds() > 0;
}

std::string LimitName(v1::RunFigures::Limit limit) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::RunFigures::Limit_Name(limit), "LIMIT_"));
}

std::string WhyRunFailed(const v1::RunFigures& run) {
  if (std::string passed = LimitPassed(run); !passed.empty()) return passed;
  const std::string end = HowItEnded(run);
  const std::string line = TellingLine(run.standard_error());
  return absl::StrCat(end, end.empty() || line.empty() ? "" : ": ", line);
}

std::string TimeText(double seconds) { return absl::StrFormat("%.3f s", seconds); }

std::string MemoryText(int kib) { return absl::StrFormat("%.1f MiB", kib / 1024.0); }

}  // namespace blizzard::client
