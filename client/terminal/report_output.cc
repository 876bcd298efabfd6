#include "client/terminal/report_output.h"

#include <absl/strings/match.h>
#include <zlib.h>

#include <algorithm>

#include "blizzard/v1/file.pb.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// Null for a path that means standard output.
absl::StatusOr<std::unique_ptr<OutputFile>> OpenReportFile(const std::string& path,
                                                           const Console& console) {
  if (path == "-" || console.WritesTo(path)) return nullptr;
  for (const char* suffix : {".xls", ".xlsx", ".ods"}) {
    if (absl::EndsWithIgnoreCase(path, suffix))
      return absl::InvalidArgumentError(path + ": a report is text; spreadsheets open a .csv file");
  }
  return OutputFile::Open(path);
}

absl::Status Changed() {
  return absl::DataLossError("the results changed while the connection was down; run this again");
}

}  // namespace

std::string FormatName(const std::string& format, const std::string& path) {
  if (!format.empty()) return format;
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
  if (paths.empty()) all[0].format = FormatName(format, "");
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OpenReportFile(path, console));
    if (paths.size() > 1 && (file == nullptr || !format.empty()))
      return absl::InvalidArgumentError(
          "with several --output, each is a file whose suffix gives its format");
    Destination& destination = file == nullptr ? all.front() : all.emplace_back();
    destination.format = FormatName(format, path);
    destination.file = std::move(file);
  }
  return output;
}

std::optional<std::string> ReportOutput::file() const {
  return destinations_.size() > 1 ? std::optional(destinations_[1].file->path()) : std::nullopt;
}

void ReportOutput::Text::Add(std::string_view bytes) {
  size += bytes.size();
  if (!bytes.empty())
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void ReportOutput::Restart() {
  has_restarted_ = true;
  for (Destination& destination : destinations_) destination.received = {};
}

absl::Status ReportOutput::Write(std::string_view text, Destination& destination) {
  auto& [format, file, written, received] = destination;
  const size_t repeated = std::min(text.size(), written.size - received.size);
  received.Add(text.substr(0, repeated));
  if (received.size < written.size) return absl::OkStatus();
  if (received.checksum != written.checksum) return Changed();
  text.remove_prefix(repeated);
  written.Add(text);
  received = written;
  if (file) return file->Write(text);
  RETURN_IF_ERROR(console_->Print(text));
  return console_->Flush();
}

absl::Status ReportOutput::Take(const v1::Report& part) {
  for (const std::string& note : part.notes()) {
    const bool is_new =
        notes_.size() > kMaxCasesPerMessage || notes_.insert(std::hash<std::string>()(note)).second;
    if (is_new || !has_restarted_) console_->Say(note);
  }
  for (const v1::File& file : part.files()) RETURN_IF_ERROR(CheckFileName(file.name(), false));
  if (save_files_ && !part.files().empty()) RETURN_IF_ERROR(save_files_(part.files()));
  RETURN_IF_ERROR(Write(part.text(), destinations_[0]));
  for (int i = 0; i < part.file_texts_size() && i + 1 < std::ssize(destinations_); ++i)
    RETURN_IF_ERROR(Write(part.file_texts(i), destinations_[i + 1]));
  if (part.has_progress())
    console_->ShowProgress(part.progress().share(), part.progress().count(),
                           part.progress().verb());

  outcome_ = part.outcome();
  const bool is_behind = std::ranges::any_of(destinations_, [](const Destination& each) {
    return each.received.size < each.written.size;
  });
  if (outcome_ != v1::OUTCOME_UNSPECIFIED) {
    if (is_behind) return Changed();
    ending_ = "";
  } else if (part.has_ending() && !is_behind) {
    ending_ = part.ending();
  }
  return absl::OkStatus();
}

absl::StatusOr<ExitCode> ReportOutput::Finish(absl::Status status) {
  if (status.ok() && outcome_ == v1::OUTCOME_UNSPECIFIED)
    status = absl::DataLossError("the server stopped with results missing");
  if (!ending_ && !status.ok()) return status;
  if (!status.ok()) console_->Print(ending_.value_or("")).IgnoreError();
  absl::Status first_error = status;
  for (const Destination& destination : destinations_) {
    if (destination.file == nullptr) continue;
    const absl::Status saved = status.ok() ? destination.file->Commit() : status;
    if (!saved.ok()) console_->Say("saved no report as " + destination.file->path());
    first_error.Update(saved);
  }
  RETURN_IF_ERROR(first_error);
  return ExitCodeFor(outcome_);
}

}  // namespace blizzard::client
