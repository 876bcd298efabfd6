#include "service/analysis/generate.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <system_error>

#include "blizzard/solver.h"
#include "blizzard/text.h"
#include "blizzard/v1/file.pb.h"
#include "blizzard/v1/report.pb.h"
#include "engine/lab/generator.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/analysis/package_texts.h"
#include "service/base/digest.h"
#include "service/problem/problem.h"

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

constexpr int kSmallGroupSize = 7;

// The most judges read the legacy format. The current one is that of 2025-09.
enum class PackageFormat : uint8_t { kLegacy, kCurrent };

// Each file's bytes, by its path in the package.
using PackageFiles = std::map<std::string, std::string>;

void AddGroup(const std::string& folder, std::vector<lab::Generated> cases, Rules rules,
              PackageFiles& files) {
  lab::SortByCost(cases);
  for (int number = 0; const auto& [name, draft] : cases) {
    for (const v1::File& file :
         CaseWithAnswer("data/" + folder + NumberedName(++number, 0, name), draft, rules))
      files[file.name()] = file.content();
  }
}

void AddCases(const lab::Recipe& recipe, PackageFiles& files) {
  std::vector<lab::Generated> large = lab::Generator(recipe).TakeDefaultSet();
  std::erase_if(large,
                [](const lab::Generated& made) { return made.draft.size <= kSmallGroupSize; });
  AddGroup("secret/large/", large, recipe.rules, files);

  lab::Recipe narrow = recipe;
  narrow.bounds.size.most = kSmallGroupSize;
  const std::vector<lab::Generated> small = lab::Generator(narrow).TakeDefaultSet();
  AddGroup("secret/small/", small, recipe.rules, files);

  // Samples are short enough to follow by hand, and give no hidden test away.
  narrow.seed = ~recipe.seed;
  narrow.families = {"overflow", "deep-chain", "random"};
  narrow.bounds.size.least = narrow.bounds.size.Nearest(5);
  narrow.bounds.spells.most = narrow.bounds.spells.Nearest(3);
  std::vector<lab::Generated> samples = lab::Generator(narrow).TakeDefaultSet();
  std::erase_if(samples, [&small](const lab::Generated& made) {
    return std::ranges::count(small, made.draft, &lab::Generated::draft) > 0;
  });
  samples.resize(std::min(samples.size(), narrow.families.size()));
  AddGroup("sample/", samples, recipe.rules, files);
}

// A UUID of version 8, the kind for one's own methods. The same cases always give the same.
std::string UuidOf(const PackageFiles& cases) {
  Digest digest;
  for (const auto& [path, bytes] : cases) digest.Add(bytes);
  const std::string hex = digest.ShortHex();
  return absl::StrCat(hex.substr(0, 8), "-", hex.substr(8, 4), "-8", hex.substr(13, 3), "-8",
                      hex.substr(17, 3), "-", hex.substr(20));
}

// `files` must hold only the cases so far.
void AddTexts(const lab::Recipe& recipe, PackageFormat format, PackageFiles& files) {
  const bool codetree = recipe.rules == Rules::kCodeTree;
  const bool legacy = format == PackageFormat::kLegacy;
  const auto& [size, spells] = recipe.bounds;
  const std::map<std::string, std::string> words = {
      {"@RULES@", codetree ? "codetree" : "boj"},
      {"@LEAST_N@", absl::StrCat(size.least)},
      {"@SMALL_N@", absl::StrCat(kSmallGroupSize)},
      {"@MOST_N@", absl::StrCat(size.most)},
      {"@LEAST_M@", absl::StrCat(spells.least)},
      {"@MOST_M@", absl::StrCat(spells.most)},
      {"@DIRECTIONS@",
       codetree ? "0 right, 1 down, 2 left, 3 up" : "1 up, 2 down, 3 left, 4 right"},
      {"@STRUCK@", codetree ? "Each scores its number." : "They score nothing."},
      {"@RAYS@", codetree ? "{1, 2, 3, 0}" : "{0, 0, 2, 3, 1}"},
      {"@SCORES_STRUCK@", codetree ? "true" : "false"},
      {"@UUID@", UuidOf(files)},
      {"@STATEMENT@", legacy ? "problem_statement" : "statement"},
      {"@SCORING@", legacy ? absl::Substitute(kScoringSection, kSmallGroupSize) : ""}};
  const auto add = [&](std::span<const PackageText> texts) {
    for (const auto& [path, text] : texts)
      files[absl::StrReplaceAll(path, words)] = absl::StrReplaceAll(text, words);
  };
  add(kSharedPackageTexts);
  if (legacy) {
    add(kLegacyPackageTexts);
  } else {
    add(kCurrentPackageTexts);
  }
}

absl::Status AddValidators(PackageFormat format, PackageFiles& files) {
  std::error_code error;
  const std::filesystem::path checker =
      std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("blizzard-check");
  std::ifstream stream(checker, std::ios::binary);
  const std::string program(std::istreambuf_iterator<char>(stream), {});
  if (program.empty())
    return absl::FailedPreconditionError("the validators need " + checker.string() +
                                         ", which cannot be read");
  for (const std::string role : {"input", "output"}) {
    const std::string folder = role == "output" && format == PackageFormat::kCurrent
                                   ? "output_validator/"
                                   : role + "_validators/blizzard/";
    files[folder + "blizzard-check"] = program;
    files[folder + "build"] = "#!/bin/sh\nchmod +x blizzard-check run\n";
    files[folder + "run"] =
        "#!/bin/sh\nexec \"$(dirname \"$0\")/blizzard-check\" kattis-" + role + " \"$@\"\n";
  }
  return absl::OkStatus();
}

// A Kattis package. Its validators are the blizzard-check that lies beside this program.
absl::StatusOr<Files> MakePackage(const lab::Recipe& recipe, PackageFormat format) {
  if (!recipe.bounds.size.Has(kSmallGroupSize) || recipe.bounds.size.most == kSmallGroupSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("a package's --size must hold ", kSmallGroupSize,
                     " for the small group, and more for the large one"));
  }
  PackageFiles files;
  AddCases(recipe, files);
  AddTexts(recipe, format, files);
  RETURN_IF_ERROR(AddValidators(format, files));
  Files package;
  for (auto& [path, bytes] : files)
    (*package.Add() = MakeFile(path, std::move(bytes)))
        .set_executable(absl::StrContains(path, "_validator"));
  return package;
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
  ASSIGN_OR_RETURN(const Rules rules, EngineFor("generate", request.rules()));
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
