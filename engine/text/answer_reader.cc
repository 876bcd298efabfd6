#include "engine/text/answer_reader.h"

#include "blizzard/codes.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"

namespace blizzard {
namespace {

// A line with a word in it, unless a label marks it as an answer.
bool IsTitle(Tokenizer in) {
  Token token = in.Take();
  if (token.kind == Token::Kind::kLabel) return false;
  while (token.numeric() && in.SeekOnLine()) token = in.Take();
  return !token.numeric();
}

// Moves to the next answer, and says whether there is one.
bool SeekAnswer(Tokenizer& in) {
  while (in.Seek()) {
    if (!IsTitle(in)) return true;
    in.SkipLine();
  }
  return false;
}

Diagnostic BadAnswer(std::string message, int64_t line) {
  return {.code = codes::kBadAnswer, .message = std::move(message), .line = line};
}

}  // namespace

std::optional<Diagnostic> CheckAnswer(const Checked<Answer>& answer, int32_t score) {
  if (!answer.ok()) return answer.error();
  if (answer->score == score) return std::nullopt;
  return Diagnostic{.code = codes::kWrongAnswerFile,
                    .message = "the answer file says " + std::to_string(answer->score) +
                               ", but the score is " + std::to_string(score),
                    .line = answer->line};
}

Checked<Answer> AnswerReader::Next() {
  if (error_) return *error_;
  Tokenizer in(window_.Peek(), window_.line(), Tokenizer::Labels::kYes);
  Checked<Answer> answer = Read(in);
  if (in.offset() > kMaxCaseBytes) {
    answer = Diagnostic{.code = codes::kTooLarge,
                        .message = "the text of one answer is over the limit of 1 MiB",
                        .line = window_.line()};
  }
  window_.Advance(in);
  if (answer.ok()) {
    ++count_;
  } else {
    error_ = answer.error();
  }
  return answer;
}

Checked<Answer> AnswerReader::Read(Tokenizer& in) {
  // Between answers, a word may stand for a missing one, so it is not skipped.
  if (!(count_ == 0 ? SeekAnswer(in) : in.Seek())) {
    const std::optional<Diagnostic> skipped = in.SkippedText();
    return Diagnostic{.code = codes::kNoAnswer,
                      .message = count_ == 0
                                     ? "the answer file has no line with just an integer"
                                     : "the answer file ends after " + Counted(count_, "answer"),
                      .line = skipped ? skipped->line : 0};
  }
  Checked<Answer> answer = ReadLine(in);
  if (!answer.ok()) return answer;
  Tokenizer ahead = in;
  next_line_ = SeekAnswer(ahead) ? ahead.line() : 0;
  if (next_line_ == 0 || window_.CutShort(ahead)) {
    // Words after the last answer are skipped, unless another answer is asked for.
    if (in.Seek()) error_ = BadAnswer(NotAnInteger(in.Take(), in.line()).message, in.line());
    in = ahead;
  }
  answer->warning = in.SkippedText();
  return answer;
}

Checked<Answer> AnswerReader::ReadLine(Tokenizer& in) const {
  Token token = in.Take();
  if (token.kind == Token::Kind::kLabel) {
    if (token.value != count_ + 1) {
      return BadAnswer(
          Quoted(token.text) + " stands where #" + std::to_string(count_ + 1) + " is due",
          in.line());
    }
    if (!in.SeekOnLine()) return BadAnswer("no score follows " + Quoted(token.text), in.line());
    token = in.Take();
  }
  if (!token.integer()) return BadAnswer(NotAnInteger(token, in.line()).message, in.line());
  if (!std::in_range<int32_t>(token.value)) {
    return BadAnswer(Quoted(token.text) + " is beyond any score", in.line());
  }
  if (in.SeekOnLine()) {
    return BadAnswer(Quoted(in.Take().text) + " follows the answer; a line holds one integer",
                     in.line());
  }
  return Answer{static_cast<int32_t>(token.value), in.line(), std::nullopt};
}

std::optional<Diagnostic> AnswerReader::CheckEnd() const {
  if (error_ || next_line_ == 0) return std::nullopt;
  return Diagnostic{.code = codes::kExtraAnswers,
                    .message = "the input has " + Counted(count_, "case") +
                               ", but the answer file has more answers",
                    .line = next_line_};
}

}  // namespace blizzard
