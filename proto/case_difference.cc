#include "proto/case_difference.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

#include "blizzard/text.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"

namespace blizzard {
namespace {

// Serialized bytes are not canonical, so fields are compared.
bool Same(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  return &a == &b || google::protobuf::util::MessageDifferencer::Equals(a, b);
}

// A case may move within its file, unless its result has an error or a warning that names a line.
bool LinesAreStale(const v1::Case& stored, const v1::Case& sent) {
  if (std::max(stored.source().first_line(), 1) == std::max(sent.source().first_line(), 1) ||
      !stored.has_text()) {
    return false;
  }
  const Checked<ParsedCase> parsed = ParseCase(stored.text(), RulesOf(stored));
  return !parsed.ok() || !parsed->warnings.empty();
}

}  // namespace

std::string CaseDifference(const v1::Case& stored, const v1::Case& sent) {
  if (stored.name() != sent.name()) {
    return "the name " + ('"' + std::string(Utf8Prefix(stored.name(), kMaxNameBytes))) + '"';
  }
  if (std::max(stored.rules(), v1::RULES_BOJ) != std::max(sent.rules(), v1::RULES_BOJ)) {
    return "other rules";
  }
  if (stored.input_case() != sent.input_case() || stored.text() != sent.text() ||
      !Same(stored.input_error(), sent.input_error()) || !Same(stored.puzzle(), sent.puzzle())) {
    return "another input";
  }
  if (stored.answer_case() != sent.answer_case() ||
      stored.expected_score() != sent.expected_score() ||
      !Same(stored.answer_error(), sent.answer_error()) ||
      stored.has_answer_warning() != sent.has_answer_warning() ||
      !Same(stored.answer_warning(), sent.answer_warning())) {
    return "another answer";
  }
  // What attempts hold is not compared: no two runs take the same time.
  if (stored.has_attempt() != sent.has_attempt()) {
    return stored.has_attempt() ? "a solution's attempt" : "no attempt";
  }
  if (stored.strict() != sent.strict()) return "another strictness";
  if (stored.source().sample() != sent.source().sample()) {
    return stored.source().sample() ? "a sample" : "a hidden test";
  }
  if (stored.source().group() != sent.source().group()) return "another group";
  return LinesAreStale(stored, sent) ? "a case that starts on another line" : "";
}

}  // namespace blizzard
