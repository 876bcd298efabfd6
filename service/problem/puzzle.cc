#include "service/problem/puzzle.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/codes.h"
#include "blizzard/solver.h"
#include "blizzard/v1/puzzle.pb.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_format.h"
#include "engine/text/case_reader.h"
#include "engine/text/output.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/problem/puzzle_statement.h"

namespace blizzard::service {
namespace {

static_assert(static_cast<int>(Direction::kUp) == v1::DIRECTION_UP &&
              static_cast<int>(Direction::kDown) == v1::DIRECTION_DOWN &&
              static_cast<int>(Direction::kLeft) == v1::DIRECTION_LEFT &&
              static_cast<int>(Direction::kRight) == v1::DIRECTION_RIGHT);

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
  const Rules rules = RulesOf(test);
  if (test.has_puzzle()) return FromProto(test.puzzle(), rules);
  const int first_line = std::max(test.source().first_line(), 1);
  if (test.has_text()) return ParseCase(test.text(), rules, first_line);
  return Diagnostic{.code = codes::kNoCase, .message = "the case has neither a puzzle nor a text"};
}

// WriteCase would not do, since it takes only a valid puzzle.
std::string TextOf(const v1::Puzzle& puzzle, Rules rules) {
  const size_t width = std::max(puzzle.board().size(), 1);
  const std::string& cells = puzzle.board().cells();
  std::string text = absl::StrCat(puzzle.board().size(), " ", puzzle.spells_size(), "\n");
  for (size_t i = 1; i <= cells.size(); ++i) {
    absl::StrAppend(&text, static_cast<uint8_t>(cells[i - 1]) + 0,
                    i % width == 0 || i == cells.size() ? "\n" : " ");
  }
  for (const v1::Spell& spell : puzzle.spells()) {
    absl::StrAppend(&text, NumberOfDirection(static_cast<Direction>(spell.direction()), rules), " ",
                    spell.distance(), "\n");
  }
  return text;
}

void CompareScore(int32_t claimed, v1::CaseResult& result) {
  result.set_claimed(claimed);
  result.set_verdict(claimed == result.score() ? v1::VERDICT_ACCEPTED : v1::VERDICT_WRONG_ANSWER);
}

void JudgeAnswer(const v1::Case& test, v1::CaseResult& result) {
  if (test.has_answer_error()) {
    Refuse(Capped(test.answer_error()), result);
  } else if (test.has_answer_warning() && test.strict()) {
    Refuse(Capped(test.answer_warning()), result);
  } else if (test.has_expected_score()) {
    CompareScore(test.expected_score(), result);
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

class BuiltInPuzzle final : public Problem {
 public:
  explicit BuiltInPuzzle(Rules rules) : rules_(rules) {}

  std::optional<Rules> engine() const override { return rules_; }

  void JudgeTest(const v1::Case& test, const Checked<ParsedCase>* known,
                 v1::CaseResult& result) const override {
    std::optional<Checked<ParsedCase>> own;
    const Checked<ParsedCase>& parsed = known != nullptr ? *known : own.emplace(ReadCase(test));
    if (!parsed.ok()) return Refuse(ToProto(parsed.error()), result);
    const Outcome outcome = Solve(parsed->puzzle);
    result.set_score(outcome.score);
    result.mutable_exploded()->Add(outcome.exploded.begin(), outcome.exploded.end());
    for (const Diagnostic& warning : parsed->warnings) Warn(ToProto(warning), result);
    test.has_attempt() ? WarnAboutAnswer(test, result) : JudgeAnswer(test, result);
  }

  void JudgeOutput(const v1::Case& test, v1::CaseResult& result) const override {
    const Checked<std::optional<int32_t>> printed = ParseOutput(test.attempt().output());
    if (!printed.ok()) {
      result.set_verdict(v1::VERDICT_WRONG_ANSWER);
      *result.mutable_error() = ToProto(printed.error());
    } else if (const std::optional<int32_t> claimed = *printed) {
      CompareScore(*claimed, result);
    } else {
      result.set_verdict(v1::VERDICT_NO_OUTPUT);
    }
  }

  absl::StatusOr<std::optional<Bytes>> InputFor(const v1::Case& test,
                                                const TestKit& /*kit*/) const override {
    // Skip a case that --require-answers rejects: with an attempt, the judge would only warn about
    // the missing answer.
    if (test.has_answer_error() && test.source().answer_file().empty()) return std::nullopt;
    const Checked<ParsedCase> parsed = ReadCase(test);
    if (!parsed.ok()) return std::nullopt;
    return Bytes(WriteCase(parsed->puzzle));
  }

  absl::Status TakeOutput(const Bytes& output, const TestKit& /*kit*/,
                          v1::Case& test) const override {
    ASSIGN_OR_RETURN(const std::string whole, output.Start());
    test.mutable_attempt()->set_output(ShortenOutput(whole));
    return absl::OkStatus();
  }

  absl::Status ShortenAttempt(v1::Attempt& attempt) const override {
    attempt.set_output(ShortenOutput(attempt.output()));
    attempt.clear_check();
    return absl::OkStatus();
  }

  // A faulty answer file is reported once, and not again for every student.
  v1::Case ForAssignment(const v1::Case& test) const override {
    v1::Case kept;
    kept.set_text(InputText(test, Spelling::kAsGiven));
    kept.set_strict(test.strict());
    return kept;
  }

  v1::Case ForWorker(const v1::Case& test) const override {
    v1::Case sent;
    sent.set_text(InputText(test, Spelling::kAsRead));
    return sent;
  }

  std::string AttemptKey(const v1::Case& test) const override {
    Digest digest;
    digest.Add(InputText(test, Spelling::kAsRead));
    return digest.ShortHex();
  }

  Statement OwnStatement(bool korean) const override { return PuzzleStatement(rules_, korean); }

  std::string InputText(const v1::Case& test, Spelling spelling) const override {
    if (spelling == Spelling::kAsRead) {
      if (const Checked<ParsedCase> parsed = ReadCase(test); parsed.ok())
        return WriteCase(parsed->puzzle);
    }
    return test.has_puzzle() ? TextOf(test.puzzle(), rules_) : test.text();
  }

 private:
  const Rules rules_;
};

}  // namespace

const Problem& PuzzleProblem(Rules rules) {
  static const BuiltInPuzzle kBoj(Rules::kBoj);
  static const BuiltInPuzzle kCodeTree(Rules::kCodeTree);
  return rules == Rules::kCodeTree ? kCodeTree : kBoj;
}

Checked<ParsedCase> ReadCase(const v1::Case& test) {
  return test.strict() ? RefuseWarnings(ReadInput(test)) : ReadInput(test);
}

}  // namespace blizzard::service
