#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/reference.h"
#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "engine/text/output.h"
#include "engine/text/utf8.h"
#include "tests/fuzz/targets.h"
#include "tests/support/puzzles.h"

namespace blizzard::fuzz {
namespace {

TextWindow InSmallBlocks(std::string_view text) {
  return TextWindow([text](std::string& out) mutable {
    out += text.substr(0, 7);
    text.remove_prefix(std::min<size_t>(7, text.size()));
    return !text.empty();
  });
}

std::string Told(const Diagnostic& error) {
  Require(!error.code.empty() && error.line >= 0, "an error has a code and a place");
  Require(Printable(error.message) == error.message, "a message is printable");
  return std::string(error.code) + '@' + std::to_string(error.line);
}

std::string Told(const Checked<ParsedCase>& parsed) {
  return parsed.ok() ? WriteCase(parsed->puzzle) : Told(parsed.error());
}

std::string ToldOfAll(std::string_view text, Rules rules) {
  std::string told;
  for (const Checked<ParsedCase>& parsed : ParseCases(text, rules)) told += Told(parsed);
  return told;
}

void FuzzCaseText(std::string_view text) {
  for (const Rules rules : {Rules::kBoj, Rules::kCodeTree}) {
    std::string told;
    for (CaseReader reader(InSmallBlocks(text), rules); !reader.done();) {
      const Checked<ParsedCase> parsed = reader.Next();
      const std::string one = Told(parsed);
      told += one;
      if (!parsed.ok()) continue;
      Require(Told(ParseCase(reader.text(), rules, reader.first_line())) == one,
              "the server reads what the client cut out as the same case");
      Require(Told(ParseCase(one, rules)) == one, "a written case reads back");
    }
    Require(ToldOfAll(text, rules) == told, "blocks make no difference");
    if (text.find_first_not_of("0123456789 \r\n") != std::string_view::npos) continue;
    std::string tabbed(text);
    std::ranges::replace(tabbed, ' ', '\t');
    Require(ToldOfAll(tabbed, rules) == told, "the fast paths read as the slow one does");
  }
}

std::string ToldOfPasted(TextWindow window) {
  std::string told;
  CaseReader reader(std::move(window), Rules::kBoj, CaseReader::Answers::kInline);
  while (!reader.done()) {
    const Checked<ParsedCase> parsed = reader.Next();
    told += Told(parsed);
    if (!parsed.ok()) break;
    Require(Told(ParseCase(reader.text(), Rules::kBoj, reader.first_line())) == Told(parsed),
            "a case cut from its answer is the same case");
    if (const auto& answer = reader.answer())
      told += answer->ok() ? '=' + std::to_string((*answer)->score) : Told(answer->error());
  }
  return told;
}

// The bytes come after a case, since chance would seldom make one.
void FuzzInlineAnswers(std::string_view bytes) {
  const std::string text = std::string(test::kSample).append(bytes);
  Require(ToldOfPasted(TextWindow(text)) == ToldOfPasted(InSmallBlocks(text)),
          "blocks make no difference");
}

std::string ToldOfAnswers(TextWindow window) {
  AnswerReader reader(std::move(window));
  std::string told;
  for (int i = 0; i < 40; ++i) {
    const Checked<Answer> answer = reader.Next();
    told += (answer.ok() ? std::to_string(answer->score) : Told(answer.error())) + ' ';
    if (const std::optional<Diagnostic> more = reader.CheckEnd()) told += Told(*more);
  }
  return told;
}

void FuzzAnswers(std::string_view text) {
  Require(ToldOfAnswers(TextWindow(text)) == ToldOfAnswers(InSmallBlocks(text)),
          "blocks make no difference");
}

std::string ToldOfOutput(std::string_view output) {
  const Checked<std::optional<int32_t>> score = ParseOutput(output);
  if (!score.ok()) return Told(score.error());
  return *score ? std::to_string(**score) : "";
}

void FuzzOutput(std::string_view output) {
  const std::string told = ToldOfOutput(output);
  const std::string shortened = ShortenOutput(output);
  Require(shortened.size() <= 260 && ToldOfOutput(shortened) == told, "shortening keeps the score");
  if (told.find('@') != std::string::npos) return;
  std::string bare(output);
  std::erase_if(bare, [](char c) { return static_cast<uint8_t>(c) >= 0x80 || c <= ' '; });
  Require(bare == told, "only a plain integer is a score");
}

// The bytes are the size, the rules, the count of spells, the spells, and runs of marbles. Runs
// can be repeated, so that a few bytes fill a large board or set up a long chain.
void FuzzKernels(std::string_view bytes) {
  const auto next = [&bytes] {
    if (bytes.empty()) return 0;
    return static_cast<int>(static_cast<uint8_t>(std::exchange(bytes, bytes.substr(1))[0]));
  };
  const int size = kMinSize + 2 * (next() % 26);
  const Rules rules = next() % 2 == 0 ? Rules::kBoj : Rules::kCodeTree;
  std::vector<Spell> spells(next() % 24);
  for (Spell& spell : spells) {
    const int code = next();
    spell = {static_cast<Direction>(1 + code % 4), 1 + code / 4 % (size / 2 + 1)};
  }
  const size_t cells = size * size - 1;
  std::vector<uint8_t> line;
  while (!bytes.empty() && line.size() < cells) {
    const int code = next();
    if (code < 0xF0 || line.empty()) {
      line.insert(line.end(), 1 + code / 4 % 5, code % 4);
      continue;
    }
    const size_t period = std::min<size_t>(1 + code % 16, line.size());
    for (int i = 8 * next(); i > 0; --i) line.push_back(line[line.size() - period]);
  }
  line.resize(std::min(line.size(), cells));
  const Puzzle puzzle = test::FromLine(size, line, spells, rules);
  const Outcome right = Simulate(puzzle);
  for (const Kernel kernel : AvailableKernels()) {
    Require(Solve(puzzle, kernel) == right, "each kernel agrees with the reference");
  }
}

}  // namespace

Targets EngineTargets() {
  return {{"answers", FuzzAnswers},
          {"case-text", FuzzCaseText},
          {"inline-answers", FuzzInlineAnswers},
          {"kernels", FuzzKernels},
          {"output", FuzzOutput}};
}

}  // namespace blizzard::fuzz
