#include "service/web/feedback_page.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <utility>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "page_text.h"
#include "service/grading/diagnosis.h"
#include "service/grading/marks.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/report/feedback_text.h"
#include "service/web/replay_page.h"

namespace blizzard::service {
namespace {

std::string EscapeMarkup(const std::string& text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// Any bytes as the text of an element.
std::string HtmlText(const std::string& text) {
  return EscapeMarkup(PrintableLines(absl::StrReplaceAll(text, {{"\r\n", "\n"}})));
}

// Empty if `inside` is.
std::string Section(const char* title, const std::string& inside) {
  return inside.empty() ? ""
                        : absl::StrCat("<section><h2>", title, "</h2>\n", inside, "</section>\n");
}

std::string Listing(const char* title, const std::string& text) {
  return text.empty() ? ""
                      : absl::StrCat("<h3>", title, "</h3><pre>\n", HtmlText(text), "</pre>\n");
}

std::string PointsTable(const v1::Feedback& feedback) {
  if (!feedback.has_points()) return "";
  if (feedback.groups().empty()) return "<p>" + CountsText(feedback.all_tests()) + "</p>\n";
  std::string html = "<table><tr><th>Group</th><th>Points</th><th>Tests</th></tr>\n";
  for (const v1::GroupPoints& group : feedback.groups()) {
    absl::StrAppendFormat(
        &html, "<tr><td>%s%s</td><td class=\"%s\">%s of %s</td><td>%s</td></tr>\n",
        HtmlText(group.name()),
        group.scoring() == v1::Group::SCORING_ALL ? " <small>all or nothing</small>" : "",
        group.failures().empty() ? "passed" : "failed", PointsText(group.points()),
        PointsText(group.max_points()), CountsText(group));
  }
  return html + "</table>\n";
}

std::string MistakeList(const v1::Diagnosis& diagnosis) {
  if (Findings(diagnosis).empty()) return "";
  std::string html = "<p>" + DiagnosisPreface(diagnosis) + "</p>\n";
  for (const v1::Mistake& mistake : Findings(diagnosis)) {
    absl::StrAppendFormat(&html, "<p><span class=\"failed\">%s</span>: %s</p>\n",
                          HtmlText(mistake.name()), HtmlText(mistake.advice()));
  }
  return html;
}

std::string RunInFull(const v1::Feedback::Run& run) {
  const v1::CaseResult& result = run.result();
  const bool built = result.verdict() != v1::VERDICT_COMPILE_ERROR;
  return absl::StrCat("<p>", HtmlText(WhatHappened(result)), "</p>\n",
                      Listing("Input", run.input()),
                      Listing("Your output", result.has_claimed() ? "" : run.output()),
                      Listing("Standard error", built ? result.run().standard_error() : ""));
}

// Beside the right play it shows a suspected mistake, but only one that ends as the program did.
std::string ReplayFrame(const v1::Feedback& feedback) {
  const v1::CaseResult& result = feedback.failing_board().result();
  v1::Case board;
  board.set_text(feedback.failing_board().input());
  board.set_rules(feedback.rules());
  const Checked<ParsedCase> parsed = ReadCase(board);
  if (!parsed.ok()) return "";
  const Puzzle& puzzle = parsed->puzzle;
  Checked<lab::Replay> shown = lab::RecordReplay(puzzle, nullptr);
  for (const v1::Mistake& suspect : feedback.diagnosis().mistakes()) {
    Checked<lab::Replay> replay =
        lab::RecordReplay(puzzle, lab::MistakeNamed(suspect.name(), puzzle.rules()));
    if (!replay.ok() || replay->wrong.empty()) continue;
    const lab::Frame& end = replay->wrong.back();
    if (end.crashed ? result.verdict() == v1::VERDICT_RUNTIME_ERROR
                    : result.has_claimed() && end.score == result.claimed()) {
      shown = std::move(replay);
      break;
    }
  }
  if (!shown.ok()) return "";
  const absl::StatusOr<std::string> page = ReplayPage("Replay", puzzle, *shown);
  if (!page.ok()) return "";
  return R"(<iframe title="Replay" sandbox="allow-scripts" srcdoc=")" + EscapeMarkup(*page) +
         "\"></iframe>\n";
}

std::string FailingBoard(const v1::Feedback& feedback) {
  if (!feedback.has_failing_board()) return "";
  return "<p>It is not one of the tests. Try your program on it.</p>\n" +
         RunInFull(feedback.failing_board()) + ReplayFrame(feedback);
}

std::string VisibleTests(const v1::Feedback& feedback) {
  std::string html;
  bool any_open = false;
  for (const v1::Feedback::Run& run : feedback.visible_tests()) {
    const bool passed = Passed(run.result().verdict());
    absl::StrAppendFormat(
        &html, "<details%s><summary>%s: <span class=\"%s\">%s</span></summary>\n%s</details>\n",
        passed || std::exchange(any_open, true) ? "" : " open", HtmlText(NameOf(run.result())),
        passed ? "passed" : "failed", VerdictName(run.result().verdict()), RunInFull(run));
  }
  if (feedback.visible_tests_omitted() > 0)
    html += "<p>There is no room here for " +
            Counted(feedback.visible_tests_omitted(), "more test") + ".</p>\n";
  return html;
}

}  // namespace

std::string FeedbackPage(const v1::Feedback& feedback) {
  const std::string sections =
      absl::StrCat(Section("Points", PointsTable(feedback)),
                   Section("Your program does not compile",
                           Listing("The compiler's messages", feedback.compiler_messages())),
                   Section("The likely mistake", MistakeList(feedback.diagnosis())),
                   Section("A small board that your program fails", FailingBoard(feedback)),
                   Section("Visible tests", VisibleTests(feedback)));
  return absl::StrReplaceAll(kFeedbackHtml, {{"{{style}}", kFeedbackStyle},
                                             {"{{student}}", HtmlText(feedback.student())},
                                             {"{{headline}}", HtmlText(Headline(feedback))},
                                             {"{{sections}}", sections}});
}

}  // namespace blizzard::service
