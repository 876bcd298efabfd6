#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <utility>

#include "service/judge/wording.h"
#include "service/report/format.h"
#include "service/report/xml.h"

namespace blizzard::service {
namespace {

constexpr int kCasesInSuite = 1000;

std::string FaultElement(const char* tag, const std::string& type, const std::string& detail) {
  const std::string text = EscapeXml(detail);
  return absl::StrFormat(R"(<%s type="%s" message="%s">%s</%s>)", tag, type, text, text, tag);
}

// Opens the document. `attributes` are those of its only suite, if it is known to have just one.
std::string JunitStart(const std::string& attributes) {
  return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"blizzard\"",
                      attributes, ">\n");
}

constexpr const char* kJunitEnd = "</testsuites>\n";

// JUnit puts a suite's counts before its cases, so the cases are held until the suite is written.
class JunitSuite {
 public:
  void Add(const std::string& group, const v1::CaseResult& result) {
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

  // Adds an error, so that a tool which reads only this report does not take unfinished judging for
  // a pass.
  void AddIncomplete(const std::string& detail) {
    ++errors_;
    AddCase("blizzard.run", "judging did not finish", 0,
            FaultElement("error", "incomplete", detail));
  }

  // Adds the points, where they are more than a count of the cases, and what a person must know.
  void AddMarks(const v1::Submission& marks) {
    std::string list;
    const auto add = [&list](const std::string& name, const std::string& value) {
      absl::StrAppendFormat(&list, R"(<property name="%s" value="%s"/>)", EscapeXml(name),
                            EscapeXml(value));
    };
    if (marks.has_points() && !marks.has_review() &&
        (marks.late() || marks.overridden() || !marks.groups().empty())) {
      add("points", PointsText(marks.points()));
      add("max_points", PointsText(marks.max_points()));
      for (const auto& group : marks.groups())
        add("points: " + group.name(), PointsText(group.points()));
    }
    if (marks.late()) add("late", "true");
    if (marks.overridden()) add("overridden", "true");
    if (marks.has_review()) add("review", marks.review().code());
    if (!list.empty()) properties_ = "<properties>" + list + "</properties>\n";
  }

  int tests() const { return tests_; }
  std::string Attributes() const {
    return absl::StrFormat(R"( tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f")",
                           tests_, failures_, errors_, skipped_, seconds_);
  }

  std::string Text(const std::string& name) const {
    return absl::StrCat("<testsuite name=\"", EscapeXml(name), "\"", Attributes(), ">\n",
                        properties_, cases_, "</testsuite>\n");
  }

 private:
  // In JUnit's terms, a failure is the fault of the answer or the solution, and an error kept the
  // case from being judged.
  std::string Fault(const v1::CaseResult& result) {
    const v1::Verdict verdict = KnownVerdict(result.verdict());
    if (Passed(verdict)) return "";
    const std::string type = VerdictName(verdict);
    if (verdict == v1::VERDICT_PENDING || verdict == v1::VERDICT_CANCELLED ||
        verdict == v1::VERDICT_SKIPPED) {
      ++skipped_;
      return absl::StrFormat(R"(<skipped message="%s"/>)", type);
    }
    const bool error = verdict == v1::VERDICT_INVALID_INPUT || verdict == v1::VERDICT_JUDGE_ERROR;
    ++(error ? errors_ : failures_);
    return FaultElement(error ? "error" : "failure", type, VerdictWithReason(result));
  }

  void AddCase(const std::string& group, const std::string& name, double seconds,
               const std::string& inside) {
    ++tests_;
    seconds_ += seconds;
    absl::StrAppendFormat(&cases_, R"(<testcase classname="%s" name="%s" time="%.3f")",
                          EscapeXml(group), EscapeXml(name), seconds);
    cases_ += inside.empty() ? "/>\n" : ">" + inside + "</testcase>\n";
  }

  std::string properties_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
  double seconds_ = 0;
};

class JunitCases final : public CaseFormat {
 public:
  void Add(const v1::CaseResult& result, std::string& out) override {
    suite_.Add("blizzard", result);
    if (suite_.tests() == kCasesInSuite) WriteSuite(/*last=*/false, out);
  }

  void Finish(const Summary& summary, std::string& out) override {
    if (!summary.complete()) suite_.AddIncomplete(summary.Sentence());
    suite_.AddMarks(summary.marks());
    if (suite_.tests() > 0 || suites_ == 0) WriteSuite(/*last=*/true, out);
    out += kJunitEnd;
  }

  std::string Ending(const Summary& summary) const override { return FinishCopy(*this, summary); }

 private:
  void WriteSuite(bool last, std::string& out) {
    if (++suites_ == 1) out += JunitStart(last ? suite_.Attributes() : "");
    out += std::exchange(suite_, {})
               .Text(suites_ > 1 ? absl::StrCat("blizzard ", suites_) : "blizzard");
  }

  JunitSuite suite_;
  int suites_ = 0;
};

class JunitGradebook final : public GradebookFormat {
 public:
  bool ShowsCases() const override { return true; }

  void Add(const ReportRow& mark, std::string& out) override {
    JunitSuite suite;
    const v1::Submission& row = mark.submission;
    for (const v1::CaseResult& result : mark.cases) suite.Add(row.student(), result);
    suite.AddMarks(row);
    if (mark.cases.empty() && !row.overridden()) {
      suite.AddIncomplete(row.has_points() ? "its batch has been deleted"
                                           : StateName(row.state()) + ' ' + row.note());
    }
    out += std::exchange(start_, "") + suite.Text(row.student());
  }

  void Finish(const v1::ClassSummary& summary, std::string& out) override {
    out += start_;
    if (!summary.complete()) {
      JunitSuite suite;
      suite.AddIncomplete(Sentence(summary));
      out += suite.Text("blizzard");
    }
    out += kJunitEnd;
  }

  std::string Ending(const v1::ClassSummary& summary) const override {
    return FinishCopy(*this, summary);
  }

 private:
  std::string start_ = JunitStart("");
};

}  // namespace

std::unique_ptr<CaseFormat> CasesAsJunit() { return std::make_unique<JunitCases>(); }
std::unique_ptr<GradebookFormat> GradebookAsJunit() { return std::make_unique<JunitGradebook>(); }

}  // namespace blizzard::service
