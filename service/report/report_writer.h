#ifndef BLIZZARD_SERVICE_REPORT_REPORT_WRITER_H_
#define BLIZZARD_SERVICE_REPORT_REPORT_WRITER_H_

#include <absl/status/statusor.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/report.pb.h"
#include "proto/report.h"

namespace blizzard::service {

// INVALID_ARGUMENT unless `format` and those in `options` are all among `known`.
absl::Status CheckFormats(const std::string& format, const v1::ReportOptions& options,
                          const std::vector<std::string>& known);

// The parts that `write` gives its sink, as one. An error also has their first notes.
absl::StatusOr<v1::Report> WholeReport(const std::function<absl::Status(const ReportSink&)>& write);

// Writes rows in all the formats that a request asks for, with a CaseFormat or a GradebookFormat
// for each.
template <typename Format>
class ReportWriter {
 public:
  using Make = std::function<std::unique_ptr<Format>(const std::string& name, bool is_file)>;

  // `sink` must outlive it.
  ReportWriter(const std::string& format, const v1::ReportOptions& options, const Make& make,
               const ReportSink& sink)
      : sink_(sink) {
    formats_.push_back(make(format, /*is_file=*/false));
    for (const std::string& name : options.file_formats())
      formats_.push_back(make(name, /*is_file=*/true));
  }

  template <typename Predicate>
  bool Any(Predicate holds) const {
    return std::ranges::any_of(formats_,
                               [&](const auto& format) { return std::invoke(holds, *format); });
  }

  // Calls `add` for each format, with the text to append to.
  void Write(const std::function<void(Format&, std::string&)>& add) {
    add(*formats_[0], *part_.mutable_text());
    for (int i = 1; i < std::ssize(formats_); ++i)
      add(*formats_[i],
          part_.file_texts_size() < i ? *part_.add_file_texts() : *part_.mutable_file_texts(i - 1));
  }

  // What has not been sent yet.
  v1::Report& part() { return part_; }

  // `so_far` is the summary for a report that is cut short here.
  absl::Status Send(const auto& so_far) {
    part_.set_ending(formats_[0]->Ending(so_far));
    return sink_(std::exchange(part_, {}));
  }

  absl::Status Finish(const auto& summary, v1::Outcome outcome) {
    Write([&](Format& format, std::string& text) { format.Finish(summary, text); });
    part_.set_outcome(outcome);
    return sink_(part_);
  }

 private:
  const ReportSink& sink_;
  std::vector<std::unique_ptr<Format>> formats_;
  v1::Report part_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_REPORT_WRITER_H_
