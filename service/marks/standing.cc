#include "service/marks/standing.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/text/counted.h"
#include "proto/hand_in.h"
#include "proto/times.h"

namespace blizzard::marks {
namespace {

// Files that make no program have this verdict too.
bool Compiles(const MarkedSubmission& submission) {
  return submission.outcome.first_failure().verdict() != v1::VERDICT_COMPILE_ERROR;
}

// Whether it takes the place of all earlier ones under `counts: latest`, even with fewer points.
bool MayLowerTheMark(const MarkedSubmission& submission) {
  return submission.has_mark() && !submission.mark.late && Compiles(submission);
}

int Compare(const Mark& mark, const Mark& other) {
  return CompareShares(*mark.points, mark.max_points, *other.points, other.max_points);
}

// Of two candidates, whether the later gives the mark.
bool Beats(const MarkedSubmission& later, const MarkedSubmission& earlier) {
  return !earlier.has_mark() || (later.has_mark() && Compare(later.mark, earlier.mark) >= 0);
}

MarkedSubmission AsFailed(const AssignmentFacts& assignment, const HandIn& hand_in,
                          const Outcome& failure) {
  return {hand_in,
          failure,
          {.max_points = assignment.revisions.at(failure.revision()).max_points},
          {.note = failure.note()}};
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
      if (MicrosOf(submission.hand_in.create_time()) <= time_)
        standing_.submissions.push_back(Marked(submission));
    }
    if (standing_.decisions.withdraw()) return std::move(standing_);
    if (!standing_.submissions.empty()) ChooseRow();
    if (standing_.decisions.has_points()) Override();
    return std::move(standing_);
  }

 private:
  // The grading whose verdicts stand, and the failure that came after it. Either may be null.
  std::pair<const Outcome*, const Outcome*> OutcomesOf(const SubmissionFacts& submission) const {
    const Outcome* graded = nullptr;
    const Outcome* failed = nullptr;
    for (const auto& [outcome, run_set] : submission.gradings) {
      const bool is_to_come = MicrosOf(outcome.end_time()) > time_;
      if (is_to_come && (graded != nullptr || !hindsight_)) break;
      const bool shown_is_graded = graded != nullptr && graded->revision() <= viewpoint_.revision;
      if (shown_is_graded && outcome.revision() > viewpoint_.revision) break;
      failed = outcome.state() == v1::Submission::STATE_GRADED ? nullptr : &outcome;
      if (failed == nullptr) graded = &outcome;
    }
    return {graded, failed};
  }

  MarkedSubmission Marked(const SubmissionFacts& submission) const {
    const auto [graded, failed] = OutcomesOf(submission);
    const bool waits = submission.progress && (!viewpoint_.time || (hindsight_ && !graded));
    if (graded == nullptr && failed != nullptr && !waits)
      return AsFailed(assignment_, submission.hand_in, *failed);
    MarkedSubmission marked = {submission.hand_in};
    if (waits) {
      marked.pending = {.regrading = graded != nullptr,
                        .lacks_worker = submission.progress->lacks_worker,
                        .note = submission.progress->note};
    } else if (failed != nullptr) {
      marked.pending = {.regrade_failed = true, .note = failed->note()};
    }
    if (graded == nullptr) {
      const bool runs = waits && submission.progress->running;
      marked.outcome = BareOutcome(
          marked.hand_in, runs ? v1::Submission::STATE_RUNNING : v1::Submission::STATE_QUEUED);
      return marked;
    }
    const v1::Marking& marking = assignment_.revisions.at(graded->revision()).marking;
    marked.outcome = *graded;
    marked.outdated =
        graded->revision() < std::min(viewpoint_.revision, assignment_.newest_revision());
    if (!waits && failed == nullptr) marked.pending.note = graded->note();
    marked.mark = MarkOf(*graded, marking, IsLate(marked.hand_in, marking, standing_.decisions));
    return marked;
  }

  // The earliest first, with each correction in the place of the one that it corrects.
  std::vector<MarkedSubmission*> HandIns() {
    std::vector<MarkedSubmission*> hand_ins;
    for (MarkedSubmission& submission : standing_.submissions) {
      if (submission.hand_in.corrects_id().empty()) {
        hand_ins.push_back(&submission);
      } else {
        const auto is_corrected = [&](auto* each) {
          return each->id() == submission.hand_in.corrects_id();
        };
        std::ranges::replace_if(hand_ins, is_corrected, &submission);
      }
    }
    return hand_ins;
  }

  // Or its last correction. Null if they have chosen none.
  MarkedSubmission* ChosenByStaff() {
    MarkedSubmission* chosen = nullptr;
    for (MarkedSubmission& each : standing_.submissions) {
      if (each.id() == standing_.decisions.submission_id() ||
          (chosen != nullptr && each.hand_in.corrects_id() == chosen->id()))
        chosen = &each;
    }
    return chosen;
  }

  std::vector<MarkedSubmission*> CandidatesAmong(const std::vector<MarkedSubmission*>& hand_ins) {
    if (MarkedSubmission* const chosen = ChosenByStaff()) return {chosen};
    std::vector<MarkedSubmission*> candidates;
    const bool best_counts = revision_.marking.counts() == v1::Marking::COUNTS_BEST;
    for (MarkedSubmission* submission : hand_ins) {
      if (!best_counts && MayLowerTheMark(*submission)) candidates.clear();
      candidates.push_back(submission);
    }
    return candidates;
  }

  void ChooseRow() {
    const std::vector<MarkedSubmission*> hand_ins = HandIns();
    const std::vector<MarkedSubmission*> candidates = CandidatesAmong(hand_ins);
    MarkedSubmission* chosen = candidates.front();
    for (MarkedSubmission* candidate : candidates) {
      standing_.candidates.push_back(candidate->id());
      if (Beats(*candidate, *chosen)) chosen = candidate;
    }
    chosen->counts = true;
    MarkedSubmission& row = standing_.row.emplace(GradebookRow{*chosen}).counted;
    if (const MarkedSubmission& latest = *hand_ins.back(); &latest != chosen) {
      standing_.row->latest_id = latest.id();
      if (!row.is_waiting() && row.pending.note.empty()) row.pending.note = WhyPassedOver(latest);
    }
    for (const MarkedSubmission* candidate : candidates) NoteIfUnsettled(*candidate, row);
  }

  // Empty if it only has fewer points under `counts: best`.
  std::string WhyPassedOver(const MarkedSubmission& latest) {
    const std::string it = "the later submission " + latest.id();
    if (ChosenByStaff() != nullptr) return "the staff chose this over " + it;
    if (latest.outcome.has_review())
      return it + " has no mark: " + latest.outcome.review().message();
    if (!Compiles(latest)) return it + " does not compile";
    return latest.mark.late ? it + " is late, and has fewer points" : "";
  }

  // The row's mark may yet change if any candidate lacks its own.
  void NoteIfUnsettled(const MarkedSubmission& candidate, MarkedSubmission& row) const {
    const std::string it = candidate.id() == row.id() ? "" : "submission " + candidate.id() + ": ";
    const Pending& its = candidate.pending;
    if (candidate.is_waiting() || IsNextInLine(candidate)) {
      if (!row.is_waiting()) row.pending = {.regrading = true};
      if (candidate.is_waiting() && !its.note.empty()) row.pending.note = it + its.note;
      if (its.lacks_worker) row.pending.lacks_worker = true;
    } else if (row.is_graded() && !row.is_waiting() &&
               (!candidate.is_graded() || its.regrade_failed)) {
      row.pending = {.regrade_failed = true, .note = it + its.note};
    }
  }

  // Whether it is queued only once another of the student's submissions has been graded.
  bool IsNextInLine(const MarkedSubmission& candidate) const {
    const auto waits = [](const SubmissionFacts& each) { return each.progress.has_value(); };
    return !viewpoint_.time && std::ranges::any_of(student_.submissions, waits) &&
           !IsUpToDate(*student_.Find(candidate.id()), assignment_, student_);
  }

  void Override() {
    if (!standing_.row) {
      MarkedSubmission& missing = standing_.row.emplace().counted;
      missing.hand_in.set_assignment_id(assignment_.id);
      missing.hand_in.set_student(student_.student);
      missing.outcome.set_state(v1::Submission::STATE_MISSING);
    }
    MarkedSubmission& row = standing_.row->counted;
    row.mark.overridden = true;
    row.mark.points = standing_.decisions.points();
    row.mark.max_points = revision_.max_points;
    row.mark.late_deduction = 0;
    row.outcome.clear_review();
    row.pending.regrade_failed = false;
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
  const int64_t since = MicrosOf(now.submissions.back().hand_in.create_time());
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

void SetPrevious(const MarkedSubmission& before, MarkedSubmission& now) {
  if (before.has_mark() && now.mark.points) now.previous = before.mark;
}

bool HasMoved(const MarkedSubmission& before, const MarkedSubmission& now) {
  if (before.has_mark() != now.has_mark()) return !now.is_waiting();
  return now.has_mark() && Compare(now.mark, before.mark) != 0;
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
      before.row->counted = before.submissions.back();
    }
    // A decision that leaves the mark as it was must not hide the regrade before it.
    if (event->kind() == v1::Event::KIND_DECISION && before.row && now.row &&
        !HasMoved(before.row->counted, now.row->counted))
      continue;
    for (size_t i = 0; i < now.submissions.size(); ++i) {
      if (before.submissions[i].outcome.end_time() != now.submissions[i].outcome.end_time())
        SetPrevious(before.submissions[i], now.submissions[i]);
    }
    // What a first grading brings is not the event's doing.
    if (!before.row || !now.row || before.submissions.back().is_waiting()) return;
    SetPrevious(before.row->counted, now.row->counted);
    now.row->moved = HasMoved(before.row->counted, now.row->counted);
    return;
  }
}

}  // namespace

const MarkedSubmission* Standing::Find(const std::string& id) const {
  const auto found = std::ranges::find(submissions, id, &MarkedSubmission::id);
  return found == submissions.end() ? nullptr : &*found;
}

Standing MarkStudent(const AssignmentFacts& assignment, const StudentFacts& student,
                     const Viewpoint& viewpoint) {
  Standing standing = Snapshot(assignment, student, viewpoint, /*hindsight=*/true).Take();
  if (!standing.submissions.empty()) AddMovement(assignment, student, viewpoint, standing);
  return standing;
}

MarkedSubmission AsGraded(const AssignmentFacts& assignment, const StudentFacts& student,
                          const HandIn& hand_in, const Outcome& outcome) {
  if (outcome.state() == v1::Submission::STATE_FAILED)
    return AsFailed(assignment, hand_in, outcome);
  const Viewpoint then = {outcome.revision(), MicrosOf(outcome.end_time())};
  return *MarkStudent(assignment, student, then).Find(hand_in.id());
}

std::vector<SubmissionFacts> SpareSubmissions(const AssignmentFacts& assignment,
                                              StudentFacts student, int shown_revision,
                                              int imported) {
  std::set<std::string> kept;
  for (v1::Event& event : student.events) event.mutable_decision()->clear_withdraw();
  std::vector<std::string> first_candidates;
  for (const int revision : {shown_revision, assignment.newest_revision()}) {
    const Standing standing = MarkStudent(assignment, student, {revision});
    first_candidates.push_back(standing.candidates.front());
    for (const MarkedSubmission& each : standing.submissions) {
      const bool is_open =
          std::ranges::count(standing.candidates, each.id()) > 0 &&
          (!each.has_mark() || each.pending.regrade_failed || each.outcome.revision() < revision);
      if (each.counts || each.is_waiting() || is_open || SubmissionNumber(each.id()) == imported)
        kept.insert(each.id());
      // A correction has the place of the one that it corrects.
      if (!each.hand_in.corrects_id().empty()) kept.insert({each.id(), each.hand_in.corrects_id()});
    }
  }
  // The first candidate is what keeps earlier submissions from counting.
  for (const std::string& first : first_candidates) {
    const auto is_earlier = [&](auto& id) {
      return student.Find(id) != nullptr && SubmissionNumber(id) < SubmissionNumber(first);
    };
    if (std::ranges::any_of(kept, is_earlier)) kept.insert(first);
  }
  std::erase_if(student.submissions,
                [&kept](const auto& each) { return kept.contains(each.hand_in.id()); });
  return std::move(student.submissions);
}

bool DiffersFromFormat4(const GradebookRow& row) {
  return !row.latest_id.empty() || row.counted.outcome.disturbed();
}

std::optional<int> AttemptsLeft(const v1::Marking& marking, const Standing& standing) {
  if (marking.max_attempts() == 0) return std::nullopt;
  // One that waits holds an attempt until its result is known.
  const auto used = std::ranges::count_if(standing.submissions, [](const MarkedSubmission& each) {
    return each.outcome.state() != v1::Submission::STATE_FAILED && Compiles(each) &&
           each.hand_in.corrects_id().empty();
  });
  return std::max(0, marking.max_attempts() - static_cast<int>(used));
}

const MarkedSubmission* BetterThanTheMark(const Standing& standing) {
  if (!standing.row || !standing.decisions.submission_id().empty()) return nullptr;
  const MarkedSubmission* const row = &standing.row->counted;
  if (!row->has_mark() || row->mark.overridden || row->is_waiting()) return nullptr;
  const auto is_corrected = [&standing](const MarkedSubmission& one) {
    return std::ranges::any_of(standing.submissions,
                               [&](auto& each) { return each.hand_in.corrects_id() == one.id(); });
  };
  const MarkedSubmission* best = row;
  for (const MarkedSubmission& each : standing.submissions) {
    if (each.has_mark() && !each.outdated && Compare(each.mark, row->mark) > 0 &&
        Beats(each, *best) && !is_corrected(each))
      best = &each;
  }
  return best == row ? nullptr : best;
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
