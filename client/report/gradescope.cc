#include <absl/strings/str_cat.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "client/report/format.h"
#include "client/report/json.h"
#include "client/report/wording.h"
#include "engine/text/utf8.h"

namespace blizzard::client {
namespace {

std::string Explanation(const v1::CaseResult& result) {
  std::string text = VerdictWithReason(result);
  for (const std::string& warning : Warnings(result))
    absl::StrAppend(&text, "\nwarning: ", warning);
  const std::string& errors = result.run().standard_error();
  if (!errors.empty()) absl::StrAppend(&text, "\nstandard error:\n", errors);
  return PrintableLines(text);
}

class Gradescope final : public Format {
 public:
  explicit Gradescope(std::string visibility) : visibility_(std::move(visibility)) {}

  void Add(const v1::CaseResult& result, std::string& out) override {
    const bool passed = Passed(result.verdict());
    // A case that has no right answer is the test's fault, and must not cost a point.
    const bool counts = result.verdict() != v1::VERDICT_INVALID_INPUT || result.has_score();
    out += std::exchange(started_, true) ? ",\n" : "{\"tests\":[\n";
    out += Dump({{"name", NameOf(result)},
                 {"score", passed ? 1 : 0},
                 {"max_score", counts ? 1 : 0},
                 {"status", passed ? "passed" : "failed"},
                 {"output", Explanation(result)},
                 {"visibility", result.source().sample() ? "visible" : visibility_}});
  }

  // The table that goes to standard output names every case, so students must not see that.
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

std::unique_ptr<Format> GradescopeFormat(std::string visibility) {
  return std::make_unique<Gradescope>(std::move(visibility));
}

}  // namespace blizzard::client
