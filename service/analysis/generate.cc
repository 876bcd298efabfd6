#include "service/analysis/generate.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "blizzard/v1/report.pb.h"
#include "engine/lab/generator.h"
#include "engine/text/range.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/analysis/package_writer.h"

namespace blizzard::service {
namespace {

constexpr int kGeneratedTogether = 100;

absl::StatusOr<Range> RangeOf(const char* flag, const std::string& text, Range allowed) {
  if (const std::optional<Range> range = Range::Parse(text, allowed)) return *range;
  return absl::InvalidArgumentError(absl::StrCat(flag, ": ", Quoted(text),
                                                 " is not an integer from ", allowed.least, " to ",
                                                 allowed.most, ", or a range such as 3-7"));
}

absl::Status SendCases(const lab::Recipe& recipe, int count, const ReportSink& sink) {
  lab::Generator generator(recipe);
  int made = 0;
  do {
    std::vector<lab::Generated> cases =
        count > 0 ? generator.Take(std::min(count - made, kGeneratedTogether))
                  : generator.TakeDefaultSet();
    if (cases.empty()) break;
    lab::SortByCost(cases);
    const int after = made + static_cast<int>(cases.size());
    v1::Report part =
        ProgressPart(static_cast<double>(after) / std::max(count, 1), after, "written");
    for (const auto& [name, draft] : cases)
      part.mutable_files()->MergeFrom(
          CaseWithAnswer(NumberedName(++made, count, name), draft, recipe.rules));
    RETURN_IF_ERROR(sink(part));
  } while (made < count);
  if (made == 0)
    return absl::InvalidArgumentError("those families have no case with that --size and --spells");
  if (made < count) NotesTo(sink)("found no more different cases of that kind");
  return sink(LastPart(v1::OUTCOME_PASSED));
}

}  // namespace

absl::StatusOr<Bounds> BoundsOf(const v1::SizeLimits& limits, Rules rules) {
  Bounds bounds = Bounds::Under(rules);
  if (!limits.size().empty()) {
    ASSIGN_OR_RETURN(const Range sizes, RangeOf("--size", limits.size(), Bounds().size));
    bounds.size = {sizes.least | 1, (sizes.most - 1) | 1};
    if (bounds.size.least > bounds.size.most)
      return absl::InvalidArgumentError("--size: a board's size must be odd");
  }
  if (!limits.spells().empty()) {
    ASSIGN_OR_RETURN(bounds.spells, RangeOf("--spells", limits.spells(), Bounds().spells));
  }
  return bounds;
}

void NoteInferredLimit(const v1::SizeLimits& limits, Rules rules, const MessageSink& say) {
  if (rules != Rules::kCodeTree || !limits.size().empty()) return;
  say(absl::StrCat(
      "keeping to N <= ", kCodeTreeMaxSize,
      ", a limit inferred from programs that CodeTree accepted; --size 3-49 lifts it"));
}

Files CaseWithAnswer(const std::string& stem, const lab::EditableCase& draft, Rules rules) {
  const Puzzle puzzle = draft.ToPuzzle(rules);
  Files pair;
  *pair.Add() = MakeFile(stem + ".in", WriteCase(puzzle));
  *pair.Add() = MakeFile(stem + ".ans", std::to_string(Solve(puzzle).score) + '\n');
  return pair;
}

std::string NumberedName(int64_t number, int64_t most, const std::string& name) {
  const int digits = std::max(3, static_cast<int>(std::to_string(most).size()));
  return absl::StrFormat("%0*d-%s", digits, number, name);
}

absl::Status Generate(const v1::GenerateRequest& request, const ReportSink& sink) {
  if (request.count() < 0 || request.count() > kMaxGenerated || request.seed() < 0 ||
      !v1::Rules_IsValid(request.rules()))
    return absl::InvalidArgumentError("count, seed or rules is out of its range");
  const std::vector<std::string> known = lab::FamilyNames();
  for (const std::string& family : request.families()) {
    if (std::ranges::count(known, family) == 0)
      return absl::InvalidArgumentError("--family: " + Quoted(family) + " is not one of " +
                                        absl::StrJoin(known, ", "));
  }
  const Rules rules = RulesOf(request);
  ASSIGN_OR_RETURN(const Bounds bounds, BoundsOf(request.limits(), rules));
  const lab::Recipe recipe = {static_cast<uint64_t>(request.has_seed() ? request.seed() : 1),
                              rules,
                              {request.families().begin(), request.families().end()},
                              bounds};
  NoteInferredLimit(request.limits(), rules, NotesTo(sink));
  const std::string& format = request.package_format();
  if (format.empty()) return SendCases(recipe, request.count(), sink);
  if ((format != "legacy" && format != "2025-09") || request.count() > 0 ||
      !recipe.families.empty())
    return absl::InvalidArgumentError(
        "package_format is legacy or 2025-09, and takes no count or families");
  v1::Report whole = LastPart(v1::OUTCOME_PASSED);
  ASSIGN_OR_RETURN(
      *whole.mutable_files(),
      MakePackage(recipe, format == "legacy" ? PackageFormat::kLegacy : PackageFormat::kCurrent));
  return sink(whole);
}

}  // namespace blizzard::service
