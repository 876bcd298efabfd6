#include "service/input/content_role.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "engine/text/text_window.h"
#include "engine/text/tokenizer.h"
#include "proto/files/file_role.h"
#include "service/files/text_file.h"
#include "service/input/json_tests.h"

namespace blizzard::service {
namespace {

constexpr size_t kSampleBytes = 64 << 10;

enum class Content : uint8_t {
  kCases,    // Valid ones, or at least mostly rows of numbers.
  kAnswers,  // Starts with a score.
  kOtherText,
  kBinary,
  kUnknown,  // It cannot be read.
};

Checked<ParsedCase> FirstCase(std::string_view text) {
  return CaseReader(TextWindow(text), Rules::kBoj, CaseReader::Answers::kInline).Next();
}

// Lenient on purpose: a faulty case must be reported, and not skipped as a note. The same goes for
// one that is longer than the sample, or written for other rules.
bool LooksLikeCases(std::string_view text) {
  int numbers = 0;
  int words = 0;
  bool has_row = false;
  for (Tokenizer in(text, 1); in.Seek();) {
    int on_line = 0;
    while (in.SeekOnLine()) ++(in.Take().numeric() ? on_line : words);
    numbers += on_line;
    has_row = has_row || on_line >= kMinSize;
  }
  if (has_row && numbers > words) return true;
  const Checked<ParsedCase> first = FirstCase(text);
  return first.ok() || first.error().row > 0 || first.error().spell > 0;
}

Content ClassifyContent(TextFile& file) {
  const std::string text = file.ReadAtLeast(kSampleBytes);
  if (file.error()) return Content::kUnknown;
  if (LooksLikeCases(text)) return Content::kCases;
  if (text.find('\0') != std::string::npos) return Content::kBinary;
  return AnswerReader(TextWindow(text)).Next().ok() ? Content::kAnswers : Content::kOtherText;
}

// Other JSON that is given by name may be a case written as a list.
void ResolveJson(Candidate& found) {
  const std::vector<JsonTest> tests = ReadJsonTests(*found.file.Open());
  found.holds_answers =
      std::ranges::any_of(tests, [](const JsonTest& test) { return test.answer != nullptr; });
  if (!tests.empty()) return;
  found.role = found.origin == Candidate::Origin::kGiven ? TestRole::kInput : TestRole::kNone;
  found.certain = true;
}

void ResolveText(Candidate& found) {
  switch (ClassifyContent(*found.file.Open())) {
    case Content::kCases:
      found.role = TestRole::kInput;
      found.certain = true;
      break;
    case Content::kAnswers:
      found.certain = found.role == TestRole::kAnswer;
      found.holds_answers = true;
      break;
    case Content::kBinary:
      found.role = TestRole::kNone;
      break;
    case Content::kOtherText:
    case Content::kUnknown:
      break;
  }
  if (found.origin == Candidate::Origin::kGiven && !found.certain) {
    found.role = found.role == TestRole::kAnswer ? TestRole::kAnswer : TestRole::kInput;
    found.certain = true;
  }
}

// A file with an unknown suffix is never judged. The user is told of it only if it clearly holds a
// case or a score.
void ResolveUnknownSuffix(Candidate& found) {
  const std::string text = found.file.Open()->ReadAtLeast(kSampleBytes);
  found.certain =
      UnreadFormatOf(found.file.name).empty() ? FirstCase(text).ok() : LooksLikeCases(text);
  const Checked<Answer> answer = AnswerReader(TextWindow(text)).Next();
  found.holds_answers = !found.certain && answer.ok() && !answer->warning;
}

}  // namespace

bool HasInlineAnswer(const FileRef& input) {
  const std::string text = input.Open()->ReadAtLeast(kSampleBytes);
  CaseReader reader(TextWindow(text), Rules::kBoj, CaseReader::Answers::kInline);
  return reader.Next().ok() && reader.answer();
}

bool IsBinary(const FileRef& file) { return ClassifyContent(*file.Open()) == Content::kBinary; }

void ResolveRole(Candidate& found) {
  if (found.role == TestRole::kJsonTests && found.asked_for()) {
    ResolveJson(found);
  } else if (found.role == TestRole::kUnknownSuffix && found.asked_for()) {
    ResolveUnknownSuffix(found);
  } else if (found.role == TestRole::kAnswer && std::string_view(found.file.name) == "a.out") {
    // a.out is also a compiler's default output.
    if (IsBinary(found.file)) found.role = TestRole::kNone;
  } else if (!found.certain && (found.role == TestRole::kAnswer ||
                                (found.role == TestRole::kInput && found.asked_for()))) {
    ResolveText(found);
  }
}

void ResolveByName(Candidate& found) {
  if (found.role == TestRole::kJsonTests || std::string_view(found.file.name) == "a.out")
    return ResolveRole(found);
  if (found.certain || (found.role != TestRole::kInput && found.role != TestRole::kAnswer)) return;
  const TestRole in_folder = RoleOfFolder(found.file.folder->canonical_path);
  const bool says_input = RoleOfFile(found.file.name, TestRole::kAnswer).role == TestRole::kInput;
  found.certain = found.origin == Candidate::Origin::kGiven ||
                  (found.role == TestRole::kInput && (says_input || in_folder == TestRole::kInput));
}

bool IsCase(const Candidate& found) {
  return found.asked_for() &&
         (found.role == TestRole::kJsonTests || (found.role == TestRole::kInput && found.certain));
}

}  // namespace blizzard::service
