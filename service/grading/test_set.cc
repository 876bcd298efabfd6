#include "service/grading/test_set.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/text/counted.h"
#include "proto/conversions.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/grading/groups.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"

namespace blizzard::service {
namespace {

// Returns whether the case counts, and otherwise says why and counts it in `set`.
bool Validate(const v1::CaseResult& result, TestSet& set) {
  if (!result.has_score()) {
    set.notes.push_back("the test " + NameOf(result) + " is invalid: " + WhyFailed(result));
    if (set.invalid++ == 0) set.first_invalid = set.notes.back();
    return false;
  }
  if (const v1::Diagnostic* const broken = marks::BrokenGuarantee(result)) {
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

// How the answer files compare with the engine, on the tests that would count.
struct Agreement {
  int answers = 0;
  int disagreeing = 0;
  int invalid = 0;

  Agreement(const Cases& cases, const Results& results) {
    for (int i = 0; i < cases.size(); ++i) {
      if (!results[i].has_score()) ++invalid;
      if (!marks::CountsTowardsMark(results[i]) || !cases[i].has_expected_score()) continue;
      ++answers;
      if (cases[i].expected_score() != results[i].score()) ++disagreeing;
    }
  }

  bool is_full() const { return answers > 0 && disagreeing == 0 && invalid == 0; }
};

// One wrong answer file is a slip, and the engine overrules it. Many mean that the students have
// solved another puzzle than the engine does. Leaves `cases` under the other rules.
std::string WhyRulesAreWrong(ThreadPool& pool, Cases& cases, const Results& results) {
  const Agreement here(cases, results);
  if (here.disagreeing == 0 && here.invalid == 0) return "";
  const bool is_boj = RulesOf(cases[0]) == Rules::kBoj;
  for (v1::Case& test : cases) test.set_rules(ToProto(is_boj ? Rules::kCodeTree : Rules::kBoj));
  const bool others_fit =
      Agreement(cases, *JudgeCases(pool, cases, 0, [] { return false; })).is_full();
  const bool most_disagree = here.disagreeing > 1 && 2 * here.disagreeing > here.answers;
  if (!others_fit && !most_disagree) return "";
  return absl::StrCat(
      here.disagreeing == 0
          ? "some tests are invalid"
          : absl::StrCat(here.disagreeing, " of ", Counted(here.answers, "answer"),
                         " differ from the right ones"),
      " under the rules ", is_boj ? "boj" : "codetree",
      others_fit ? "; all fit --rules " : ", and they do not fit --rules ",
      is_boj ? "codetree" : "boj",
      others_fit ? "" : " either; correct the answer files, or remove them to go by the engine");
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
    set.places.push_back(i);
    AddToDigest(*set.tests.Add() = WithoutAnswer(cases[i], results[i]), results[i], digest);
  }
  set.digest = digest.Hex();
  set.wrong_rules = WhyRulesAreWrong(pool, cases, results);
  if (set.invalid > 0 && !set.wrong_rules.empty())
    set.notes.insert(set.notes.begin(), set.wrong_rules);
  return set;
}

absl::StatusOr<std::vector<std::string>> PrepareForMarking(const v1::Marking& marking,
                                                           TestSet& set) {
  if (!set.wrong_rules.empty())
    return absl::InvalidArgumentError("nobody can be graded by these tests: " + set.wrong_rules);
  if (set.tests.empty()) return absl::InvalidArgumentError("no test is left to grade by");
  for (const v1::Case& test : set.tests) {
    if (RulesOf(test) == RulesOf(set.tests[0])) continue;
    return absl::InvalidArgumentError("the test " + test.name() +
                                      " has other rules than the first");
  }
  return AssignGroups(marking, set.tests);
}

absl::StatusOr<std::vector<std::string>> PrepareForMarking(const v1::Marking& marking,
                                                           Cases& cases) {
  ThreadPool pool(Cores());
  TestSet set = ValidateTests(pool, cases);
  ASSIGN_OR_RETURN(std::vector<std::string> warnings, PrepareForMarking(marking, set));
  if (set.left_out > 0) {
    warnings.push_back(absl::StrCat("warning: the points leave out ", Counted(set.left_out, "test"),
                                    " outside the contest's guarantees"));
  }
  if (marking.groups().empty()) return warnings;
  for (v1::Case& test : cases) test.mutable_source()->set_sample(false);
  for (int i = 0; i < set.tests.size(); ++i) {
    v1::Source& source = *cases[set.places[i]].mutable_source();
    source.set_group(set.tests[i].source().group());
    source.set_sample(set.tests[i].source().sample());
  }
  return warnings;
}

}  // namespace blizzard::service
