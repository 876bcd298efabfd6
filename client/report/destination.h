#ifndef BLIZZARD_CLIENT_REPORT_DESTINATION_H_
#define BLIZZARD_CLIENT_REPORT_DESTINATION_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/files/output_file.h"
#include "client/report/console.h"

namespace blizzard::client {

// `format`, or if that is empty, the one that the suffix of `output` implies.
std::string FormatName(const std::string& format, const std::optional<std::string>& output);

// Where a report goes: standard output, and perhaps a file as well.
class Destination {
 public:
  // INVALID_ARGUMENT if `output` cannot be written.
  static absl::StatusOr<Destination> Open(const std::optional<std::string>& output,
                                          Console& console);

  bool has_file() const { return file_ != nullptr; }

  // Has `next` append the text for standard output, and then that for the file.
  absl::Status Write(const std::function<void(bool for_file, std::string& text)>& next);

  // Passes on the status that a run ended with. After an error the file is left as it was.
  absl::Status Close(absl::Status ended);

 private:
  explicit Destination(Console& console) : console_(&console) {}

  Console* console_;
  std::unique_ptr<OutputFile> file_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_DESTINATION_H_
