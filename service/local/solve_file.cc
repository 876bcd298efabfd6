#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <optional>
#include <string>
#include <utility>

#include "blizzard/codes.h"
#include "blizzard/diagnostic.h"
#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/report.pb.h"
#include "engine/text/answer_reader.h"
#include "engine/text/case_reader.h"
#include "proto/conversions.h"
#include "proto/report.h"
#include "proto/support/status_macros.h"
#include "service/files/text_file.h"
#include "service/judge/wording.h"
#include "service/problem/problem.h"

namespace blizzard::service {

absl::Status SolveFile(const std::string& path, const v1::ReadOptions& options,
                       const ReportSink& sink) {
  constexpr size_t kBytesTogether = 4096;
  ASSIGN_OR_RETURN(const Rules rules, EngineFor("solve", options.rules()));
  TextFile file(path, TextFile::Accept::kAnyStream);
  CaseReader reader(file.Window(), rules, CaseReader::Answers::kInline);
  v1::Report part;
  absl::Status sent;
  const auto flush = [&] { sent.Update(sink(std::exchange(part, {}))); };
  const auto say = [&](const char* prefix, const Diagnostic& diagnostic) {
    flush();
    part.add_notes(prefix + Describe(ToProto(diagnostic), file.name()));
  };

  v1::Outcome outcome = v1::OUTCOME_PASSED;
  while (!reader.done() && sent.ok()) {
    Checked<ParsedCase> parsed = options.strict() ? RefuseWarnings(reader.Next()) : reader.Next();
    if (const auto& error = file.error()) parsed = *error;
    if (!parsed.ok() && (file.error() || parsed.error().code == codes::kNoCase)) {
      flush();
      return absl::InvalidArgumentError(Describe(ToProto(parsed.error()), file.name()));
    }
    std::optional<Diagnostic> fault;
    if (parsed.ok()) {
      for (const Diagnostic& warning : parsed->warnings) say("warning: ", warning);
      const int score = Solve(parsed->puzzle).score;
      absl::StrAppend(part.mutable_text(), score, "\n");
      if (const auto& answer = reader.answer()) fault = CheckAnswer(*answer, score);
    } else {
      fault = parsed.error();
    }
    if (fault) {
      say("", *fault);
      outcome = v1::OUTCOME_FAILED;
    }
    if (part.text().size() > kBytesTogether) flush();
  }
  part.set_outcome(outcome);
  flush();
  return sent;
}

}  // namespace blizzard::service
