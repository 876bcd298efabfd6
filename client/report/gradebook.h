#ifndef BLIZZARD_CLIENT_REPORT_GRADEBOOK_H_
#define BLIZZARD_CLIENT_REPORT_GRADEBOOK_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "client/exit_code.h"
#include "client/report/destination.h"
#include "client/report/gradebook_format.h"

namespace blizzard::client {

// Writes a class's marks as they arrive. With an output file, standard output gets the table.
class Gradebook {
 public:
  Gradebook(Destination destination, const std::string& format, bool colour, int tests,
            int tests_left_out);

  absl::Status Add(const Mark& mark);

  int students() const { return summary_.students; }

  // As Report::Finish, but the code is kPassed whatever the marks.
  absl::StatusOr<ExitCode> Finish(const absl::Status& status);

 private:
  Destination destination_;
  std::unique_ptr<GradebookFormat> printed_;
  std::unique_ptr<GradebookFormat> saved_;
  ClassSummary summary_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_GRADEBOOK_H_
