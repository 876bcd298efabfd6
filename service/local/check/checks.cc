#include "service/local/check/checks.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "blizzard/diagnostic.h"
#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "engine/text/counted.h"
#include "engine/text/output.h"
#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

using Kind = Finding::Kind;

Finding FindingIn(const TextFile& file, const Diagnostic& fault, Kind kind) {
  const std::string line = fault.line > 0 ? ':' + std::to_string(fault.line) : "";
  return {kind, file.name() + line + ": " + fault.message};
}

// Why `found` does not start as `clean` does. They differ in their first byte.
std::string Difference(std::string_view found, std::string_view clean) {
  if (found.empty()) return "the last line has no line feed";
  if (found[0] == '\r') return "the line ends in a carriage return";
  if (clean.empty()) return "there is more after the last spell";
  if (found[0] == '\n' && clean[0] != ' ') return "the line is blank";
  if (found[0] == ' ') return "there is a space too many";
  const std::string due = clean[0] == '\n'  ? "a line feed"
                          : clean[0] == ' ' ? "a space"
                                            : Quoted(clean.substr(0, clean.find_first_of(" \n")));
  return Quoted(found.substr(0, DecodeUtf8(found).size)) + " stands where " + due + " is due";
}

// The raw bytes of the input, compared piece by piece with the clean form of what was parsed from
// them.
class RawText {
 public:
  void Append(std::string_view block) {
    bytes_.erase(0, passed_);
    passed_ = 0;
    bytes_ += block;
  }

  bool HasByteOrderMark() const {
    return rest().starts_with(kByteOrderMark) || rest().starts_with("\xFF\xFE") ||
           rest().starts_with("\xFE\xFF");
  }

  // The clean form of the count that stands first, if one does.
  std::string CountLine() const {
    const std::string_view line = rest().substr(0, rest().find_first_of("\r\n"));
    const size_t begin = line.find_first_of("123456789");
    const size_t end = std::min(line.find_first_not_of("0123456789", begin), line.size());
    const bool alone = begin < end && line.find_first_of("0123456789", end) == line.npos;
    return alone ? std::string(line.substr(begin, end - begin)) + '\n' : "";
  }

  std::optional<Diagnostic> Pass(std::string_view clean, bool last) {
    const size_t same = std::ranges::mismatch(clean, rest()).in1 - clean.begin();
    line_ += std::ranges::count(clean.substr(0, same), '\n');
    passed_ += same;
    if (same == clean.size() && (!last || rest().empty())) return std::nullopt;
    return Diagnostic{.message = Difference(rest(), clean.substr(same)), .line = line_};
  }

 private:
  std::string_view rest() const { return std::string_view(bytes_).substr(passed_); }

  std::string bytes_;
  size_t passed_ = 0;
  int64_t line_ = 1;
};

// The words of an output of any size.
class WordReader {
 public:
  explicit WordReader(TextFile& file) : file_(file) {}

  // Empty at the end. One that is far too long for a score is cut.
  std::string Next() {
    constexpr size_t kLongest = 100;
    std::string word;
    while (word.size() < kLongest) {
      if (block_.empty()) block_ = file_.NextBlock();
      if (block_.empty()) break;
      const char byte = block_.front();
      block_.remove_prefix(1);
      const bool space = byte == ' ' || (byte >= '\t' && byte <= '\r');
      if (space && !word.empty()) break;
      if (!space) word += byte;
      if (++read_ == kByteOrderMark.size() && word == kByteOrderMark) word.clear();
    }
    return word;
  }

 private:
  TextFile& file_;
  std::string_view block_;
  size_t read_ = 0;
};

// `number` is the case's, or 0 if it is the only one.
std::optional<Finding> CheckScore(WordReader& words, int64_t number, int32_t score) {
  std::string word = words.Next();
  if (number > 0 && word == '#' + std::to_string(number)) word = words.Next();
  const std::string where = number > 0 ? "case " + std::to_string(number) + ": " : "";
  const Checked<std::optional<int32_t>> parsed = ParseOutput(word);
  if (!parsed.ok()) return Finding{Kind::kMalformed, where + parsed.error().message};
  const std::optional<int32_t> got = *parsed;
  if (!got) return Finding{Kind::kMalformed, where + "the output has no score"};
  if (*got == score) return std::nullopt;
  return Finding{Kind::kWrong,
                 where + "expected " + std::to_string(score) + ", got " + std::to_string(*got)};
}

// `answers` reads `file`. Nothing may follow the `last` answer.
std::optional<Diagnostic> CheckNextAnswer(const TextFile& file, AnswerReader& answers,
                                          int32_t score, bool last) {
  std::optional<Diagnostic> fault = CheckAnswer(answers.Next(), score);
  if (!fault && last) fault = answers.CheckEnd();
  return file.error() ? file.error() : fault;
}

}  // namespace

Finding CheckInput(TextFile& input, Rules rules, bool several, const Bounds& bounds) {
  RawText raw;
  CaseReader reader(TextWindow([&](std::string& text) {
                      const std::string_view block = input.NextBlock();
                      raw.Append(block);
                      text += block;
                      return !block.empty();
                    }),
                    rules);
  const auto refuse = [&input](const Diagnostic& fault) {
    return FindingIn(input, fault, Kind::kWrong);
  };
  int64_t count = 0;
  while (!reader.done()) {
    const Checked<ParsedCase> parsed = RefuseWarnings(reader.Next());
    const bool first = ++count == 1;
    if (const auto& error = input.error()) return FindingIn(input, *error, Kind::kJuryFault);
    if (first && raw.HasByteOrderMark()) {
      return refuse({.message = "the file starts with a byte-order mark", .line = 1});
    }
    if (!parsed.ok()) return refuse(parsed.error());
    if (std::string fault = bounds.FaultOf(parsed->puzzle); !fault.empty())
      return refuse({.message = std::move(fault)});
    const std::string count_line = first ? raw.CountLine() : "";
    if (!several && (reader.several() || !count_line.empty())) {
      return refuse({.message = "a test is one case with no count, unless --several is given"});
    }
    if (const auto fault = raw.Pass(count_line + WriteCase(parsed->puzzle), reader.done())) {
      return refuse(*fault);
    }
  }
  return {Kind::kGood, Counted(count, "legal case")};
}

Finding CheckOutput(TextFile& input, TextFile* answer, TextFile& output, Rules rules) {
  CaseReader cases(input.Window(), rules);
  std::optional<AnswerReader> answers;
  if (answer != nullptr) answers.emplace(answer->Window());
  WordReader words(output);
  std::optional<Finding> fault;
  int64_t count = 0;
  int32_t score = 0;
  while (!cases.done()) {
    const Checked<ParsedCase> parsed = cases.Next();
    if (const auto& error = input.error()) return FindingIn(input, *error, Kind::kJuryFault);
    if (!parsed.ok()) return FindingIn(input, parsed.error(), Kind::kJuryFault);
    score = Solve(parsed->puzzle).score;
    ++count;

    if (answers) {
      const auto bad = CheckNextAnswer(*answer, *answers, score, cases.done());
      if (bad) return FindingIn(*answer, *bad, Kind::kJuryFault);
    }
    if (!fault) fault = CheckScore(words, cases.several() ? count : 0, score);
  }
  if (const std::string extra = fault ? "" : words.Next(); !extra.empty()) {
    fault = {Kind::kMalformed, Quoted(extra) + " follows the last score"};
  }
  if (const auto& error = output.error()) return FindingIn(output, *error, Kind::kJuryFault);
  if (fault) return *std::move(fault);
  return {Kind::kGood,
          count > 1 ? Counted(count, "score") : "the score is " + std::to_string(score)};
}

}  // namespace blizzard::service
