#include "service/analysis/package_writer.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "blizzard/puzzle.h"
#include "blizzard/v1/file.pb.h"
#include "proto/support/status_macros.h"
#include "service/analysis/generate.h"
#include "service/analysis/package_texts.h"
#include "service/base/digest.h"

namespace blizzard::service {
namespace {

constexpr int kSmallGroupSize = 7;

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

}  // namespace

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

}  // namespace blizzard::service
