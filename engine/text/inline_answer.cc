#include "engine/text/inline_answer.h"

#include <algorithm>
#include <vector>

#include "blizzard/codes.h"

namespace blizzard {
namespace {

// A bug report gives both "Expected: 20" and "Output: 18", and then the first is the answer.
enum class LabelRank : uint8_t { kNone, kOutput, kAnswer };

// A label with its number, or a heading, which has none.
struct Label {
  LabelRank rank = LabelRank::kNone;
  std::string number;
  std::optional<int64_t> case_number;  // Of a label such as "#2".
  bool may_be_heading = false;         // As "Output 1" is, after case 1 or above a number.
};

// A label has only words from these lists, so "my output" and "wrong answer" are no labels.
constexpr auto kAnswerWords =
    std::to_array<std::string_view>({"ans", "answer", "correct", "expect", "expected", "기대",
                                     "기대값", "기댓값", "답", "답은", "예상", "정답", "정답은"});
constexpr auto kOutputWords = std::to_array<std::string_view>(
    {"out", "output", "result", "score", "결과", "예제출력", "점수", "출력", "출력값"});
constexpr auto kSampleWords =
    std::to_array<std::string_view>({"example", "sample", "예시", "예제", "예제출력"});
constexpr auto kFillerWords = std::to_array<std::string_view>(
    {"=", "-", "is", "points", "the", "값", "올바른", "입니다", "점"});

bool Contains(const auto& words, std::string_view word) {
  return std::ranges::count(words, word) > 0;
}

// The line in lower case, without the marks of comments and Markdown, and with " = " for each colon
// or arrow.
std::string Simplified(std::string_view line) {
  constexpr auto kSigns = std::to_array<std::string_view>({"->", "=>", "=", ":", "：", "→"});
  std::string text;
  while (!line.empty()) {
    const auto* const sign =
        std::ranges::find_if(kSigns, [line](std::string_view s) { return line.starts_with(s); });
    if (sign != kSigns.end()) {
      text += " = ";
      line.remove_prefix(sign->size());
      continue;
    }
    const char c = line.front();
    line.remove_prefix(1);
    if (std::string_view("#*/<>_`~").find(c) != std::string_view::npos) {
      text += ' ';
    } else if (c != '.' || (!line.empty() && IsDigit(line.front()))) {
      text += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
  }
  return text;
}

std::vector<Token> FirstTokens(Tokenizer in, size_t most) {
  std::vector<Token> tokens;
  while (tokens.size() < most && in.SeekOnLine()) tokens.push_back(in.Take());
  return tokens;
}

// Reads a line such as "Answer 20", "Sample output 1: 20", "정답: 20", "-> 20" or
// "Output". Gives nothing for a line without words or numbers, such as a code fence.
std::optional<Label> ReadWords(std::string_view line) {
  constexpr size_t kLongestLabel = 12;
  const std::string text = Simplified(line);
  const std::vector<Token> tokens = FirstTokens(Tokenizer(text, 1), kLongestLabel);
  if (tokens.empty()) return std::nullopt;
  if (tokens.size() == 2 && tokens[0].text == "=" && tokens[1].numeric())
    return Label{.rank = LabelRank::kOutput, .number = std::string(tokens[1].text)};

  LabelRank rank = LabelRank::kNone;
  bool names_sample = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view whole = tokens[i].text;
    if (tokens[i].numeric()) {
      const bool after_sign = i > 0 && tokens[i - 1].text == "=";
      const bool before_sign = i + 1 < tokens.size() && tokens[i + 1].text == "=";
      // The 1 of "Output 1:" or "Sample output 1" counts the samples.
      if (!after_sign && (names_sample || before_sign)) continue;
      // What goes on after the number is a sum or a sentence.
      const auto is_filler = [](const Token& token) { return Contains(kFillerWords, token.text); };
      if (rank == LabelRank::kNone ||
          !std::ranges::all_of(std::span(tokens).subspan(i + 1), is_filler))
        break;
      return Label{.rank = rank, .number = std::string(whole), .may_be_heading = !after_sign};
    }
    const std::string_view word = whole.substr(0, whole.find_last_not_of("0123456789") + 1);
    names_sample = names_sample || Contains(kSampleWords, word);
    if (Contains(kAnswerWords, word)) {
      rank = LabelRank::kAnswer;
    } else if (Contains(kOutputWords, word)) {
      rank = std::max(rank, LabelRank::kOutput);
    } else if (!Contains(kSampleWords, word) && !Contains(kFillerWords, word)) {
      break;
    }
  }
  return Label{.rank = rank};
}

// Reads a line of several parts, such as "Output: 18, expected: 20" or "정답: 20 (확인함)".
std::optional<Label> ReadBestPart(std::string_view line) {
  std::optional<Label> best;
  for (size_t end = 0; end < line.size();) {
    const size_t begin = end;
    for (++end; end < line.size(); ++end) {
      if (line.substr(end).starts_with(", ") || line.substr(end).starts_with(" (")) break;
    }
    const std::optional<Label> part = ReadWords(line.substr(begin, end - begin));
    if (begin == 0) best = part;
    // A later part counts only on a line that starts as a label does.
    if (!best || best->number.empty()) break;
    if (part && !part->number.empty() && part->rank > best->rank) best = part;
  }
  return best;
}

std::optional<Label> ReadLabel(std::string_view line) {
  const std::vector<Token> tokens = FirstTokens(Tokenizer(line, 1, Tokenizer::Labels::kYes), 3);
  if (tokens.size() != 2 || tokens[0].kind != Token::Kind::kLabel || !tokens[1].numeric())
    return ReadBestPart(line);
  return Label{.rank = LabelRank::kAnswer,
               .number = std::string(tokens[1].text),
               .case_number = tokens[0].value};
}

enum class Numbers : uint8_t { kNone, kOne, kSeveral };

// What the rest of the line starts with. A number before a word is part of a title.
Numbers NumbersAt(const Tokenizer& in) {
  const std::vector<Token> tokens = FirstTokens(in, 2);
  if (tokens.empty() || !std::ranges::all_of(tokens, &Token::numeric)) return Numbers::kNone;
  return tokens.size() == 1 ? Numbers::kOne : Numbers::kSeveral;
}

bool OneNumberFollows(Tokenizer in) { return in.Seek() && NumbersAt(in) == Numbers::kOne; }

// Chooses the answer among the numbers that follow a case.
class AnswerChoice {
 public:
  explicit AnswerChoice(int64_t case_number) : case_number_(case_number) {}

  // `in` is at the end of the label's line.
  void Weigh(const Label& label, const Tokenizer& in) {
    if (!chosen_ || label.rank > best_.rank) {
      best_ = label;
      chosen_ = {Read(label, in.line()), in};
    } else if (label.rank == best_.rank && label.number != best_.number && chosen_->answer.ok()) {
      chosen_->answer =
          Diagnostic{.code = codes::kExtraAnswers,
                     .message = std::string("a second answer follows the same case; ") + kAdvice,
                     .line = in.line()};
    }
    chosen_->rest = in;
  }

  std::optional<InlineAnswer> Take() { return std::move(chosen_); }

 private:
  static constexpr const char* kAdvice =
      "put each answer after its own case, or all in an answer file";

  Checked<Answer> Read(const Label& label, int64_t line) const {
    const int64_t stated = label.case_number.value_or(case_number_);
    if (stated == case_number_) return AnswerReader(TextWindow(label.number, line)).Next();
    return Diagnostic{.code = codes::kBadAnswer,
                      .message = "answer #" + std::to_string(stated) + " follows case " +
                                 std::to_string(case_number_) + "; " + kAdvice,
                      .line = line};
  }

  const int64_t case_number_;
  Label best_;
  std::optional<InlineAnswer> chosen_;
};

}  // namespace

std::optional<InlineAnswer> FindInlineAnswer(Tokenizer in, int64_t number, bool may_be_labelled) {
  // A number on the last spell's own line is more likely a fault of the case.
  if (NumbersAt(in) != Numbers::kNone) return std::nullopt;
  AnswerChoice choice(number);
  LabelRank heading = LabelRank::kAnswer;  // A number right below its case needs none.
  do {
    const Numbers numbers = NumbersAt(in);
    if (numbers == Numbers::kSeveral) break;
    if (numbers == Numbers::kOne) {
      const Label bare = {.rank = heading, .number = std::string(FirstTokens(in, 1)[0].text)};
      in.TakeLine();
      choice.Weigh(bare, in);
    } else if (const std::optional<Label> label = ReadLabel(in.TakeLine())) {
      heading = label->rank;
      const bool is_heading = label->number.empty() ||
                              (label->may_be_heading &&
                               (label->number == std::to_string(number) || OneNumberFollows(in)));
      if (may_be_labelled && !is_heading) choice.Weigh(*label, in);
    }
  } while (in.PassLineEnd());
  return choice.Take();
}

bool StartsWithLabelledAnswer(Tokenizer in) {
  while (NumbersAt(in) != Numbers::kSeveral) {
    const std::optional<Label> label = ReadLabel(in.TakeLine());
    if (label && !label->number.empty()) return true;
    if (!in.PassLineEnd()) break;
  }
  return false;
}

}  // namespace blizzard
