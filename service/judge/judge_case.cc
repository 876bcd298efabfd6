#include "service/judge/judge_case.h"

#include <algorithm>
#include <exception>
#include <limits>

#include "blizzard/codes.h"
#include "blizzard/solver.h"
#include "blizzard/v1/puzzle.pb.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "engine/text/counted.h"
#include "engine/text/output.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"

namespace blizzard::service {
namespace {

using std::to_string;

static_assert(static_cast<int>(Direction::kUp) == v1::DIRECTION_UP &&
              static_cast<int>(Direction::kDown) == v1::DIRECTION_DOWN &&
              static_cast<int>(Direction::kLeft) == v1::DIRECTION_LEFT &&
              static_cast<int>(Direction::kRight) == v1::DIRECTION_RIGHT);

Diagnostic BadField(std::string message) {
  return {.code = codes::kBadField, .message = std::move(message)};
}

Checked<ParsedCase> FromProto(const v1::Puzzle& proto, Rules rules) {
  const v1::Board& board = proto.board();
  if (auto error = CheckDimensions(board.size(), proto.spells_size())) return *std::move(error);
  std::vector<Spell> spells;
  spells.reserve(proto.spells_size());
  for (const v1::Spell& spell : proto.spells()) {
    spells.push_back({static_cast<Direction>(spell.direction()), spell.distance()});
  }
  Checked<Puzzle> puzzle = Puzzle::Create(
      board.size(), {board.cells().begin(), board.cells().end()}, std::move(spells), rules);
  if (!puzzle.ok()) return puzzle.error();
  std::vector<Diagnostic> warnings = puzzle->warnings();
  return ParsedCase{std::move(*puzzle), std::move(warnings)};
}

Checked<ParsedCase> ReadInput(const v1::Case& test) {
  if (test.name().size() > kMaxNameBytes) {
    return BadField("the name is over the limit of " + Counted(kMaxNameBytes, "byte"));
  }
  if (!v1::Rules_IsValid(test.rules())) return BadField("unknown rules " + to_string(test.rules()));
  if (!v1::Attempt::End_IsValid(test.attempt().end())) {
    return BadField("the attempt has the unknown end " + to_string(test.attempt().end()));
  }
  const Rules rules = RulesOf(test);
  if (test.has_puzzle()) return FromProto(test.puzzle(), rules);
  const int first_line = std::max(test.source().first_line(), 1);
  if (test.has_text()) return ParseCase(test.text(), rules, first_line);
  return Diagnostic{.code = codes::kNoCase, .message = "the case has neither a puzzle nor a text"};
}

void Refuse(v1::Diagnostic error, v1::CaseResult& result) {
  result.set_verdict(v1::VERDICT_INVALID_INPUT);
  *result.mutable_error() = std::move(error);
}

void Warn(v1::Diagnostic warning, v1::CaseResult& result) {
  for (v1::Diagnostic& earlier : *result.mutable_warnings()) {
    if (earlier.code() != warning.code()) continue;
    const int32_t room = std::numeric_limits<int32_t>::max() - earlier.count();
    earlier.set_count(earlier.count() + std::min(warning.count(), room));
    return;
  }
  *result.add_warnings() = std::move(warning);
}

void Compare(int32_t claimed, v1::CaseResult& result) {
  result.set_claimed(claimed);
  result.set_verdict(claimed == result.score() ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
}

void JudgeAnswer(const v1::Case& test, v1::CaseResult& result) {
  if (test.has_answer_error()) {
    Refuse(Capped(test.answer_error()), result);
  } else if (test.has_answer_warning() && test.strict()) {
    Refuse(Capped(test.answer_warning()), result);
  } else if (test.has_expected_score()) {
    Compare(test.expected_score(), result);
  } else {
    result.set_verdict(v1::VERDICT_SOLVED);
  }
}

// A bad answer file is never the solution's fault.
void WarnAboutAnswer(const v1::Case& test, v1::CaseResult& result) {
  if (test.has_answer_error()) Warn(Capped(test.answer_error()), result);
  if (!test.has_expected_score()) return;
  if (const auto fault = CheckAnswer(Answer{.score = test.expected_score()}, result.score()))
    Warn(InAnswerFile(*fault), result);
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

void JudgeAttempt(const v1::Attempt& attempt, v1::CaseResult& result) {
  if (attempt.has_run()) {
    v1::RunFigures& run = *result.mutable_run() = attempt.run();
    run.DiscardUnknownFields();
    run.set_standard_error(run.standard_error().substr(0, kMaxStandardErrorBytes));
    if (run.has_location()) {
      v1::RunFigures::Location& place = *run.mutable_location();
      place.set_file(std::string(Utf8Suffix(place.file(), kMaxLocationFileBytes)));
      place.set_cause(std::string(Utf8Prefix(place.cause(), kMaxLocationCauseBytes)));
    }
  }
  if (const std::optional<v1::Verdict> verdict = VerdictOfEnd(attempt.end())) {
    result.set_verdict(*verdict);
    return;
  }
  const Checked<std::optional<int32_t>> printed = ParseOutput(attempt.output());
  if (!printed.ok()) {
    result.set_verdict(v1::VERDICT_WRONG_ANSWER);
    *result.mutable_error() = ToProto(printed.error());
  } else if (const std::optional<int32_t> claimed = *printed) {
    Compare(*claimed, result);
  } else {
    result.set_verdict(v1::VERDICT_NO_OUTPUT);
  }
}

// `known` may be null.
void Judge(const v1::Case& test, const Checked<ParsedCase>* known, v1::CaseResult& result) {
  if (test.has_input_error()) {
    Refuse(Capped(test.input_error()), result);
    return;
  }
  std::optional<Checked<ParsedCase>> own;
  const Checked<ParsedCase>& parsed = known != nullptr ? *known : own.emplace(ReadCase(test));
  if (!parsed.ok()) {
    Refuse(ToProto(parsed.error()), result);
    return;
  }
  const Outcome outcome = Solve(parsed->puzzle);
  result.set_score(outcome.score);
  result.mutable_exploded()->Add(outcome.exploded.begin(), outcome.exploded.end());
  for (const Diagnostic& warning : parsed->warnings) Warn(ToProto(warning), result);

  if (test.has_attempt()) {
    WarnAboutAnswer(test, result);
    JudgeAttempt(test.attempt(), result);
  } else {
    JudgeAnswer(test, result);
  }
  if (test.has_answer_warning() && result.verdict() != v1::VERDICT_INVALID_INPUT) {
    Warn(Capped(test.answer_warning()), result);
  }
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

Checked<ParsedCase> ReadCase(const v1::Case& test) {
  return test.strict() ? RefuseWarnings(ReadInput(test)) : ReadInput(test);
}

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
