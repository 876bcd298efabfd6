#include "service/marks/standing.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/text/counted.h"
#include "proto/hand_in.h"
#include "proto/times.h"
#include "service/marks/decisions.h"
#include "service/marks/points.h"

namespace blizzard::marks {
namespace {

bool IsGraded(const v1::Submission& submission) {
  return submission.state() == v1::Submission::STATE_GRADED;
}

// Files that make no program have this verdict too.
bool Compiles(const v1::Submission& submission) {
  return submission.first_failure().verdict() != v1::VERDICT_COMPILE_ERROR;
}

// Whether it takes the place of all earlier ones under `counts: latest`, even with fewer points.
bool MayLowerTheMark(const v1::Submission& submission) {
  return HasMark(submission) && !submission.late() && Compiles(submission);
}

// Of two candidates, whether the later gives the mark.
bool Beats(const v1::Submission& later, const v1::Submission& earlier) {
  if (!HasMark(earlier)) return true;
  return HasMark(later) && CompareShares(later.points(), later.max_points(), earlier.points(),
                                         earlier.max_points()) >= 0;
}

// The marks from one viewpoint, with nothing about how they have moved.
class Snapshot {
 public:
  // With `hindsight`, a submission that had no marks by the viewpoint's time has its next ones.
  Snapshot(const AssignmentFacts& assignment, const StudentFacts& student,
           const Viewpoint& viewpoint, bool hindsight)
      : assignment_(assignment),
        student_(student),
        viewpoint_(viewpoint),
        time_(viewpoint.time.value_or(kEndOfTime)),
        hindsight_(hindsight),
        revision_(assignment.revisions.at(
            std::clamp(viewpoint.revision, 1, assignment.newest_revision()))) {}

  Standing Take() {
    standing_.decisions = DecisionsAt(student_, time_);
    for (const SubmissionFacts& submission : student_.submissions) {
      if (MicrosOf(submission.handed_in.create_time()) <= time_)
        standing_.submissions.push_back(Mark(submission));
    }
    if (standing_.decisions.withdraw()) return std::move(standing_);
    if (!standing_.submissions.empty()) ChooseRow();
    if (standing_.decisions.has_points()) Override();
    return std::move(standing_);
  }

 private:
  // The grading whose verdicts stand, and the failure that came after it. Either may be null.
  std::pair<const v1::Submission*, const v1::Submission*> OutcomesOf(
      const SubmissionFacts& submission) const {
    const v1::Submission* graded = nullptr;
    const v1::Submission* failed = nullptr;
    for (const auto& [outcome, run_set] : submission.gradings) {
      const bool is_to_come = MicrosOf(outcome.end_time()) > time_;
      if (is_to_come && (graded != nullptr || !hindsight_)) break;
      const bool shown_is_graded = graded != nullptr && graded->revision() <= viewpoint_.revision;
      if (shown_is_graded && outcome.revision() > viewpoint_.revision) break;
      if (IsGraded(outcome)) graded = &outcome;
      failed = IsGraded(outcome) ? nullptr : &outcome;
    }
    return {graded, failed};
  }

  v1::Submission Mark(const SubmissionFacts& submission) const {
    const auto [graded, failed] = OutcomesOf(submission);
    const bool waits = submission.progress && (!viewpoint_.time || (hindsight_ && !graded));
    v1::Submission marked;
    if (graded != nullptr) {
      marked = WithPoints(*graded);
      marked.set_regrading(waits);
      marked.set_regrade_failed(failed != nullptr && !waits);
      if (marked.regrade_failed()) marked.set_note(failed->note());
    } else if (failed != nullptr && !waits) {
      marked = *failed;
      marked.set_max_points(assignment_.revisions.at(marked.revision()).max_points);
    } else {
      marked = submission.handed_in;
      if (waits && submission.progress->running) marked.set_state(v1::Submission::STATE_RUNNING);
    }
    if (waits) {
      marked.set_note(submission.progress->note);
      marked.set_lacks_worker(submission.progress->lacks_worker);
    }
    // Results in database formats before 5 hold these.
    marked.clear_previous_points();
    marked.clear_previous_max_points();
    return marked;
  }

  v1::Submission WithPoints(v1::Submission outcome) const {
    const v1::Marking& marking = assignment_.revisions.at(outcome.revision()).marking;
    AddPoints(marking, IsLate(outcome, marking, standing_.decisions), outcome);
    return outcome;
  }

  // The earliest first, with each correction in the place of the one that it corrects.
  std::vector<v1::Submission*> HandIns() {
    std::vector<v1::Submission*> hand_ins;
    for (v1::Submission& submission : standing_.submissions) {
      if (submission.corrects_id().empty()) {
        hand_ins.push_back(&submission);
      } else {
        const auto is_corrected = [&](auto* each) {
          return each->id() == submission.corrects_id();
        };
        std::ranges::replace_if(hand_ins, is_corrected, &submission);
      }
    }
    return hand_ins;
  }

  std::vector<v1::Submission*> CandidatesAmong(const std::vector<v1::Submission*>& hand_ins) {
    for (v1::Submission& submission : standing_.submissions) {
      if (submission.id() == standing_.decisions.submission_id()) return {&submission};
    }
    std::vector<v1::Submission*> candidates;
    const bool best_counts = revision_.marking.counts() == v1::Marking::COUNTS_BEST;
    for (v1::Submission* submission : hand_ins) {
      if (!best_counts && MayLowerTheMark(*submission)) candidates.clear();
      candidates.push_back(submission);
    }
    return candidates;
  }

  void ChooseRow() {
    const std::vector<v1::Submission*> hand_ins = HandIns();
    const std::vector<v1::Submission*> candidates = CandidatesAmong(hand_ins);
    v1::Submission* chosen = candidates.front();
    for (v1::Submission* candidate : candidates) {
      standing_.candidates.push_back(candidate->id());
      if (Beats(*candidate, *chosen)) chosen = candidate;
    }
    chosen->set_counts(true);
    v1::Submission& row = standing_.row.emplace(*chosen);
    if (const v1::Submission& latest = *hand_ins.back(); &latest != chosen) {
      row.set_latest_id(latest.id());
      if (!IsWaiting(row) && row.note().empty()) row.set_note(WhyPassedOver(latest));
    }
    for (const v1::Submission* candidate : candidates) NoteIfUnsettled(*candidate, row);
  }

  // Empty if it only has fewer points under `counts: best`.
  std::string WhyPassedOver(const v1::Submission& latest) const {
    const std::string it = "the later submission " + latest.id();
    if (standing_.decisions.submission_id() == standing_.row->id())
      return "the staff chose this over " + it;
    if (latest.has_review()) return it + " has no mark: " + latest.review().message();
    if (!Compiles(latest)) return it + " does not compile";
    return latest.late() ? it + " is late, and has fewer points" : "";
  }

  // The row's mark may yet change if any candidate lacks its own.
  void NoteIfUnsettled(const v1::Submission& candidate, v1::Submission& row) const {
    const std::string it = candidate.id() == row.id() ? "" : "submission " + candidate.id() + ": ";
    if (IsWaiting(candidate) || IsNextInLine(candidate)) {
      if (!IsWaiting(row)) {
        row.set_regrading(true);
        row.set_regrade_failed(false);
        row.clear_note();
      }
      if (IsWaiting(candidate) && !candidate.note().empty()) row.set_note(it + candidate.note());
      if (candidate.lacks_worker()) row.set_lacks_worker(true);
    } else if (IsGraded(row) && !IsWaiting(row) &&
               (!IsGraded(candidate) || candidate.regrade_failed())) {
      row.set_regrade_failed(true);
      row.set_note(it + candidate.note());
    }
  }

  // Whether it is queued only once another of the student's submissions has been graded.
  bool IsNextInLine(const v1::Submission& candidate) const {
    const auto waits = [](const SubmissionFacts& each) { return each.progress.has_value(); };
    return !viewpoint_.time && std::ranges::any_of(student_.submissions, waits) &&
           !IsUpToDate(*student_.Find(candidate.id()), assignment_, student_);
  }

  void Override() {
    if (!standing_.row) {
      standing_.row.emplace().set_state(v1::Submission::STATE_MISSING);
      standing_.row->set_assignment_id(assignment_.id);
      standing_.row->set_student(student_.student);
    }
    v1::Submission& row = *standing_.row;
    row.set_overridden(true);
    row.set_points(standing_.decisions.points());
    row.set_max_points(revision_.max_points);
    row.clear_late_deduction();
    row.clear_review();
    row.clear_regrade_failed();
  }

  const AssignmentFacts& assignment_;
  const StudentFacts& student_;
  const Viewpoint viewpoint_;
  const int64_t time_;
  const bool hindsight_;
  const RevisionFacts& revision_;
  Standing standing_;
};

// The events since the student's last hand-in that the viewpoint can see, the latest first.
std::vector<const v1::Event*> EventsSinceHandIn(const AssignmentFacts& assignment,
                                                const StudentFacts& student,
                                                const Viewpoint& viewpoint, const Standing& now) {
  const int64_t since = MicrosOf(now.submissions.back().create_time());
  std::vector<const v1::Event*> found;
  for (const auto* events : {&assignment.events, &student.events}) {
    for (const v1::Event& event : *events) {
      const int64_t time = MicrosOf(event.time());
      if (time > since && time <= viewpoint.time.value_or(kEndOfTime) &&
          event.revision() <= viewpoint.revision && event.kind() != v1::Event::KIND_DELETION)
        found.push_back(&event);
    }
  }
  std::ranges::sort(found, std::greater(),
                    [](const auto* event) { return MicrosOf(event->time()); });
  return found;
}

void SetPrevious(const v1::Submission& before, v1::Submission& now) {
  if (!HasMark(before) || !now.has_points()) return;
  now.set_previous_points(before.points());
  now.set_previous_max_points(before.max_points());
}

bool HasMoved(const v1::Submission& before, const v1::Submission& now) {
  if (HasMark(before) != HasMark(now)) return !IsWaiting(now);
  return HasMark(now) &&
         CompareShares(now.points(), now.max_points(), before.points(), before.max_points()) != 0;
}

// Compares the marks with those just before the last event that concerns the student.
void AddMovement(const AssignmentFacts& assignment, const StudentFacts& student,
                 const Viewpoint& viewpoint, Standing& now) {
  for (const v1::Event* event : EventsSinceHandIn(assignment, student, viewpoint, now)) {
    const int64_t time = MicrosOf(event->time()) - 1;
    const Viewpoint then = {assignment.RevisionShownAt(time), time};
    Standing before = Snapshot(assignment, student, then, /*hindsight=*/false).Take();
    if (event->kind() == v1::Event::KIND_UPGRADE) {
      if (!before.row || !DiffersFromFormat4(*before.row)) continue;
      before.row = before.submissions.back();
    }
    // A decision that leaves the mark as it was must not hide the regrade before it.
    if (event->kind() == v1::Event::KIND_DECISION && before.row && now.row &&
        !HasMoved(*before.row, *now.row))
      continue;
    for (size_t i = 0; i < now.submissions.size(); ++i) {
      if (before.submissions[i].end_time() != now.submissions[i].end_time())
        SetPrevious(before.submissions[i], now.submissions[i]);
    }
    // What a first grading brings is not the event's doing.
    if (!before.row || !now.row || IsWaiting(before.submissions.back())) return;
    SetPrevious(*before.row, *now.row);
    return now.row->set_moved(HasMoved(*before.row, *now.row));
  }
}

}  // namespace

const v1::Submission* Standing::Find(const std::string& id) const {
  const auto found = std::ranges::find(submissions, id, &v1::Submission::id);
  return found == submissions.end() ? nullptr : &*found;
}

Standing MarkStudent(const AssignmentFacts& assignment, const StudentFacts& student,
                     const Viewpoint& viewpoint) {
  Standing standing = Snapshot(assignment, student, viewpoint, /*hindsight=*/true).Take();
  if (!standing.submissions.empty()) AddMovement(assignment, student, viewpoint, standing);
  return standing;
}

bool DiffersFromFormat4(const v1::Submission& row) {
  return !row.latest_id().empty() || row.disturbed();
}

std::optional<int> AttemptsLeft(const v1::Marking& marking, const Standing& standing) {
  if (marking.max_attempts() == 0) return std::nullopt;
  // One that waits holds an attempt until its result is known.
  const auto used = std::ranges::count_if(standing.submissions, [](const v1::Submission& each) {
    return each.state() != v1::Submission::STATE_FAILED && Compiles(each) &&
           each.corrects_id().empty();
  });
  return std::max(0, marking.max_attempts() - static_cast<int>(used));
}

absl::Status CheckMayHandIn(const v1::Marking& marking, const Standing& standing, int64_t time) {
  if (standing.decisions.withdraw())
    return absl::FailedPreconditionError("the student is withdrawn from this assignment");
  const v1::Marking own = WithExtension(marking, standing.decisions);
  if (own.has_close() && time > MicrosOf(own.close()))
    return absl::FailedPreconditionError("the assignment closed at " + TimestampText(own.close()));
  if (AttemptsLeft(marking, standing) != 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the limit of ", Counted(marking.max_attempts(), "attempt"), " has been reached"));
}

}  // namespace blizzard::marks
