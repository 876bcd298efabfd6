#include "service/judge/wording.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "blizzard/codes.h"
#include "engine/text/utf8.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxCauseBytes = 160;

// Picks the line of standard error that names the cause. Compilers and tracebacks put it after some
// indented lines about the place.
std::string LineWithCause(const std::string& errors) {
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
  const std::string_view start = Utf8Prefix({chosen.data(), chosen.size()}, kMaxCauseBytes);
  return EscapeNonUtf8(start) + (start.size() < chosen.size() ? "..." : "");
}

v1::Phrase HowItEnded(const v1::RunFigures& run) {
  if (const int code = run.exit_code(); code != 0)
    return PhraseOf(absl::StrCat("exit code ", code), absl::StrCat("종료 코드 ", code));
  if (!run.has_signal()) return {};
  const char* const meaning = sigdescr_np(run.signal());
  const std::string signal =
      absl::StrCat(run.signal(), meaning ? absl::StrCat(" (", meaning, ")") : "");
  return PhraseOf("signal " + signal, "시그널 " + signal);
}

// Empty if the run kept within its limits.
v1::Phrase LimitExceeded(const v1::RunFigures& run) {
  const auto over = [&run](const char* english, const char* korean) {
    return PhraseOf(absl::StrCat("over ", run.allowed(), english),
                    absl::Substitute(korean, run.allowed()) + " 초과");
  };
  const v1::RunFigures::Limit limit = run.exceeded();
  if (limit == v1::RunFigures::LIMIT_CPU_TIME) return over(" s of CPU time", "CPU 시간 $0초");
  if (limit == v1::RunFigures::LIMIT_WALL_TIME) return over(" s of wall time", "실행 시간 $0초");
  if (limit == v1::RunFigures::LIMIT_MEMORY) return over(" MiB of memory", "메모리 $0 MiB");
  if (limit == v1::RunFigures::LIMIT_OUTPUT) return over(" MiB of output", "출력 $0 MiB");
  if (limit == v1::RunFigures::LIMIT_PROCESSES) return over(" processes", "프로세스 $0개");
  return {};
}

v1::Phrase RunFailure(const v1::RunFigures& run) {
  if (v1::Phrase passed = LimitExceeded(run); !passed.english().empty()) return passed;
  const v1::Phrase end = HowItEnded(run);
  const std::string place = LocationText(run.location());
  if (!run.location().cause().empty())
    return PhraseOf(end.english() + " at " + place, end.korean() + ", " + place);
  const std::string line = LineWithCause(run.standard_error());
  const std::string rest = absl::StrCat(end.english().empty() || line.empty() ? "" : ": ", line,
                                        run.has_location() ? " (" + place + ')' : "");
  return PhraseOf(end.english() + rest, end.korean() + rest);
}

v1::Phrase Difference(const v1::Check& check) {
  const auto quoted = [](const std::string& text, const char* none) {
    return text.empty() ? none : "“" + text + "”";
  };
  return PhraseOf(
      absl::StrCat("Line ", check.line(), ": expected ", quoted(check.expected(), "nothing more"),
                   ", got ", quoted(check.got(), "nothing more"), "."),
      absl::StrCat(check.line(), "번째 줄: 정답은 ", quoted(check.expected(), "(없음)"),
                   ", 출력은 ", quoted(check.got(), "(없음)"), "."));
}

}  // namespace

v1::Phrase PhraseOf(std::string english, std::string korean) {
  v1::Phrase phrase;
  phrase.set_english(std::move(english));
  phrase.set_korean(std::move(korean));
  return phrase;
}

std::string WhyRunFailed(const v1::RunFigures& run) { return RunFailure(run).english(); }

v1::Phrase FailureDetail(const v1::CaseResult& result) {
  if (result.check().line() > 0) return Difference(result.check());
  const bool ran_to_its_end =
      result.verdict() == v1::VERDICT_WRONG_ANSWER || result.verdict() == v1::VERDICT_NO_OUTPUT;
  return ran_to_its_end || Passed(result.verdict()) ? v1::Phrase() : RunFailure(result.run());
}

const std::string& FileOf(const v1::Diagnostic& diagnostic, const v1::CaseResult& result) {
  static const std::string kNone;
  for (const std::string_view of_output :
       {codes::kBadOutput, codes::kOutputDiffers, codes::kRejected}) {
    if (diagnostic.code() == of_output) return kNone;
  }
  return diagnostic.in_answer_file() ? result.source().answer_file() : result.source().file();
}

std::string Describe(const v1::Diagnostic& diagnostic, const std::string& file) {
  std::string text = file;
  if (diagnostic.line() > 0)
    absl::StrAppend(&text, file.empty() ? "line " : ":", diagnostic.line());
  absl::StrAppend(&text, text.empty() ? "" : ": ", diagnostic.message());
  if (diagnostic.count() > 1) absl::StrAppend(&text, " (and ", diagnostic.count() - 1, " more)");
  return text;
}

std::string NameOf(const v1::CaseResult& result) {
  return result.name().empty() ? absl::StrCat("(index ", result.index(), ")") : result.name();
}

std::vector<std::string> Warnings(const v1::CaseResult& result) {
  std::vector<std::string> described;
  for (const v1::Diagnostic& warning : result.warnings()) {
    described.push_back(Describe(warning, FileOf(warning, result)));
  }
  return described;
}

std::string WhyFailed(const v1::CaseResult& result) {
  if (const std::string& said = result.check().judge_message();
      !said.empty() && !result.check().accepted()) {
    const bool has_team_message = !result.check().team_message().empty() && result.has_error();
    return absl::StrCat(has_team_message ? result.error().message() + "; " : "",
                        absl::StrReplaceAll(said, {{"\n", " "}}));
  }
  if (result.has_error()) return Describe(result.error(), FileOf(result.error(), result));
  if (result.verdict() == v1::VERDICT_WRONG_ANSWER) {
    return absl::StrCat("expected ", result.score(), ", got ", result.claimed());
  }
  return Passed(result.verdict()) ? "" : WhyRunFailed(result.run());
}

v1::Phrase HowProgramFailed(const v1::CaseResult& result) {
  switch (result.verdict()) {
    case v1::VERDICT_NO_OUTPUT:
      return PhraseOf("printed nothing", "은 아무것도 출력하지 않았습니다");
    case v1::VERDICT_WRONG_ANSWER:
      if (result.has_check()) return PhraseOf("gave a wrong answer", "의 답이 틀렸습니다");
      return PhraseOf("did not print one plain integer", "의 출력이 정수 하나가 아닙니다");
    case v1::VERDICT_TIME_LIMIT:
      return PhraseOf("ran out of time", "은 시간 제한을 넘었습니다");
    case v1::VERDICT_MEMORY_LIMIT:
      return PhraseOf("ran out of memory", "은 메모리 제한을 넘었습니다");
    case v1::VERDICT_OUTPUT_LIMIT:
      return PhraseOf("printed too much", "은 너무 많이 출력했습니다");
    case v1::VERDICT_RUNTIME_ERROR:
      return PhraseOf("crashed", "은 비정상 종료했습니다");
    case v1::VERDICT_COMPILE_ERROR:
      return PhraseOf("does not compile", "은 컴파일되지 않습니다");
    default:
      return {};
  }
}

std::string LocationText(const v1::RunFigures::Location& location) {
  return absl::StrCat(location.file(), ":", location.line(), location.cause().empty() ? "" : ": ",
                      location.cause());
}

std::string VerdictWithReason(const v1::CaseResult& result) {
  const std::string why = WhyFailed(result);
  return absl::StrCat(VerdictName(result.verdict()), why.empty() ? "" : ": ", why);
}

std::string InputText(const v1::Case& input) {
  return ProblemOf(input).InputText(input, Problem::Spelling::kAsGiven);
}

bool HasValidInput(const v1::CaseResult& result) {
  constexpr std::array kUnjudged = {v1::VERDICT_UNSPECIFIED, v1::VERDICT_INVALID_INPUT,
                                    v1::VERDICT_PENDING, v1::VERDICT_CANCELLED,
                                    v1::VERDICT_JUDGE_ERROR};
  return result.has_score() || std::ranges::count(kUnjudged, result.verdict()) == 0;
}

v1::CaseResult WithoutJudgeMessage(v1::CaseResult result) {
  if (result.has_check()) result.mutable_check()->clear_judge_message();
  return result;
}

bool WasRun(const v1::RunFigures& run) {
  return run.status_case() != v1::RunFigures::STATUS_NOT_SET || run.cpu_seconds() > 0;
}

std::string TimeText(double seconds) { return absl::StrFormat("%.3f s", seconds); }

std::string MemoryText(int kib) { return absl::StrFormat("%.1f MiB", kib / 1024.0); }

}  // namespace blizzard::service
