#ifndef BLIZZARD_ENGINE_TEXT_INLINE_ANSWER_H_
#define BLIZZARD_ENGINE_TEXT_INLINE_ANSWER_H_

#include <cstdint>
#include <optional>

#include "blizzard/diagnostic.h"
#include "engine/text/answer_reader.h"
#include "engine/text/tokenizer.h"

// An inline answer stands in the input file, after its case, as it does on a problem's page. It is
// either an integer alone on its line, under any heading or none, or an integer behind a label such
// as "Output:", "정답", "->" or "#1". A labelled answer may be inside a comment.
namespace blizzard {

struct InlineAnswer {
  Checked<Answer> answer;
  Tokenizer rest;  // Past the answer, and past any other number that was weighed against it.
};

// The answer to case `number`, counting from 1, if there is one. `in` stands after the case's last
// number. Without `may_be_labelled`, only an integer alone on its line counts.
std::optional<InlineAnswer> FindInlineAnswer(Tokenizer in, int64_t number, bool may_be_labelled);

// Whether a labelled answer stands before the first line of numbers.
bool StartsWithLabelledAnswer(Tokenizer in);

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_INLINE_ANSWER_H_
