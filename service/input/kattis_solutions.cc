#include "service/input/kattis_solutions.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/files/yaml_file.h"
#include "service/input/source_reader.h"

namespace blizzard::service {
namespace {

using Expectation = JurySolution::Expectation;
using Expectations = std::multimap<std::string, Expectation>;  // By a pattern for solutions' paths.

Expectations OfFolders(bool is_legacy) {
  constexpr unsigned kRight = JurySolution::kRight;
  constexpr unsigned kWrong = JurySolution::kWrong;
  constexpr unsigned kSlow = JurySolution::kSlow;
  constexpr unsigned kCrashed = JurySolution::kCrashed;
  return {{"accepted", {.permitted = kRight}},
          {"partially_accepted", {.required = kRight}},
          {"partially_accepted", {.required = JurySolution::kFailed}},
          {"rejected", {.required = JurySolution::kFailed}},
          {"wrong_answer", {kRight | kWrong, kWrong}},
          {"time_limit_exceeded", {kRight | kSlow | (is_legacy ? kWrong : 0), kSlow}},
          {"run_time_error", {kRight | kCrashed | (is_legacy ? kWrong | kSlow : 0), kCrashed}},
          {"brute_force", {kRight | kSlow | kCrashed, kSlow | kCrashed}}};
}

void ReadVerdicts(YamlFile& file, const YamlEntry& list, unsigned& verdicts) {
  static const std::map<std::string, unsigned> kBits = {{"AC", JurySolution::kRight},
                                                        {"WA", JurySolution::kWrong},
                                                        {"TLE", JurySolution::kSlow},
                                                        {"RTE", JurySolution::kCrashed}};
  if (list.is_set()) verdicts = 0;
  for (const YamlEntry& entry : YamlFile::List(list)) {
    const auto bit = kBits.find(file.Text(entry));
    if (bit == kBits.end()) return file.Refuse(entry, "a verdict is AC, WA, TLE or RTE");
    verdicts |= bit->second;
  }
}

// A folder's own name changes its expectation. Any other pattern adds one.
absl::Status ReadExpectations(TextFile& text, Expectations& expectations) {
  YamlFile file(text);
  for (const YamlEntry& entry : file.Map(file.top())) {
    if (!entry["permitted"].is_set() && !entry["required"].is_set()) continue;
    auto known = expectations.find(entry.key);
    if (known == expectations.end()) known = expectations.emplace(entry.key, Expectation());
    ReadVerdicts(file, entry["permitted"], known->second.permitted);
    ReadVerdicts(file, entry["required"], known->second.required);
  }
  return file.status();
}

bool Matches(const std::string& pattern, const std::string& path) {
  const std::string extended = absl::StrReplaceAll(pattern, {{"{", "@("}, {",", "|"}, {"}", ")"}});
  return fnmatch(extended.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR | FNM_EXTMATCH) ==
         0;
}

absl::StatusOr<Files> ReadSolution(const Tree& tree, const std::string& path,
                                   const Languages& languages) {
  ASSIGN_OR_RETURN(Files files, ReadStaffProgram(tree, path, languages));
  const auto is_python_2 = [](const v1::File& file) {
    const std::string first_line = file.content().substr(0, file.content().find('\n'));
    return first_line.starts_with("#!") && absl::StrContains(first_line, "python2");
  };
  if (std::ranges::any_of(files, is_python_2)) return absl::NotFoundError("it is in Python 2");
  return files;
}

}  // namespace

absl::StatusOr<std::vector<JurySolution>> ReadJurySolutions(const Package& package,
                                                            const Languages& languages) {
  const Tree& tree = *package.top.tree;
  const std::string top = package.top.path + "submissions/";
  Expectations expectations = OfFolders(package.is_legacy);
  if (tree.Has(top + "submissions.yaml"))
    RETURN_IF_ERROR(ReadExpectations(*tree.Open(top + "submissions.yaml"), expectations));
  const auto names_in = [&](const std::string& folder) {
    std::set<std::string> names;
    tree.List(folder, [&](std::string_view name) {
      if (!IsToolArtifact(name, languages)) names.emplace(name);
    });
    return names;
  };
  std::vector<JurySolution> solutions;
  for (const std::string& folder : names_in(top)) {
    for (const std::string& name : names_in(top + folder)) {
      JurySolution solution = {folder.substr(0, folder.size() - 1), name};
      for (const auto& [pattern, expectation] : expectations) {
        if (Matches(pattern, folder + name)) solution.expectations.push_back(expectation);
      }
      if (solution.expectations.empty()) continue;
      solution.files = ReadSolution(tree, absl::StrCat(top, folder, name), languages);
      solutions.push_back(std::move(solution));
    }
  }
  return solutions;
}

}  // namespace blizzard::service
