#ifndef BLIZZARD_CLIENT_TERMINAL_REPORT_H_
#define BLIZZARD_CLIENT_TERMINAL_REPORT_H_

#include <absl/status/statusor.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/terminal/console.h"
#include "client/terminal/output_file.h"
#include "proto/chunk.h"
#include "service/report/format.h"

// Sending a report to standard output and to the files that --output names.
namespace blizzard::client {

// Returns `format`, or if that is empty, the format that the suffix of `output` implies.
std::string FormatName(const std::string& format, const std::optional<std::string>& output);

// Standard output or a file, and the format that it gets.
struct Destination {
  std::string format;
  bool colour = false;
  std::unique_ptr<OutputFile> file;  // Null for standard output.
};

// All the destinations of one report. If there are files, standard output gets the table.
class ReportOutput {
 public:
  // `format` is empty to go by each path's suffix. The path "-" is standard output.
  static absl::StatusOr<ReportOutput> Open(const std::string& format,
                                           const std::vector<std::string>& paths, Console& console);

  const std::vector<Destination>& destinations() const { return destinations_; }

  // Writes `text_for(i)` to each destination i.
  absl::Status Write(const std::function<std::string(size_t)>& text_for);

  // If `status` is OK, saves the files. Otherwise leaves them as they were, and returns it.
  absl::Status Close(const absl::Status& status);

 private:
  explicit ReportOutput(Console& console) : console_(&console) {}

  Console* console_;
  std::vector<Destination> destinations_;
};

// Writes rows as they arrive, with a service::CaseFormat or GradebookFormat for each destination.
template <typename Format>
class Report {
 public:
  Report(ReportOutput output,
         const std::function<std::unique_ptr<Format>(const Destination&)>& make)
      : output_(std::move(output)) {
    for (const Destination& destination : output_.destinations())
      formats_.push_back(make(destination));
  }

  template <typename Predicate>
  bool Any(Predicate holds) const {
    return std::ranges::any_of(formats_,
                               [&](const auto& format) { return std::invoke(holds, *format); });
  }

  // Whether standard output gets this format.
  bool Prints(const std::string& format) const {
    return output_.destinations().front().format == format;
  }

  // Calls `prepare` for each format, and writes nothing.
  void Prepare(const std::function<void(Format&)>& prepare) {
    for (const auto& format : formats_) prepare(*format);
  }

  // Calls `add` for each format, and writes the text that it appends.
  absl::Status Write(const std::function<void(Format&, std::string&)>& add) {
    started_ = true;
    return output_.Write([&](size_t i) {
      std::string text;
      add(*formats_[i], text);
      return text;
    });
  }

  // Ends the report of work that ended with `status`, and returns that or a failure to write.
  // After an error, what was printed is still well-formed, and no file is replaced.
  template <typename Totals>
  absl::Status Finish(const Totals& summary, absl::Status status) {
    if (!status.ok() && !started_) return status;
    status.Update(Write([&](Format& format, std::string& text) { format.Finish(summary, text); }));
    return output_.Close(status);
  }

 private:
  ReportOutput output_;
  std::vector<std::unique_ptr<Format>> formats_;
  bool started_ = false;
};

using GradebookReport = Report<service::GradebookFormat>;

std::vector<std::string> GradebookFormats();

// `sheet` is for the formats of course sites.
absl::StatusOr<GradebookReport> OpenGradebook(const std::string& format,
                                              const std::vector<std::string>& paths,
                                              const service::Sheet& sheet, Console& console);

struct ReportOptions {
  std::string format;  // One of CaseFormats(), or empty to go by the suffix of `output`.
  std::optional<std::string> output;
  std::string visibility = "hidden";  // In Gradescope, of the cases that are not samples.
  bool all = false;

  std::vector<std::string> paths() const {
    return output ? std::vector{*output} : std::vector<std::string>();
  }
};

std::vector<std::string> CaseFormats();

// A Report of cases that also counts their results and shows progress.
class CaseReport {
 public:
  static absl::StatusOr<CaseReport> Open(const ReportOptions& options, Console& console);

  // Comes before the first result, if the summary will have points by group.
  void ExpectGroups() { report_.Prepare(&service::CaseFormat::ExpectGroups); }

  // A ResultSink.
  absl::Status Add(const Results& results, double progress);

  // As in service::CaseFormat.
  bool WantsInput(const v1::CaseResult& result) const;
  void AddInput(const v1::CaseResult& result, const v1::Case& input);

  // In place of Add, for a report on a single case.
  absl::Status AddInFull(const v1::CaseResult& result, const v1::Case& input);

  // What Finish will print. It counts the results added, unless the caller changes it.
  service::Summary& summary() { return summary_; }

  // As Report::Finish. An error also marks the summary as incomplete.
  absl::Status Finish(const absl::Status& status);

 private:
  CaseReport(Report<service::CaseFormat> report, Console& console)
      : report_(std::move(report)), console_(&console) {}

  Report<service::CaseFormat> report_;
  Console* console_;
  service::Summary summary_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_REPORT_H_
