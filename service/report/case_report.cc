#include "service/report/case_report.h"

#include <absl/strings/ascii.h>

#include <functional>
#include <memory>

#include "service/analysis/diagnosis.h"
#include "service/web/saved_pages.h"

namespace blizzard::service {
namespace {

std::unique_ptr<CaseFormat> MakeCaseFormat(const v1::ReportOptions& options,
                                           const std::string& name, bool is_file) {
  if (name == "json" || name == "jsonl") return CasesAsJson(/*lines=*/name == "jsonl");
  if (name == "csv") return CasesAsCsv(/*byte_order_mark=*/is_file);
  if (name == "junit") return CasesAsJunit();
  if (name == "html") return CasesAsHtml();
  if (name == "gradescope")
    return CasesForGradescope(options.visibility().empty() ? "hidden" : options.visibility());
  return CaseTable(options.all(), options.colour() && !is_file);
}

}  // namespace

CaseReport::CaseReport(const std::string& format, const v1::ReportOptions& options,
                       const ReportSink& sink)
    : shows_diagnosis_(format == "table" || format == "json"),
      writer_(format, options, std::bind_front(MakeCaseFormat, options), sink) {}

void CaseReport::ExpectGroups() {
  writer_.Write([](CaseFormat& format, std::string& /*text*/) { format.ExpectGroups(); });
}

absl::Status CaseReport::Add(const Results& results, double progress) {
  for (const v1::CaseResult& result : results) summary_.Add(result);
  writer_.Write([&results](CaseFormat& format, std::string& text) {
    for (const v1::CaseResult& result : results) format.Add(result, text);
  });
  writer_.part().MergeFrom(ProgressPart(progress, summary_.total(), "judged"));
  Summary so_far = summary_;
  so_far.SetIncomplete();
  return writer_.Send(so_far);
}

void CaseReport::AddInFull(const v1::CaseResult& result, const v1::Case& input) {
  summary_.Add(result);
  writer_.Write(
      [&](CaseFormat& format, std::string& text) { format.AddInFull(result, input, text); });
}

bool CaseReport::WantsInput(const v1::CaseResult& result) const {
  return writer_.Any([&](const CaseFormat& format) { return format.WantsInput(result); });
}

void CaseReport::AddInput(const v1::CaseResult& result, const v1::Case& input) {
  writer_.Write([&](CaseFormat& format, std::string& /*text*/) { format.AddInput(result, input); });
}

absl::Status CaseReport::Finish() {
  if (std::string hint = Hint(summary_.diagnosis()); !hint.empty() && !shows_diagnosis_) {
    hint.front() = absl::ascii_tolower(hint.front());
    writer_.part().add_notes(hint);
  }
  return writer_.Finish(summary_, summary_.outcome());
}

}  // namespace blizzard::service
