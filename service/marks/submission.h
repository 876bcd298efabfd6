#ifndef BLIZZARD_SERVICE_MARKS_SUBMISSION_H_
#define BLIZZARD_SERVICE_MARKS_SUBMISSION_H_

#include <optional>
#include <string>

#include "service/marks/facts.pb.h"

// A submission as it stands, and the one place that makes a v1.Submission of it. Members mean what
// that message's fields of the same names do.
namespace blizzard::marks {

struct Mark {
  std::optional<double> points;
  double max_points = 0;
  bool late = false;
  double late_deduction = 0;
  google::protobuf::RepeatedPtrField<v1::GroupPoints> groups;
  bool overridden = false;
};

// Why a mark is missing, or may yet change.
struct Pending {
  bool regrading = false;
  bool regrade_failed = false;
  bool lacks_worker = false;
  std::string note;
};

struct MarkedSubmission {
  HandIn hand_in;
  Outcome outcome;  // The one that stands. Until there is one, it has only a state and the program.
  Mark mark;
  Pending pending;
  std::optional<Mark> previous;
  bool counts = false;

  const std::string& id() const { return hand_in.id(); }
  bool is_graded() const { return outcome.state() == v1::Submission::STATE_GRADED; }

  // These are as HasMark and IsWaiting in proto/hand_in.h.
  bool has_mark() const {
    return mark.overridden ||
           (mark.points && !(outcome.has_review() && outcome.language().empty()));
  }
  bool is_waiting() const {
    return outcome.state() == v1::Submission::STATE_QUEUED ||
           outcome.state() == v1::Submission::STATE_RUNNING || pending.regrading;
  }
};

struct GradebookRow {
  MarkedSubmission counted;  // With the student's mark, and whatever holds up any candidate.
  std::string latest_id;
  bool moved = false;
};

// It has only the state, and the hand-in's program.
Outcome BareOutcome(const HandIn& hand_in, v1::Submission::State state);

v1::Submission ToWire(const MarkedSubmission& submission);
v1::Submission ToWire(const GradebookRow& row);

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_SUBMISSION_H_
