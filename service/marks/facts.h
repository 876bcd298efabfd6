#ifndef BLIZZARD_SERVICE_MARKS_FACTS_H_
#define BLIZZARD_SERVICE_MARKS_FACTS_H_

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "service/marks/facts.pb.h"

// What is stored about an assignment and its students, and never overwritten. None of it is a mark.
// Times are microseconds since 1970, and no two changes to one assignment are out of their order.
// But a submission has the time at which it arrived, which may be a moment before others' that were
// stored first.

namespace blizzard::marks {

struct Grading {
  Outcome outcome;
  std::string run_set;  // Names the runs that the verdicts are from.
};

// How far a submission that waits to be graded has come. Unlike the rest, this changes.
struct Progress {
  bool running = false;
  bool lacks_worker = false;
  std::string note;  // What holds it up, if anything.
};

struct SubmissionFacts {
  HandIn hand_in;
  std::vector<Grading> gradings;  // The earliest first.
  std::optional<Progress> progress;
};

struct StudentFacts {
  std::string student;
  std::vector<SubmissionFacts> submissions;  // The earliest first.
  std::vector<v1::Event> events;             // Likewise. Only those about this student alone.

  // Null if the student has no such submission.
  const SubmissionFacts* Find(const std::string& id) const {
    for (const SubmissionFacts& each : submissions) {
      if (each.hand_in.id() == id) return &each;
    }
    return nullptr;
  }
};

struct RevisionFacts {
  v1::Marking marking;
  double max_points = 0;
  std::optional<int64_t> published;  // When the gradebook began to show it, if it ever did.
};

struct AssignmentFacts {
  std::string id;
  std::map<int, RevisionFacts> revisions;  // From 1 to the newest.
  std::vector<v1::Event> events;           // Those about the whole class, the earliest first.

  int newest_revision() const { return revisions.rbegin()->first; }

  // 0 at a time before the first.
  int RevisionShownAt(int64_t time) const {
    int shown = 0;
    for (const auto& [number, revision] : revisions) {
      if (revision.published && *revision.published <= time) shown = number;
    }
    return shown;
  }
};

// What the staff's decisions and rejudgings add up to for one student.

inline constexpr int64_t kEndOfTime = std::numeric_limits<int64_t>::max();

// Makes `decisions` what holds after `next`.
void Apply(const v1::Decision& next, v1::Decision& decisions);

// All that held at `time`, as one.
v1::Decision DecisionsAt(const StudentFacts& student, int64_t time = kEndOfTime);

// Whether the student has a due time of their own, or has had their lateness excused.
bool HasExtension(const v1::Decision& decisions);

// `marking`, with the student's extension in its due and closing times.
v1::Marking WithExtension(v1::Marking marking, const v1::Decision& decisions);

bool IsLate(const HandIn& hand_in, const v1::Marking& marking, const v1::Decision& decisions);

// When the student was last rejudged, alone or with the class, or 0. No earlier run or build may
// be used for them.
int64_t LastRejudging(const AssignmentFacts& assignment, const StudentFacts& student);

// Whether the submission's last grading still stands: it has ended, even if in failure, and
// neither a revision, a rejudging nor the choice of another file has come after it.
bool IsUpToDate(const SubmissionFacts& submission, const AssignmentFacts& assignment,
                const StudentFacts& student);

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_FACTS_H_
