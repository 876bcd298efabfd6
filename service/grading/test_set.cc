#include "service/grading/test_set.h"

#include <absl/strings/str_cat.h>
#include <fnmatch.h>

#include <algorithm>
#include <string_view>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/files/file_name.h"
#include "proto/support/status_macros.h"
#include "service/base/digest.h"
#include "service/files/composed_name.h"
#include "service/judge/cores.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

// Returns whether the case counts, and otherwise says why and counts it in `set`.
bool Validate(const v1::CaseResult& result, TestSet& set) {
  if (!HasValidInput(result)) {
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

v1::Case AsKept(const v1::Case& test, const v1::CaseResult& result) {
  v1::Case kept = ProblemOf(test).ForAssignment(test);
  kept.set_name(test.name());
  kept.set_rules(test.rules());
  *kept.mutable_source() = result.source();
  return kept;
}

void AddToDigest(const v1::Case& test, const v1::CaseResult& result, Digest& digest) {
  for (const std::string& part : {test.name(), test.text(), std::to_string(test.rules()),
                                  std::string(test.strict() ? "strict" : "")}) {
    digest.Add(part);
  }
  if (!test.has_text()) digest.Add(ProblemOf(test).AttemptKey(test));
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
  const std::optional<Rules> engine = ProblemOf(cases[0]).engine();
  if (!engine) return "";
  const bool is_boj = engine == Rules::kBoj;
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

// The length of the folders that all the tests' names start with.
size_t SharedFolderLength(const Cases& tests) {
  std::string_view shared = tests.empty() ? std::string_view() : tests[0].name();
  for (const v1::Case& test : tests)
    shared = shared.substr(0, std::ranges::mismatch(shared, test.name()).in1 - shared.begin());
  return shared.rfind('/') + 1;
}

// The ways in which a pattern may name a test: by its name or by its file's, and without the
// folders that all tests are in, such as a package's "data/".
std::vector<std::string> NamesOf(const v1::Case& test, size_t shared) {
  std::vector<std::string> names;
  for (size_t start = 0; start <= shared; start = test.name().find('/', start) + 1) {
    const std::string name = test.name().substr(start);
    const size_t number = name.find_last_not_of("0123456789");
    const bool is_part = number != std::string::npos && name[number] == '#';  // As in "all#2".
    const std::string file = is_part ? name.substr(0, number) : name;
    names.insert(names.end(), {name, file + std::string(SuffixOf(test.source().file()))});
    if (is_part) names.push_back(file);
    if (start == shared) break;
  }
  return names;
}

class Grouping {
 public:
  explicit Grouping(Cases& tests) : tests_(tests) {
    const size_t shared = SharedFolderLength(tests);
    for (v1::Case& test : tests) {
      names_.push_back(NamesOf(test, shared));
      test.mutable_source()->clear_group();
      test.mutable_source()->set_sample(false);
    }
  }

  absl::Status Add(const v1::Group& group, int pattern_index) {
    std::string pattern = ComposedName(group.tests(pattern_index));
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    if (pattern.ends_with('/')) pattern.pop_back();
    const auto matches = [&pattern](const std::string& name) {
      return fnmatch(pattern.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
    };
    const std::string origin =
        pattern_index < group.origins_size() ? group.origins(pattern_index) + ": " : "";
    bool any = false;
    for (int i = 0; i < tests_.size(); ++i) {
      if (std::ranges::none_of(names_[i], matches)) continue;
      v1::Source& source = *tests_[i].mutable_source();
      if (!source.group().empty() && source.group() != group.name()) {
        return absl::InvalidArgumentError(
            absl::StrCat(origin, "the test ", tests_[i].name(), " is in two groups, ",
                         Quoted(source.group()), " and ", Quoted(group.name())));
      }
      source.set_group(group.name());
      source.set_sample(group.visible());
      any = true;
    }
    if (any) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(origin, "the pattern ", Quoted(group.tests(pattern_index)), " of the group ",
                     Quoted(group.name()), " matches no test that counts",
                     tests_.empty() ? "" : "; their names are like " + tests_.rbegin()->name()));
  }

 private:
  Cases& tests_;
  std::vector<std::vector<std::string>> names_;
};

}  // namespace

TestSet ValidateTests(ThreadPool& pool, Cases cases) {
  // With an attempt, a bad answer file of the puzzle is a warning, and does not fail the case.
  for (v1::Case& test : cases) *test.mutable_attempt() = SkippedAttempt();
  const Results results = *JudgeCases(pool, cases, 0, [] { return false; });
  TestSet set;
  Digest digest;
  for (int i = 0; i < cases.size(); ++i) {
    if (!Validate(results[i], set)) continue;
    set.places.push_back(i);
    AddToDigest(*set.tests.Add() = AsKept(cases[i], results[i]), results[i], digest);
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
    if (&ProblemOf(test) == &ProblemOf(set.tests[0])) continue;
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

absl::StatusOr<std::vector<std::string>> AssignGroups(const v1::Marking& marking, Cases& tests) {
  std::vector<std::string> warnings;
  if (marking.groups().empty()) return warnings;
  Grouping grouping(tests);
  for (const v1::Group& group : marking.groups()) {
    for (int i = 0; i < group.tests_size(); ++i) RETURN_IF_ERROR(grouping.Add(group, i));
  }
  const auto is_left = [](const v1::Case& test) { return test.source().group().empty(); };
  if (const auto first = std::ranges::find_if(tests, is_left); first != tests.end()) {
    const int64_t others = std::ranges::count_if(tests, is_left) - 1;
    warnings.push_back(absl::StrCat("warning: the test ", first->name(),
                                    " is in no group, and is worth no points",
                                    others > 0 ? "; nor are " + Counted(others, "other") : ""));
  }
  return warnings;
}

std::string StopGroupOf(const v1::Case& test, const v1::Marking& marking) {
  const auto group = std::ranges::find(marking.groups(), test.source().group(), &v1::Group::name);
  const bool stops = group != marking.groups().end() && group->scoring() == v1::Group::SCORING_ALL;
  return stops ? group->name() : "";
}

v1::Attempt SkippedAttempt() {
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_SKIPPED);
  return attempt;
}

}  // namespace blizzard::service
