#include "service/marks/submission.h"

#include <tuple>

namespace blizzard::marks {

Outcome BareOutcome(const HandIn& hand_in, v1::Submission::State state) {
  Outcome outcome;
  outcome.set_state(state);
  outcome.set_language(hand_in.language());
  outcome.set_program_digest(hand_in.program_digest());
  if (hand_in.has_review()) *outcome.mutable_review() = hand_in.review();
  return outcome;
}

v1::Submission ToWire(const MarkedSubmission& submission) {
  // The facts have the wire's field numbers. The program is the outcome's.
  v1::Submission wire;
  std::ignore = wire.ParseFromString(submission.hand_in.SerializeAsString());
  wire.clear_language();
  wire.clear_review();
  std::ignore = wire.MergeFromString(submission.outcome.SerializeAsString());

  const Mark& mark = submission.mark;
  if (mark.points) wire.set_points(*mark.points);
  wire.set_max_points(mark.max_points);
  wire.set_late(mark.late);
  wire.set_late_deduction(mark.late_deduction);
  *wire.mutable_groups() = mark.groups;
  wire.set_overridden(mark.overridden);
  wire.set_counts(submission.counts);
  if (submission.previous) {
    wire.set_previous_points(*submission.previous->points);
    wire.set_previous_max_points(submission.previous->max_points);
  }
  wire.set_regrading(submission.pending.regrading);
  wire.set_regrade_failed(submission.pending.regrade_failed);
  wire.set_lacks_worker(submission.pending.lacks_worker);
  wire.set_note(submission.pending.note);
  return wire;
}

v1::Submission ToWire(const GradebookRow& row) {
  v1::Submission wire = ToWire(row.counted);
  wire.set_latest_id(row.latest_id);
  wire.set_moved(row.moved);
  return wire;
}

}  // namespace blizzard::marks
