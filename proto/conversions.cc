#include "proto/conversions.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"

namespace blizzard {

v1::Rules ToProto(Rules rules) {
  return rules == Rules::kCodeTree ? v1::RULES_CODETREE : v1::RULES_BOJ;
}

v1::Diagnostic ToProto(const Diagnostic& diagnostic) {
  v1::Diagnostic proto;
  proto.set_code(std::string(diagnostic.code));
  proto.set_message(diagnostic.message);
  proto.set_line(static_cast<int32_t>(
      std::min<int64_t>(diagnostic.line, std::numeric_limits<int32_t>::max())));
  proto.set_row(diagnostic.row);
  proto.set_column(diagnostic.column);
  proto.set_spell(diagnostic.spell);
  proto.set_count(diagnostic.count);
  return Capped(std::move(proto));
}

v1::Diagnostic InAnswerFile(const Diagnostic& diagnostic) {
  v1::Diagnostic proto = ToProto(diagnostic);
  proto.set_in_answer_file(true);
  return proto;
}

v1::Diagnostic Capped(v1::Diagnostic diagnostic) {
  diagnostic.DiscardUnknownFields();
  diagnostic.mutable_code()->resize(Utf8Prefix(diagnostic.code(), kMaxCodeBytes).size());
  diagnostic.mutable_message()->resize(
      Utf8Prefix(diagnostic.message(), kMaxDiagnosticBytes).size());
  diagnostic.set_count(std::max(diagnostic.count(), 1));
  return diagnostic;
}

}  // namespace blizzard
