#ifndef BLIZZARD_CLIENT_TERMINAL_REPORT_OUTPUT_H_
#define BLIZZARD_CLIENT_TERMINAL_REPORT_OUTPUT_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/v1/report.pb.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "proto/files/output_file.h"
#include "proto/hand_in.h"
#include "proto/report.h"

namespace blizzard::client {

// Writes a report's parts to standard output and to the files that --output names. If there are
// files, standard output gets the table.
class ReportOutput {
 public:
  // `format` is empty to go by each path's suffix. The path "-" is standard output.
  static absl::StatusOr<ReportOutput> Open(const std::string& format,
                                           const std::vector<std::string>& paths, Console& console);

  // For text that comes in one form only.
  explicit ReportOutput(Console& console) : console_(&console) {}

  // Asks for the formats that it needs.
  void Fill(auto& request) const {
    request.set_format(destinations_[0].format);
    request.mutable_options()->set_colour(console_->colour());
    for (size_t i = 1; i < destinations_.size(); ++i)
      request.mutable_options()->add_file_formats(destinations_[i].format);
  }

  // The first file that it will replace, if any.
  std::optional<std::string> file() const;

  // Without this, a part's files are dropped. They have passed CheckFileName.
  void OnFiles(std::function<absl::Status(const Files&)> save) { save_files_ = std::move(save); }

  absl::Status Take(const v1::Report& part);
  ReportSink sink() { return std::bind_front(&ReportOutput::Take, this); }

  // The parts will come again from the first. What has been written is then only compared.
  void Restart();

  // Ends the report of work that ended with `status`. After an error, what was printed is still
  // well-formed, and no file is replaced.
  absl::StatusOr<ExitCode> Finish(absl::Status status);

 private:
  struct Text {
    size_t size = 0;
    uint64_t checksum = 0;

    void Add(std::string_view bytes);
  };

  struct Destination {
    std::string format = "table";
    std::unique_ptr<OutputFile> file;  // Null for standard output.
    Text written;
    Text received;  // Since the last restart.
  };

  absl::Status Write(std::string_view text, Destination& destination);

  Console* console_;
  std::vector<Destination> destinations_ = std::vector<Destination>(1);
  std::function<absl::Status(const Files&)> save_files_;
  std::set<size_t> notes_;  // Their hashes.
  bool has_restarted_ = false;
  std::optional<std::string> ending_;
  v1::Outcome outcome_ = v1::OUTCOME_UNSPECIFIED;
};

// Returns `format`, or if that is empty, the format that the suffix of `path` implies.
std::string FormatName(const std::string& format, const std::string& path);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_REPORT_OUTPUT_H_
