#include "service/grading/test_set.h"

#include <algorithm>

#include "blizzard/codes.h"
#include "service/base/digest.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

// A correct solution may assume that none of these happens.
bool BreaksGuarantee(const v1::Diagnostic& warning) {
  const auto guarantees = {codes::kGap,      codes::kRunOfFour,  codes::kStrikePastEdge,
                           codes::kNoSpells, codes::kLargeBoard, codes::kManySpells};
  return std::ranges::count(guarantees, warning.code()) > 0;
}

// Returns whether the case counts, and otherwise says why and counts it in `set`.
bool Validate(const v1::CaseResult& result, TestSet& set) {
  if (!result.has_score()) {
    set.notes.push_back("the test " + NameOf(result) + " is invalid: " + WhyFailed(result));
    if (set.invalid++ == 0) set.first_invalid = set.notes.back();
    return false;
  }
  const auto broken = std::ranges::find_if(result.warnings(), BreaksGuarantee);
  if (broken != result.warnings().end()) {
    ++set.left_out;
    set.notes.push_back("warning: the test " + NameOf(result) +
                        " is outside the contest's guarantees, and is left out of the marks: " +
                        Describe(*broken, FileOf(*broken, result)));
    return false;
  }
  for (const std::string& warning : Warnings(result)) set.notes.push_back("warning: " + warning);
  return true;
}

// A faulty answer file is reported once, and not again for every student.
v1::Case WithoutAnswer(const v1::Case& test, const v1::CaseResult& result) {
  v1::Case kept;
  kept.set_name(test.name());
  kept.set_text(InputText(test));
  kept.set_rules(test.rules());
  kept.set_strict(test.strict());
  *kept.mutable_source() = result.source();
  return kept;
}

void AddToDigest(const v1::Case& test, const v1::CaseResult& result, Digest& digest) {
  for (const std::string& part : {test.name(), test.text(), std::to_string(test.rules()),
                                  std::string(test.strict() ? "strict" : "")}) {
    digest.Add(part);
  }
  // A stored warning names its line, so it is untrue of a test that has moved within its file.
  const bool warned = !std::ranges::all_of(result.warnings(), &v1::Diagnostic::in_answer_file);
  if (warned && test.source().first_line() > 1)
    digest.Add(std::to_string(test.source().first_line()));
}

}  // namespace

TestSet ValidateTests(ThreadPool& pool, Cases cases) {
  // An empty attempt makes a bad answer file a warning, where it would otherwise fail the case.
  for (v1::Case& test : cases) test.mutable_attempt()->Clear();
  const Results results = *JudgeCases(pool, cases, 0, [] { return false; });
  TestSet set;
  Digest digest;
  for (int i = 0; i < cases.size(); ++i) {
    if (!Validate(results[i], set)) continue;
    AddToDigest(*set.tests.Add() = WithoutAnswer(cases[i], results[i]), results[i], digest);
  }
  set.digest = digest.Hex();
  return set;
}

}  // namespace blizzard::service
