#include "service/files/statement.h"

#include <gmock/gmock.h>

#include <string>

#include "service/judge/judge_case.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string Rendered(const std::string& content, const std::string& name = "a.md") {
  Files files;
  *files.Add() = MakeFile(name, content);
  *files.Add() = MakeFile("figures/a.png", "PNG");
  const absl::StatusOr<v1::File> file = RenderStatement(files);
  return file.ok() ? file->content() : std::string(file.status().message());
}

TEST(StatementTest, CarriesNoScriptAndLoadsNothing) {
  for (const char* text :
       {"<script>alert(1)</script>", "a <img src=x onerror=alert(1)>", "[a](javascript:alert(1))",
        "[a](JaVaScRiPt&#58;alert(1))", "<javascript:alert(1)>", "[a](data:text/html,x)",
        "![a](https://example.org/a.png)", "![a](javascript:alert(1))", "<style>*{}</style>",
        "![a](data:image/svg+xml,x)", "[a](x \"\\\" onclick=\\\"alert(1)\")"}) {
    EXPECT_THAT(Rendered(text),
                Not(testing::ContainsRegex(
                    "<script|<style|src=\"?[^\" ]+\"[^&]|href=\"([jJ]|data)|\" on[a-z]+=")))
        << text;
  }
}

TEST(StatementTest, KeepsWhatWasWrittenButComments) {
  EXPECT_EQ(Rendered("Use vector<int>. <!-- The trap is 0. -->\n\n<!-- So is 1. -->"),
            "<p>Use vector&lt;int&gt;.</p>\n");
  EXPECT_THAT(Rendered("| a |\n| - |\n| 1 |"), HasSubstr("<td>1</td>"));
  EXPECT_EQ(Rendered("\xEF\xBB\xBF# 합\r\n"), "<h1>합</h1>\n");
  EXPECT_THAT(Rendered("![a](figures/%61.png)"), HasSubstr("src=\"data:image/png;base64,UE5H\""));
}

TEST(StatementTest, DecodesAPicturesAddressOnceAndKeepsStrayPercentSigns) {
  EXPECT_THAT(Rendered("![a](figures%2fa.pn%67)"), HasSubstr("base64,UE5H"));
  EXPECT_THAT(Rendered("![a](%2561%-1%6x%ED%95%A9%6)"), HasSubstr("\"%61%-1%6x합%6\" is missing"));
}

TEST(StatementTest, LeavesOutACommentWhereverItStands) {
  for (const char* text :
       {"<div><!-- trap --></div>", "<br>\n<!-- trap -->", "a <!-- b -- trap -->",
        "a <!-- b\n\ntrap -->", "<!-- trap", "a ``` b\n\n<!-- trap -->\n\n```\n```",
        "$1 <!-- trap --> 2$", "\\(<!-- trap -->\\)"})
    EXPECT_THAT(Rendered(text), Not(HasSubstr("trap"))) << text;
  EXPECT_EQ(Rendered("<!-- trap --> a `<!-- b -->`"), "<p>a <code>&lt;!-- b --&gt;</code></p>\n");
}

TEST(StatementTest, KeepsFormulasAsTheyAreTyped) {
  for (const std::string text : {"$a*b*c$", R"($\{1,2\}$)", "$$a \\\\\nb_1$$", R"(\(\a\))",
                                 "$a[i](j)$", "$$\na\n- b\n+ c\n$$", "1~5 and 10~20"})
    EXPECT_EQ(Rendered(text), "<p>" + text + "</p>\n");
  EXPECT_EQ(Rendered("$$\n\n$$"), "<p>$$</p>\n<p>$$</p>\n");
  EXPECT_EQ(Rendered("$5 or *more* $6"), "<p>$5 or <em>more</em> $6</p>\n");
}

TEST(StatementTest, RefusesWhatCannotBeShown) {
  EXPECT_THAT(Rendered("a\n\n![a](b.png)"), HasSubstr("a.md:3: the picture \"b.png\" is missing"));
  EXPECT_EQ(Rendered("<script></script>", "statement.html"),
            "statement.html: a statement is a .md or a .pdf file");
  EXPECT_EQ(Rendered("<html>", "a.pdf"), "a.pdf: it is not a PDF");
  EXPECT_THAT(Rendered(std::string(300'000, 'a')), HasSubstr("it is over 256 KiB"));
}

TEST(StatementTest, ThePuzzlesExampleHasTheScoreThatItStates) {
  for (const v1::Rules rules : {v1::RULES_BOJ, v1::RULES_CODETREE}) {
    for (const bool korean : {false, true}) {
      const std::string text = ProblemOf(rules).OwnStatement(korean).markdown;
      const size_t start = text.find("5 1\n");
      v1::Case example;
      example.set_text(text.substr(start, text.find('`', start) - start));
      example.set_rules(rules);
      EXPECT_THAT(text, HasSubstr("**" + std::to_string(JudgeCase(example, 0).score()) + "**"));
      EXPECT_THAT(text, Not(HasSubstr("{")));
    }
  }
}

}  // namespace
}  // namespace blizzard::service
