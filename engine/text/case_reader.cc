#include "engine/text/case_reader.h"

#include "blizzard/codes.h"
#include "engine/text/counted.h"
#include "engine/text/inline_answer.h"

namespace blizzard {
namespace {

// The first tokens of a line.
struct LineStart {
  std::array<Token, 3> tokens = {};
  size_t count = 0;
};

LineStart PeekLine(Tokenizer in) {
  LineStart line;
  while (line.count < line.tokens.size() && in.SeekOnLine()) line.tokens[line.count++] = in.Take();
  return line;
}

// Such as the letter O for a zero, or "3x".
bool LooksMistyped(const Token& token) {
  const std::string_view text = token.text;
  return text.size() == 1 || (text.size() <= 3 && text.front() >= '0' && text.front() <= '9');
}

// A title may have numbers in it, but a header with a typo in it is no title:
// skipping that would blame the wrong line.
bool IsTitle(const LineStart& line) {
  const Token& first = line.tokens[0];
  const Token& second = line.tokens[1];
  if (line.count == 1) return !first.numeric();
  if (first.numeric() && second.numeric()) return false;
  const bool mistyped_header = line.count == 2 && ((first.numeric() && LooksMistyped(second)) ||
                                                   (second.numeric() && LooksMistyped(first)));
  return !mistyped_header;
}

// Moves to the next line of numbers, and says whether there is one.
bool SkipTitles(Tokenizer& in) {
  while (in.Seek()) {
    if (in.PeekPlainPair() || !IsTitle(PeekLine(in))) return true;
    in.SkipLine();
  }
  return false;
}

Diagnostic NoCase(const Tokenizer& in) {
  if (const std::optional<Diagnostic> skipped = in.SkippedText()) {
    return {.code = codes::kNoCase,
            .message = "there is no case: no line starts with the numbers N and M",
            .line = skipped->line};
  }
  return {.code = codes::kNoCase, .message = "there is no case: the input is empty"};
}

Diagnostic TooLarge(int64_t line) {
  return {.code = codes::kTooLarge,
          .message = "the text of one case is over the limit of 1 MiB",
          .line = line};
}

}  // namespace

Checked<ParsedCase> CaseReader::Next() {
  text_ = window_.Peek();
  count_text_ = {};
  answer_.reset();
  first_line_ = window_.line();
  Tokenizer in(text_, first_line_);
  std::optional<Diagnostic> missing = FindCase(in);
  Checked<ParsedCase> parsed = missing ? *std::move(missing) : ParseCaseAt(in, rules_);
  if (parsed.ok()) {
    if (auto error = ReadWhatFollows(in, *parsed)) parsed = *std::move(error);
  }
  if (in.offset() > kMaxCaseBytes) parsed = TooLarge(first_line_);
  ++results_;
  if (!parsed.ok()) done_ = true;
  if (!answer_) text_ = text_.substr(0, in.offset());
  window_.Advance(in);
  return parsed;
}

// Moves to the N of the next case.
std::optional<Diagnostic> CaseReader::FindCase(Tokenizer& in) {
  if (results_ == 0) {
    if (!SkipTitles(in)) return NoCase(in);
    if (auto error = ReadCount(in)) return error;
  }
  // Only a count can have promised a case that is not there.
  const bool found = SkipTitles(in);
  if (auto error = CheckCount(found, in.line())) return error;
  if (results_ == 0 && answers_ == Answers::kInline && in.skipped_count() > 0)
    labels_lead_ = StartsWithLabelledAnswer(Tokenizer(text_, first_line_));
  return std::nullopt;
}

// Text between two cases belongs to the second, and text at the end to the last.
std::optional<Diagnostic> CaseReader::ReadWhatFollows(Tokenizer& in, ParsedCase& parsed) {
  Tokenizer ahead = in;
  bool more_follows = SkipTitles(ahead);
  std::optional<Diagnostic> skipped = in.SkippedText();
  if (TakeAnswer(in, ahead)) {
    ahead = in;
    more_follows = SkipTitles(ahead);
  }
  if (window_.CutShort(ahead)) return TooLarge(first_line_);
  if (more_follows) {
    if (auto error = CheckWhatFollows(ahead, parsed.puzzle)) return error;
  } else {
    in = ahead;
    if (!answer_) skipped = in.SkippedText();
    done_ = results_ + 1 >= announced_.value_or(0);
  }
  if (skipped) parsed.warnings.push_back(*std::move(skipped));
  return std::nullopt;
}

// `in` is after a case, and `ahead` on the next line of numbers. If there is an answer, the case's
// text ends here and `in` moves past the answer.
bool CaseReader::TakeAnswer(Tokenizer& in, const Tokenizer& ahead) {
  if (answers_ == Answers::kNone) return false;
  const bool only_spaces = ahead.skipped_count() == in.skipped_count();
  if (only_spaces && (ahead.offset() == text_.size() || ahead.PeekPlainPair())) return false;
  std::optional<InlineAnswer> found = FindInlineAnswer(in, results_ + 1, !labels_lead_);
  if (!found) return false;
  text_ = text_.substr(0, in.offset());
  answer_ = std::move(found->answer);
  in = found->rest;
  return true;
}

std::optional<Diagnostic> CaseReader::ReadCount(Tokenizer& in) {
  if (PeekLine(in).count != 1) return std::nullopt;
  const Token count = in.Take();
  if (!count.integer()) return NotAnInteger(count, in.line());
  if (count.value < 0) {
    return Diagnostic{.code = codes::kBadCaseCount,
                      .message = "the count of cases is " + std::to_string(count.value),
                      .line = in.line()};
  }
  announced_ = count.value;
  count_line_ = in.line();
  count_text_ = count.text;
  return std::nullopt;
}

std::optional<Diagnostic> CaseReader::CheckCount(bool more_follows, int64_t line) const {
  if (announced_ && results_ == 0 && !more_follows) {
    return Diagnostic{.code = *announced_ == 0 ? codes::kNoCase : codes::kBadCaseCount,
                      .message = "no case follows the number " + std::to_string(*announced_) +
                                 "; is this an answer file?",
                      .line = count_line_};
  }
  if (!announced_ || more_follows == (results_ < *announced_)) return std::nullopt;
  return Diagnostic{
      .code = codes::kBadCaseCount,
      .message = Counted(*announced_, "case") + " announced, " +
                 (more_follows ? "but more follow" : std::to_string(results_) + " found"),
      .line = more_follows ? line : count_line_};
}

std::optional<Diagnostic> CaseReader::CheckWhatFollows(Tokenizer& ahead,
                                                       const Puzzle& puzzle) const {
  if (const auto header = ahead.PeekPlainPair(); header &&
                                                 (announced_ || header.first != kMinSize) &&
                                                 !CheckDimensions(header.first, header.second))
    return std::nullopt;
  const int64_t line = ahead.line();
  const LineStart start = PeekLine(ahead);
  const Token& size = start.tokens[0];
  const Token& spell_count = start.tokens[1];
  bool starts_case = start.count >= 2 && size.integer() && spell_count.integer() &&
                     !CheckDimensions(size.value, spell_count.value);
  if (starts_case && start.count == 2 && size.value == kMinSize && !announced_) {
    // "3 1" is also one spell too many, unless a row follows.
    ahead.SkipLine();
    starts_case = ahead.Seek() && PeekLine(ahead).count > 2;
  }
  if (starts_case) return std::nullopt;
  return Diagnostic{.code = codes::kExtraNumbers,
                    .message = "numbers are left over after the board and its " +
                               Counted(std::ssize(puzzle.spells()), "spell") +
                               ", and they do not start another case",
                    .line = line};
}

std::string CaseReader::text() const {
  std::string text(text_);
  if (!count_text_.empty()) {
    std::fill_n(text.begin() + (count_text_.data() - text_.data()), count_text_.size(), ' ');
  }
  return text;
}

Checked<ParsedCase> ParseCase(std::string_view text, Rules rules, int64_t first_line) {
  if (text.size() > kMaxCaseBytes) return TooLarge(first_line);
  CaseReader reader(TextWindow(text, first_line), rules);
  Checked<ParsedCase> first = reader.Next();
  if (reader.done()) return first;
  Checked<ParsedCase> second = reader.Next();
  if (!second.ok()) return second;
  const std::string rest = reader.text();
  Tokenizer header(rest, reader.first_line());
  SkipTitles(header);
  return Diagnostic{.code = codes::kBadCaseCount,
                    .message = "a second case starts here, but the text must hold one",
                    .line = header.line()};
}

std::vector<Checked<ParsedCase>> ParseCases(std::string_view text, Rules rules) {
  std::vector<Checked<ParsedCase>> cases;
  for (CaseReader reader(TextWindow(text), rules); !reader.done();) cases.push_back(reader.Next());
  return cases;
}

Checked<ParsedCase> RefuseWarnings(Checked<ParsedCase> parsed) {
  if (parsed.ok() && !parsed->warnings.empty()) return std::move(parsed->warnings.front());
  return parsed;
}

}  // namespace blizzard
