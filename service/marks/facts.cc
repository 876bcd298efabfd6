#include "service/marks/facts.h"

#include <algorithm>

#include "proto/differences.h"
#include "proto/times.h"

namespace blizzard::marks {
namespace {

int64_t LastChoiceOfFile(const StudentFacts& student) {
  int64_t last = 0;
  v1::Decision decisions;
  for (const v1::Event& event : student.events) {
    const std::string before = ChosenFile(decisions);
    Apply(event.decision(), decisions);
    if (ChosenFile(decisions) != before) last = MicrosOf(event.time());
  }
  return last;
}

}  // namespace

void Apply(const v1::Decision& next, v1::Decision& decisions) {
  if (next.reset()) decisions.Clear();
  if (next.has_due()) {
    *decisions.mutable_due() = next.due();
    if (decisions.has_settings()) decisions.mutable_settings()->clear_late();
  }
  if (!next.submission_id().empty()) {
    decisions.set_submission_id(next.submission_id());
    decisions.clear_points();
  }
  if (next.has_points()) decisions.set_points(next.points());
  if (next.withdraw() || next.reinstate()) decisions.set_withdraw(next.withdraw());
  if (next.settings().has_late()) decisions.mutable_settings()->set_late(next.settings().late());
  if (!next.settings().file().empty()) {
    decisions.mutable_settings()->set_file(next.settings().file());
    decisions.mutable_settings()->set_language(next.settings().language());
  }
}

v1::Decision DecisionsAt(const StudentFacts& student, int64_t time) {
  v1::Decision decisions;
  for (const v1::Event& event : student.events) {
    if (MicrosOf(event.time()) <= time) Apply(event.decision(), decisions);
  }
  return decisions;
}

bool HasExtension(const v1::Decision& decisions) {
  return decisions.settings().has_late() ? !decisions.settings().late() : decisions.has_due();
}

v1::Marking WithExtension(v1::Marking marking, const v1::Decision& decisions) {
  if (!decisions.has_due()) return marking;
  if (marking.has_due() && marking.due() < decisions.due())
    *marking.mutable_due() = decisions.due();
  if (marking.has_close() && marking.close() < decisions.due())
    *marking.mutable_close() = decisions.due();
  return marking;
}

bool IsLate(const HandIn& hand_in, const v1::Marking& marking, const v1::Decision& decisions) {
  if (decisions.settings().has_late()) return decisions.settings().late();
  if (hand_in.has_time_unknown()) return false;
  // The site has compared its time with a due time that lacks the extension.
  if (hand_in.has_handed_in_late()) return hand_in.handed_in_late() && !decisions.has_due();
  const google::protobuf::Timestamp& time =
      hand_in.has_hand_in_time() ? hand_in.hand_in_time() : hand_in.create_time();
  return marking.has_due() && time > marking.due() &&
         (!decisions.has_due() || time > decisions.due());
}

int64_t LastRejudging(const AssignmentFacts& assignment, const StudentFacts& student) {
  int64_t last = 0;
  for (const auto* events : {&assignment.events, &student.events}) {
    for (const v1::Event& event : *events) {
      if (event.kind() == v1::Event::KIND_REJUDGE) last = std::max(last, MicrosOf(event.time()));
    }
  }
  return last;
}

bool IsUpToDate(const SubmissionFacts& submission, const AssignmentFacts& assignment,
                const StudentFacts& student) {
  if (submission.gradings.empty()) return false;
  const Outcome& last = submission.gradings.back().outcome;
  return last.revision() == assignment.newest_revision() && !last.disturbed() &&
         MicrosOf(last.end_time()) >
             std::max(LastRejudging(assignment, student), LastChoiceOfFile(student));
}

}  // namespace blizzard::marks
