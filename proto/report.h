#ifndef BLIZZARD_PROTO_REPORT_H_
#define BLIZZARD_PROTO_REPORT_H_

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/v1/report.pb.h"
#include "engine/text/utf8.h"

namespace blizzard {

// Receives a report's next part. Returning an error stops the sender.
using ReportSink = std::function<absl::Status(const v1::Report&)>;

// Receives a line to show the user.
using MessageSink = std::function<void(std::string_view)>;

// Passes each line on as a part. `sink` must outlive it.
inline MessageSink NotesTo(const ReportSink& sink) {
  return [&sink](std::string_view note) {
    v1::Report part;
    part.add_notes(EscapeNonUtf8(note));
    sink(part).IgnoreError();
  };
}

inline v1::Report ProgressPart(double share, int64_t count, const char* verb) {
  v1::Report part;
  part.mutable_progress()->set_share(share);
  part.mutable_progress()->set_count(count);
  part.mutable_progress()->set_verb(verb);
  return part;
}

inline v1::Report LastPart(v1::Outcome outcome, std::string text = "") {
  v1::Report part;
  part.set_outcome(outcome);
  part.set_text(std::move(text));
  return part;
}

// The values that the schema allows for a `format` or a `site`.
inline std::vector<std::string> CaseFormats() {
  return {"table", "json", "jsonl", "csv", "junit", "html", "gradescope"};
}
inline std::vector<std::string> GradebookFormats() {
  return {"table", "json", "jsonl", "csv", "junit", "html", "canvas", "moodle"};
}
inline std::vector<std::string> Visibilities() {
  return {"hidden", "after_due_date", "after_published", "visible"};
}
inline std::vector<std::string> PhaseNames() {
  return {"strike", "close-up", "explosion", "transform"};
}
inline std::vector<std::string> CourseSites() {
  return {"moodle", "blackboard", "gradescope", "canvas"};
}

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_REPORT_H_
