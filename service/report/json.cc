#include "service/report/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/text/utf8.h"
#include "service/grading/diagnosis.h"
#include "service/judge/wording.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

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
  Json json = {{"cpu_seconds", run.cpu_seconds()},
               {"wall_seconds", run.wall_seconds()},
               {"peak_memory_kib", run.peak_memory_kib()}};
  if (run.has_exit_code()) json["exit_code"] = run.exit_code();
  if (run.has_signal()) json["signal"] = run.signal();
  if (run.exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED) {
    json["exceeded"] = LimitName(run.exceeded());
    json["allowed"] = run.allowed();
  }
  json["standard_error"] = EscapeNonUtf8(run.standard_error());
  return json;
}

// Writes objects as they arrive: one on each line, or else as the list `key` in a document. The
// document's summary comes after the list, so that the list need not be held in memory.
class JsonList {
 public:
  JsonList(const std::string& key, bool document)
      : start_("{\"" + key + "\":["), document_(document) {}

  void Add(const Json& json, std::string& out) {
    if (document_) out += std::exchange(started_, true) ? ",\n" : start_ + '\n';
    out += Dump(json);
    if (!document_) out += '\n';
  }

  void Finish(const Json& summary, std::string& out) const {
    if (document_) out += (started_ ? "\n" : start_) + "],\"summary\":" + Dump(summary) + "}\n";
  }

 private:
  const std::string start_;
  const bool document_;
  bool started_ = false;
};

class JsonCases final : public CaseFormat {
 public:
  explicit JsonCases(bool document) : list_("cases", document) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    list_.Add(ToJson(result), out);
  }

  void AddInFull(const v1::CaseResult& result, const v1::Case& input, std::string& out) override {
    Json json = ToJson(result);
    if (std::string text = InputText(input); !text.empty()) json["input"] = std::move(text);
    list_.Add(json, out);
  }

  void Finish(const Summary& summary, std::string& out) override {
    list_.Finish(ToJson(summary), out);
  }

 private:
  JsonList list_;
};

class JsonGradebook final : public GradebookFormat {
 public:
  explicit JsonGradebook(bool document) : list_("students", document) {}

  void Add(const Mark& mark, std::string& out) override {
    Json json = {{"student", mark.student},
                 {"passed", mark.summary.passed()},
                 {"total", mark.summary.total()},
                 {"first_failure", nullptr}};
    if (const v1::CaseResult* const first = mark.first_failure()) {
      json["first_failure"] = {{"name", first->name()},
                               {"verdict", VerdictName(first->verdict())},
                               {"detail", WhyFailed(*first)}};
    }
    json["mistakes"] = ToJson(mark.summary.mistakes());
    if (!mark.language.empty()) json["language"] = mark.language;
    if (!mark.batch.empty()) json["batch"] = mark.batch;
    for (const v1::CaseResult& result : mark.cases) json["cases"].push_back(ToJson(result));
    list_.Add(json, out);
  }

  void Finish(const ClassSummary& summary, std::string& out) override {
    Json mistakes = Json::array();
    for (const auto& [mistake, students] : summary.mistakes) {
      mistakes.push_back(
          {{"name", mistake->name}, {"advice", mistake->advice}, {"students", students}});
    }
    list_.Finish({{"students", summary.students},
                  {"full_marks", summary.full_marks},
                  {"tests", summary.tests},
                  {"tests_left_out", summary.tests_left_out},
                  {"complete", summary.complete},
                  {"mistakes", mistakes}},
                 out);
  }

 private:
  JsonList list_;
};

}  // namespace

Json ToJson(const v1::CaseResult& result) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(9);  // Growing would copy every member.
  json["index"] = result.index();
  json["name"] = result.name();
  json["verdict"] = VerdictName(result.verdict());
  if (result.has_score()) json["score"] = result.score();
  if (result.has_claimed()) json["claimed"] = result.claimed();
  if (!result.exploded().empty()) json["exploded"] = result.exploded();
  if (result.has_error()) json["error"] = DiagnosticJson(result.error(), result);
  if (result.has_run()) json["run"] = RunJson(result.run());
  Json& warnings = json["warnings"] = Json::array();
  for (const v1::Diagnostic& warning : result.warnings()) {
    warnings.push_back(DiagnosticJson(warning, result));
    warnings.back()["count"] = warning.count();
  }
  return json;
}

Json ToJson(const Summary& summary) {
  Json verdicts;
  for (const v1::Verdict verdict : AllVerdicts()) {
    verdicts[VerdictName(verdict)] = summary.count(verdict);
  }
  return {
      {"total", summary.total()},        {"passed", summary.passed()},
      {"failed", summary.failed()},      {"nothing_to_compare", summary.count(v1::VERDICT_SOLVED)},
      {"warned", summary.warned()},      {"complete", summary.complete()},
      {"verdicts", std::move(verdicts)}, {"mistakes", ToJson(summary.mistakes())}};
}

Json ToJson(const Mistakes& mistakes) {
  Json list = Json::array();
  for (const lab::Mistake* mistake : mistakes) {
    list.push_back({{"name", mistake->name}, {"advice", mistake->advice}});
  }
  return list;
}

std::string Dump(const Json& json) {
  const auto dump = [&json](bool ascii) {
    return json.dump(-1, ' ', ascii, Json::error_handler_t::replace);
  };
  // JSON escapes only the control characters below the space. If the text has others that could
  // steer a terminal, everything beyond ASCII is escaped.
  std::string text = dump(false);
  const bool plain = std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x7F; });
  return plain || Printable(text) == text ? text : dump(true);
}

std::unique_ptr<CaseFormat> CasesAsJson(bool lines) { return std::make_unique<JsonCases>(!lines); }

std::unique_ptr<GradebookFormat> GradebookAsJson(bool lines) {
  return std::make_unique<JsonGradebook>(!lines);
}

}  // namespace blizzard::service
