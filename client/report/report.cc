#include "client/report/report.h"

#include <utility>

#include "client/report/mistake_wording.h"

namespace blizzard::client {
namespace {

std::unique_ptr<Format> MakeFormat(const ReportOptions& options, bool to_file, bool colour) {
  const std::string name = FormatName(options.format, options.output);
  if (name == "json") return JsonFormat();
  if (name == "jsonl") return JsonLinesFormat();
  if (name == "csv") return CsvFormat(/*byte_order_mark=*/to_file);
  if (name == "junit") return JunitFormat();
  if (name == "gradescope") return GradescopeFormat(options.visibility);
  return TableFormat(options.all, colour && !to_file);
}

}  // namespace

std::vector<std::string> ReportFormats() {
  return {"table", "json", "jsonl", "csv", "junit", "gradescope"};
}

absl::StatusOr<Report> Report::Open(const ReportOptions& options, Console& console) {
  absl::StatusOr<Destination> destination = Destination::Open(options.output, console);
  if (!destination.ok()) return destination.status();
  return Report(options, *std::move(destination), console);
}

Report::Report(const ReportOptions& options, Destination destination, Console& console)
    : console_(&console),
      destination_(std::move(destination)),
      printed_(destination_.has_file() ? TableFormat(options.all, console.colour())
                                       : MakeFormat(options, /*to_file=*/false, console.colour())),
      saved_(MakeFormat(options, /*to_file=*/true, console.colour())) {
  const std::string format = FormatName(options.format, options.output);
  prints_hint_ = destination_.has_file() || format == "table" || format == "json";
}

absl::Status Report::Add(const service::Results& results, double progress) {
  for (const v1::CaseResult& result : results) summary_.Add(result);
  absl::Status written = Write([&results](Format& format, std::string& text) {
    for (const v1::CaseResult& result : results) format.Add(result, text);
  });
  console_->ShowProgress(progress, summary_.total(), "judged");
  return written;
}

absl::StatusOr<ExitCode> Report::Finish(const absl::Status& status) {
  if (!status.ok() && summary_.total() == 0) return status;
  if (!status.ok()) summary_.MarkCutShort();
  absl::Status ended = status;
  ended.Update(Write([this](Format& format, std::string& text) { format.Finish(summary_, text); }));
  if (!summary_.mistakes().empty() && !prints_hint_) {
    console_->Say("the answers are " + Hint(summary_.mistakes()));
  }
  ended = destination_.Close(ended);
  if (!ended.ok()) return ended;
  return summary_.exit_code();
}

absl::StatusOr<ExitCode> Report::ShowInFull(const v1::CaseResult& result, const v1::Case& input) {
  summary_.Add(result);
  return Finish(
      Write([&](Format& format, std::string& text) { format.AddInFull(result, input, text); }));
}

absl::Status Report::Write(const std::function<void(Format&, std::string&)>& step) {
  return destination_.Write(
      [&](bool for_file, std::string& text) { step(for_file ? *saved_ : *printed_, text); });
}

}  // namespace blizzard::client
