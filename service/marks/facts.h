#ifndef BLIZZARD_SERVICE_MARKS_FACTS_H_
#define BLIZZARD_SERVICE_MARKS_FACTS_H_

#include <cstdint>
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

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_FACTS_H_
