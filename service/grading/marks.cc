#include "service/grading/marks.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "engine/text/counted.h"
#include "proto/conversions.h"
#include "proto/hand_in.h"
#include "proto/times.h"
#include "service/grading/diagnosis.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

// So that sums which should be equal are, and 80 is not 79.99999999999999.
double Rounded(double points) { return std::round(points * 1e9) / 1e9; }

}  // namespace

v1::Submission MarksFor(const Results& results, const v1::Marking& marking, bool late) {
  v1::Submission marks;
  std::map<std::string_view, v1::GroupPoints*> groups;
  for (const v1::Group& group : marking.groups()) {
    v1::GroupPoints& earned = *(groups[group.name()] = marks.add_groups());
    earned.set_name(group.name());
    earned.set_max_points(group.points());
    earned.set_scoring(group.scoring() == v1::Group::SCORING_ALL ? v1::Group::SCORING_ALL
                                                                 : v1::Group::SCORING_EACH);
  }
  for (const v1::CaseResult& result : results) {
    if (!result.has_score()) continue;
    marks.add_verdicts(result.verdict());
    if (const auto group = groups.find(result.source().group()); group != groups.end())
      CountVerdict(result.verdict(), *group->second);
    if (!Passed(result.verdict()) && !marks.has_first_failure())
      *marks.mutable_first_failure() = result;
    if (!WasRun(result.run())) continue;
    marks.set_cpu_seconds(std::max(marks.cpu_seconds(), result.run().cpu_seconds()));
    marks.set_peak_memory_kib(std::max(marks.peak_memory_kib(), result.run().peak_memory_kib()));
  }
  double points = groups.empty() ? PassedCount(marks) : 0;
  for (v1::GroupPoints& group : *marks.mutable_groups()) {
    if (group.scoring() == v1::Group::SCORING_EACH || group.passed() == group.total())
      group.set_points(Rounded(group.max_points() * group.passed() / std::max(group.total(), 1)));
    points += group.points();
  }
  marks.set_late(late);
  if (late) marks.set_late_deduction(Rounded(points * marking.late_penalty() / 100));
  marks.set_points(Rounded(points - marks.late_deduction()));
  marks.set_max_points(MaxPoints(marking, marks.verdicts_size()));
  return marks;
}

bool IsLate(const v1::Submission& submission, const v1::Marking& marking) {
  if (const v1::StudentSettings own = SettingsOf(submission.student(), marking); own.has_late())
    return own.late();
  if (submission.has_handed_in_late()) return submission.handed_in_late();
  return marking.has_due() &&
         ToTime(submission.has_hand_in_time() ? submission.hand_in_time()
                                              : submission.create_time()) > ToTime(marking.due());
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

std::string CountsText(const v1::GroupPoints& group) {
  std::string text = absl::StrCat(group.passed(), " of ", group.total(), " passed");
  const char* separator = "; ";
  for (const auto& count : group.failures()) {
    absl::StrAppend(&text, std::exchange(separator, ", "), count.tests(), " ",
                    VerdictName(count.verdict()));
  }
  return text;
}

int PassedCount(const v1::Submission& submission) {
  return static_cast<int>(std::ranges::count(submission.verdicts(), v1::VERDICT_ACCEPTED));
}

std::string OverallVerdict(const v1::Submission& submission) {
  if (submission.state() == v1::Submission::STATE_MISSING) return StateName(submission.state());
  if (submission.has_first_failure()) return VerdictName(submission.first_failure().verdict());
  if (submission.has_points()) return VerdictName(v1::VERDICT_ACCEPTED);
  return VerdictName(submission.has_end_time() ? v1::VERDICT_JUDGE_ERROR : v1::VERDICT_PENDING);
}

double ShareGained(const v1::Submission& submission) {
  if (!submission.has_points() || !submission.has_previous_points()) return 0;
  const auto share = [](double points, double most) { return most > 0 ? points / most : 0; };
  return share(submission.points(), submission.max_points()) -
         share(submission.previous_points(), submission.previous_max_points());
}

std::string PointsText(double points) {
  return absl::StrFormat("%.15g", std::round(points * 100) / 100);
}

std::string StateName(v1::Submission::State state) {
  return EnumWord(v1::Submission::State_Name(state), "STATE_");
}

ClassTally::ClassTally(int revision, int test_count, const std::vector<std::string>& test_names) {
  summary_.set_revision(revision);
  summary_.set_test_count(test_count);
  summary_.set_complete(true);
  for (const std::string& name : test_names) summary_.add_tests()->set_name(name);
}

void ClassTally::Add(const v1::Submission& row) {
  summary_.set_student_count(summary_.student_count() + 1);
  if (!row.has_points() || row.regrading() || row.regrade_failed()) summary_.set_complete(false);
  if (row.has_review()) summary_.set_review_count(summary_.review_count() + 1);
  if (!row.has_points()) return;
  summary_.set_max_points(std::max(summary_.max_points(), row.max_points()));
  summary_.set_graded_count(summary_.graded_count() + 1);
  if (!row.has_first_failure()) summary_.set_full_marks_count(summary_.full_marks_count() + 1);
  if (!HasMark(row)) return;
  ++students_by_points_[row.points()];
  for (const v1::Mistake& mistake : Findings(row.diagnosis())) {
    v1::ClassSummary::MistakeCount& count = mistakes_[mistake.name()];
    *count.mutable_mistake() = mistake;
    count.set_students(count.students() + 1);
  }
  // Under another revision, the same index may be another test.
  if (row.revision() != summary_.revision()) return;
  ++graded_under_revision_;
  for (int i = 0; i < std::min(row.verdicts_size(), summary_.tests_size()); ++i) {
    if (!Passed(row.verdicts(i)))
      summary_.mutable_tests(i)->set_failed(summary_.tests(i).failed() + 1);
  }
}

v1::ClassSummary ClassTally::Summary() const {
  v1::ClassSummary summary = summary_;
  for (v1::ClassSummary::Test& test : *summary.mutable_tests()) {
    test.set_failure_rate(test.failed() / std::max<double>(graded_under_revision_, 1));
  }
  int graded = 0;
  for (const auto& [points, students] : students_by_points_) graded += students;
  double sum = 0;
  int below = 0;
  for (const auto& [points, students] : students_by_points_) {
    v1::ClassSummary::PointsCount& count = *summary.add_spread();
    count.set_points(points);
    count.set_students(students);
    sum += points * students;
    for (const int middle : {(graded - 1) / 2, graded / 2}) {
      if (below <= middle && middle < below + students)
        summary.set_median_points(summary.median_points() + points / 2);
    }
    below += students;
  }
  summary.set_mean_points(sum / std::max(graded, 1));
  auto& mistakes = *summary.mutable_mistakes();
  for (const auto& [name, count] : mistakes_) *mistakes.Add() = count;
  std::sort(mistakes.pointer_begin(), mistakes.pointer_end(), [](const auto* a, const auto* b) {
    return std::pair(-a->students(), a->mistake().name()) <
           std::pair(-b->students(), b->mistake().name());
  });
  return summary;
}

std::string Sentence(const v1::ClassSummary& summary) {
  const int ungraded = summary.student_count() - summary.graded_count();
  const int to_review = summary.review_count();
  return absl::StrCat(Counted(summary.student_count(), "student"), " on ",
                      Counted(summary.test_count(), "test"), ": ", summary.full_marks_count(),
                      " with full marks",
                      ungraded > 0 ? absl::StrCat(", ", ungraded, " not graded") : "",
                      to_review > 0 ? absl::StrCat(", ", to_review, " to review") : "",
                      summary.tests_left_out() > 0
                          ? "; " + Counted(summary.tests_left_out(), "more test") + " left out"
                          : "",
                      summary.complete() ? "" : "; grading did not finish");
}

}  // namespace blizzard::service
