// Each format's text. tests/e2e/test_report_files.py also reads them back with other parsers.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "engine/lab/mistakes.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/judge_case.h"
#include "service/report/format.h"
#include "tests/support/cases.h"
#include "tests/support/marked.h"

namespace blizzard::service {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Results Judged(const std::vector<v1::Case>& cases) {
  Results results;
  for (const v1::Case& test : cases) *results.Add() = JudgeCase(test, results.size());
  return results;
}

v1::Case Crashing(const std::string& name) {
  v1::Case test = test::SampleCase(name);
  test.mutable_attempt()->set_end(v1::Attempt::END_RUNTIME_ERROR);
  v1::RunFigures& run = *test.mutable_attempt()->mutable_run();
  run.set_cpu_seconds(0.25);
  run.set_wall_seconds(0.5);
  run.set_peak_memory_kib(2048);
  run.set_exit_code(1);
  run.set_standard_error("Error: <a>, \"b\"");
  return test;
}

// Accepted, wrong, invalid and crashed.
Results OneOfEach() {
  v1::Case invalid;
  invalid.set_name("c");
  invalid.set_text("5 3\n1 2\n");
  invalid.mutable_source()->set_file("c.in");
  return Judged({test::SampleCase("a"), test::SampleCase("b", 19), invalid, Crashing("d")});
}

std::string Render(const std::unique_ptr<CaseFormat>& format, const Results& results,
                   bool complete = true) {
  std::string text;
  Summary summary;
  for (const v1::CaseResult& result : results) {
    summary.Add(result);
    format->Add(result, text);
  }
  if (!complete) summary.SetIncomplete();
  format->Finish(summary, text);
  return text;
}

ReportRow MarkOf(const std::string& student, const Results& results) {
  ReportRow mark = {test::Marked(results), results};
  mark.submission.set_student(student);
  mark.submission.set_max_points(results.size());
  return mark;
}

// One student with full marks, and one whose name is a formula and whose program crashes. Unless it
// is `complete`, a third is still waiting.
std::string RenderClass(const std::unique_ptr<GradebookFormat>& format, bool complete = true) {
  std::vector<ReportRow> marks = {
      MarkOf("a", Judged({test::SampleCase("1"), test::SampleCase("2")})),
      MarkOf("=b<", Judged({test::SampleCase("1"), Crashing("2")}))};
  v1::Submission& crashed = marks[1].submission;
  crashed.set_language("c");
  crashed.set_batch_id("w/b");
  crashed.set_previous_points(2);
  *crashed.mutable_diagnosis()->add_mistakes() =
      MistakeMessage(*lab::MistakeNamed("stale-tail", Rules::kBoj));
  if (!complete) marks.emplace_back().submission.set_student("waits");
  std::string text;
  ClassTally tally(/*revision=*/0, /*test_count=*/2, /*max_points=*/2, {"1", "2"});
  for (const ReportRow& mark : marks) {
    tally.Add(mark.submission);
    format->Add(mark, text);
  }
  format->Finish(tally.Summary(), text);
  return text;
}

TEST(CaseJson, LinesHoldEachResultWithItsErrorOrRun) {
  EXPECT_EQ(
      Render(CasesAsJson(/*lines=*/true), OneOfEach()),
      R"({"index":0,"name":"a","verdict":"accepted","score":20,"claimed":20,)"
      R"("exploded":[5,0,5],"warnings":[]})"
      "\n"
      R"({"index":1,"name":"b","verdict":"wrong_answer","score":20,"claimed":19,)"
      R"("exploded":[5,0,5],"warnings":[]})"
      "\n"
      R"({"index":2,"name":"c","verdict":"invalid_input","error":{"code":"bad_row",)"
      R"("message":"row 1 has 2 cells, but N is 5","file":"c.in","line":2,"row":1},"warnings":[]})"
      "\n"
      R"({"index":3,"name":"d","verdict":"runtime_error","score":20,"exploded":[5,0,5],)"
      R"("run":{"cpu_seconds":0.25,"wall_seconds":0.5,"peak_memory_kib":2048,"exit_code":1,)"
      R"("standard_error":"Error: <a>, \"b\""},"warnings":[]})"
      "\n");
}

TEST(CaseJson, TheDocumentIsWholeWithAnyNumberOfCases) {
  const auto some = nlohmann::json::parse(Render(CasesAsJson(/*lines=*/false), OneOfEach()));
  EXPECT_EQ(some["cases"].size(), 4U);
  EXPECT_EQ(some["summary"]["passed"], 1);
  EXPECT_EQ(some["summary"]["failed"], 3);
  EXPECT_EQ(some["summary"]["complete"], true);
  const auto none =
      nlohmann::json::parse(Render(CasesAsJson(/*lines=*/false), {}, /*complete=*/false));
  EXPECT_EQ(none["cases"], nlohmann::json::array());
  EXPECT_EQ(none["summary"]["complete"], false);
}

TEST(CaseJson, AVerdictFromANewerServerIsNoPass) {
  Results results;
  results.Add()->set_verdict(static_cast<v1::Verdict>(99));
  const auto json = nlohmann::json::parse(Render(CasesAsJson(/*lines=*/false), results));
  EXPECT_EQ(json["cases"][0]["verdict"], "judge_error");
  EXPECT_EQ(json["summary"]["complete"], false);
}

TEST(CaseCsv, HasEveryColumnInEveryRow) {
  EXPECT_EQ(
      Render(CasesAsCsv(/*byte_order_mark=*/false), OneOfEach()),
      "index,name,verdict,score,claimed,exploded_1,exploded_2,exploded_3,error_code,detail,"
      "warning_codes,warnings,cpu_seconds,wall_seconds,peak_memory_kib,exit_code,signal,"
      "standard_error\r\n"
      "0,a,accepted,20,20,5,0,5,,,,,,,,,,\r\n"
      "1,b,wrong_answer,20,19,5,0,5,,\"expected 20, got 19\",,,,,,,,\r\n"
      "2,c,invalid_input,,,,,,bad_row,\"c.in:2: row 1 has 2 cells, but N is 5\",,,,,,,,\r\n"
      R"(3,d,runtime_error,20,,5,0,5,,"exit code 1: Error: <a>, ""b""",,,0.250,0.500,2048,1,,)"
      R"("Error: <a>, ""b""")"
      "\r\n");
  EXPECT_THAT(Render(CasesAsCsv(/*byte_order_mark=*/true), {}), StartsWith("\uFEFFindex,name,"));
}

TEST(CaseCsv, NoCellStartsAFormula) {
  for (const std::string name : {"=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"}) {
    EXPECT_THAT(
        Render(CasesAsCsv(false), Judged({test::SampleCase(name)})),
        testing::AnyOf(HasSubstr("\n0,'" + name + ','), HasSubstr("\n0,\"'" + name + "\",")));
  }
  EXPECT_THAT(Render(CasesAsCsv(false), Judged({test::SampleCase("a=1")})), HasSubstr("\n0,a=1,"));
}

TEST(CaseJunit, TellsFailuresFromErrors) {
  const std::string xml = Render(CasesAsJunit(), OneOfEach());
  EXPECT_THAT(
      xml,
      HasSubstr(
          R"(<testsuites name="blizzard" tests="4" failures="2" errors="1" skipped="0" time="0.250">)"));
  EXPECT_THAT(xml, HasSubstr(R"(name="a" time="0.000"/>)"));
  EXPECT_THAT(xml, HasSubstr(R"(name="b" time="0.000"><failure type="wrong_answer")"));
  EXPECT_THAT(xml, HasSubstr(R"(name="c" time="0.000"><error type="invalid_input")"));
  EXPECT_THAT(xml, HasSubstr("<system-err>Error: &#60;a&#62;, &#34;b&#34;</system-err>"));
  EXPECT_THAT(xml, EndsWith("</testsuite>\n</testsuites>\n"));
}

TEST(CaseJunit, UnfinishedJudgingIsAnErrorEvenIfAllPassed) {
  const Results passed = Judged({test::SampleCase()});
  EXPECT_THAT(Render(CasesAsJunit(), passed), HasSubstr(R"(tests="1" failures="0" errors="0")"));
  EXPECT_THAT(Render(CasesAsJunit(), passed, /*complete=*/false),
              HasSubstr(R"(tests="2" failures="0" errors="1")"));
}

TEST(CaseJunit, SplitsManyCasesIntoSuitesThatAddUp) {
  std::vector<v1::Case> cases(1500, test::SampleCase());
  cases.resize(2001, test::SampleCase("wrong", 1));
  const std::string xml = Render(CasesAsJunit(), Judged(cases));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuites name="blizzard">)"));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="blizzard" tests="1000" failures="0")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="blizzard 2" tests="1000" failures="500")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="blizzard 3" tests="1" failures="1")"));
}

TEST(Gradescope, ShowsOnlySamplesAndAnInvalidTestCostsNoPoint) {
  Results results = OneOfEach();
  results[0].mutable_source()->set_sample(true);
  const auto json = nlohmann::json::parse(Render(CasesForGradescope("after_due_date"), results));
  std::string rows;
  for (const auto& test : json["tests"]) {
    rows += test["score"].dump() + '/' + test["max_score"].dump() + ' ' +
            test["visibility"].get<std::string>() + ';';
  }
  EXPECT_EQ(rows, "1/1 visible;0/1 after_due_date;0/0 after_due_date;0/1 after_due_date;");
  EXPECT_EQ(json["score"], 1);
  EXPECT_EQ(json["stdout_visibility"], "hidden");
  EXPECT_FALSE(json.contains("output"));
  EXPECT_THAT(
      nlohmann::json::parse(Render(CasesForGradescope("hidden"), {}, /*complete=*/false))["output"]
          .get<std::string>(),
      HasSubstr("not final"));
}

TEST(CaseFormats, NoNameCanSteerATerminal) {
  const Results results = Judged({test::SampleCase("a\x1b[2J\xC2\x9B\x7F", 19)});
  for (const auto& format : {CasesAsJson(false), CasesAsJson(true), CasesAsCsv(false),
                             CasesAsJunit(), CasesForGradescope("hidden")}) {
    EXPECT_THAT(Render(format, results),
                Not(testing::AnyOf(HasSubstr("\x1b"), HasSubstr("\xC2\x9B"), HasSubstr("\x7F"))));
  }
}

TEST(Gradebook, AsCsv) {
  EXPECT_EQ(
      RenderClass(GradebookAsCsv()),
      "\uFEFFstudent,passed,total,first_failure,verdict,detail,language,cpu_seconds,"
      "peak_memory_kib,batch,mistakes,points,max_points,previous_points,late,site_id,review,"
      "submission,overridden\r\n"
      "a,2,2,,accepted,,,,,,,2,2,,false,,,,false\r\n"
      R"('=b<,1,2,2,runtime_error,"exit code 1: Error: <a>, ""b""",c,0.250,2048,w/b,stale-tail,1,2,2)"
      ",false,,,,false\r\n");
}

TEST(Gradebook, AsJson) {
  const auto json = nlohmann::json::parse(RenderClass(GradebookAsJson(/*lines=*/false)));
  EXPECT_EQ(json["students"][0]["first_failure"], nullptr);
  EXPECT_FALSE(json["students"][0].contains("batch"));
  const nlohmann::json& crashed = json["students"][1];
  EXPECT_EQ(crashed["student"], "=b<");
  EXPECT_EQ(crashed["first_failure"]["name"], "2");
  EXPECT_EQ(crashed["cases"].size(), 2U);
  EXPECT_EQ(crashed["mistakes"][0]["name"], "stale-tail");
  EXPECT_EQ(json["summary"]["students"], 2);
  EXPECT_EQ(json["summary"]["full_marks"], 1);
  EXPECT_EQ(json["summary"]["mistakes"][0]["students"], 1);
  EXPECT_EQ(json["statistics"], nlohmann::json::parse(R"({
      "graded": 2, "mean_points": 1.5, "median_points": 1.5,
      "spread": [{"points": 1, "students": 1}, {"points": 2, "students": 1}],
      "tests": [{"name": "1", "failed": 0, "failure_rate": 0},
                {"name": "2", "failed": 1, "failure_rate": 0.5}]})"));
}

TEST(Gradebook, AStudentWhoIsNotGradedHasNeitherZeroNorAPass) {
  EXPECT_THAT(RenderClass(GradebookAsCsv(), /*complete=*/false),
              HasSubstr("\nwaits,,,,pending,,,,,,,,,,false,,,,false\r"));
  const auto json =
      nlohmann::json::parse(RenderClass(GradebookAsJson(/*lines=*/false), /*complete=*/false));
  EXPECT_EQ(json["students"][2]["points"], nullptr);
  EXPECT_EQ(json["students"][2]["first_failure"]["verdict"], "pending");
  EXPECT_EQ(json["summary"]["complete"], false);
  EXPECT_EQ(json["statistics"]["mean_points"], 1.5);
}

TEST(Gradebook, AsJunitHasASuiteForEachStudent) {
  const std::string xml = RenderClass(GradebookAsJunit());
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="a" tests="2" failures="0")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="=b&#60;" tests="2" failures="1")"));
  EXPECT_THAT(xml, Not(HasSubstr("incomplete")));
  EXPECT_THAT(RenderClass(GradebookAsJunit(), /*complete=*/false),
              HasSubstr(R"(<error type="incomplete")"));
}

}  // namespace
}  // namespace blizzard::service
