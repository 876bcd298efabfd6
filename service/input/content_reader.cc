#include "service/input/content_reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/file_bytes.h"
#include "service/input/json_tests.h"
#include "service/problem/answer_files.h"
#include "service/problem/comparison.h"

namespace blizzard::service {
namespace {

// A file that can be opened again, so that none need stay open.
using OpenFile = std::function<std::shared_ptr<const TextFile>()>;

struct TestFiles {
  OpenFile input;
  std::vector<OpenFile> answers;
};

// Beside X.ans, an X.out is a sample's output for the statement, or a program's.
std::vector<FileRef> AnswersOf(const CaseFile& file, const CaseFiles& tests) {
  const auto first = tests.answers.begin() + file.first_answer;
  std::vector<FileRef> answers(first, first + file.answer_count);
  const auto is_ans = [](const FileRef& answer) { return SuffixOf(answer.name) == ".ans"; };
  if (std::ranges::any_of(answers, is_ans)) std::erase_if(answers, std::not_fn(is_ans));
  return answers;
}

OpenFile Held(std::shared_ptr<const TextFile> file) {
  return [file = std::move(file)] { return file; };
}

std::vector<TestFiles> TestsIn(const CaseFile& file, const CaseFiles& tests) {
  std::vector<TestFiles> found;
  if (file.kind == CaseFile::Kind::kInput) {
    found.push_back({std::bind_front(&FileRef::Open, file.file)});
    for (const FileRef& answer : AnswersOf(file, tests))
      found.back().answers.emplace_back(std::bind_front(&FileRef::Open, answer));
  } else if (file.kind == CaseFile::Kind::kJsonTests) {
    for (JsonTest& test : ReadJsonTests(*file.file.Open())) {
      found.push_back({Held(std::move(test.input))});
      if (test.answer) found.back().answers.push_back(Held(std::move(test.answer)));
    }
  }
  if (found.empty())
    found.push_back({Held(std::make_shared<TextFile>(file.file.path(), WhyNoTest(file)))});
  return found;
}

std::optional<Diagnostic> FaultOf(const TextFile& file) {
  if (file.error() || file.size() <= kMaxContentBytes) return file.error();
  return Diagnostic{codes::kTooLarge, absl::StrCat("the file is over the limit of ",
                                                   kMaxContentBytes >> 20, " MiB for a test")};
}

absl::StatusOr<Bytes> AnswerIn(const OpenFile& open) {
  ASSIGN_OR_RETURN(const Bytes saved, BytesOf(open()));
  return DecodedIfMarked(saved);
}

class ContentReader final : public CaseFileReader {
 public:
  ContentReader(const CaseFile& file, const CaseFiles& tests, v1::Case like, ContentIndex& index)
      : tests_(TestsIn(file, tests)), name_(file.Name()), like_(std::move(like)), index_(index) {
    like_.mutable_source()->set_sample(file.is_sample);
  }

  bool done() const override { return next_ == tests_.size(); }
  double progress() const override {
    return static_cast<double>(next_) / static_cast<double>(tests_.size());
  }

  absl::Status Read(Chunk& chunk) override {
    const TestFiles& files = tests_[next_++];
    v1::Case& test = *chunk.cases.Add() = like_;
    test.set_name(tests_.size() > 1 ? absl::StrCat(name_, "#", next_) : name_);
    const std::shared_ptr<const TextFile> input = files.input();
    test.mutable_source()->set_file(input->name());
    if (const std::optional<Diagnostic> fault = FaultOf(*input)) {
      *test.mutable_input_error() = ToProto(*fault);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(*test.mutable_input_content(),
                     index_.Add([open = files.input] { return BytesOf(open()); }));
    for (const OpenFile& answer : files.answers) {
      if (!test.has_answer_error()) RETURN_IF_ERROR(AddAnswer(answer, files.answers.front(), test));
    }
    return absl::OkStatus();
  }

 private:
  // An answer that comes after the `first` must agree with it.
  absl::Status AddAnswer(const OpenFile& open, const OpenFile& first, v1::Case& test) {
    const std::shared_ptr<const TextFile> file = open();
    std::optional<Diagnostic> fault = FaultOf(*file);
    if (!fault && !test.has_answer_content()) {
      ASSIGN_OR_RETURN(*test.mutable_answer_content(), index_.Add(std::bind_front(AnswerIn, open)));
    } else if (!fault) {
      ASSIGN_OR_RETURN(const Bytes one, AnswerIn(first));
      ASSIGN_OR_RETURN(const Bytes other, AnswerIn(open));
      ASSIGN_OR_RETURN(const v1::Check check, Compare(one, other, {}));
      if (check.accepted()) return absl::OkStatus();
      fault = {.code = codes::kAnswersDisagree,
               .message = "this file differs from " +
                          std::string(Utf8Suffix(test.source().answer_file(), 120)),
               .line = check.line()};
    }
    test.mutable_source()->set_answer_file(file->name());
    if (fault) *test.mutable_answer_error() = InAnswerFile(*fault);
    return absl::OkStatus();
  }

  const std::vector<TestFiles> tests_;
  const std::string name_;
  v1::Case like_;
  ContentIndex& index_;
  size_t next_ = 0;
};

}  // namespace

absl::StatusOr<v1::Content> ContentIndex::Add(const Opener& open) {
  ASSIGN_OR_RETURN(const Bytes bytes, open());
  ASSIGN_OR_RETURN(v1::Content content, ContentFrom(bytes));
  const std::lock_guard lock(mutex_);
  if (!content.digest().empty()) openers_.emplace(content.digest(), open);
  return content;
}

absl::StatusOr<Bytes> ContentIndex::Open(const v1::Content& content) const {
  std::unique_lock lock(mutex_);
  const Opener& open = openers_.at(content.digest());
  lock.unlock();
  absl::StatusOr<Bytes> bytes = open();
  if (bytes.ok() && bytes->size() != content.size())
    return absl::UnavailableError("a test's file has changed while it was in use");
  return bytes;
}

std::unique_ptr<CaseFileReader> ReadContents(const CaseFile& file, const CaseFiles& tests,
                                             v1::Case like, ContentIndex& index) {
  return std::make_unique<ContentReader>(file, tests, std::move(like), index);
}

ContentSizes SizesOf(const CaseFiles& tests) {
  ContentSizes sizes;
  std::set<std::string> seen;
  const auto add = [&](const FileRef& file) {
    const int64_t size = file.Open()->size();
    if (seen.insert(file.folder->tree->RealPath(file.path())).second) sizes.total += size;
    return size;
  };
  for (const CaseFile& file : tests.files) {
    add(file.file);
    for (const FileRef& answer : AnswersOf(file, tests)) {
      if (const int64_t size = add(answer); size <= kMaxContentBytes)
        sizes.largest_answer = std::max(sizes.largest_answer, size);
    }
  }
  return sizes;
}

}  // namespace blizzard::service
