#ifndef BLIZZARD_SERVICE_MARKS_DECISIONS_H_
#define BLIZZARD_SERVICE_MARKS_DECISIONS_H_

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "service/marks/facts.h"

// What the staff's decisions and rejudgings add up to for one student.
namespace blizzard::marks {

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

#endif  // BLIZZARD_SERVICE_MARKS_DECISIONS_H_
