#include <absl/strings/str_cat.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "engine/text/utf8.h"
#include "service/judge/wording.h"
#include "service/report/format.h"
#include "service/report/json.h"

namespace blizzard::service {
namespace {

std::string Explanation(const v1::CaseResult& result) {
  std::string text = VerdictWithReason(result);
  for (const std::string& warning : Warnings(result))
    absl::StrAppend(&text, "\nwarning: ", warning);
  const std::string& errors = result.run().standard_error();
  if (!errors.empty()) absl::StrAppend(&text, "\nstandard error:\n", errors);
  return PrintableLines(text);
}

class Gradescope final : public CaseFormat {
 public:
  explicit Gradescope(std::string visibility) : visibility_(std::move(visibility)) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    const bool passed = Passed(result.verdict());
    // An invalid test has no score, so it must not cost the student a point.
    const bool counts = result.verdict() != v1::VERDICT_INVALID_INPUT || result.has_score();
    out += std::exchange(started_, true) ? ",\n" : "{\"tests\":[\n";
    out += Dump({{"name", NameOf(result)},
                 {"score", passed ? 1 : 0},
                 {"max_score", counts ? 1 : 0},
                 {"status", passed ? "passed" : "failed"},
                 {"output", Explanation(result)},
                 {"visibility", result.source().sample() ? "visible" : visibility_}});
  }

  // Standard output is hidden from students, because the table printed there names every case.
  void Finish(const Summary& summary, std::string& out) override {
    Json rest = {{"score", summary.passed()},
                 {"stdout_visibility", "hidden"},
                 {"test_name_format", "text"},
                 {"test_output_format", "text"}};
    if (!summary.complete()) rest["output"] = "Judging did not finish, so this score is not final.";
    absl::StrAppend(&out, started_ ? "\n" : "{\"tests\":[", "],", Dump(rest).substr(1), "\n");
  }

 private:
  const std::string visibility_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<CaseFormat> CasesForGradescope(std::string visibility) {
  return std::make_unique<Gradescope>(std::move(visibility));
}

}  // namespace blizzard::service
