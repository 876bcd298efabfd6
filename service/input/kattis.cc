#include "service/input/kattis.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

#include "blizzard/v1/settings.pb.h"
#include "engine/text/counted.h"
#include "engine/text/utf8.h"
#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/files/tree.h"
#include "service/input/kattis_scoring.h"
#include "service/marks/points.h"

namespace blizzard::service {
namespace {

// The legacy format has no time limit, so DOMjudge and others keep it in files of their own.
absl::Status ReadTimeLimitFiles(const Folder& top, v1::RunSettings& run) {
  for (const std::string name : {"domjudge-problem.ini", ".timelimit"}) {
    if (!top.tree->Has(top.path + name)) continue;
    const std::string text = top.tree->Open(top.path + name)->ReadAtLeast(1 << 16);
    for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
      const std::vector<std::string> words =
          absl::StrSplit(line, absl::ByAnyChar(" \t\r='\""), absl::SkipEmpty());
      if (words.empty() || (name != ".timelimit" && words[0] != "timelimit")) continue;
      double seconds = 0;
      const bool valid =
          absl::SimpleAtod(words.back(), &seconds) && seconds > 0 && seconds <= kMaxSeconds;
      if (!valid)
        return absl::InvalidArgumentError(top.path + name + ": " + Quoted(words.back()) +
                                          " is no time limit");
      run.set_cpu_seconds(seconds);
    }
  }
  return absl::OkStatus();
}

void RefuseOtherKinds(YamlFile& problem) {
  constexpr auto kKinds = std::to_array<std::pair<const char*, const char*>>(
      {{"interactive", "an interactive problem"},
       {"multi-pass", "a multi-pass problem"},
       {"submit-answer", "an output-only problem (submit-answer)"}});
  for (const YamlEntry& entry : {problem.top()["type"], problem.top()["validation"]}) {
    for (const auto& [word, kind] : kKinds) {
      if (std::ranges::count(WordsOf(entry), word) > 0 || entry[word].value.Scalar() == "true")
        problem.Refuse(entry, absl::StrCat("this is ", kind, ", which cannot be judged here"));
    }
  }
}

void ReadLimits(YamlFile& problem, Package& package, v1::RunSettings& run) {
  const YamlEntry limits = problem.top()["limits"];
  if (const YamlEntry time = limits["time_limit"]; time.is_set())
    run.set_cpu_seconds(problem.Number(time, 0.001, kMaxSeconds));
  if (limits["memory"].is_set())
    run.set_memory_mib(problem.Integer(limits["memory"], 1, kMaxMemoryMib));
  if (limits["output"].is_set())
    run.set_output_mib(problem.Integer(limits["output"], 1, kMaxOutputMib));
  package.time_multiplier = package.is_legacy ? 5 : 2;
  for (const YamlEntry& entry :
       {limits["time_multiplier"], limits["time_multipliers"]["ac_to_time_limit"]}) {
    if (entry.is_set()) package.time_multiplier = problem.Number(entry, 1, 1000);
  }
  if (limits["time_resolution"].is_set())
    package.time_resolution = problem.Number(limits["time_resolution"], 0.001, kMaxSeconds);
}

}  // namespace

bool IsKattisPackage(const Folder& folder) {
  const auto has = [&folder](const char* name) { return folder.tree->Has(folder.path + name); };
  return has("data/") && (has("problem.yaml") || has("domjudge-problem.ini"));
}

absl::Status ReadKattisPackage(const Folder& top, const CaseFiles& tests, Settings& settings) {
  RETURN_IF_ERROR(ReadTimeLimitFiles(top, settings.run));
  const std::string path = top.path + "problem.yaml";
  const std::unique_ptr<TextFile> file =
      top.tree->Has(path) ? top.tree->Open(path) : std::make_unique<TextFile>(path, std::string());
  YamlFile problem(*file);
  Package& package = settings.package.emplace(Package{top});
  package.is_legacy = !problem.top()["problem_format_version"].value.Scalar().starts_with("20");
  const YamlEntry name = problem.top()["name"];
  const std::string title = name.value.IsMap() ? name["en"].value.Scalar() : name.value.Scalar();
  package.names_the_puzzle = absl::StrContains(title, "Shark and Blizzard");
  settings.title = Utf8Prefix(Printable(title), kMaxTitleBytes);
  for (const char* statement : kPackageStatements) {
    if (!settings.statement && top.tree->Has(top.path + statement))
      settings.statement = {top.tree, top.path + statement};
  }
  RefuseOtherKinds(problem);
  ReadLimits(problem, package, settings.run);
  RETURN_IF_ERROR(problem.status());
  return ReadKattisScoring(problem, package, tests, settings);
}

void SayWhatPackageGives(const Settings& settings, const MessageSink& say) {
  std::vector<std::string> taken;
  const v1::RunSettings& run = settings.run;
  if (run.cpu_seconds() > 0) taken.push_back(absl::StrCat(run.cpu_seconds(), " s of CPU time"));
  if (run.memory_mib() > 0) taken.push_back(absl::StrCat(run.memory_mib(), " MiB of memory"));
  if (run.output_mib() > 0) taken.push_back(absl::StrCat(run.output_mib(), " MiB of output"));
  if (const int groups = settings.marking.groups_size(); groups > 0)
    taken.push_back(absl::StrCat(Counted(groups, "group"), " worth ",
                                 marks::MaxPoints(settings.marking, 0), " points"));
  if (settings.checker) taken.emplace_back("an output validator");
  if (!taken.empty()) say("the Kattis package gives " + absl::StrJoin(taken, ", "));
}

std::vector<std::string> WordsOf(const YamlEntry& entry) {
  std::vector<std::string> words;
  for (const YamlEntry& item : YamlFile::List(entry)) {
    for (const absl::string_view word : absl::StrSplit(item.value.Scalar(), ' ', absl::SkipEmpty()))
      words.emplace_back(word);
  }
  return words;
}

}  // namespace blizzard::service
