#include "service/report/report_writer.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "engine/text/utf8.h"
#include "proto/limits.h"

namespace blizzard::service {

absl::Status CheckFormats(const std::string& format, const v1::ReportOptions& options,
                          const std::vector<std::string>& known) {
  const auto check = [](const char* field, const std::string& value,
                        const std::vector<std::string>& values) {
    if (std::ranges::count(values, value) > 0) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        field, " is ", Quoted(value), ", and not one of ", absl::StrJoin(values, ", ")));
  };
  if (options.file_formats_size() > 16)
    return absl::InvalidArgumentError("there are over 16 outputs");
  absl::Status status = check("format", format, known);
  for (const std::string& name : options.file_formats())
    status.Update(check("format", name, known));
  if (!options.visibility().empty())
    status.Update(check("visibility", options.visibility(), Visibilities()));
  return status;
}

absl::StatusOr<v1::Report> WholeReport(
    const std::function<absl::Status(const ReportSink&)>& write) {
  v1::Report whole;
  size_t bytes = 0;
  absl::Status status = write([&](const v1::Report& part) {
    bytes += part.ByteSizeLong() - part.ending().size();
    if (bytes > kMaxExportBytes) {
      return absl::FailedPreconditionError(
          absl::StrCat("the report is over ", kMaxExportBytes >> 20,
                       " MiB; blizzard, and the calls that stream, give any size"));
    }
    *whole.mutable_text() += part.text();
    whole.mutable_notes()->MergeFrom(part.notes());
    whole.mutable_files()->MergeFrom(part.files());
    whole.set_outcome(part.outcome());
    for (int i = 0; i < part.file_texts_size(); ++i)
      *(i < whole.file_texts_size() ? whole.mutable_file_texts(i) : whole.add_file_texts()) +=
          part.file_texts(i);
    return absl::OkStatus();
  });
  if (status.ok()) return whole;
  if (whole.notes().empty() || !absl::IsInvalidArgument(status)) return status;
  return absl::InvalidArgumentError(
      absl::StrCat(status.message(), "; ", absl::StrJoin(whole.notes(), "; ")));
}

}  // namespace blizzard::service
