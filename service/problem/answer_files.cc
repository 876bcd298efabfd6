#include "service/problem/answer_files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "blizzard/codes.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/sha256.h"
#include "proto/sizes.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/files/decoder.h"
#include "service/problem/comparison.h"

namespace blizzard::service {
namespace {

// A thousand attempts must fit a message.
constexpr size_t kKeptOutputBytes = 1024;
constexpr std::string_view kCutMark = "\n...";

v1::Content InputOf(const v1::Case& test) {
  v1::Content input = test.input_content();
  if (test.has_text()) input.set_data(test.text());
  return input;
}

bool HasFinished(const v1::Attempt& attempt) { return attempt.end() <= v1::Attempt::END_FINISHED; }

bool HasChecker(const v1::Case& test) { return !test.comparison().checker_digest().empty(); }

absl::StatusOr<Bytes> AllOf(const v1::Content& content, const TestKit& kit) {
  if (content.digest().empty()) return Bytes(content.data());
  return kit.open ? kit.open(content) : absl::InternalError("a test's file is not at hand");
}

std::optional<v1::Diagnostic> FaultOf(const v1::Case& test) {
  const auto fault = [](std::string_view code, std::string message) {
    return ToProto({.code = code, .message = std::move(message)});
  };
  if (test.has_input_error()) return Capped(test.input_error());
  if (!test.has_text() && !test.has_input_content())
    return fault(codes::kNoCase, "the case has neither a text nor an input_content");
  if (test.has_answer_error()) return Capped(test.answer_error());
  if (!test.has_answer_content()) return fault(codes::kNoAnswer, "found no answer for this input");
  for (const v1::Content* content : {&test.input_content(), &test.answer_content()}) {
    if (!content->digest().empty() && (!IsSha256Hex(content->digest()) || content->size() <= 0))
      return fault(codes::kBadField, "a content's digest is not a SHA-256 in hex, or has no size");
    if (content->size() > kMaxContentBytes)
      return fault(codes::kTooLarge, "a file is over the limit of " + SizeText(kMaxContentBytes));
  }
  const v1::Comparison& how = test.comparison();
  for (const double tolerance : {how.float_absolute_tolerance(), how.float_relative_tolerance()}) {
    if (!std::isfinite(tolerance) || tolerance < 0)
      return fault(codes::kBadField, "a tolerance is negative, or is not a number");
  }
  const bool needs_check = HasChecker(test) || !test.answer_content().digest().empty();
  if (needs_check && test.has_attempt() && HasFinished(test.attempt()) &&
      !test.attempt().has_check())
    return fault(codes::kBadField, "the attempt needs a check, since the server cannot make one");
  return std::nullopt;
}

void Shorten(v1::Check& check) {
  check.DiscardUnknownFields();
  for (const auto& [text, most] : {std::pair(check.mutable_expected(), kMaxDifferenceBytes),
                                   {check.mutable_got(), kMaxDifferenceBytes},
                                   {check.mutable_team_message(), kMaxCheckerMessageBytes},
                                   {check.mutable_judge_message(), kMaxCheckerMessageBytes}})
    text->resize(Utf8Prefix(*text, most).size());
}

v1::Diagnostic WhyRejected(const v1::Check& check, const v1::Comparison& how) {
  if (check.line() <= 0) {
    const std::string first = check.team_message().substr(0, check.team_message().find('\n'));
    return ToProto({.code = codes::kRejected,
                    .message = first.empty() ? "the checker rejects the output" : first});
  }
  const auto shown = [&how](const std::string& text) {
    if (!text.empty()) return '"' + text + '"';
    return std::string(how.exact_spaces() ? "nothing" : "the end of the output");
  };
  return ToProto({.code = codes::kOutputDiffers,
                  .message = "expected " + shown(check.expected()) + ", got " + shown(check.got()),
                  .line = check.line()});
}

class AnswerFiles final : public Problem {
 public:
  std::optional<Rules> engine() const override { return std::nullopt; }

  void JudgeTest(const v1::Case& test, const Checked<ParsedCase>* /*parsed*/,
                 v1::CaseResult& result) const override {
    if (std::optional<v1::Diagnostic> fault = FaultOf(test))
      return Refuse(*std::move(fault), result);
    if (!test.has_attempt()) result.set_verdict(v1::VERDICT_SOLVED);
    if (!HasByteOrderMark(test.has_text() ? test.text() : test.input_content().data())) return;
    v1::Diagnostic warning = ToProto(
        {.code = codes::kByteOrderMark,
         .message = "the input starts with a byte-order mark, which programs will read as it is; "
                    "save it as UTF-8 without one"});
    test.strict() ? Refuse(std::move(warning), result) : Warn(std::move(warning), result);
  }

  void JudgeOutput(const v1::Case& test, v1::CaseResult& result) const override {
    const v1::Attempt& attempt = test.attempt();
    absl::StatusOr<v1::Check> check =
        attempt.has_check()
            ? attempt.check()
            : Compare(test.answer_content().data(), attempt.output(), test.comparison());
    if (!check.ok()) throw std::runtime_error(std::string(check.status().message()));
    Shorten(*result.mutable_check() = *std::move(check));
    if (result.check().accepted()) return result.set_verdict(v1::VERDICT_ACCEPTED);
    if (absl::StripAsciiWhitespace(attempt.output()).empty())
      return result.set_verdict(v1::VERDICT_NO_OUTPUT);
    result.set_verdict(v1::VERDICT_WRONG_ANSWER);
    *result.mutable_error() = WhyRejected(result.check(), test.comparison());
  }

  absl::StatusOr<std::optional<Bytes>> InputFor(const v1::Case& test,
                                                const TestKit& kit) const override {
    if (FaultOf(test)) return std::nullopt;
    return AllOf(InputOf(test), kit);
  }

  absl::Status TakeOutput(const Bytes& output, const TestKit& kit, v1::Case& test) const override {
    v1::Attempt& attempt = *test.mutable_attempt();
    ASSIGN_OR_RETURN(*attempt.mutable_output(), output.Start(kKeptOutputBytes + 1));
    if (HasFinished(attempt)) {
      ASSIGN_OR_RETURN(*attempt.mutable_check(), CheckOutput(test, output, kit));
    }
    return ShortenAttempt(attempt);
  }

  absl::Status ShortenAttempt(v1::Attempt& attempt) const override {
    if (HasFinished(attempt) && !attempt.has_check())
      return absl::InvalidArgumentError("an attempt that has finished lacks its check");
    if (attempt.has_check()) Shorten(*attempt.mutable_check());
    std::string& output = *attempt.mutable_output();
    if (output.size() > kKeptOutputBytes)
      output = std::string(Utf8Prefix(output, kKeptOutputBytes - kCutMark.size())).append(kCutMark);
    return absl::OkStatus();
  }

  v1::Case ForAssignment(const v1::Case& test) const override {
    v1::Case kept;
    *kept.mutable_input_content() = InputOf(test);
    *kept.mutable_answer_content() = test.answer_content();
    *kept.mutable_comparison() = test.comparison();
    kept.DiscardUnknownFields();
    return kept;
  }

  v1::Case ForWorker(const v1::Case& test) const override {
    v1::Case sent = ForAssignment(test);
    sent.set_name(test.name());
    return sent;
  }

  // An output is not kept whole, so it cannot be compared again: another answer needs another run.
  std::string AttemptKey(const v1::Case& test) const override {
    Digest digest;
    for (const v1::Content& content : {InputOf(test), test.answer_content()}) {
      digest.Add(content.digest());
      digest.Add(content.data());
    }
    const v1::Comparison& how = test.comparison();
    const auto exactly = [](bool is_set, double number) {
      return is_set ? absl::StrFormat("%a ", number) : "unset ";
    };
    digest.Add(
        absl::StrCat(exactly(how.has_float_absolute_tolerance(), how.float_absolute_tolerance()),
                     exactly(how.has_float_relative_tolerance(), how.float_relative_tolerance()),
                     how.ignore_case() ? "ignore_case " : "",
                     how.exact_spaces() ? "exact_spaces " : "", how.checker_digest()));
    for (const std::string& argument : how.checker_arguments()) digest.Add(argument);
    return digest.ShortHex();
  }

  Statement OwnStatement(bool /*korean*/) const override { return {}; }

  std::string InputText(const v1::Case& test, Spelling /*spelling*/) const override {
    return ExcerptText(InputOf(test));
  }

 private:
  static absl::StatusOr<v1::Check> CheckOutput(const v1::Case& test, const Bytes& output,
                                               const TestKit& kit) {
    ASSIGN_OR_RETURN(const Bytes answer, AllOf(test.answer_content(), kit));
    if (!HasChecker(test)) return Compare(answer, output, test.comparison());
    if (!kit.run_checker) return absl::InternalError("the test's checker is not at hand");
    ASSIGN_OR_RETURN(const Bytes input, AllOf(InputOf(test), kit));
    return kit.run_checker(test, input, answer, output);
  }
};

}  // namespace

const Problem& AnswerFilesProblem() {
  static const AnswerFiles kProblem;
  return kProblem;
}

absl::StatusOr<v1::Content> ContentFrom(const Bytes& bytes) {
  v1::Content content;
  ASSIGN_OR_RETURN(*content.mutable_data(), bytes.Start(kExcerptBytes));
  if (std::ssize(content.data()) == bytes.size()) return content;
  Sha256 hash;
  RETURN_IF_ERROR(bytes.ForEachBlock([&hash](std::string_view block) {
    hash.Add(block);
    return absl::OkStatus();
  }));
  content.set_size(bytes.size());
  content.set_digest(hash.Hex());
  return content;
}

std::string ExcerptText(const v1::Content& content) {
  if (std::cmp_less_equal(SizeOf(content), std::min(content.data().size(), kExcerptBytes)))
    return EscapeNonUtf8(content.data());
  // Short of the end, which may be in the middle of a character.
  return absl::StrCat(EscapeNonUtf8(Utf8Prefix(content.data(), kExcerptBytes - 1)),
                      std::string(kCutMark), " (", SizeText(SizeOf(content)), " in all)\n");
}

std::string DigestOf(const v1::Checker& checker) {
  Digest digest;
  digest.Add(
      absl::StrCat(checker.protocol(), " ", checker.cpu_seconds(), " ", checker.main_file()));
  for (const v1::File& file : checker.files()) {
    digest.Add(file.name());
    digest.Add(file.content());
  }
  return digest.ShortHex();
}

absl::Status FitOutputLimit(int64_t largest_answer, bool has_checker, v1::RunSettings& settings) {
  const int64_t limit = int64_t{settings.output_mib()} << 20;
  const auto twice_mib = static_cast<int>((2 * largest_answer >> 20) + 1);
  if (limit == 0 && twice_mib > kUsualOutputMib) settings.set_output_mib(twice_mib);
  if (limit == 0 || largest_answer <= limit || has_checker) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("an answer has ", SizeText(largest_answer),
                                                 ", so no program could pass within the ",
                                                 "output limit of ", SizeText(limit)));
}

}  // namespace blizzard::service
