#include "service/report/json.h"

#include <utility>

#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/print/words.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"
#include "service/problem/answer_files.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

// For what a report has many of. Growing an object copies every member, and so does a braced list.
Json ObjectOf(size_t usual_keys) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(usual_keys);
  return json;
}

Json DiagnosticJson(const v1::Diagnostic& diagnostic, const v1::CaseResult& result) {
  Json json = {{"code", diagnostic.code()}, {"message", diagnostic.message()}};
  if (const std::string& file = FileOf(diagnostic, result); !file.empty()) json["file"] = file;
  for (const auto& [key, place] : {std::pair{"line", diagnostic.line()},
                                   {"row", diagnostic.row()},
                                   {"column", diagnostic.column()},
                                   {"spell", diagnostic.spell()}}) {
    if (place > 0) json[key] = place;
  }
  return json;
}

Json RunJson(const v1::RunFigures& run) {
  Json json = ObjectOf(5);
  json["cpu_seconds"] = run.cpu_seconds();
  json["wall_seconds"] = run.wall_seconds();
  json["peak_memory_kib"] = run.peak_memory_kib();
  if (run.has_exit_code()) json["exit_code"] = run.exit_code();
  if (run.has_signal()) json["signal"] = run.signal();
  if (run.exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED) {
    json["exceeded"] = EnumWord(v1::RunFigures::Limit_Name(run.exceeded()), "LIMIT_");
    json["allowed"] = run.allowed();
  }
  if (run.has_location()) json["location"] = ToJson(run.location());
  json["standard_error"] = EscapeNonUtf8(run.standard_error());
  return json;
}

void AddCheck(const v1::Check& check, Json& json) {
  if (check.line() > 0)
    json["difference"] = {
        {"line", check.line()}, {"expected", check.expected()}, {"got", check.got()}};
  if (!check.team_message().empty()) json["team_message"] = check.team_message();
  if (!check.judge_message().empty()) json["judge_message"] = check.judge_message();
}

class JsonCases final : public CaseFormat {
 public:
  explicit JsonCases(bool document) : list_("cases", document) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    list_.Add(ToJson(result), out);
  }

  void AddInFull(const v1::CaseResult& result, const v1::Case& input, std::string& out) override {
    Json json = ToJson(result);
    if (std::string text = InputText(input); !text.empty()) json["input"] = std::move(text);
    if (input.has_answer_content()) json["answer"] = ExcerptText(input.answer_content());
    list_.Add(json, out);
  }

  void Finish(const Summary& summary, std::string& out) override {
    list_.Finish({{"summary", ToJson(summary)}}, out);
  }

  std::string Ending(const Summary& summary) const override { return FinishCopy(*this, summary); }

 private:
  JsonList list_;
};

Json StatisticsJson(const v1::ClassSummary& summary) {
  Json json = {{"graded", summary.graded_count()},
               {"mean_points", PointsJson(summary.mean_points())},
               {"median_points", PointsJson(summary.median_points())},
               {"spread", Json::array()},
               {"tests", Json::array()}};
  for (const auto& count : summary.spread()) {
    json["spread"].push_back(
        {{"points", PointsJson(count.points())}, {"students", count.students()}});
  }
  for (const auto& test : summary.tests()) {
    json["tests"].push_back(
        {{"name", test.name()}, {"failed", test.failed()}, {"failure_rate", test.failure_rate()}});
  }
  return json;
}

class JsonGradebook final : public GradebookFormat {
 public:
  explicit JsonGradebook(bool document) : list_("students", document) {}

  bool ShowsCases() const override { return true; }

  void Add(const ReportRow& mark, std::string& out) override {
    const v1::Submission& row = mark.submission;
    const bool graded = !row.verdicts().empty();
    const auto if_graded = [graded](const Json& value) { return graded ? value : Json(); };
    Json json = {{"student", row.student()},
                 {"passed", if_graded(marks::PassedCount(row))},
                 {"total", if_graded(row.verdicts_size())},
                 {"points", HasMark(row) ? PointsJson(row.points()) : Json()},
                 {"max_points", row.has_points() ? PointsJson(row.max_points()) : Json()},
                 {"groups", HasMark(row) ? GroupsJson(row) : Json::array()},
                 {"late", row.late()},
                 {"site_id", row.site_id().empty() ? Json() : Json(row.site_id())},
                 {"review", nullptr},
                 {"state", StateName(row.state())},
                 {"submission", row.id()},
                 {"overridden", row.overridden()},
                 {"first_failure", nullptr}};
    if (row.has_first_failure()) {
      json["first_failure"] = {{"name", row.first_failure().name()},
                               {"verdict", VerdictName(row.first_failure().verdict())},
                               {"detail", WhyFailed(row.first_failure())}};
    } else if (!graded) {
      // A script may take null to mean that every test passed.
      json["first_failure"] = {
          {"name", ""}, {"verdict", OverallVerdict(row)}, {"detail", row.note()}};
    }
    json.update(ToJson(row.diagnosis()));
    if (row.late_deduction() > 0) json["late_deduction"] = PointsJson(row.late_deduction());
    if (row.has_review()) {
      json["review"] = {{"code", row.review().code()}, {"message", row.review().message()}};
      to_review_.push_back({{"student", row.student()}});
      to_review_.back().update(json["review"]);
    }
    if (row.has_previous_points()) {
      json["previous_points"] = PointsJson(row.previous_points());
      json["previous_max_points"] = PointsJson(row.previous_max_points());
    }
    if (row.moved()) json["moved"] = true;
    if (!row.latest_id().empty()) json["latest_submission"] = row.latest_id();
    if (!row.toolchain().empty()) json["toolchain"] = row.toolchain();
    if (row.disturbed()) json["disturbed"] = true;
    if (!row.note().empty()) json["note"] = row.note();
    if (!row.language().empty()) json["language"] = row.language();
    if (!row.batch_id().empty()) json["batch"] = row.batch_id();
    Json& cases = json["cases"] = Json::array();
    for (const v1::CaseResult& result : mark.cases) cases.push_back(ToJson(result));
    list_.Add(json, out);
  }

  void Finish(const v1::ClassSummary& summary, std::string& out) override {
    Json mistakes = Json::array();
    for (const auto& count : summary.mistakes()) {
      mistakes.push_back({{"name", count.mistake().name()},
                          {"advice", count.mistake().advice()},
                          {"students", count.students()}});
    }
    Json totals = {
        {"students", summary.student_count()}, {"full_marks", summary.full_marks_count()},
        {"tests", summary.test_count()},       {"tests_left_out", summary.tests_left_out()},
        {"complete", summary.complete()},      {"mistakes", mistakes}};
    if (!to_review_.empty()) totals["review"] = to_review_;
    for (const v1::Students& same : summary.identical())
      totals["identical"].push_back(same.names());
    for (const auto& count : summary.differing_toolchains()) {
      totals["differing_toolchains"].push_back({{"language", count.language()},
                                                {"toolchain", count.toolchain()},
                                                {"students", count.students()}});
    }
    list_.Finish({{"summary", totals}, {"statistics", StatisticsJson(summary)}}, out);
  }

  std::string Ending(const v1::ClassSummary& summary) const override {
    return FinishCopy(*this, summary);
  }

 private:
  JsonList list_;
  Json to_review_ = Json::array();
};

}  // namespace

Json ToJson(const v1::CaseResult& result) {
  Json json = ObjectOf(9);
  json["index"] = result.index();
  json["name"] = result.name();
  json["verdict"] = VerdictName(result.verdict());
  if (!result.source().group().empty()) json["group"] = result.source().group();
  if (result.has_score()) json["score"] = result.score();
  if (result.has_claimed()) json["claimed"] = result.claimed();
  if (!result.exploded().empty()) json["exploded"] = result.exploded();
  if (result.has_error()) json["error"] = DiagnosticJson(result.error(), result);
  if (result.has_check()) AddCheck(result.check(), json);
  if (result.has_run()) json["run"] = RunJson(result.run());
  Json& warnings = json["warnings"] = Json::array();
  for (const v1::Diagnostic& warning : result.warnings()) {
    warnings.push_back(DiagnosticJson(warning, result));
    warnings.back()["count"] = warning.count();
  }
  return json;
}

Json ToJson(const v1::RunFigures::Location& location) {
  Json json = {{"file", location.file()}, {"line", location.line()}};
  if (!location.function().empty()) json["function"] = location.function();
  if (!location.cause().empty()) json["cause"] = location.cause();
  return json;
}

std::unique_ptr<CaseFormat> CasesAsJson(bool lines) { return std::make_unique<JsonCases>(!lines); }

std::unique_ptr<GradebookFormat> GradebookAsJson(bool lines) {
  return std::make_unique<JsonGradebook>(!lines);
}

}  // namespace blizzard::service
