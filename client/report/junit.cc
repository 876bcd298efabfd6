#include "client/report/junit.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <utility>

#include "client/report/format.h"
#include "client/report/wording.h"
#include "client/report/xml.h"

namespace blizzard::client {
namespace {

constexpr int kCasesInSuite = 1000;

std::string FaultElement(const char* tag, const std::string& type, const std::string& detail) {
  const std::string text = EscapeXml(detail);
  return absl::StrFormat(R"(<%s type="%s" message="%s">%s</%s>)", tag, type, text, text, tag);
}

class Junit final : public Format {
 public:
  void Add(const v1::CaseResult& result, std::string& out) override {
    suite_.Add("blizzard", result);
    if (suite_.tests() == kCasesInSuite) WriteSuite(/*last=*/false, out);
  }

  void Finish(const Summary& summary, std::string& out) override {
    if (!summary.complete()) suite_.AddIncomplete(summary.Sentence());
    if (suite_.tests() > 0 || suites_ == 0) WriteSuite(/*last=*/true, out);
    out += kJunitEnd;
  }

 private:
  void WriteSuite(bool last, std::string& out) {
    if (++suites_ == 1) out += JunitStart(last ? suite_.Attributes() : "");
    out += std::exchange(suite_, {})
               .Text(suites_ > 1 ? absl::StrCat("blizzard ", suites_) : "blizzard");
  }

  JunitSuite suite_;
  int suites_ = 0;
};

}  // namespace

std::string JunitStart(const std::string& attributes) {
  return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"blizzard\"",
                      attributes, ">\n");
}

void JunitSuite::Add(const std::string& group, const v1::CaseResult& result) {
  std::string inside = Fault(result);
  const auto add = [&inside](const char* tag, const std::string& text) {
    if (!text.empty()) absl::StrAppend(&inside, "<", tag, ">", EscapeXml(text), "</", tag, ">");
  };
  std::string warnings;
  for (const std::string& warning : Warnings(result)) warnings += "warning: " + warning + '\n';
  add("system-out", warnings);
  add("system-err", result.run().standard_error());
  AddCase(group, NameOf(result), result.run().cpu_seconds(), inside);
}

void JunitSuite::AddIncomplete(const std::string& detail) {
  ++errors_;
  AddCase("blizzard.run", "judging did not finish", 0, FaultElement("error", "incomplete", detail));
}

std::string JunitSuite::Attributes() const {
  return absl::StrFormat(R"( tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f")",
                         tests_, failures_, errors_, skipped_, seconds_);
}

std::string JunitSuite::Text(const std::string& name) const {
  return absl::StrCat("<testsuite name=\"", EscapeXml(name), "\"", Attributes(), ">\n", cases_,
                      "</testsuite>\n");
}

// A failure is a wrong answer or a solution's fault. An error kept the case from being judged.
std::string JunitSuite::Fault(const v1::CaseResult& result) {
  const v1::Verdict verdict = Known(result.verdict());
  if (Passed(verdict)) return "";
  const std::string type = VerdictName(verdict);
  if (verdict == v1::VERDICT_PENDING || verdict == v1::VERDICT_CANCELLED) {
    ++skipped_;
    return absl::StrFormat(R"(<skipped message="%s"/>)", type);
  }
  const bool error = verdict == v1::VERDICT_INVALID_INPUT || verdict == v1::VERDICT_JUDGE_ERROR;
  ++(error ? errors_ : failures_);
  return FaultElement(error ? "error" : "failure", type, VerdictWithReason(result));
}

void JunitSuite::AddCase(const std::string& group, const std::string& name, double seconds,
                         const std::string& inside) {
  ++tests_;
  seconds_ += seconds;
  absl::StrAppendFormat(&cases_, R"(<testcase classname="%s" name="%s" time="%.3f")",
                        EscapeXml(group), EscapeXml(name), seconds);
  cases_ += inside.empty() ? "/>\n" : ">" + inside + "</testcase>\n";
}

std::unique_ptr<Format> JunitFormat() { return std::make_unique<Junit>(); }

}  // namespace blizzard::client
