#include "service/grading/marks.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>

#include "engine/text/counted.h"
#include "service/judge/wording.h"

namespace blizzard::service {

v1::Submission MarksFor(const Results& results) {
  v1::Submission marks;
  for (const v1::CaseResult& result : results) {
    marks.add_verdicts(result.verdict());
    if (!Passed(result.verdict()) && !marks.has_first_failure())
      *marks.mutable_first_failure() = result;
    if (!WasRun(result.run())) continue;
    marks.set_cpu_seconds(std::max(marks.cpu_seconds(), result.run().cpu_seconds()));
    marks.set_peak_memory_kib(std::max(marks.peak_memory_kib(), result.run().peak_memory_kib()));
  }
  marks.set_points(PassedCount(marks));
  return marks;
}

int PassedCount(const v1::Submission& submission) {
  return static_cast<int>(std::ranges::count(submission.verdicts(), v1::VERDICT_ACCEPTED));
}

v1::Verdict OverallVerdict(const v1::Submission& submission) {
  if (submission.has_first_failure()) return submission.first_failure().verdict();
  if (submission.has_points()) return v1::VERDICT_ACCEPTED;
  return submission.has_end_time() ? v1::VERDICT_JUDGE_ERROR : v1::VERDICT_PENDING;
}

bool HasMoved(const v1::Submission& submission) {
  return submission.has_points() && submission.has_previous_points() &&
         submission.points() != submission.previous_points();
}

std::string PointsText(double points) { return absl::StrCat(points); }

std::string StateName(v1::Submission::State state) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Submission::State_Name(state), "STATE_"));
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
  if (!row.has_points()) return;
  summary_.set_graded_count(summary_.graded_count() + 1);
  if (!row.has_first_failure()) summary_.set_full_marks_count(summary_.full_marks_count() + 1);
  ++students_by_points_[row.points()];
  for (const v1::Mistake& mistake : row.diagnosis().mistakes()) {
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
  const int graded = summary.graded_count();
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
  return absl::StrCat(Counted(summary.student_count(), "student"), " on ",
                      Counted(summary.test_count(), "test"), ": ", summary.full_marks_count(),
                      " with full marks",
                      ungraded > 0 ? absl::StrCat(", ", ungraded, " not graded") : "",
                      summary.tests_left_out() > 0
                          ? "; " + Counted(summary.tests_left_out(), "more test") + " left out"
                          : "",
                      summary.complete() ? "" : "; grading did not finish");
}

}  // namespace blizzard::service
