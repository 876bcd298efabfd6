#ifndef BLIZZARD_SERVICE_MARKS_POINTS_H_
#define BLIZZARD_SERVICE_MARKS_POINTS_H_

#include <functional>
#include <map>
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
  bool outdated = false;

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

// From one program's verdicts to its points.

// Whether a test with this result counts towards a mark. An invalid one does not, nor one that
// breaks the contest's guarantees, which a correct solution may rely on.
bool CountsTowardsMark(const v1::CaseResult& result);

// The warning that says which guarantee it breaks, or null.
const v1::Diagnostic* BrokenGuarantee(const v1::CaseResult& result);

// Adds one test to a group's counts.
void CountVerdict(v1::Verdict verdict, v1::GroupPoints& group);

int PassedCount(const v1::Submission& submission);

// So that sums which should be equal are, and 80 is not 79.99999999999999.
double Rounded(double points);

// What the tests are worth together.
double MaxPoints(const v1::Marking& marking, int test_count);

// What passing so many of a group's tests earns.
double GroupEarnings(const v1::Group& group, int passed, int total);

// Gathers what is kept of one program's results: the verdicts, their counts by group, the first
// failure and the figures of the runs. It passes over the tests that do not count.
class VerdictTally {
 public:
  explicit VerdictTally(const v1::Marking& marking);

  void Add(const v1::CaseResult& result);

  const Outcome& outcome() const { return outcome_; }

  // With the points that it earns on time.
  v1::Submission WithPoints() const;

 private:
  const v1::Marking marking_;
  std::map<std::string, int, std::less<>> group_places_;
  Outcome outcome_;
};

// What an outcome earns that was tallied under the same `marking`.
Mark MarkOf(const Outcome& outcome, const v1::Marking& marking, bool late);

// Compares two marks as shares of their full marks, which may differ: -1, 0 or 1.
int CompareShares(double points, double max_points, double other_points, double other_max_points);

// Whether it has all the points, after any penalty.
bool HasFullMarks(const v1::Submission& row);

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_POINTS_H_
