#include "service/grading/gradebook.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "engine/text/counted.h"
#include "proto/conversions.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/wording.h"

namespace blizzard::service {

std::string CountsText(const v1::GroupPoints& group) {
  std::string text = absl::StrCat(group.passed(), " of ", group.total(), " passed");
  const char* separator = "; ";
  for (const auto& count : group.failures()) {
    absl::StrAppend(&text, std::exchange(separator, ", "), count.tests(), " ",
                    VerdictName(count.verdict()));
  }
  return group.lacks().empty() ? text : text + "; needs all of " + group.lacks();
}

std::string OverallVerdict(const v1::Submission& submission) {
  if (submission.state() == v1::Submission::STATE_MISSING) return StateName(submission.state());
  if (submission.has_first_failure()) return VerdictName(submission.first_failure().verdict());
  if (!submission.verdicts().empty()) return VerdictName(v1::VERDICT_ACCEPTED);
  return VerdictName(submission.has_end_time() ? v1::VERDICT_JUDGE_ERROR : v1::VERDICT_PENDING);
}

ClassTally::ClassTally(int revision, int test_count, double max_points,
                       const std::vector<std::string>& test_names) {
  summary_.set_max_points(max_points);
  summary_.set_revision(revision);
  summary_.set_test_count(test_count);
  summary_.set_complete(true);
  for (const std::string& name : test_names) summary_.add_tests()->set_name(name);
}

void ClassTally::Add(const v1::Submission& row) {
  summary_.set_student_count(summary_.student_count() + 1);
  if (!row.has_points() || IsWaiting(row) || row.regrade_failed()) summary_.set_complete(false);
  if (row.has_review()) summary_.set_review_count(summary_.review_count() + 1);
  if (!row.language().empty()) {
    Authors& authors = by_program_[row.language() + ' ' + row.program_digest()];
    authors.students.add_names(row.student());
    authors.parties.insert(row.site() == kSiteOfTeams ? row.site_id() : row.student());
  }
  if (!row.has_points()) return;
  summary_.set_graded_count(summary_.graded_count() + 1);
  if (marks::HasFullMarks(row)) summary_.set_full_marks_count(summary_.full_marks_count() + 1);
  if (!HasMark(row)) return;
  const bool same_total = row.max_points() == summary_.max_points() || row.max_points() == 0;
  ++students_by_points_[same_total ? row.points()
                                   : marks::Rounded(row.points() * summary_.max_points() /
                                                    row.max_points())];
  if (!row.toolchain().empty()) ++students_by_toolchain_[row.language()][row.toolchain()];
  for (const v1::Mistake& mistake : Findings(row.diagnosis())) {
    v1::ClassSummary::MistakeCount& count = mistakes_[mistake.name()];
    *count.mutable_mistake() = mistake;
    count.set_students(count.students() + 1);
  }
  // Under another revision, the same index may be another test.
  if (row.revision() != summary_.revision() || row.verdicts().empty()) return;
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
  for (const auto& [language, toolchains] : students_by_toolchain_) {
    if (toolchains.size() == 1) continue;
    for (const auto& [toolchain, students] : toolchains) {
      v1::ClassSummary::ToolchainCount& count = *summary.add_differing_toolchains();
      count.set_language(language);
      count.set_toolchain(toolchain);
      count.set_students(students);
    }
  }
  auto& identical = *summary.mutable_identical();
  for (const auto& [program, authors] : by_program_) {
    if (authors.parties.size() > 1) *identical.Add() = authors.students;
  }
  std::sort(identical.pointer_begin(), identical.pointer_end(),
            [](const auto* a, const auto* b) { return a->names(0) < b->names(0); });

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
