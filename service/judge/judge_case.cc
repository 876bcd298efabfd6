#include "service/judge/judge_case.h"

#include <exception>

#include "blizzard/codes.h"
#include "blizzard/v1/puzzle.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

// Empty unless a field is outside what the schema allows.
std::string BadField(const v1::Case& test) {
  if (test.name().size() > kMaxNameBytes)
    return "the name is over the limit of " + Counted(kMaxNameBytes, "byte");
  if (!v1::Rules_IsValid(test.rules())) return "unknown rules " + std::to_string(test.rules());
  if (v1::Attempt::End_IsValid(test.attempt().end())) return "";
  return "the attempt has the unknown end " + std::to_string(test.attempt().end());
}

std::optional<v1::Verdict> VerdictOfEnd(v1::Attempt::End end) {
  switch (end) {
    case v1::Attempt::END_TIME_LIMIT:
      return v1::VERDICT_TIME_LIMIT;
    case v1::Attempt::END_MEMORY_LIMIT:
      return v1::VERDICT_MEMORY_LIMIT;
    case v1::Attempt::END_OUTPUT_LIMIT:
      return v1::VERDICT_OUTPUT_LIMIT;
    case v1::Attempt::END_RUNTIME_ERROR:
      return v1::VERDICT_RUNTIME_ERROR;
    case v1::Attempt::END_COMPILE_ERROR:
      return v1::VERDICT_COMPILE_ERROR;
    case v1::Attempt::END_SKIPPED:
      return v1::VERDICT_SKIPPED;
    default:
      return std::nullopt;
  }
}

void AddFigures(const v1::RunFigures& figures, v1::CaseResult& result) {
  v1::RunFigures& run = *result.mutable_run() = figures;
  run.DiscardUnknownFields();
  run.set_standard_error(run.standard_error().substr(0, kMaxStandardErrorBytes));
  if (!run.has_location()) return;
  v1::RunFigures::Location& place = *run.mutable_location();
  place.clear_function();
  place.set_file(std::string(Utf8Suffix(place.file(), kMaxLocationFileBytes)));
  place.set_cause(std::string(Utf8Prefix(place.cause(), kMaxLocationCauseBytes)));
}

// `parsed` may be null.
void Judge(const v1::Case& test, const Checked<ParsedCase>* parsed, v1::CaseResult& result) {
  if (test.has_input_error()) return Refuse(Capped(test.input_error()), result);
  if (std::string why = BadField(test); !why.empty())
    return Refuse(ToProto({.code = codes::kBadField, .message = std::move(why)}), result);
  const Problem& problem = ProblemOf(test);
  problem.JudgeTest(test, parsed, result);
  if (result.verdict() == v1::VERDICT_INVALID_INPUT) return;
  if (test.has_answer_warning()) Warn(Capped(test.answer_warning()), result);
  if (!test.has_attempt()) return;
  if (test.attempt().has_run()) AddFigures(test.attempt().run(), result);
  if (const std::optional<v1::Verdict> verdict = VerdictOfEnd(test.attempt().end()))
    return result.set_verdict(*verdict);
  problem.JudgeOutput(test, result);
}

// A result that says only which case it is about, and `verdict`.
v1::CaseResult BareResult(const v1::Case& test, int index, v1::Verdict verdict) {
  v1::CaseResult result;
  result.set_index(index);
  result.set_name(std::string(Utf8Prefix(test.name(), kMaxNameBytes)));
  result.set_verdict(verdict);
  if (test.has_source()) {
    v1::Source& source = *result.mutable_source();
    source.set_file(std::string(Utf8Suffix(test.source().file(), kMaxFileBytes)));
    source.set_sample(test.source().sample());
    if (!test.source().group().empty())
      source.set_group(std::string(Utf8Prefix(test.source().group(), kMaxGroupNameBytes)));
    source.set_first_line(test.source().first_line());
    source.set_answer_file(std::string(Utf8Suffix(test.source().answer_file(), kMaxFileBytes)));
  }
  return result;
}

}  // namespace

v1::CaseResult JudgeCase(const v1::Case& test, int index, const Checked<ParsedCase>* parsed) {
  try {
    v1::CaseResult result = BareResult(test, index, v1::VERDICT_UNSPECIFIED);
    Judge(test, parsed, result);
    return result;
  } catch (const std::exception& failure) {
    v1::CaseResult result = BareResult(test, index, v1::VERDICT_JUDGE_ERROR);
    *result.mutable_error() = ToProto({.code = codes::kJudgeFailed, .message = failure.what()});
    return result;
  }
}

std::optional<Results> JudgeCases(ThreadPool& pool, const Cases& cases, int first_index,
                                  const std::function<bool()>& cancelled,
                                  std::span<const Checked<ParsedCase>> parsed) {
  Results results;
  results.Reserve(cases.size());
  while (results.size() < cases.size()) results.Add();
  const auto judge = [&](int i) {
    results[i] = JudgeCase(cases[i], first_index + i, parsed.empty() ? nullptr : &parsed[i]);
  };
  if (!pool.ForEach(cases.size(), judge, cancelled)) return std::nullopt;
  return results;
}

}  // namespace blizzard::service
