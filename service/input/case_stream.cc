#include "service/input/case_stream.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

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
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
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

// Reads one CaseFile into cases. There is at least one: what cannot be read gives
// a case that carries the error.

class InputReader {
 public:
  // `tests` and `options` must outlive this.
  InputReader(const CaseFile& file, const CaseFiles& tests, const v1::ReadOptions& options);

  bool done() const { return parts_.empty(); }
  double progress() const { return done() ? 1 : parts_.front().text->progress(); }

  // Requires !done(). Returns what ReadCase would for `test`.
  Checked<ParsedCase> Read(v1::Case& test);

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

InputReader::InputReader(const CaseFile& file, const CaseFiles& tests,
                         const v1::ReadOptions& options)
    : name_(file.Name()),
      sample_(file.is_sample),
      others_have_answers_(tests.has_answers),
      needs_answers_(tests.needs_answers),
      options_(options) {
  const auto fail = [&](std::string_view code, std::string message) {
    AddPart(std::make_unique<TextFile>(file.file.path(), Diagnostic{code, std::move(message)}));
  };
  switch (file.kind) {
    case CaseFile::Kind::kInput:
      AddPart(file.file.Open());
      for (uint32_t i = 0; i < file.answer_count; ++i) {
        parts_.back().answers.Add(tests.answers[file.first_answer + i].Open());
      }
      break;
    case CaseFile::Kind::kJsonTests:
      for (JsonTest& test : ReadJsonTests(*file.file.Open())) {
        Part& part = AddPart(std::move(test.input));
        if (test.answer) part.answers.Add(std::move(test.answer));
      }
      if (parts_.empty()) fail(codes::kNoCase, "the file no longer holds tests");
      break;
    case CaseFile::Kind::kLoneAnswer:
      fail(codes::kNoInput,
           "there is no input for this answer file; name a pair like 1.in and 1.ans");
      break;
    case CaseFile::Kind::kBadFolder:
      fail(codes::kUnreadable, "cannot read the folder: " + file.file.folder->error);
      break;
  }
}

InputReader::Part& InputReader::AddPart(std::unique_ptr<TextFile> text) {
  return parts_.emplace_back(std::move(text), RulesOf(options_));
}

Checked<ParsedCase> InputReader::Read(v1::Case& test) {
  Part& part = parts_.front();
  Checked<ParsedCase> parsed = part.reader.Next();
  if (const auto& error = part.text->error()) parsed = *error;
  Fill(part, parsed, test);
  part.started = true;
  const bool several = ++count_ > 1 || parts_.size() > 1 || part.reader.several();
  test.set_name(several ? name_ + '#' + std::to_string(count_) : name_);
  if (part.reader.done() || part.text->error()) parts_.pop_front();
  if (options_.strict()) return RefuseWarnings(std::move(parsed));
  return parsed;
}

void InputReader::Fill(Part& part, const Checked<ParsedCase>& parsed, v1::Case& test) const {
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

// A chunk ends once it reaches this size, so even with one more of the largest cases it fits a
// message.
constexpr size_t kChunkBytes = kMaxMessageBytes / 4;
static_assert(kChunkBytes + 2 * kMaxCaseBytes < kMaxMessageBytes);

class CaseStream {
 public:
  CaseStream(CaseFiles tests, v1::ReadOptions options)
      : tests_(std::move(tests)), options_(std::move(options)) {}

  absl::StatusOr<Chunk> NextChunk() {
    Chunk chunk;
    size_t bytes = 0;
    while (!chunk.last && bytes < kChunkBytes && chunk.cases.size() < kMaxCasesPerMessage) {
      if (!open_) open_.emplace(tests_.files[files_done_], tests_, options_);
      v1::Case& test = *chunk.cases.Add();
      chunk.parsed.push_back(open_->Read(test));
      bytes += test.ByteSizeLong();
      RETURN_IF_ERROR(tests_.files[files_done_].file.folder->tree->machine_fault());
      if (open_->done()) {
        open_.reset();
        chunk.last = ++files_done_ == tests_.files.size();
      }
    }
    chunk.progress = (static_cast<double>(files_done_) + (open_ ? open_->progress() : 0)) /
                     static_cast<double>(tests_.files.size());
    return chunk;
  }

 private:
  const CaseFiles tests_;
  const v1::ReadOptions options_;
  size_t files_done_ = 0;
  std::optional<InputReader> open_;  // The file being read, if any.
};

}  // namespace

ChunkSource ReadCases(CaseFiles tests, v1::ReadOptions options) {
  return std::bind_front(&CaseStream::NextChunk,
                         std::make_shared<CaseStream>(std::move(tests), std::move(options)));
}

absl::StatusOr<Cases> AllCases(const ChunkSource& source) {
  Cases all;
  size_t bytes = 0;
  for (Chunk chunk; !chunk.last;) {
    ASSIGN_OR_RETURN(chunk, source());
    for (v1::Case& test : chunk.cases) bytes += (*all.Add() = std::move(test)).ByteSizeLong();
    RETURN_IF_ERROR(CheckTestsFit(all.size(), bytes));
  }
  return all;
}

ChunkSource InChunks(const Cases& cases) {
  return [&cases, next = 0]() mutable {
    Chunk chunk;
    for (size_t bytes = 0;
         next < cases.size() && bytes < kChunkBytes && chunk.cases.size() < kMaxCasesPerMessage;)
      bytes += (*chunk.cases.Add() = cases[next++]).ByteSizeLong();
    chunk.last = next == cases.size();
    chunk.progress = static_cast<double>(next) / cases.size();
    return chunk;
  };
}

}  // namespace blizzard::service
