#include "service/marks/points.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "blizzard/codes.h"
#include "proto/hand_in.h"
#include "service/judge/wording.h"

namespace blizzard::marks {
namespace {

int CountPassed(const google::protobuf::RepeatedField<int>& verdicts) {
  return static_cast<int>(std::ranges::count_if(
      verdicts, [](int verdict) { return Passed(static_cast<v1::Verdict>(verdict)); }));
}

}  // namespace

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
  wire.set_outdated(submission.outdated);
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

double Rounded(double points) { return std::round(points * 1e9) / 1e9; }

const v1::Diagnostic* BrokenGuarantee(const v1::CaseResult& result) {
  const auto guarantees = {codes::kGap,      codes::kRunOfFour,  codes::kStrikePastEdge,
                           codes::kNoSpells, codes::kLargeBoard, codes::kManySpells};
  for (const v1::Diagnostic& warning : result.warnings()) {
    if (std::ranges::count(guarantees, warning.code()) > 0) return &warning;
  }
  return nullptr;
}

bool CountsTowardsMark(const v1::CaseResult& result) {
  return service::HasValidInput(result) && BrokenGuarantee(result) == nullptr;
}

void CountVerdict(v1::Verdict verdict, v1::GroupPoints& group) {
  group.set_total(group.total() + 1);
  if (Passed(verdict)) return group.set_passed(group.passed() + 1);
  auto& failures = *group.mutable_failures();
  const auto known = std::ranges::find(failures, verdict, &v1::GroupPoints::VerdictCount::verdict);
  v1::GroupPoints::VerdictCount& count = known != failures.end() ? *known : *failures.Add();
  count.set_verdict(verdict);
  count.set_tests(count.tests() + 1);
}

int PassedCount(const v1::Submission& submission) { return CountPassed(submission.verdicts()); }

double MaxPoints(const v1::Marking& marking, int test_count) {
  double points = 0;
  for (const v1::Group& group : marking.groups()) points += group.points();
  return marking.groups().empty() ? test_count : Rounded(points);
}

double GroupEarnings(const v1::Group& group, int passed, int total) {
  if (group.scoring() == v1::Group::SCORING_ALL && passed < total) return 0;
  return group.points() * passed / std::max(total, 1);
}

VerdictTally::VerdictTally(const v1::Marking& marking) : marking_(marking) {
  for (const v1::Group& group : marking.groups()) {
    group_places_[group.name()] = outcome_.groups_size();
    outcome_.add_groups()->set_name(group.name());
  }
}

void VerdictTally::Add(const v1::CaseResult& result) {
  if (!CountsTowardsMark(result)) return;
  outcome_.add_verdicts(result.verdict());
  if (const auto place = group_places_.find(result.source().group()); place != group_places_.end())
    CountVerdict(result.verdict(), *outcome_.mutable_groups(place->second));
  if (!Passed(result.verdict()) && !outcome_.has_first_failure())
    *outcome_.mutable_first_failure() = result;
  if (!service::WasRun(result.run())) return;
  outcome_.set_cpu_seconds(std::max(outcome_.cpu_seconds(), result.run().cpu_seconds()));
  outcome_.set_peak_memory_kib(
      std::max(outcome_.peak_memory_kib(), result.run().peak_memory_kib()));
}

v1::Submission VerdictTally::WithPoints() const {
  return ToWire(
      MarkedSubmission{.outcome = outcome_, .mark = MarkOf(outcome_, marking_, /*late=*/false)});
}

Mark MarkOf(const Outcome& outcome, const v1::Marking& marking, bool late) {
  Mark mark = {.max_points = MaxPoints(marking, outcome.verdicts_size()),
               .late = late,
               .groups = outcome.groups()};
  double points = marking.groups().empty() ? CountPassed(outcome.verdicts()) : 0;
  const auto has_passed = [&outcome](const std::string& name) {
    const auto counts = std::ranges::find(outcome.groups(), name, &v1::GroupPoints::name);
    return counts == outcome.groups().end() || counts->passed() == counts->total();
  };
  for (int i = 0; i < std::min(marking.groups_size(), outcome.groups_size()); ++i) {
    const v1::Group& group = marking.groups(i);
    v1::GroupPoints& counts = mark.groups[i];
    double earned = GroupEarnings(group, counts.passed(), counts.total());
    if (const auto lacking = std::ranges::find_if_not(group.needs(), has_passed);
        lacking != group.needs().end()) {
      counts.set_lacks(*lacking);
      earned = 0;
    }
    counts.set_points(Rounded(earned));
    counts.set_max_points(group.points());
    counts.set_scoring(group.scoring() == v1::Group::SCORING_ALL ? v1::Group::SCORING_ALL
                                                                 : v1::Group::SCORING_EACH);
    points += earned;
  }
  const double deduction = late ? points * marking.late_penalty() / 100 : 0;
  mark.late_deduction = Rounded(deduction);
  mark.points = Rounded(points - deduction);
  return mark;
}

int CompareShares(double points, double max_points, double other_points, double other_max_points) {
  // Above what Rounded loses, and below one test's worth in the largest assignment.
  constexpr double kTolerance = 1e-7;
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : part; };
  const double gain = share(points, max_points) - share(other_points, other_max_points);
  if (std::abs(gain) <= kTolerance) return 0;
  return gain > 0 ? 1 : -1;
}

bool HasFullMarks(const v1::Submission& row) {
  if (!HasMark(row)) return false;
  if (row.max_points() == 0) return !row.has_first_failure();
  return CompareShares(row.points(), row.max_points(), 1, 1) >= 0;
}

}  // namespace blizzard::marks
