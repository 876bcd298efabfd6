#ifndef BLIZZARD_ENGINE_TEXT_CASE_READER_H_
#define BLIZZARD_ENGINE_TEXT_CASE_READER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "blizzard/diagnostic.h"
#include "blizzard/puzzle.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_format.h"
#include "engine/text/text_window.h"
#include "engine/text/tokenizer.h"

namespace blizzard {

// Reads the cases of a text in the contest format, which docs/rules.md defines:
// one case, a count and that many cases, or cases back to back.
//
//   CaseReader reader(TextWindow(text), Rules::kBoj);
//   while (!reader.done()) Use(reader.Next());
//
// There is always at least one result. An error is the last, and stands for all
// the rest of the text.
class CaseReader {
 public:
  // Whether a case may be followed by its answer, as engine/text/inline_answer.h describes. A
  // caller that would not compare the answer must not ask for it: it would pass unchecked.
  enum class Answers : uint8_t { kNone, kInline };

  CaseReader(TextWindow window, Rules rules, Answers answers = Answers::kNone)
      : window_(std::move(window)), rules_(rules), answers_(answers) {}

  bool done() const { return done_; }

  // Requires !done().
  Checked<ParsedCase> Next();

  // Whether the text holds or announces more than one case. Known after one Next.
  bool several() const { return results_ > 1 || !done_ || announced_.value_or(1) > 1; }

  // After a Next that succeeded, and until the following one: that case's own
  // text and the line on which it starts. ParseCase gives the same result for them.
  std::string text() const;
  int64_t first_line() const { return first_line_; }

  // Likewise, the answer that follows that case, if any. It is no part of text().
  const std::optional<Checked<Answer>>& answer() const { return answer_; }

 private:
  std::optional<Diagnostic> FindCase(Tokenizer& in);
  std::optional<Diagnostic> ReadWhatFollows(Tokenizer& in, ParsedCase& parsed);
  bool TakeAnswer(Tokenizer& in, const Tokenizer& ahead);
  std::optional<Diagnostic> ReadCount(Tokenizer& in);
  std::optional<Diagnostic> CheckCount(bool more_follows, int64_t line) const;
  std::optional<Diagnostic> CheckWhatFollows(Tokenizer& ahead, const Puzzle& puzzle) const;

  TextWindow window_;
  Rules rules_;
  Answers answers_;
  bool done_ = false;
  int64_t results_ = 0;
  std::optional<int64_t> announced_;
  int64_t count_line_ = 0;
  std::string_view text_;
  std::string_view count_text_;  // Inside text_, if the count is.
  int64_t first_line_ = 0;
  std::optional<Checked<Answer>> answer_;

  // A labelled answer stands before the first case, so one between two cases is the second's.
  bool labels_lead_ = false;
};

// Strict reading: makes the first warning, if there is one, an error.
Checked<ParsedCase> RefuseWarnings(Checked<ParsedCase> parsed);

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_CASE_READER_H_
