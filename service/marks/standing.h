#ifndef BLIZZARD_SERVICE_MARKS_STANDING_H_
#define BLIZZARD_SERVICE_MARKS_STANDING_H_

#include <absl/status/status.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "service/marks/facts.h"
#include "service/marks/points.h"

// The one place that makes a student's mark. It has no I/O and no clock. Every RPC, report and page
// shows what it gives, and the store asks it which submissions to grade.
namespace blizzard::marks {

// From where the facts are seen. By default that is now, under the newest revision.
struct Viewpoint {
  // Results under a later revision are used only for a submission that has no other.
  int revision = std::numeric_limits<int>::max();

  // What came after this is left out, except the result of a submission that had none by then.
  std::optional<int64_t> time;
};

struct Standing {
  // Each with its own points, the earliest first.
  std::vector<MarkedSubmission> submissions;

  // Nothing if the student is withdrawn, or has neither a submission nor points from the staff.
  std::optional<GradebookRow> row;

  v1::Decision decisions;

  // The ids of the submissions that the mark depends on. Only these are worth grading again.
  std::vector<std::string> candidates;

  // Null if there is no such submission.
  const MarkedSubmission* Find(const std::string& id) const;
};

// Requires a revision for each of the student's gradings.
Standing MarkStudent(const AssignmentFacts& assignment, const StudentFacts& student,
                     const Viewpoint& viewpoint = {});

// One of the student's submissions as it stood when `outcome`, one of its own, had just ended.
MarkedSubmission AsGraded(const AssignmentFacts& assignment, const StudentFacts& student,
                          const HandIn& hand_in, const Outcome& outcome);

// The submissions that can be deleted, of a student who has some. It keeps those that count under
// `shown_revision` or in a regrade under way, those that may count once they are graded, and
// the one numbered `imported`, which reading the class's folder again would otherwise hand in anew.
// It also keeps any whose deletion would make a kept one count.
std::vector<SubmissionFacts> SpareSubmissions(const AssignmentFacts& assignment,
                                              StudentFacts student, int shown_revision,
                                              int imported);

// Whether a row can have had another mark in database formats before 5. In those, the latest
// submission always counted, and a disturbed run kept its verdict.
bool DiffersFromFormat4(const GradebookRow& row);

// The rest is about the student's own hand-ins, under the assignment's present `marking`.

// Nothing if there is no limit.
std::optional<int> AttemptsLeft(const v1::Marking& marking, const Standing& standing);

// Their best submission, if a later one with fewer points has taken its place by the rule alone,
// and both have marks under the same tests. Otherwise null.
const MarkedSubmission* BetterThanTheMark(const Standing& standing);

// FAILED_PRECONDITION, in words for the student, unless they may hand in at `time`.
absl::Status CheckMayHandIn(const v1::Marking& marking, const Standing& standing, int64_t time);

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_STANDING_H_
