// GradingService.GetTask.

#include <map>
#include <string>

#include "absl/strings/str_join.h"
#include "service/course/course_parts.h"
#include "service/files/statement.h"
#include "service/grading/feedback.h"
#include "service/judge/judge_case.h"
#include "service/problem/problem.h"
#include "service/program/run_options.h"

namespace blizzard::service {
namespace {

constexpr int kMostTestsInTask = 100;

absl::Status AddText(const Revision& revision, bool korean, v1::GetTaskResponse::Text& text) {
  const Problem::Statement own = ProblemOf(revision.rules).OwnStatement(korean);
  text.set_title(revision.title.empty() ? own.title : revision.title);
  Files statement = revision.statement;
  if (statement.empty()) {
    *statement.Add() = MakeFile("own.md", own.markdown);
    ASSIGN_OR_RETURN(statement[0], RenderStatement(statement));
  }
  if (statement[0].name().ends_with(".html")) text.set_html(statement[0].content());
  return absl::OkStatus();
}

void AddLimits(const Revision& revision, v1::GetTaskResponse& task) {
  for (const Language& language : revision.languages.all()) {
    const RunOptions options = RunOptions::From(revision.settings, language.name);
    v1::GetTaskResponse::Limits& limits = *task.add_limits();
    limits.set_language(language.title);
    limits.set_cpu_seconds(options.cpu_seconds.value_or(language.cpu_seconds));
    limits.set_memory_mib(options.memory_mib);
  }
}

void AddTests(const Revision& revision, v1::GetTaskResponse& task) {
  FeedbackBuilder shown(revision.rules);
  std::map<std::string, int> group_sizes;
  int visible = 0;
  for (int i = 0; i < revision.tests.size(); ++i) {
    const v1::Case& test = revision.tests[i];
    ++group_sizes[test.source().group()];
    if (!test.source().sample()) continue;
    if (visible < kMostTestsInTask) shown.AddTest(test, JudgeCase(test, i));
    ++visible;
  }
  *task.mutable_visible_tests() = shown.Finish({}, "").visible_tests();
  task.set_visible_tests_omitted(visible - task.visible_tests_size());
  for (const v1::Group& group : revision.marking.groups()) {
    v1::GroupPoints& points = *task.add_groups();
    points.set_name(group.name());
    points.set_max_points(group.points());
    points.set_scoring(group.scoring());
    points.set_total(group_sizes[group.name()]);
    points.set_lacks(absl::StrJoin(group.needs(), ", "));
  }
}

}  // namespace

absl::StatusOr<v1::GetTaskResponse> GetTask(const CourseParts& parts, Call& call,
                                            const v1::GetTaskRequest& request) {
  RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
  ASSIGN_OR_RETURN(const store::GradebookHead head,
                   parts.store.FindGradebook(AssignmentOf(call, request), std::nullopt));
  ASSIGN_OR_RETURN(const auto revision, parts.revisions.Get(head.key, head.assignment.revision()));
  v1::GetTaskResponse task;
  for (const v1::File& statement : revision->statement) {
    if (!statement.name().ends_with(".pdf")) continue;
    *task.mutable_pdf() = MakeFile(statement.name(), request.pdf() ? statement.content() : "");
  }
  if (request.pdf()) return task;
  RETURN_IF_ERROR(AddText(*revision, /*korean=*/false, *task.mutable_english()));
  RETURN_IF_ERROR(AddText(*revision, /*korean=*/true, *task.mutable_korean()));
  if (task.korean().html() == task.english().html()) task.mutable_korean()->clear_html();
  task.set_rules(revision->rules);
  AddLimits(*revision, task);
  AddTests(*revision, task);
  return task;
}

}  // namespace blizzard::service
