#include <absl/strings/str_cat.h>

#include <utility>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "service/judge/wording.h"
#include "service/report/format.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

std::string Explanation(const v1::CaseResult& result) {
  std::string text = VerdictWithReason(WithoutJudgeMessage(result));
  for (const std::string& warning : Warnings(result))
    absl::StrAppend(&text, "\nwarning: ", warning);
  const std::string& errors = result.run().standard_error();
  if (!errors.empty()) absl::StrAppend(&text, "\nstandard error:\n", errors);
  return PrintableLines(text);
}

Json GroupEntry(const v1::GroupPoints& group) {
  return {{"name", group.name()},
          {"score", PointsJson(group.points())},
          {"max_score", PointsJson(group.max_points())},
          {"status", group.total() > 0 && group.passed() == group.total() ? "passed" : "failed"},
          {"output", group.total() > 0 ? CountsText(group) : "not run"},
          {"visibility", "visible"}};
}

// Standard output is hidden from students, because the table printed there names every case.
Json TopLevel(double score, const std::string& output) {
  Json json = {{"score", PointsJson(score)},
               {"stdout_visibility", "hidden"},
               {"test_name_format", "text"},
               {"test_output_format", "text"}};
  if (!output.empty()) json.update({{"output", output}, {"output_format", "text"}});
  return json;
}

class Gradescope final : public CaseFormat {
 public:
  explicit Gradescope(std::string visibility) : visibility_(std::move(visibility)) {}

  void ExpectGroups() override { has_groups_ = true; }

  void Add(const v1::CaseResult& result, std::string& out) override {
    const bool passed = Passed(result.verdict());
    // One that has not been judged may yet count.
    const bool is_judged = HasValidInput(result) || result.verdict() == v1::VERDICT_INVALID_INPUT;
    const bool is_a_point = !has_groups_ && (marks::CountsTowardsMark(result) || !is_judged);
    if (!has_groups_) ungrouped_.Add(result);
    const std::string visibility = result.source().sample() ? "visible" : visibility_;
    if (result.verdict() == v1::VERDICT_SKIPPED) ++skipped_;
    // With groups it would have no points, and only keep Gradescope from showing the total.
    if (has_groups_ && visibility == "hidden") return;
    tests_.Add({{"name", NameOf(result)},
                {"score", passed && is_a_point ? 1 : 0},
                {"max_score", is_a_point ? 1 : 0},
                {"status", passed ? "passed" : "failed"},
                {"output", Explanation(result)},
                {"visibility", visibility}},
               out);
  }

  void Finish(const Summary& summary, std::string& out) override {
    for (const v1::GroupPoints& group : summary.marks().groups())
      tests_.Add(GroupEntry(group), out);
    std::string output =
        summary.complete() ? "" : "Judging did not finish, so this score is not final.";
    if (summary.feedback()) output += FeedbackText(*summary.feedback());
    if (skipped_ > 0) {
      absl::StrAppend(&output, "\nYour program was not run on ", Counted(skipped_, "test"),
                      ", because time ran out.");
    }
    const double score = (has_groups_ ? summary.marks() : ungrouped_.WithPoints()).points();
    tests_.Finish(TopLevel(score, output), out);
  }

  std::string Ending(const Summary& summary) const override { return FinishCopy(*this, summary); }

 private:
  const std::string visibility_;
  bool has_groups_ = false;
  marks::VerdictTally ungrouped_{v1::Marking()};
  JsonList tests_{"tests", /*document=*/true};
  int64_t skipped_ = 0;
};

}  // namespace

std::unique_ptr<CaseFormat> CasesForGradescope(std::string visibility) {
  return std::make_unique<Gradescope>(std::move(visibility));
}

std::string GradescopeNotice(const std::string& why, const v1::Marking& marking) {
  Json json = TopLevel(0, PrintableLines(why));
  json["tests"] = Json::array();
  const v1::Submission nothing = marks::VerdictTally(marking).WithPoints();
  for (const v1::GroupPoints& group : nothing.groups()) json["tests"].push_back(GroupEntry(group));
  return Dump(json) + '\n';
}

}  // namespace blizzard::service
