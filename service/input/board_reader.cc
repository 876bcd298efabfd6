#include "service/input/board_reader.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <list>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/codes.h"
#include "blizzard/diagnostic.h"
#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "engine/text/text_window.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/files/file_role.h"
#include "service/files/text_file.h"
#include "service/input/json_tests.h"

namespace blizzard::service {
namespace {

// Gives `test` the answer that `file` has for it, or the reason why there is none. If `test` has an
// answer from another file, the two must agree.
void AddAnswer(Checked<Answer> answer, const std::string& file, v1::Case& test) {
  if (test.has_answer_error()) return;
  if (answer.ok() && test.has_expected_score()) {
    if (answer->score == test.expected_score()) return;
    const std::string other(Utf8Suffix(test.source().answer_file(), 120));
    answer = Diagnostic{.code = codes::kAnswersDisagree,
                        .message = absl::StrCat("this file says ", answer->score, ", but ", other,
                                                " says ", test.expected_score()),
                        .line = answer->line};
  }
  test.mutable_source()->set_answer_file(file);
  if (!answer.ok()) {
    *test.mutable_answer_error() = InAnswerFile(answer.error());
    test.clear_answer_warning();
    return;
  }
  test.set_expected_score(answer->score);
  if (const auto& warning = answer->warning)
    *test.mutable_answer_warning() = InAnswerFile(*warning);
}

// The answer files of one input, read in step with its cases.
class AnswerFiles {
 public:
  void Add(std::unique_ptr<TextFile> text) { files_.emplace_back(std::move(text)); }

  // Adds each file's next answer to `test`. `last` says that no case follows in the input.
  void Fill(bool last, v1::Case& test) {
    for (File& file : files_) AddAnswer(file.Next(last), file.text->name(), test);
  }

 private:
  struct File {
    explicit File(std::unique_ptr<TextFile> file) : text(std::move(file)), reader(text->Window()) {}
    Checked<Answer> Next(bool last);

    std::unique_ptr<TextFile> text;
    AnswerReader reader;
  };

  std::list<File> files_;
};

Checked<Answer> AnswerFiles::File::Next(bool last) {
  Checked<Answer> answer = reader.Next();
  if (const auto& error = text->error()) return *error;
  if (auto extra = reader.CheckEnd(); extra && last) return *std::move(extra);
  return answer;
}

// In a file of another format, a number after a case may mean anything.
CaseReader::Answers AnswersIn(const TextFile& file) {
  return UnreadFormatOf(file.name()).empty() ? CaseReader::Answers::kInline
                                             : CaseReader::Answers::kNone;
}

// In a file of another format, the line at which reading failed would not tell the user why.
Diagnostic WithFormatHint(const Diagnostic& error, const TextFile& file) {
  const std::string format(UnreadFormatOf(file.name()));
  if (format.empty() || file.error()) return error;
  return {.code = error.code,
          .message = absl::StrCat("cases are not read from ", format,
                                  "; save each as text, with its answer after it")};
}

class BoardReader final : public CaseFileReader {
 public:
  BoardReader(const CaseFile& file, const CaseFiles& tests, const v1::ReadOptions& options);

  bool done() const override { return parts_.empty(); }
  double progress() const override { return done() ? 1 : parts_.front().text->progress(); }
  absl::Status Read(Chunk& chunk) override;

 private:
  // A text of cases with its answers. A JSON file has one for each test.
  struct Part {
    Part(std::unique_ptr<TextFile> file, Rules rules)
        : text(std::move(file)), reader(text->Window(), rules, AnswersIn(*text)) {}

    std::unique_ptr<TextFile> text;
    CaseReader reader;
    AnswerFiles answers;
    bool started = false;
    bool had_answer = false;  // For the case before.
  };

  Part& AddPart(std::unique_ptr<TextFile> text);
  void Fill(Part& part, const Checked<ParsedCase>& parsed, v1::Case& test) const;

  const std::string name_;
  const bool sample_;
  const bool others_have_answers_;
  const bool needs_answers_;
  const v1::ReadOptions& options_;
  std::deque<Part> parts_;  // Those not yet read to their end.
  int64_t count_ = 0;
};

BoardReader::BoardReader(const CaseFile& file, const CaseFiles& tests,
                         const v1::ReadOptions& options)
    : name_(file.Name()),
      sample_(file.is_sample),
      others_have_answers_(tests.has_answers),
      needs_answers_(tests.needs_answers),
      options_(options) {
  if (file.kind == CaseFile::Kind::kInput) {
    AddPart(file.file.Open());
    for (uint32_t i = 0; i < file.answer_count; ++i)
      parts_.back().answers.Add(tests.answers[file.first_answer + i].Open());
  } else if (file.kind == CaseFile::Kind::kJsonTests) {
    for (JsonTest& test : ReadJsonTests(*file.file.Open())) {
      Part& part = AddPart(std::move(test.input));
      if (test.answer) part.answers.Add(std::move(test.answer));
    }
  }
  if (parts_.empty()) AddPart(std::make_unique<TextFile>(file.file.path(), WhyNoTest(file)));
}

BoardReader::Part& BoardReader::AddPart(std::unique_ptr<TextFile> text) {
  return parts_.emplace_back(std::move(text), RulesOf(options_));
}

absl::Status BoardReader::Read(Chunk& chunk) {
  v1::Case& test = *chunk.cases.Add();
  Part& part = parts_.front();
  Checked<ParsedCase> parsed = part.reader.Next();
  if (const auto& error = part.text->error()) parsed = *error;
  Fill(part, parsed, test);
  part.started = true;
  const bool several = ++count_ > 1 || parts_.size() > 1 || part.reader.several();
  test.set_name(several ? name_ + '#' + std::to_string(count_) : name_);
  if (part.reader.done() || part.text->error()) parts_.pop_front();
  chunk.parsed.push_back(options_.strict() ? RefuseWarnings(std::move(parsed)) : std::move(parsed));
  return absl::OkStatus();
}

void BoardReader::Fill(Part& part, const Checked<ParsedCase>& parsed, v1::Case& test) const {
  test.set_rules(ToProto(RulesOf(options_)));
  test.set_strict(options_.strict());
  test.mutable_source()->set_file(part.text->name());
  test.mutable_source()->set_sample(sample_);
  if (!parsed.ok()) {
    *test.mutable_input_error() = ToProto(WithFormatHint(parsed.error(), *part.text));
    return;
  }
  test.set_text(part.reader.text());
  test.mutable_source()->set_first_line(static_cast<int32_t>(
      std::min<int64_t>(part.reader.first_line(), std::numeric_limits<int32_t>::max())));
  if (const auto& answer = part.reader.answer()) AddAnswer(*answer, part.text->name(), test);
  part.answers.Fill(part.reader.done(), test);
  const bool has_answer = test.answer_case() != v1::Case::ANSWER_NOT_SET;
  const bool follows_answer = std::exchange(part.had_answer, has_answer);
  if (has_answer) return;
  if (options_.require_answers()) {
    *test.mutable_answer_error() =
        ToProto({.code = codes::kNoAnswer, .message = "found no answer for this input"});
  } else if (needs_answers_ && (follows_answer || (others_have_answers_ && !part.started))) {
    *test.mutable_answer_warning() = ToProto(
        {.code = codes::kNoAnswer, .message = "found no answer for this input, unlike others"});
  }
}

// The start of the file's first input.
std::string SampleOf(const CaseFile& file, size_t bytes) {
  if (file.kind == CaseFile::Kind::kInput) return file.file.Open()->ReadAtLeast(bytes);
  if (file.kind != CaseFile::Kind::kJsonTests) return "";
  const std::vector<JsonTest> tests = ReadJsonTests(*file.file.Open());
  return tests.empty() ? "" : tests.front().input->ReadAtLeast(bytes);
}

// Rows of marbles that make a square, or a good part of one. Grids of 0 and 1 alone are common in
// other problems, and so are a graph's edges, which have no empty cell and no spells after them.
bool HoldsSquareOfMarbles(const std::string& text) {
  size_t width = 0;
  size_t rows = 0;
  size_t pairs = 0;
  bool has_marbles = false;
  bool has_empty_cell = false;
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    const std::vector<absl::string_view> cells =
        absl::StrSplit(line, absl::ByAnyChar(" \t,"), absl::SkipEmpty());
    const auto is_cell = [](absl::string_view cell) {
      return cell.size() == 1 && cell >= "0" && cell <= "3";
    };
    pairs += cells.size() == 2 ? 1 : 0;
    if (cells.size() < kMinSize || !std::ranges::all_of(cells, is_cell)) continue;
    width = std::max(width, cells.size());
    has_marbles = has_marbles || line.find_first_of("23") != absl::string_view::npos;
    has_empty_cell = has_empty_cell || absl::StrContains(line, '0');
    ++rows;
  }
  return has_marbles && (has_empty_cell || pairs > 1) && rows >= 2 && rows <= width + 1 &&
         4 * rows >= width;
}

}  // namespace

std::unique_ptr<CaseFileReader> ReadBoards(const CaseFile& file, const CaseFiles& tests,
                                           const v1::ReadOptions& options) {
  return std::make_unique<BoardReader>(file, tests, options);
}

bool HasValidBoard(const CaseFiles& tests) {
  int tries = 2 * 1000;
  for (const CaseFile& file : tests.files) {
    if (file.file.path() == kStandardInput) return true;  // It can be read only once.
    const std::string text = SampleOf(file, kMaxCaseBytes);
    for (const Rules rules : {Rules::kBoj, Rules::kCodeTree}) {
      CaseReader reader(TextWindow(text), rules, CaseReader::Answers::kInline);
      for (; !reader.done() && tries > 0; --tries) {
        if (reader.Next().ok()) return true;
      }
    }
    if (tries == 0) break;
  }
  return false;
}

bool LookLikeBoards(const CaseFiles& tests) {
  constexpr size_t kSampledFiles = 100;
  const size_t count = std::min(tests.files.size(), kSampledFiles);
  const auto is_like_one = [](const CaseFile& file) {
    const std::string text = SampleOf(file, 64 << 10);
    const Checked<ParsedCase> first =
        CaseReader(TextWindow(text), Rules::kBoj, CaseReader::Answers::kInline).Next();
    return first.ok() || HoldsSquareOfMarbles(text);
  };
  const size_t alike = std::ranges::count_if(tests.files | std::views::take(count), is_like_one);
  return 3 * alike >= count;
}

}  // namespace blizzard::service
