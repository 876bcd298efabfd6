#ifndef BLIZZARD_ENGINE_TEXT_ANSWER_READER_H_
#define BLIZZARD_ENGINE_TEXT_ANSWER_READER_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "blizzard/diagnostic.h"
#include "engine/text/text_window.h"
#include "engine/text/tokenizer.h"

namespace blizzard {

struct Answer {
  int32_t score;
  int64_t line;
  std::optional<Diagnostic> warning;  // About skipped text.
};

// What is wrong with `answer`, unless it was read and is `score`.
std::optional<Diagnostic> CheckAnswer(const Checked<Answer>& answer, int32_t score);

// Reads an answer file: one score a line, bare or as "#1 28". Titles may stand
// before the first answer and after the last.
class AnswerReader {
 public:
  explicit AnswerReader(TextWindow window) : window_(std::move(window)) {}

  // The answer to the next case. After an error the later answers cannot be
  // paired with their cases, so every later call repeats it.
  Checked<Answer> Next();

  // An error if the file goes on after the answers read so far.
  std::optional<Diagnostic> CheckEnd() const;

 private:
  Checked<Answer> Read(Tokenizer& in);
  Checked<Answer> ReadLine(Tokenizer& in) const;

  TextWindow window_;
  int64_t count_ = 0;
  int64_t next_line_ = 0;  // Of the next answer, or 0 if there is none.
  std::optional<Diagnostic> error_;
};

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_ANSWER_READER_H_
