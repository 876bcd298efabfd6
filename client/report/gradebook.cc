#include "client/report/gradebook.h"

#include <utility>

namespace blizzard::client {

Gradebook::Gradebook(Destination destination, const std::string& format, bool colour, int tests,
                     int tests_left_out)
    : destination_(std::move(destination)),
      printed_(MakeGradebookFormat(destination_.has_file() ? "table" : format, colour)),
      saved_(MakeGradebookFormat(format, /*colour=*/false)),
      summary_{.tests = tests, .tests_left_out = tests_left_out} {}

absl::Status Gradebook::Add(const Mark& mark) {
  // A case that the judge failed on must not cost the student a point.
  if (!mark.summary.complete() || mark.summary.count(v1::VERDICT_INVALID_INPUT) > 0) {
    return absl::AbortedError("not every case of " + mark.student +
                              " was judged: " + mark.summary.Sentence());
  }
  ++summary_.students;
  summary_.full_marks += mark.first_failure() == nullptr ? 1 : 0;
  for (const lab::Mistake* mistake : mark.summary.mistakes()) summary_.Count(mistake);
  return destination_.Write(
      [&](bool for_file, std::string& text) { (for_file ? saved_ : printed_)->Add(mark, text); });
}

absl::StatusOr<ExitCode> Gradebook::Finish(const absl::Status& status) {
  if (!status.ok() && summary_.students == 0) return status;
  summary_.complete = status.ok();
  absl::Status ended = status;
  ended.Update(destination_.Write([this](bool for_file, std::string& text) {
    (for_file ? saved_ : printed_)->Finish(summary_, text);
  }));
  ended = destination_.Close(ended);
  if (!ended.ok()) return ended;
  return ExitCode::kPassed;
}

}  // namespace blizzard::client
