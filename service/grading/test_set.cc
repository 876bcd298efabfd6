#include "service/grading/test_set.h"

#include <algorithm>
#include <utility>

#include "blizzard/codes.h"
#include "service/base/digest.h"
#include "service/base/status_macros.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

// A correct solution may assume that none of these happens.
bool BreaksGuarantee(const v1::Diagnostic& warning) {
  const auto guarantees = {codes::kGap,      codes::kRunOfFour,  codes::kStrikePastEdge,
                           codes::kNoSpells, codes::kLargeBoard, codes::kManySpells};
  return std::ranges::count(guarantees, warning.code()) > 0;
}

// Returns whether the case counts, and otherwise says why and counts it in `tests`.
bool Validate(const v1::CaseResult& result, TestSet& tests,
              const std::function<void(std::string_view)>& say) {
  if (result.verdict() == v1::VERDICT_INVALID_INPUT) {
    ++tests.invalid;
    say("the test " + NameOf(result) + " is invalid: " + WhyFailed(result));
    return false;
  }
  const auto broken = std::ranges::find_if(result.warnings(), BreaksGuarantee);
  if (broken != result.warnings().end()) {
    ++tests.left_out;
    say("warning: the test " + NameOf(result) +
        " is outside the contest's guarantees, and is left out of the marks: " +
        Describe(*broken, FileOf(*broken, result)));
    return false;
  }
  for (const std::string& warning : Warnings(result)) say("warning: " + warning);
  return true;
}

void Keep(v1::Case test, bool warned, Chunk& chunk, Digest& digest) {
  // A faulty answer file is reported once, and not again for every student.
  test.clear_attempt();
  test.clear_answer();
  test.clear_answer_warning();
  for (const std::string& part : {test.name(), test.text(), std::to_string(test.rules()),
                                  std::string(test.strict() ? "strict" : "")}) {
    digest.Add(part);
  }
  // A stored warning names its line, so it is untrue of a test that has moved within its file.
  if (warned && test.source().first_line() > 1)
    digest.Add(std::to_string(test.source().first_line()));
  *chunk.cases.Add() = std::move(test);
}

}  // namespace

absl::StatusOr<TestSet> ValidateTests(const ChunkSource& cases, const JudgeCall& judge,
                                      const std::function<void(std::string_view)>& say) {
  ASSIGN_OR_RETURN(std::vector<Chunk> all, ReadAllChunks(cases));
  // An empty attempt makes a bad answer file a warning, where it would otherwise fail the case.
  for (Chunk& chunk : all) {
    for (v1::Case& test : chunk.cases) test.mutable_attempt();
  }
  TestSet tests;
  std::vector<bool> counts;
  std::vector<bool> warned;
  RETURN_IF_ERROR(judge(SourceOf(all), [&](const Results& results, double /*progress*/) {
    for (const v1::CaseResult& result : results) {
      counts.push_back(Validate(result, tests, say));
      warned.push_back(!std::ranges::all_of(result.warnings(), &v1::Diagnostic::in_answer_file));
    }
    return absl::OkStatus();
  }));

  Digest digest;
  size_t index = 0;
  for (Chunk& chunk : all) {
    Chunk kept;
    for (v1::Case& test : chunk.cases) {
      if (counts[index]) Keep(std::move(test), warned[index], kept, digest);
      ++index;
    }
    tests.size += kept.cases.size();
    if (!kept.cases.empty()) tests.chunks.push_back(std::move(kept));
  }
  if (!tests.chunks.empty()) tests.chunks.back().last = true;
  tests.digest = digest.Hex();
  return tests;
}

}  // namespace blizzard::service
