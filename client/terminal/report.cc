#include "client/terminal/report.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "client/terminal/tables.h"
#include "proto/support/status_macros.h"
#include "service/web/saved_pages.h"

namespace blizzard::client {
namespace {

// Null for a path that means standard output.
absl::StatusOr<std::unique_ptr<OutputFile>> OpenReportFile(const std::string& path,
                                                           const Console& console) {
  if (path == "-" || console.WritesTo(path)) return nullptr;
  for (const char* suffix : {".xls", ".xlsx", ".ods"}) {
    if (!absl::EndsWithIgnoreCase(path, suffix)) continue;
    return absl::InvalidArgumentError(path + ": a report is text; spreadsheets open a .csv file");
  }
  return OutputFile::Open(path);
}

std::unique_ptr<service::CaseFormat> MakeCaseFormat(const ReportOptions& options,
                                                    const Destination& destination) {
  const std::string& name = destination.format;
  if (name == "json" || name == "jsonl") return service::CasesAsJson(/*lines=*/name == "jsonl");
  if (name == "csv") return service::CasesAsCsv(/*byte_order_mark=*/destination.file != nullptr);
  if (name == "junit") return service::CasesAsJunit();
  if (name == "html") return service::CasesAsHtml();
  if (name == "gradescope") return service::CasesForGradescope(options.visibility);
  return CaseTable(options.all, destination.colour);
}

std::unique_ptr<service::GradebookFormat> MakeGradebookFormat(const service::Sheet& sheet,
                                                              const Destination& destination) {
  const std::string& name = destination.format;
  if (auto format = service::GradebookFormatNamed(name)) return format;
  if (name == "canvas" || name == "moodle") return service::GradebookInSheet(sheet);
  return GradebookTable(destination.colour);
}

}  // namespace

std::string FormatName(const std::string& format, const std::optional<std::string>& output) {
  if (!format.empty()) return format;
  const std::string path = output.value_or("");
  for (const std::string name : {"json", "jsonl", "csv", "html"}) {
    if (absl::EndsWithIgnoreCase(path, '.' + name)) return name;
  }
  return absl::EndsWithIgnoreCase(path, ".xml") ? "junit" : "table";
}

absl::StatusOr<ReportOutput> ReportOutput::Open(const std::string& format,
                                                const std::vector<std::string>& paths,
                                                Console& console) {
  ReportOutput output(console);
  std::vector<Destination>& all = output.destinations_;
  all.push_back(
      {.format = paths.empty() ? FormatName(format, {}) : "table", .colour = console.colour()});
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OpenReportFile(path, console));
    if (paths.size() > 1 && (file == nullptr || !format.empty())) {
      return absl::InvalidArgumentError(
          "with several --output, each is a file whose suffix gives its format");
    }
    Destination& destination = file == nullptr ? all.front() : all.emplace_back();
    destination.format = FormatName(format, path);
    destination.file = std::move(file);
  }
  return output;
}

absl::Status ReportOutput::Write(const std::function<std::string(size_t)>& text_for) {
  absl::Status written;
  for (size_t i = 0; i < destinations_.size(); ++i) {
    OutputFile* const file = destinations_[i].file.get();
    written.Update(file ? file->Write(text_for(i)) : console_->Print(text_for(i)));
    if (file == nullptr) written.Update(console_->Flush());
  }
  return written;
}

absl::Status ReportOutput::Close(const absl::Status& status) {
  absl::Status first_error = status;
  for (const Destination& destination : destinations_) {
    if (destination.file == nullptr) continue;
    const absl::Status saved = status.ok() ? destination.file->Commit() : status;
    if (!saved.ok()) console_->Say("saved no report as " + destination.file->path());
    first_error.Update(saved);
  }
  return first_error;
}

std::vector<std::string> GradebookFormats() {
  return {"table", "json", "jsonl", "csv", "junit", "html", "canvas", "moodle"};
}

absl::StatusOr<GradebookReport> OpenGradebook(const std::string& format,
                                              const std::vector<std::string>& paths,
                                              const service::Sheet& sheet, Console& console) {
  ASSIGN_OR_RETURN(ReportOutput output, ReportOutput::Open(format, paths, console));
  return GradebookReport(std::move(output), std::bind_front(MakeGradebookFormat, sheet));
}

std::vector<std::string> CaseFormats() {
  return {"table", "json", "jsonl", "csv", "junit", "html", "gradescope"};
}

absl::StatusOr<CaseReport> CaseReport::Open(const ReportOptions& options, Console& console) {
  ASSIGN_OR_RETURN(ReportOutput output,
                   ReportOutput::Open(options.format, options.paths(), console));
  return CaseReport({std::move(output), std::bind_front(MakeCaseFormat, options)}, console);
}

absl::Status CaseReport::Add(const Results& results, double progress) {
  for (const v1::CaseResult& result : results) summary_.Add(result);
  absl::Status written;
  if (!results.empty()) {
    written = report_.Write([&results](service::CaseFormat& format, std::string& text) {
      for (const v1::CaseResult& result : results) format.Add(result, text);
    });
  }
  console_->ShowProgress(progress, summary_.total(), "judged");
  return written;
}

bool CaseReport::WantsInput(const v1::CaseResult& result) const {
  return report_.Any([&](const service::CaseFormat& format) { return format.WantsInput(result); });
}

void CaseReport::AddInput(const v1::CaseResult& result, const v1::Case& input) {
  report_.Prepare([&](service::CaseFormat& format) { format.AddInput(result, input); });
}

absl::Status CaseReport::AddInFull(const v1::CaseResult& result, const v1::Case& input) {
  summary_.Add(result);
  return report_.Write([&](service::CaseFormat& format, std::string& text) {
    format.AddInFull(result, input, text);
  });
}

absl::Status CaseReport::Finish(const absl::Status& status) {
  if (!status.ok()) summary_.SetIncomplete();
  absl::Status finished = report_.Finish(summary_, status);
  if (std::string hint = service::Hint(summary_.diagnosis());
      !hint.empty() && !report_.Prints("table") && !report_.Prints("json")) {
    hint.front() = absl::ascii_tolower(hint.front());
    console_->Say(hint);
  }
  return finished;
}

}  // namespace blizzard::client
